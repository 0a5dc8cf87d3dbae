#include "analysis/resources/graph_cache.h"

#include "analysis/resources/conflicts.h"
#include "model/trace.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace irscope {
namespace {

using NodeKind = ResourceNode::Kind;
using EdgeKind = ResourceEdge::Kind;

void include(AccessModes &uses, Access::Kind kind) {
    uses.reads |= kind == Access::Kind::Read;
    uses.writes |= kind == Access::Kind::Write;
    uses.atomics |= kind == Access::Kind::Atomic;
    uses.escapes |= kind == Access::Kind::Escape;
}

/// Adds `more` to `uses`. Returns true if `uses` changed.
bool include(AccessModes &uses, AccessModes more) {
    const AccessModes old = uses;
    uses = {old.reads || more.reads, old.writes || more.writes, old.atomics || more.atomics,
            old.escapes || more.escapes, old.passes};
    return uses != old;
}

std::string describe(const EntryPoint &entry) {
    std::string text = entry.stage;
    for (std::size_t i = 0; i < entry.workgroupSize.size(); ++i)
        text += (i == 0 ? " " : "x") + std::to_string(entry.workgroupSize[i]);
    return entry.workgroupSizeIds.empty() ? text : text + " by default";
}

/// Marks a member, those in it, and those that it is in.
void markUsed(ResourceNode &node, std::uint32_t member) {
    const std::vector<Resource::Member> &members = node.resource().members;
    if (member >= members.size()) {
        node.usedMembers.assign(members.size(), true);
        return;
    }
    for (std::size_t i = member + 1; i < members.size() && members[i].depth > members[member].depth; ++i)
        node.usedMembers[i] = true;
    std::uint32_t depth = members[member].depth + 1;
    for (std::size_t i = member + 1; depth > 0 && i-- > 0;)
        if (members[i].depth < depth) {
            node.usedMembers[i] = true;
            depth = members[i].depth;
        }
}

struct GlobalFacts {
    const Version *version = nullptr;
    const ResourceFacts *facts = nullptr;
};

class GraphBuilder {
public:
    GraphBuilder(const Trace &trace, StepIndex step) : trace_(trace), step_(step) {}

    ResourceGraph build(const std::vector<GlobalFacts> &globals) {
        std::vector<const EntryPoint *> entries;
        for (const GlobalFacts &global : globals)
            for (const EntryPoint &entry : global.facts->entryPoints)
                entries.push_back(&entry);
        isPipeline_ = formPipeline(entries);
        for (const GlobalFacts &global : globals)
            addNodes(global);
        for (const EntryPoint *entry : entries)
            markEntryPoint(*entry);
        for (Function &function : functions_)
            resolveOrigins(function);
        for (Function &function : functions_)
            followCalls(function);
        for (Function &function : functions_)
            addParameters(function);
        for (const Function &function : functions_)
            addEdges(function);
        for (const auto &[holder, pointee] : addresses_)
            if (const auto found = nodes_.find(pointee); found != nodes_.end())
                edge(EdgeKind::Address, holder, found->second);
        findConflicts(graph_, entryPoints_);
        return std::move(graph_);
    }

private:
    /// The data-flow state of one pointer origin in one function.
    struct Source {
        int node = -1;
        bool carries = false; ///< True for a resource, or a parameter that receives a resource.
        AccessModes own;
        AccessModes all;                 ///< `own` plus the accesses in callees.
        std::vector<Source *> receivers; ///< The callees' parameters that it is passed for.
        std::vector<Source *> givers;
    };

    struct Function {
        GlobalFacts global;
        int node = 0;
        std::vector<int> declared;
        std::vector<Source> sources; ///< Parallel to the origins.
    };

    int add(ResourceNode node) {
        node.formerId = node.id;
        if (node.title.empty())
            node.title = node.name;
        graph_.nodes.push_back(std::move(node));
        return static_cast<int>(graph_.nodes.size()) - 1;
    }

    int addFunction(const Version &version, NodeKind kind) {
        return nodes_[version.id] = add({.kind = kind,
                                         .language = version.language,
                                         .id = version.id,
                                         .name = trace_.nameAt(version.id, step_),
                                         .title = trace_[version.demangled]});
    }

