#include "analysis/resources/diff.h"

#include "analysis/diff/structure.h"
#include "base/text.h"
#include "model/trace.h"

#include <algorithm>
#include <unordered_map>

namespace irscope {
namespace {

using NodeKind = ResourceNode::Kind;

/// Returns the node's category: function, parameter or resource. Only nodes of one category match.
char categoryOf(const ResourceNode &node) {
    return node.isFunction() ? 'f' : node.kind == NodeKind::Parameter ? 'p' : 'r';
}

/// Returns true if `piece` was split from `whole`. spirv-opt names pieces `whole[0]` or `whole.member`, and
/// globalopt `whole.0`. Unnamed pieces take consecutive bindings, starting at the binding of `whole`.
bool isPieceOf(const ResourceNode &piece, const ResourceNode &whole) {
    if (piece.name.starts_with(whole.name + "[") || piece.name.starts_with(whole.name + "."))
        return true;
    const Resource &small = piece.resource();
    const Resource &large = whole.resource();
    return large.isBound() && small.count < large.count && small.set == large.set &&
           small.type == large.type && small.binding >= large.binding &&
           small.binding < large.binding + large.count;
}

void markResource(ResourceNode &node, const ResourceNode &old) {
    node.before = old.before;
    const Resource &before = *node.before;
    const Resource &after = *node.after;
    const bool isRetyped = node.language == old.language &&
                           (before.type != after.type || before.count != after.count ||
                            !std::ranges::equal(before.members, after.members, {}, &Resource::Member::offset,
                                                &Resource::Member::offset));
    if (before.set != after.set || before.binding != after.binding) {
        node.change = before.isBound() ? ResourceChange::Rebound : ResourceChange::Bound;
        node.note = before.isBound() ? "rebound from " + bindingOf(before) : "newly bound";
    } else if (before.kind != after.kind) {
        node.note = std::string("was ") + nameOf(before.kind);
    } else if (isRetyped) {
        node.note = before.type != after.type ? "was " + before.type : "layout changed";
    } else if (node.name != old.name && !(isAllDigits(node.name) && isAllDigits(old.name))) {
        node.note = "was " + old.name;
    }
    if (node.note.empty())
        return;
    node.changeKind = ChangeKind::Changed;
    if (node.change == ResourceChange::Same)
        node.change = ResourceChange::Changed;
}

class Merger {
public:
    Merger(ResourceGraph before, ResourceGraph after)
        : before_(std::move(before)), graph_(std::move(after)), mergedIndices_(before_.nodes.size(), -1),
          isMatched_(graph_.nodes.size()), isSplit_(before_.nodes.size()) {}

    ResourceGraph merge() {
        matchNodes();
        for (std::size_t i = 0; i < isMatched_.size(); ++i)
            if (!isMatched_[i]) {
                graph_.nodes[i].changeKind = ChangeKind::Added;
                graph_.nodes[i].change = ResourceChange::Added;
                graph_.nodes[i].before.reset();
            }
        for (std::size_t i = 0; i < mergedIndices_.size(); ++i)
            if (mergedIndices_[i] < 0)
                keepRemoved(i);
        mergeEdges();
        return std::move(graph_);
    }

private:
    void pair(std::size_t old, int now) {
        mergedIndices_[old] = now;
        isMatched_[now] = true;
        ResourceNode &node = graph_.nodes[now];
        const ResourceNode &former = before_.nodes[old];
        node.formerId = former.id;
        if (node.kind == NodeKind::Resource) {
            markResource(node, former);
        } else if (node.isFunction() && (node.kind != former.kind || node.detail != former.detail)) {
            node.changeKind = ChangeKind::Changed;
            node.note = "was " + (former.detail.empty() ? nameOf(former.kind) : former.detail);
        }
    }

    /// Pairs the unmatched nodes whose keys are equal and not empty, in order.
    template <class KeyOf>
    void matchBy(KeyOf keyOf) {
        std::unordered_map<std::string, std::vector<int>> unmatched;
        for (int i = static_cast<int>(isMatched_.size()) - 1; i >= 0; --i)
            if (!isMatched_[i])
                if (const std::string key = keyOf(graph_.nodes[i], graph_.nodes[i].owner); !key.empty())
                    unmatched[categoryOf(graph_.nodes[i]) + key].push_back(i);
        for (std::size_t i = 0; i < mergedIndices_.size() && !unmatched.empty(); ++i) {
            const ResourceNode &node = before_.nodes[i];
            if (mergedIndices_[i] >= 0 || isSplit_[i])
                continue;
            const auto found = unmatched.find(categoryOf(node) +
                                              keyOf(node, node.owner < 0 ? -1 : mergedIndices_[node.owner]));
            if (found != unmatched.end() && !found->second.empty()) {
                pair(i, found->second.back());
                found->second.pop_back();
            }
        }
    }

    void matchNodes() {
        const auto binding = [](const ResourceNode &node) {
            return node.kind == NodeKind::Resource ? bindingOf(node.resource()) : "";
        };
        matchBy([](const ResourceNode &node, int) {
            return node.id == ValueId::None ? "" : std::to_string(number(node.id));
        });
        // Resources that are fetched by a call have no id, and several may share a name.
        matchBy([&](const ResourceNode &node, int) {
            return binding(node).empty() ? "" : binding(node) + " " + node.name;
        });
        // A function comes before its parameters, so it is already matched when they look up their owner.
        matchBy([](const ResourceNode &node, int owner) {
            return isAllDigits(node.name) ? "" : std::to_string(owner) + " " + node.title;
        });
        findSplits();
        matchBy([&](const ResourceNode &node, int) { return binding(node); });
    }

