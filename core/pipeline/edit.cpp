#include "pipeline/edit.h"

#include "pipeline/spirv_flags.h"
#include "pipeline/stages.h"
#include "pipeline/text.h"

#include <algorithm>
#include <utility>

namespace irscope {
namespace {

using Nodes = std::vector<PassNode>;

/// The nodes from the top level down to `id`; empty if it is not there.
template <class List>
auto pathTo(List &nodes, NodeId id) -> std::vector<decltype(&nodes.front())> {
    if (id == NodeId::None) // It stands for the top level, and is also the id of a vacated place.
        return {};
    for (auto &node : nodes) {
        auto path = node.id == id ? std::vector<decltype(&node)>() : pathTo(node.children, id);
        if (node.id == id || !path.empty()) {
            path.insert(path.begin(), &node);
            return path;
        }
    }
    return {};
}

PassNode *nodeOf(Pipeline &pipeline, NodeId id) {
    const auto path = pathTo(pipeline.passes, id);
    return path.empty() ? nullptr : path.back();
}

Nodes &childrenOf(Pipeline &pipeline, NodeId parent) {
    return parent == NodeId::None ? pipeline.passes : nodeOf(pipeline, parent)->children;
}

NodeId newId(Pipeline &pipeline) {
    return NodeId{++pipeline.lastId};
}

std::vector<Adaptor> adaptorsDownTo(const Pipeline &pipeline, NodeId container) {
    std::vector<Adaptor> adaptors;
    for (const PassNode *node : pathTo(pipeline.passes, container))
        adaptors.push_back({node->splitGroup, node->name, node->parameters, node->inner});
    return adaptors;
}

bool startsWith(const std::vector<Adaptor> &all, const std::vector<Adaptor> &start) {
    return start.size() <= all.size() && std::equal(start.begin(), start.end(), all.begin());
}

/// LLVM stops with a fatal error when these run in a plain loop(...).
bool needsMemorySsa(const PassNode &node) {
    return node.name == "licm" || node.name == "lnicm";
}

/// These abort when they run in loop-mssa(...), since they do not keep MemorySSA up to date.
bool breaksMemorySsa(const PassNode &node) {
    static const std::vector<std::string> keepers = {"licm",
                                                     "lnicm",
                                                     "loop-rotate",
                                                     "loop-instsimplify",
                                                     "loop-simplifycfg",
                                                     "simple-loop-unswitch",
                                                     "guard-widening",
                                                     "no-op-loop",
                                                     "loop-predication",
                                                     "require",
                                                     "invalidate",
                                                     "print"};
    return std::ranges::find(keepers, node.name) == keepers.end();
}

/// Whether `node` can stand, with more adaptors if need be, inside the last of `around`.
bool fits(const PassNode &node, const std::vector<Adaptor> &around) {
    if (around.empty())
        return true;
    if (around.back().inner > node.level)
        return false;
    if (around.back().inner != Level::Loop)
        return true;
    const auto isLoopAdaptor = [](const Adaptor &adaptor) { return adaptor.name.starts_with("loop"); };
    const Adaptor &loop = *std::ranges::find_if(around, isLoopAdaptor);
    if (std::ranges::find(node.originalParents, loop) != node.originalParents.end())
        return true;
    return loop.name == "loop-mssa" ? !breaksMemorySsa(node) : !needsMemorySsa(node);
}

/// The fewest new adaptors that let the node stand inside `around`.
std::vector<Adaptor> missingAdaptors(Pipeline &pipeline, const PassNode &node,
                                     const std::vector<Adaptor> &around) {
    const Level outer = around.empty() ? Level::Module : around.back().inner;
    std::vector<Adaptor> adaptors;
    if (node.level == Level::Scc && outer < Level::Scc)
        adaptors.push_back({newId(pipeline), "cgscc", "", Level::Scc});
    if (node.level >= Level::Function && outer < Level::Function)
        adaptors.push_back({newId(pipeline), "function", "", Level::Function});
    if (node.level == Level::Loop && outer < Level::Loop)
        adaptors.push_back({newId(pipeline), needsMemorySsa(node) ? "loop-mssa" : "loop", "", Level::Loop});
    return adaptors;
}

/// The last pass above a gap, whatever the nesting.
NodeId passBefore(Pipeline &pipeline, InsertPoint gap) {
    NodeId last = NodeId::None;
    for (const PassNode &sibling : std::span(childrenOf(pipeline, gap.parent)).first(gap.index))
        forEachNode({&sibling, 1}, [&](const PassNode &node) {
            if (!node.isContainer() && node.id != NodeId::None)
                last = node.id;
        });
    if (last != NodeId::None || gap.parent == NodeId::None)
        return last;
    return passBefore(pipeline, *insertPointBefore(pipeline, gap.parent));
}

bool isHome(Pipeline &pipeline, const PassNode &node, InsertPoint gap) {
    return node.moved && passBefore(pipeline, gap) == node.originalPredecessor &&
           startsWith(node.originalParents, adaptorsDownTo(pipeline, gap.parent));
}

/// Cuts the gap's container in two there, and gives the gap between the halves.
InsertPoint cut(Pipeline &pipeline, InsertPoint gap) {
    PassNode &first = *nodeOf(pipeline, gap.parent);
    PassNode second = first;
    second.id = newId(pipeline);
    first.children.resize(gap.index);
    second.children.erase(second.children.begin(), second.children.begin() + std::ptrdiff_t(gap.index));
    InsertPoint between = *insertPointBefore(pipeline, gap.parent);
    Nodes &siblings = childrenOf(pipeline, between.parent);
    siblings.insert(siblings.begin() + std::ptrdiff_t(++between.index), std::move(second));
    return between;
}

/// The nearest gap at which there is code that a node of this stage can run on. LLVM's passes can stand in
/// either of LLVM's stages; all others keep to their own.
InsertPoint confine(const Pipeline &pipeline, Stage stage, InsertPoint gap) {
    const bool onLlvm = stage <= Stage::Lower;
    if (gap.parent != NodeId::None && onLlvm)
        return gap;
    const Nodes &nodes = pipeline.passes;
    const auto first =
        std::ranges::lower_bound(nodes, onLlvm ? Stage::Optimise : stage, {}, &PassNode::stage);
    const auto last = std::ranges::upper_bound(nodes, onLlvm ? Stage::Lower : stage, {}, &PassNode::stage);
    return {NodeId::None, std::clamp<std::size_t>(gap.parent == NodeId::None ? gap.index : 0,
                                                  first - nodes.begin(), last - nodes.begin())};
}

/// Whether `tidy` will drop it.
bool isHollow(const PassNode &node) {
    return node.id == NodeId::None || (node.isContainer() && std::ranges::all_of(node.children, isHollow));
}

/// The stage that a node takes at a gap: its own, if the gap is in it or at its edge.
Stage stageAt(Pipeline &pipeline, InsertPoint gap, Stage own) {
    if (gap.parent != NodeId::None)
        return nodeOf(pipeline, gap.parent)->stage;
    for (std::size_t i = 0; i < pipeline.passes.size(); ++i)
        if (const PassNode &node = pipeline.passes[i]; !isHollow(node))
            own = i < gap.index ? std::max(own, node.stage) : std::min(own, node.stage);
    return own;
}

/// Takes a node out. Its place stays until `tidy`, so that gaps still mean what they did.
PassNode vacate(PassNode &node) {
    return std::exchange(node, {.stage = node.stage});
}

void insert(Pipeline &pipeline, PassNode node, InsertPoint gap) {
    const Stage stage = node.stage;
    std::vector<Adaptor> around = adaptorsDownTo(pipeline, gap.parent);
    for (; !fits(node, around); around.pop_back())
        gap = cut(pipeline, gap);
    const std::vector<Adaptor> missing =
        isHome(pipeline, node, gap)
            ? std::vector(node.originalParents.begin() + std::ssize(around), node.originalParents.end())
            : missingAdaptors(pipeline, node, around);
    for (std::size_t i = missing.size(); i-- > 0;) {
        const Level outer = i > 0            ? missing[i - 1].inner
                            : around.empty() ? Level::Module
                                             : around.back().inner;
        PassNode container{.id = newId(pipeline),
                           .name = missing[i].name,
                           .parameters = missing[i].parameters,
                           .level = outer,
                           .splitGroup = missing[i].splitGroup,
                           .inner = missing[i].inner};
        container.children.push_back(std::move(node));
        node = std::move(container);
    }
    setStage(node, stageAt(pipeline, gap, stage));
    Nodes &siblings = childrenOf(pipeline, gap.parent);
    siblings.insert(siblings.begin() + std::ptrdiff_t(gap.index), std::move(node));
}

/// Drops vacated places and empty containers, and joins the pieces of a container that meet.
void tidy(Nodes &nodes) {
    Nodes kept;
    for (PassNode &node : nodes) {
        tidy(node.children);
        if (node.id == NodeId::None || (node.isContainer() && node.children.empty()))
            continue;
        PassNode *above = kept.empty() ? nullptr : &kept.back();
        if (above && node.isContainer() && above->splitGroup == node.splitGroup &&
            above->enabled == node.enabled && above->parameters == node.parameters &&
            above->stage == node.stage) {
            above->id = std::min(above->id, node.id);
            std::ranges::move(node.children, std::back_inserter(above->children));
            tidy(above->children);
        } else {
            kept.push_back(std::move(node));
        }
    }
    nodes = std::move(kept);
}

std::string safeParameters(const CataloguedPass &pass) {
    // These three of spirv-opt's take a number, and have no default for it.
    if (pass.language != Language::Spirv)
        return "";
    return pass.name == "loop-unroll-partial"                          ? "2"
           : pass.name == "loop-fission" || pass.name == "loop-fusion" ? "32"
                                                                       : "";
}

Nodes sourcePasses(const Pipeline &pipeline) {
    return passesIn(pipeline, sourceStage(pipeline), sourceStage(pipeline));
}

bool hasGpuStages(const Pipeline &pipeline) {
    return !pipeline.loweredFor.empty() && !generatesMachineCode(pipeline);
}

bool isFromSource(const PassNode &node) {
    return node.sourceIndex != 0 || std::ranges::any_of(node.children, isFromSource);
}

bool sameNodes(const Nodes &these, const Nodes &those) {
    return std::ranges::equal(these, those, [](const PassNode &a, const PassNode &b) {
        return a.name == b.name && a.parameters == b.parameters && a.enabled == b.enabled &&
               a.stage == b.stage && (a.isContainer() ? sameNodes(a.children, b.children) : a.id == b.id);
    });
}

} // namespace

const PassNode *findNode(const Pipeline &pipeline, NodeId id) {
    const auto path = pathTo(pipeline.passes, id);
    return path.empty() ? nullptr : path.back();
}

std::optional<InsertPoint> insertPointBefore(const Pipeline &pipeline, NodeId id) {
    const auto path = pathTo(pipeline.passes, id);
    if (path.empty())
        return std::nullopt;
    const PassNode *parent = path.size() > 1 ? path[path.size() - 2] : nullptr;
    const Nodes &siblings = parent ? parent->children : pipeline.passes;
    return InsertPoint{parent ? parent->id : NodeId::None,
                       static_cast<std::size_t>(path.back() - siblings.data())};
}

bool willRun(const Pipeline &pipeline, NodeId id) {
    const auto path = pathTo(pipeline.passes, id);
    return !path.empty() && std::ranges::all_of(path, &PassNode::enabled);
}

void forEachNode(std::span<const PassNode> nodes, const std::function<void(const PassNode &)> &visit) {
    for (const PassNode &node : nodes) {
        visit(node);
        forEachNode(node.children, visit);
    }
}

bool isUnedited(const Pipeline &pipeline) {
    std::uint32_t leaves = 0;
    bool inOrder = true;
    const Nodes typed = sourcePasses(pipeline);
    forEachNode(typed, [&](const PassNode &node) {
        inOrder &= node.enabled && (node.isContainer() || node.sourceIndex == ++leaves);
    });
    return inOrder && printPipeline(typed) == pipeline.expandedText;
}

std::string currentText(const Pipeline &pipeline) {
    if (pipeline.language == Language::Spirv)
        return isUnedited(pipeline) ? pipeline.source : printFlags(flagsOf(pipeline));
    if (!isUnedited(pipeline))
        return printPipeline(sourcePasses(pipeline));
    const Result<std::vector<PipelineElement>> elements = parsePipeline(pipeline.source);
    return elements ? printPipeline(*elements) : pipeline.source;
}

bool hasSameStructure(const Pipeline &a, const Pipeline &b) {
    return a.source == b.source && a.expanded == b.expanded && sameNodes(a.passes, b.passes);
}

void setEnabled(Pipeline &pipeline, NodeId id, bool enabled) {
    if (PassNode *node = nodeOf(pipeline, id); node && !node->required)
        node->enabled = enabled;
}

int disableAll(Pipeline &pipeline, const std::string &name) {
    std::vector<NodeId> named;
    forEachNode(pipeline.passes, [&](const PassNode &node) {
        if (!node.required && (node.name == name || stepName(node.name, node.parameters) == name))
            named.push_back(node.id);
    });
    for (const NodeId id : named)
        setEnabled(pipeline, id, false);
    return static_cast<int>(named.size());
}

void setParameters(Pipeline &pipeline, NodeId id, const std::string &parameters) {
    PassNode *node = nodeOf(pipeline, id);
    if (!node || node->parameters == parameters || isFixed(pipeline, *node))
        return;
    node->parameters = parameters;
    node->sourceIndex = 0;
    node->hiddenOptions.clear();
}

void removeNode(Pipeline &pipeline, NodeId id) {
    if (PassNode *node = nodeOf(pipeline, id); node && !isFixed(pipeline, *node))
        *node = {};
    tidy(pipeline.passes);
}

NodeId addPass(Pipeline &pipeline, const CataloguedPass &pass, InsertPoint gap) {
    if (pass.language != pipeline.language && !hasGpuStages(pipeline))
        return NodeId::None;
    const NodeId id = newId(pipeline);
    const Stage stage = pass.language == Language::Spirv ? Stage::OptimiseSpirv : Stage::Optimise;
    insert(pipeline,
           {.id = id,
            .name = pass.name,
            .parameters = safeParameters(pass),
            .level = pass.level,
            .stage = stage},
           confine(pipeline, stage, gap));
    tidy(pipeline.passes);
    return id;
}

void moveNode(Pipeline &pipeline, NodeId id, InsertPoint gap) {
    const std::optional<InsertPoint> from = insertPointBefore(pipeline, id);
    const auto destination = pathTo(pipeline.passes, gap.parent);
    if (!from || isFixed(pipeline, *findNode(pipeline, id)) ||
        std::ranges::find(destination, id, &PassNode::id) != destination.end())
        return;
    PassNode node = vacate(*nodeOf(pipeline, id));
    gap = confine(pipeline, node.stage, gap);
    if (!std::exchange(node.moved, true)) {
        node.originalParents = adaptorsDownTo(pipeline, from->parent);
        node.originalPredecessor = passBefore(pipeline, *from);
    }
    // Back among its old neighbours it takes its old nesting, on whichever side of a container's edge it
    // lands.
    if (passBefore(pipeline, gap) == node.originalPredecessor &&
        passBefore(pipeline, *from) != node.originalPredecessor) {
        for (auto around = adaptorsDownTo(pipeline, gap.parent); !startsWith(node.originalParents, around);
             around.pop_back())
            gap = cut(pipeline, gap);
        if (node.stage <= Stage::Lower && hasGpuStages(pipeline))
            node.stage = isFromSource(node) ? Stage::Optimise : Stage::Lower;
    }
    // A function(...) is as good a member of a module as of an SCC.
    if (node.isContainer() && node.name == "function" && node.level < Level::Function) {
        const auto hasScc = [](const std::vector<Adaptor> &adaptors) {
            return std::ranges::find(adaptors, Level::Scc, &Adaptor::inner) != adaptors.end();
        };
        const std::vector<Adaptor> around = adaptorsDownTo(pipeline, gap.parent);
        const bool inScc = hasScc(around) || (isHome(pipeline, node, gap) && hasScc(node.originalParents));
        node.level =
            inScc || node.parameters.find("no-rerun") != std::string::npos ? Level::Scc : Level::Module;
    }
    insert(pipeline, std::move(node), gap);
    tidy(pipeline.passes);
}

void moveNodeByOne(Pipeline &pipeline, NodeId id, int direction) {
    const bool down = direction > 0;
    // Go outwards to the first container in which there is something to pass.
    for (NodeId moving = id; moving != NodeId::None;) {
        const std::optional<InsertPoint> here = insertPointBefore(pipeline, moving);
        if (!here)
            return;
        const Nodes &siblings = childrenOf(pipeline, here->parent);
        if (down ? here->index + 1 == siblings.size() : here->index == 0) {
            moving = here->parent;
            continue;
        }
        // Enter the neighbour as far as the node fits, so that each nudge passes as few passes as it can.
        InsertPoint gap{here->parent, down ? here->index + 2 : here->index - 1};
        const PassNode *neighbour = &siblings[down ? here->index + 1 : here->index - 1];
        const PassNode &node = *nodeOf(pipeline, id);
        while (neighbour->isContainer() && fits(node, adaptorsDownTo(pipeline, neighbour->id))) {
            gap = {neighbour->id, down ? 1 : neighbour->children.size() - 1};
            neighbour = down ? &neighbour->children.front() : &neighbour->children.back();
        }
        moveNode(pipeline, id, gap);
        return;
    }
}

} // namespace irscope