    /// Resources without an id, and those that several stages of a pipeline declare alike, are one node.
    int addResource(const Resource &resource, const Version &owner) {
        const bool isShared =
            resource.id == ValueId::None ||
            (isPipeline_ && (resource.isBound() || resource.kind == Resource::Kind::PushConstant ||
                             resource.kind == Resource::Kind::DeviceAddress));
        const std::tuple key(resource.name, bindingOf(resource), resource.kind, resource.type);
        const auto known = isShared ? shared_.find(key) : shared_.end();
        const bool isKnown = known != shared_.end() &&
                             graph_.nodes[known->second].after->members == resource.members &&
                             graph_.nodes[known->second].after->count == resource.count;
        std::string name = resource.name.empty() ? trace_.nameAt(resource.id, step_) : resource.name;
        if (name.empty())
            name = resource.isBound() ? bindingOf(resource) : nameOf(resource.kind);
        const int node = isKnown ? known->second
                                 : add({.kind = NodeKind::Resource,
                                        .language = owner.language,
                                        .id = resource.id,
                                        .name = std::move(name),
                                        .title = resource.id == owner.id ? trace_[owner.demangled] : "",
                                        .before = resource,
                                        .after = resource,
                                        .usedMembers = std::vector<bool>(resource.members.size())});
        if (isShared)
            shared_.emplace(key, node);
        if (resource.id != ValueId::None)
            nodes_[resource.id] = node;
        for (const ValueId pointee : resource.pointees)
            addresses_.emplace_back(node, pointee);
        return node;
    }

    /// The headers of CUDA and HIP define the functions that read a thread's position.
    [[nodiscard]] bool isBuiltin(const GlobalFacts &global) const {
        const std::string &name = trace_[global.version->demangled];
        return global.facts->analysed &&
               (name.starts_with("__cuda_builtin_") || name.starts_with("__hip_builtin_"));
    }

    void addNodes(const GlobalFacts &global) {
        const bool hasBody = global.version->kind == Version::Kind::Function && !isBuiltin(global);
        Function function{global, hasBody ? addFunction(*global.version, NodeKind::Function) : -1};
        for (const Resource &resource : global.version->resources.declared)
            function.declared.push_back(addResource(resource, *global.version));
        if (hasBody) {
            bodies_[global.version->id] = functions_.size();
            functions_.push_back(std::move(function));
        }
    }

    void markEntryPoint(const EntryPoint &entry) {
        if (!bodies_.contains(entry.function))
            return;
        const int index = nodes_.at(entry.function);
        ResourceNode &node = graph_.nodes[index];
        const bool isFirst = std::exchange(node.kind, NodeKind::Entry) != NodeKind::Entry;
        node.detail += (isFirst ? "" : ", ") + describe(entry);
        if (isFirst && node.language == Language::Spirv)
            node.title = entry.name;
        EntryNode &marked = entryPoints_.emplace_back(EntryNode{&entry, index});
        for (const ValueId resource : entry.interface)
            if (const auto found = nodes_.find(resource); found != nodes_.end())
                marked.interface.push_back(found->second);
    }

    void resolveOrigins(Function &function) {
        for (const PointerOrigin &origin : function.global.facts->origins) {
            Source &source = function.sources.emplace_back();
            if (origin.kind == PointerOrigin::Kind::Declared)
                source.node = function.declared.at(origin.index);
            else if (const auto found = nodes_.find(ValueId{origin.index});
                     origin.kind == PointerOrigin::Kind::Global && found != nodes_.end() &&
                     graph_.nodes[found->second].kind == NodeKind::Resource)
                source.node = found->second;
            source.carries = source.node >= 0;
            if (source.carries)
                for (const std::uint32_t member : origin.members)
                    markUsed(graph_.nodes[source.node], member);
            for (const Access &access : origin.accesses)
                include(source.own, access.kind);
            source.all = source.own;
        }
    }

    /// Returns the callee's parameter for an argument; null if the callee is unknown or it is not tracked.
    Source *receiverOf(const ResourceCall &call, std::uint32_t argument) {
        const auto found = bodies_.find(call.callee);
        if (found == bodies_.end())
            return nullptr;
        Function &callee = functions_[found->second];
        const std::vector<PointerOrigin> &origins = callee.global.facts->origins;
        for (std::size_t i = 0; i < origins.size(); ++i)
            if (origins[i].kind == PointerOrigin::Kind::Parameter && origins[i].index == argument)
                return &callee.sources[i];
        return nullptr;
    }

    void followCalls(Function &function) {
        for (const ResourceCall &call : function.global.facts->calls)
            for (const auto &[argument, origin] : call.pointerArguments) {
                Source &giver = function.sources.at(origin);
                if (Source *receiver = receiverOf(call, argument)) {
                    giver.receivers.push_back(receiver);
                    receiver->givers.push_back(&giver);
                    propagate({&giver, receiver});
                } else {
                    giver.own.escapes = giver.all.escapes = true;
                    propagate({&giver});
                }
            }
    }

    /// Propagates resources from callers to callees, and access modes from callees to callers.
    static void propagate(std::vector<Source *> worklist) {
        while (!worklist.empty()) {
            const Source &source = *worklist.back();
            worklist.pop_back();
            for (Source *receiver : source.receivers)
                if (source.carries && !std::exchange(receiver->carries, true))
                    worklist.push_back(receiver);
            for (Source *giver : source.givers)
                if (include(giver->all, source.all))
                    worklist.push_back(giver);
        }
    }

