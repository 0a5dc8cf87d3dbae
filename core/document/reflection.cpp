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

QJsonArray jsonOf(const std::vector<std::string> &names) {
    QJsonArray array;
    for (const std::string &name : names)
        array.append(QString::fromStdString(name));
    return array;
}

QJsonObject jsonOf(const EntryPoint &entry, QJsonObject object) {
    QJsonArray size;
    for (const std::uint32_t extent : entry.workgroupSize)
        size.append(qint64{extent});
    object["name"] = QString::fromStdString(entry.name);
    object["stage"] = QString::fromStdString(entry.stage);
    object["workgroup_size"] = size.isEmpty() ? QJsonValue() : size;
    QJsonArray ids;
    for (const std::int64_t id : entry.workgroupSizeIds)
        ids.append(jsonOf(id));
    object["workgroup_size_ids"] = ids.isEmpty() ? QJsonValue() : ids;
    object["features"] = jsonOf(entry.features);
    object["properties"] = jsonOf(entry.properties);
    QJsonArray constants;
    for (const SpecializationConstant &constant : entry.constants)
        constants.append(QJsonObject{{"name", QString::fromStdString(constant.name)},
                                     {"id", qint64{constant.id}},
                                     {"type", QString::fromStdString(constant.type)}});
    object["specialization_constants"] = constants;
    return object;
}

QJsonObject jsonOf(const Resource &resource, QJsonObject object) {
    object["name"] = QString::fromStdString(resource.name);
    object["type"] = QString::fromStdString(resource.type);
    if (resource.lengthId != Resource::none) {
        object["length_id"] = jsonOf(resource.lengthId);
        object["element_size"] = qint64{resource.elementBytes};
        return object;
    }
    object["members"] = membersJson(resource);
    if (resource.isBound()) {
        object["kind"] = nameOf(resource.kind);
        object["descriptor_type"] = QString::fromStdString(resource.descriptorType);
        object["set"] = jsonOf(resource.set);
        object["binding"] = jsonOf(resource.binding);
        object["count"] = qint64{resource.count};
    }
    return object;
}

/// Takes the members of one struct, from index `next` on.
QJsonArray takeMembers(const Resource &resource, const std::vector<bool> &used, std::size_t &next,
                       std::uint32_t depth) {
    QJsonArray members;
    while (next < resource.members.size() && resource.members[next].depth == depth) {
        const Resource::Member &member = resource.members[next];
        QJsonObject object{{"name", QString::fromStdString(member.name)},
                           {"type", QString::fromStdString(member.type)},
                           {"offset", jsonOf(member.offset)}};
        if (!used.empty())
            object["used"] = bool(used[next]);
        if (const QJsonArray nested = takeMembers(resource, used, ++next, depth + 1); !nested.isEmpty())
            object["members"] = nested;
        members.append(object);
    }
    return members;
}

} // namespace

QJsonArray membersJson(const Resource &resource, const std::vector<bool> &used) {
    std::size_t next = 0;
    return takeMembers(resource, used, next, 0);
}

std::string reflectionOf(const std::vector<record::Exported> &modules, const QStringList &fileNames) {
    QJsonArray entryPoints, bindings, pushConstants, localArrays;
    for (int i = 0; i < std::ssize(modules); ++i) {
        const record::Exported &module = modules[i];
        QJsonObject location{{"file", fileNames[i]}};
        if (!module.kernel.empty())
            location["kernel"] = QString::fromStdString(module.kernel);
        for (const EntryPoint &entry : module.reflection.entryPoints)
            entryPoints.append(jsonOf(entry, location));
        std::vector<Resource> resources = module.reflection.declared;
        std::ranges::sort(resources, {}, [](const Resource &each) {
            return std::tie(each.set, each.binding, each.lengthId, each.id);
        });
        for (const Resource &resource : resources)
            if (resource.isBound() || resource.kind == Resource::Kind::PushConstant)
                (resource.isBound() ? bindings : pushConstants).append(jsonOf(resource, location));
            else if (resource.lengthId != Resource::none)
                localArrays.append(jsonOf(resource, location));
    }
    const QJsonObject all{{"entry_points", entryPoints},
                          {"bindings", bindings},
                          {"push_constants", pushConstants},
                          {"local_arrays", localArrays}};
    return QJsonDocument(all).toJson().toStdString();
}

} // namespace irscope
