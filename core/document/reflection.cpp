#include "document/reflection.h"

#include "analysis/resources/graph.h"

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

void Reflection::add(const record::Exported &module, const QString &fileName) {
    QJsonObject location{{"file", fileName}};
    if (!module.kernel.empty())
        location["kernel"] = QString::fromStdString(module.kernel);
    for (const EntryPoint &entry : module.reflection.entryPoints)
        entryPoints_.append(jsonOf(entry, location));
    std::vector<Resource> resources = module.reflection.declared;
    std::ranges::sort(resources, {},
                      [](const Resource &each) { return std::tie(each.set, each.binding, each.id); });
    for (const Resource &resource : resources) {
        if (resource.isBound())
            bindings_.append(jsonOf(resource, location));
        else if (resource.kind == Resource::Kind::PushConstant)
            pushConstants_.append(jsonOf(resource, location));
    }
}

std::string Reflection::text() const {
    const QJsonObject all{
        {"entry_points", entryPoints_}, {"bindings", bindings_}, {"push_constants", pushConstants_}};
    return QJsonDocument(all).toJson().toStdString();
}

} // namespace irscope
