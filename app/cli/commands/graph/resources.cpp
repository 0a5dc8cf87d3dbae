/// `irscope-cli graph --kind resources`: which functions access which GPU resources and bindings.
#include "analysis/resources/diff.h"
#include "analysis/resources/scope.h"
#include "analysis/resources/warnings.h"
#include "commands/graph/graph.h"
#include "document/reflection.h"
#include "pipeline/stages.h"
#include "render/resources/dot.h"
#include "render/resources/labels.h"
#include "render/resources/picture.h"
#include "workspace/last_optimised.h"

namespace irscope::cli {
namespace {

QJsonArray accessOf(AccessModes uses) {
    return uses.touches() ? QJsonArray::fromStringList(text(describe(uses)).split(", ")) : QJsonArray();
}

QJsonObject resourceJson(const Resource &resource, const std::string &name,
                         const std::vector<bool> &usedMembers = {}) {
    return {{"name", text(name)},
            {"set", numberOrNull(resource.set)},
            {"binding", numberOrNull(resource.binding)},
            {"kind", nameOf(resource.kind)},
            {"type", text(resource.type)},
            {"count", qint64{resource.count}},
            {"descriptor_type", textOrNull(resource.descriptorType)},
            {"register_class", textOrNull(resource.registerClass)},
            {"members", membersJson(resource, usedMembers)}};
}

/// Adds "resources", which lists all resources after the step, and "changes", which lists the changed ones.
void addResources(QJsonObject &json, const ResourceGraph &whole) {
    QJsonArray resources, changes;
    for (const int index : whole.resourcesInOrder()) {
        const ResourceNode &node = whole.nodes[index];
        if (node.after) {
            QJsonObject resource = resourceJson(*node.after, node.name, node.usedMembers);
            resource["access"] = accessOf(node.uses);
            resources.append(resource);
        }
        const auto side = [&](const std::optional<Resource> &resource) -> QJsonValue {
            if (!resource)
                return {};
            return resourceJson(*resource, resource->name.empty() ? node.name : resource->name);
        };
        if (node.change != ResourceChange::Same)
            changes.append(QJsonObject{{"name", text(node.name)},
                                       {"change", nameOf(node.change)},
                                       {"before", side(node.before)},
                                       {"after", side(node.after)}});
    }
    json["resources"] = resources;
    json["changes"] = changes;
}

QJsonObject pictureJson(const ResourceGraph &graph, const Geometry &geometry) {
    QJsonArray nodes, edges, sets;
    for (int i = 0; i < std::ssize(graph.nodes); ++i) {
        const ResourceNode &node = graph.nodes[i];
        QJsonObject object{{"id", i},
                           {"name", text(node.name)},
                           {"kind", nameOf(node.kind)},
                           {"status", nameOf(node.changeKind)},
                           {"note", text(node.note)}};
        if (node.kind == ResourceNode::Kind::Entry)
            object["stage"] = text(node.detail);
        if (node.kind == ResourceNode::Kind::Parameter)
            object["function"] = text(node.owner < 0 ? node.detail : graph.nodes[node.owner].name);
        nodes.append(jsonOf(geometry.nodes[i], object));
    }
    for (std::size_t i = 0; i < graph.edges.size(); ++i) {
        const ResourceEdge &edge = graph.edges[i];
        edges.append(QJsonObject{{"from", edge.from},
                                 {"to", edge.to},
                                 {"kind", nameOf(edge.kind)},
                                 {"access", accessOf(edge.uses)},
                                 {"label", labelOf(edge)},
                                 {"status", nameOf(edge.changeKind)},
                                 {"points", jsonOf(geometry.edges[i].points)}});
    }
    for (const DescriptorSet &set : setsOf(graph))
        sets.append(jsonOf(geometry.groups[sets.size()],
                           {{"set", qint64{graph.nodes[set.nodes.front()].resource().set}}}));
    return {{"nodes", nodes},
            {"edges", edges},
            {"sets", sets},
            {"focus", graph.focus < 0 ? QJsonValue() : text(graph.nodes[graph.focus].name)},
            {"omitted", graph.omitted}};
}

QJsonArray warningsJson(const Trace &trace, const std::vector<ResourceWarning> &warnings) {
    QJsonArray array;
    for (const ResourceWarning &warning : warnings)
        array.append(QJsonObject{{"kind", nameOf(warning.kind)},
                                 {"message", text(warning.message)},
                                 {"step", qint64{number(warning.step)}},
                                 {"pass", passOrNull(trace, warning.step)},
                                 {"set", numberOrNull(warning.set)},
                                 {"binding", numberOrNull(warning.binding)}});
    return array;
}

} // namespace

Result<std::string> resourceGraph(const Invocation &invocation, const GraphOptions &own, StepIndex base) {
    // Machine code has no resources.
    const Pipeline &pipeline = invocation.document.settings().pipeline;
    const StepIndex step =
        invocation.options.step || !generatesMachineCode(pipeline)
            ? invocation.step()
            : lastOptimisedStep(invocation.trace(), pipeline, StepIndex::Input, invocation.step());
    if (base == invocation.step())
        base = step;
    const Result<StepIndex> since = invocation.base(own.from);
    if (!since)
        return since.failure();
    ResourceGraphCache cache(invocation.trace());
    const ResourceGraph whole = base == step ? cache.at(step) : merge(cache.at(base), cache.at(step));
    const ValueId function = invocation.function();
    if (function != ValueId::None && whole.findFunction(function) < 0)
        return Failure{"'" + invocation.trace().nameAt(function, step) + "' is not in the graph after step " +
                       std::to_string(number(step))};
    const ResourceGraph graph =
        function == ValueId::None && isDrawable(whole) ? whole : neighbourhood(whole, function);

    const std::vector<ResourceWarning> warnings = ResourceWarnings(cache).between(*since, step);
    if (own.format != GraphFormat::Json)
        for (const ResourceWarning &warning : warnings)
            warn("step " + std::to_string(number(warning.step)) + ": " + warning.message);
    if (own.format == GraphFormat::Dot)
        return dotOf(graph);
    const Result<Geometry> geometry = layOutWithGraphviz(measure(graph));
    if (!geometry)
        return geometry.failure();
    if (own.format != GraphFormat::Json)
        return fileOf(drawingOf(graph, *geometry, Theme::light()), own.format);
    QJsonObject json = pictureJson(graph, *geometry);
    addResources(json, whole);
    json["warnings"] = warningsJson(invocation.trace(), warnings);
    return jsonText(json, invocation.runFailure());
}

} // namespace irscope::cli
