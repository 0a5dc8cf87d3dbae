#include "document/reflection.h"

#include "analysis/resources/graph.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>

namespace irscope {
namespace {

QJsonValue jsonOf(std::int64_t number) {
    return number == Resource::none ? QJsonValue() : QJsonValue(qint64{number});
}

QJsonObject jsonOf(const EntryPoint &entry, QJsonObject object) {
    QJsonArray size;
    for (const std::uint32_t extent : entry.workgroupSize)
        size.append(qint64{extent});
    object["name"] = QString::fromStdString(entry.name);
    object["stage"] = QString::fromStdString(entry.stage);
    object["workgroup_size"] = size.isEmpty() ? QJsonValue() : size;
    return object;
}

QJsonObject jsonOf(const Resource &resource, QJsonObject object) {
    QJsonArray members;
    for (const Resource::Member &member : resource.members)
        members.append(QJsonObject{{"name", QString::fromStdString(member.name)},
                                   {"type", QString::fromStdString(member.type)},
                                   {"offset", jsonOf(member.offset)}});
    object["name"] = QString::fromStdString(resource.name);
    object["type"] = QString::fromStdString(resource.type);
    object["members"] = members;
    if (resource.isBound()) {
        object["kind"] = nameOf(resource.kind);
        object["set"] = jsonOf(resource.set);
        object["binding"] = jsonOf(resource.binding);
        object["count"] = qint64{resource.count};
    }
    return object;
}

} // namespace

std::string reflectionOf(const std::vector<record::Exported> &modules, const QStringList &fileNames) {
    QJsonArray entryPoints, bindings, pushConstants;
    for (int i = 0; i < std::ssize(modules); ++i) {
        const record::Exported &module = modules[i];
        QJsonObject location{{"file", fileNames[i]}};
        if (!module.kernel.empty())
            location["kernel"] = QString::fromStdString(module.kernel);
        for (const EntryPoint &entry : module.reflection.entryPoints)
            entryPoints.append(jsonOf(entry, location));
        std::vector<Resource> resources = module.reflection.declared;
        std::ranges::sort(resources, {},
                          [](const Resource &each) { return std::tie(each.set, each.binding, each.id); });
        for (const Resource &resource : resources)
            if (resource.isBound() || resource.kind == Resource::Kind::PushConstant)
                (resource.isBound() ? bindings : pushConstants).append(jsonOf(resource, location));
    }
    const QJsonObject all{
        {"entry_points", entryPoints}, {"bindings", bindings}, {"push_constants", pushConstants}};
    return QJsonDocument(all).toJson().toStdString();
}

} // namespace irscope
