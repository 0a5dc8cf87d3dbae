#include "analysis/resources/warnings.h"

#include "analysis/resources/diff.h"
#include "model/trace.h"

#include <algorithm>

namespace irscope {
namespace {

using Kind = ResourceWarning::Kind;

Kind kindOf(const Conflict &conflict) {
    return conflict.kind == Conflict::Kind::Collision  ? Kind::Collision
           : conflict.kind == Conflict::Kind::Mismatch ? Kind::Mismatch
                                                       : Kind::Interface;
}

/// Returns true if both versions declare the same resources and refer to the same globals and callees.
bool haveSameOutline(const Version *before, const Version *after) {
    static const ResourceFacts none;
    const ResourceFacts &a = before ? before->resources : none;
    const ResourceFacts &b = after ? after->resources : none;
    const auto what = [](const PointerOrigin &origin) { return std::pair(origin.kind, origin.index); };
    const auto hasBinding = [](const ResourceFacts &facts) {
        return std::ranges::any_of(facts.declared, [](const Resource &resource) {
            return resource.isBound() || resource.kind == Resource::Kind::PushConstant;
        });
    };
    return (a.declared == b.declared || (!hasBinding(a) && !hasBinding(b))) &&
           a.entryPoints == b.entryPoints && std::ranges::equal(a.origins, b.origins, {}, what, what) &&
           std::ranges::equal(a.calls, b.calls, {}, &ResourceCall::callee, &ResourceCall::callee);
}

/// Returns true if the module has bindings, or shaders whose interfaces may have to match.
bool hasBindings(const Trace &trace, StepIndex step) {
    return std::ranges::any_of(trace.members(step), [&](ValueId id) {
        const Version *version = trace.versionAt(id, step);
        return version && (std::ranges::any_of(version->resources.declared, &Resource::isBound) ||
                           (version->language == Language::Spirv && !version->resources.entryPoints.empty()));
    });
}

bool canCauseWarning(const Trace &trace, StepIndex step) {
    const auto matters = [&](ValueId id) {
        return !haveSameOutline(trace.versionAt(id, previous(step)), trace.versionAt(id, step));
    };
    if (step == StepIndex::Input)
        return hasBindings(trace, step);
    return std::ranges::any_of(trace[step].changed, matters) &&
           (hasBindings(trace, step) || hasBindings(trace, previous(step)));
}

/// Returns true if the conflict was there before. Ignores names, since a pass may strip them.
bool continues(const Conflict &old, const Conflict &now) {
    return old.kind == now.kind && old.place == now.place && old.set == now.set &&
           old.binding == now.binding && old.names.size() >= now.names.size();
}

/// Returns true if another node carries on at a removed node's binding: the SPIR-V variable of the same name,
/// or another kernel's argument, to which its users now lead.
bool isReplaced(const ResourceGraph &graph, const ResourceNode &removed) {
    const auto hasItsBinding = [&](const ResourceNode &node) {
        return node.before && node.after && node.after->set == removed.before->set &&
               node.after->binding == removed.before->binding;
    };
    return std::ranges::any_of(
               graph.nodes,
               [&](const ResourceNode &node) { return hasItsBinding(node) && node.name == removed.name; }) ||
           std::ranges::any_of(graph.edges, [&](const ResourceEdge &edge) {
               return edge.changeKind == ChangeKind::Added && hasItsBinding(graph.nodes[edge.to]);
           });
}

} // namespace

const char *nameOf(ResourceWarning::Kind kind) {
    return std::array{"collision", "mismatch", "interface", "removed"}.at(number(kind));
}

void ResourceWarnings::examine(StepIndex step) {
    const ResourceGraph graph =
        step == StepIndex::Input ? graphs_.at(step) : merge(graphs_.at(previous(step)), graphs_.at(step));
    std::vector<Conflict> fresh = graph.conflicts;
    for (Found &found : found_) {
        if (found.until != lastStep)
            continue;
        const auto same = std::ranges::find_if(
            fresh, [&](const Conflict &conflict) { return continues(found.conflict, conflict); });
        if (same == fresh.end())
            found.until = step;
        else
            fresh.erase(same);
    }
    for (const Conflict &conflict : fresh)
        found_.push_back(
            {{kindOf(conflict), step, conflict.message, conflict.set, conflict.binding}, lastStep, conflict});
    for (const ResourceNode &node : graph.nodes) {
        const bool hadBinding = node.before && node.before->isBound();
        const bool hasBinding = node.after && node.after->isBound();
        if (!hadBinding || hasBinding || node.change == ResourceChange::Split)
            continue;
        if (!node.after && isReplaced(graph, node))
            continue;
        const std::string message = node.after ? node.name + " loses " + bindingOf(*node.before)
                                               : node.name + " is removed from " + bindingOf(*node.before);
        found_.push_back({{Kind::Removed, step, message, node.before->set, node.before->binding}, step});
    }
}

std::vector<ResourceWarning> ResourceWarnings::between(StepIndex base, StepIndex step) {
    for (; unexamined_ <= std::max(base, step); unexamined_ = next(unexamined_))
        if (canCauseWarning(graphs_.trace(), unexamined_))
            examine(unexamined_);
    std::vector<ResourceWarning> warnings;
    for (const auto &[warning, until, conflict] : found_)
        if (warning.step <= step && (warning.step > base || until > step))
            warnings.push_back(warning);
    return warnings;
}

} // namespace irscope