    void findSplits() {
        std::vector<std::size_t> wholes;
        for (std::size_t i = 0; i < mergedIndices_.size(); ++i)
            if (mergedIndices_[i] < 0 && before_.nodes[i].kind == NodeKind::Resource)
                wholes.push_back(i);
        for (std::size_t i = 0; i < isMatched_.size(); ++i) {
            ResourceNode &piece = graph_.nodes[i];
            if (isMatched_[i] || piece.kind != NodeKind::Resource)
                continue;
            const auto whole = std::ranges::find_if(
                wholes, [&](std::size_t old) { return isPieceOf(piece, before_.nodes[old]); });
            if (whole == wholes.end())
                continue;
            isMatched_[i] = isSplit_[*whole] = true;
            piece.before = before_.nodes[*whole].before;
            piece.changeKind = ChangeKind::Split;
            piece.change = ResourceChange::SplitPiece;
            piece.note = "split from " + before_.nodes[*whole].name;
        }
    }

    void keepRemoved(std::size_t old) {
        mergedIndices_[old] = static_cast<int>(graph_.nodes.size());
        ResourceNode &node = graph_.nodes.emplace_back(std::move(before_.nodes[old]));
        node.changeKind = ChangeKind::Removed;
        node.after.reset();
        node.collides = false;
        node.change = isSplit_[old] ? ResourceChange::Split : ResourceChange::Removed;
        if (node.owner >= 0)
            node.owner = mergedIndices_[node.owner];
        if (node.kind == NodeKind::Resource)
            node.note = isSplit_[old] ? "split up" : node.before->isBound() ? "binding dropped" : "removed";
    }

    void mergeEdges() {
        const auto keyOf = [](const ResourceEdge &edge) {
            return std::uint64_t(edge.from) << 32 | std::uint32_t(edge.to);
        };
        std::unordered_map<std::uint64_t, std::size_t> present(graph_.edges.size());
        for (std::size_t i = 0; i < graph_.edges.size(); ++i) {
            present[keyOf(graph_.edges[i])] = i;
            graph_.edges[i].changeKind = ChangeKind::Added;
        }
        for (ResourceEdge &old : before_.edges) {
            old.from = mergedIndices_[old.from];
            old.to = mergedIndices_[old.to];
            if (const auto found = present.find(keyOf(old)); found != present.end()) {
                ResourceEdge &edge = graph_.edges[found->second];
                edge.formerUses = old.uses;
                const bool differs = edge.uses != old.uses && describe(edge.uses) != describe(old.uses);
                edge.changeKind = differs ? ChangeKind::Changed : ChangeKind::Same;
            } else {
                old.changeKind = ChangeKind::Removed;
                graph_.edges.push_back(std::move(old));
            }
        }
    }

    ResourceGraph before_;
    ResourceGraph graph_;
    std::vector<int> mergedIndices_; ///< For each node before, its index in the merged graph.
    std::vector<bool> isMatched_;    ///< Indexed by node after.
    std::vector<bool> isSplit_;      ///< Indexed by node before.
};

} // namespace

ResourceGraph merge(ResourceGraph before, ResourceGraph after) {
    return Merger(std::move(before), std::move(after)).merge();
}

ResourceGraph merge(ResourceGraph before, ResourceGraph after, const StructureMatch &match) {
    std::unordered_map<ValueId, ValueId> arguments;
    for (const ResourceNode &node : before.nodes) {
        const Version *was = match.before().trace.versionAt(node.id, match.before().step);
        const Version *is = match.after().trace.versionAt(match.idAfter(node.id), match.after().step);
        if (was && is && was->arguments.size() == is->arguments.size())
            for (std::size_t i = 0; i < was->arguments.size(); ++i)
                arguments.emplace(was->arguments[i].id, is->arguments[i].id);
    }
    std::unordered_map<ValueId, const std::string *> names;
    for (const ResourceNode &node : after.nodes)
        if (node.id != ValueId::None)
            names.emplace(node.id, &node.name);
    for (ResourceNode &node : before.nodes) {
        const auto argument = arguments.find(node.id);
        node.id = node.formerId = argument == arguments.end() ? match.idAfter(node.id) : argument->second;
        // If a node matches despite a different name, the name is meaningless and is not a change.
        if (const auto name = names.find(node.id); name != names.end())
            node.name = *name->second;
    }
    for (ResourceEdge &edge : before.edges)
        for (Site &site : edge.sites)
            site = {match.idAfter(site.function), foreignIdOf(site.instruction)};
    return merge(std::move(before), std::move(after));
}

std::vector<MemberChange> membersOf(const ResourceNode &resource) {
    std::vector<MemberChange> changes;
    if (resource.after)
        for (const Resource::Member &member : resource.after->members)
            changes.push_back({.after = &member});
    if (!resource.before)
        return changes;
    const std::vector<Resource::Member> &former = resource.before->members;
    const bool byPosition = former.size() == changes.size();
    // Passes keep the order of members, so one that is gone is listed after the last one that was found.
    std::ptrdiff_t next = 0;
    for (const Resource::Member &member : former) {
        auto same = std::find_if(changes.begin() + next, changes.end(), [&](const MemberChange &change) {
            return byPosition || (change.after->name == member.name && change.after->depth == member.depth);
        });
        if (same == changes.end())
            same = changes.insert(changes.begin() + next, MemberChange());
        same->before = &member;
        next = same - changes.begin() + 1;
    }
    return changes;
}

} // namespace irscope