    void addParameters(Function &function) {
        const std::vector<Argument> &arguments = function.global.version->arguments;
        for (std::size_t i = 0; i < function.sources.size(); ++i) {
            const PointerOrigin &origin = function.global.facts->origins[i];
            Source &source = function.sources[i];
            if (origin.kind == PointerOrigin::Kind::Parameter && source.carries && source.all.touches()) {
                const Argument argument =
                    origin.index < arguments.size() ? arguments[origin.index] : Argument();
                source.node =
                    add({.kind = NodeKind::Parameter,
                         .language = function.global.version->language,
                         .id = argument.id,
                         .name = argument.name != TextId::Empty ? trace_[argument.name]
                                                                : "arg" + std::to_string(origin.index),
                         .detail = graph_.nodes[function.node].title,
                         .owner = function.node});
            }
            if (source.node >= 0)
                include(graph_.nodes[source.node].uses, source.all);
        }
    }

    ResourceEdge &edge(EdgeKind kind, int from, int to) {
        const auto [known, isNew] =
            edges_.try_emplace(std::uint64_t(from) << 32 | std::uint32_t(to), graph_.edges.size());
        if (isNew)
            graph_.edges.push_back({kind, from, to});
        return graph_.edges[known->second];
    }

    /// Returns the callee's node, or -1. In GPU code a declaration is a builtin, and is left out as clutter.
    int calleeOf(const ResourceCall &call, const Function &caller) {
        if (const auto found = nodes_.find(call.callee); found != nodes_.end())
            return graph_.nodes[found->second].isFunction() ? found->second : -1;
        const Version *version =
            caller.global.facts->analysed ? nullptr : trace_.versionAt(call.callee, step_);
        return version ? addFunction(*version, NodeKind::External) : -1;
    }

    /// Adds a function's edges. Their sites are accesses, then calls that pass the pointer, else references.
    void addEdges(const Function &function) {
        const ValueId id = function.global.version->id;
        const auto addAccesses = [&](bool mentions) {
            for (std::size_t i = 0; i < function.sources.size(); ++i) {
                const Source &source = function.sources[i];
                if (source.node < 0)
                    continue;
                ResourceEdge &use = edge(EdgeKind::Use, function.node, source.node);
                include(use.uses, source.own);
                if (!mentions || !(use.uses.touches() || use.uses.passes))
                    for (const Access &access : function.global.facts->origins[i].accesses)
                        if ((access.kind == Access::Kind::Reference) == mentions)
                            use.sites.push_back({id, access.instruction});
            }
        };
        addAccesses(false);
        for (const ResourceCall &call : function.global.facts->calls) {
            const Site site{id, call.instruction};
            if (const int callee = calleeOf(call, function); callee >= 0)
                edge(EdgeKind::Call, function.node, callee).sites.push_back(site);
            for (const auto &[argument, origin] : call.pointerArguments) {
                const int given = function.sources[origin].node;
                const Source *receiver = receiverOf(call, argument);
                if (given < 0)
                    continue;
                ResourceEdge &use = edge(EdgeKind::Use, function.node, given);
                use.sites.push_back(site);
                use.uses.passes |= receiver && receiver->node >= 0;
                if (receiver && receiver->node >= 0 && receiver->node != given)
                    edge(EdgeKind::Argument, receiver->node, given).sites.push_back(site);
            }
        }
        addAccesses(true);
    }

    const Trace &trace_;
    const StepIndex step_;
    ResourceGraph graph_;
    std::vector<Function> functions_;
    std::unordered_map<ValueId, std::size_t> bodies_;
    std::unordered_map<ValueId, int> nodes_;
    std::map<std::tuple<std::string, std::string, Resource::Kind, std::string>, int> shared_;
    std::vector<std::pair<int, ValueId>> addresses_; ///< Each resource's node, with a pointee.
    bool isPipeline_ = false;
    std::unordered_map<std::uint64_t, std::size_t> edges_; ///< Keyed by both ends, which determine the kind.
    std::vector<EntryNode> entryPoints_;
};

} // namespace

ResourceGraph ResourceGraphCache::at(StepIndex step) {
    // Limit the cache, or stepping through a long run would keep an entry for every version.
    constexpr std::size_t spare = 10'000;
    const std::span<const ValueId> members = trace_.members(step);
    if (read_.size() > 2 * members.size() + spare)
        read_.clear();
    std::vector<GlobalFacts> globals;
    for (const ValueId id : members) {
        const Version *version = trace_.versionAt(id, step);
        if (!version)
            continue;
        globals.push_back({version, &version->resources});
        if (version->kind != Version::Kind::Function || version->resources.analysed ||
            version->language != Language::Llvm)
            continue;
        const auto [known, isNew] = read_.try_emplace(version);
        if (isNew)
            known->second = readResourceFacts(trace_, *version);
        globals.back().facts = &known->second;
    }
    return GraphBuilder(trace_, step).build(globals);
}

} // namespace irscope
