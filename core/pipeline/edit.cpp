#include "pipeline/edit.h"

#include "pipeline/mlir_pipeline.h"
#include "pipeline/spirv_flags.h"
#include "pipeline/stages.h"
#include "pipeline/text.h"

#include <algorithm>
#include <array>
#include <utility>

namespace irscope {
namespace {

using Nodes = std::vector<PassNode>;

/// Returns the nodes from the top level down to `id`; empty if it is not found.
template <class List>
auto pathTo(List &nodes, NodeId id) -> std::vector<decltype(&nodes.front())> {
    if (id == NodeId::None) // None means the top level, and is also the id of a vacated slot.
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
    return const_cast<PassNode *>(findNode(pipeline, id));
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

/// Returns true for the passes that cause a fatal error in a plain loop(...).
bool needsMemorySsa(const PassNode &node) {
    return node.name == "licm" || node.name == "lnicm";
}

/// Returns true for the passes that abort in loop-mssa(...), since they do not preserve MemorySSA.
bool breaksMemorySsa(const PassNode &node) {
    static constexpr std::array preserving = {"loop-rotate",      "loop-instsimplify",
                                              "loop-simplifycfg", "simple-loop-unswitch",
                                              "guard-widening",   "loop-predication"};
    static constexpr std::array readOnly = {"no-op-loop", "require", "invalidate", "print"};
    return !needsMemorySsa(node) && std::ranges::count(preserving, node.name) == 0 &&
           std::ranges::count(readOnly, node.name) == 0;
}

/// Returns true if `node` can be nested in the last of `around`, with more adaptors if needed.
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

/// Returns the fewest new adaptors that are needed to nest the node in `around`.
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

/// Returns the last pass before an insert point, at any nesting depth.
NodeId passBefore(Pipeline &pipeline, InsertPoint point) {
    NodeId last = NodeId::None;
    for (const PassNode &sibling : std::span(childrenOf(pipeline, point.parent)).first(point.index))
        forEachNode({&sibling, 1}, [&](const PassNode &node) {
            if (!node.isContainer() && node.id != NodeId::None)
                last = node.id;
        });
    if (last != NodeId::None || point.parent == NodeId::None)
        return last;
    return passBefore(pipeline, *insertPointBefore(pipeline, point.parent));
}

bool isOriginalPosition(Pipeline &pipeline, const PassNode &node, InsertPoint point) {
    return node.moved && passBefore(pipeline, point) == node.originalPredecessor &&
           startsWith(node.originalParents, adaptorsDownTo(pipeline, point.parent));
}

/// Splits the container at the insert point, and returns the point between the halves.
InsertPoint splitContainer(Pipeline &pipeline, InsertPoint point) {
    PassNode &first = *nodeOf(pipeline, point.parent);
    PassNode second = first;
    second.id = newId(pipeline);
    first.children.resize(point.index);
    second.children.erase(second.children.begin(), second.children.begin() + std::ptrdiff_t(point.index));
    InsertPoint between = *insertPointBefore(pipeline, point.parent);
    Nodes &siblings = childrenOf(pipeline, between.parent);
    siblings.insert(siblings.begin() + std::ptrdiff_t(++between.index), std::move(second));
    return between;
}

/// Returns the nearest insert point that is valid for a node of this stage. LLVM's passes can be in either of
/// LLVM's stages; all other passes stay in their own stage.
InsertPoint clampToStage(const Pipeline &pipeline, Stage stage, InsertPoint point) {
    const bool onLlvm = holdsLlvmPasses(stage);
    if (const PassNode *parent = findNode(pipeline, point.parent)) {
        if (parent->stage == stage || (onLlvm && holdsLlvmPasses(parent->stage)))
            return point;
        point = {NodeId::None, parent->stage < stage ? 0 : pipeline.passes.size()};
    }
    const Nodes &nodes = pipeline.passes;
    const auto first =
        std::ranges::lower_bound(nodes, onLlvm ? Stage::Optimise : stage, {}, &PassNode::stage);
    const auto last = std::ranges::upper_bound(nodes, onLlvm ? Stage::Lower : stage, {}, &PassNode::stage);
    return {NodeId::None, std::clamp<std::size_t>(point.index, first - nodes.begin(), last - nodes.begin())};
}

/// Returns true if `tidy` will remove the node.
bool isEmptySlot(const PassNode &node) {
    return node.id == NodeId::None || (node.isContainer() && std::ranges::all_of(node.children, isEmptySlot));
}

/// Returns the stage that a node gets at an insert point: `own`, if the point is in or next to that stage.
Stage stageAt(Pipeline &pipeline, InsertPoint point, Stage own) {
    if (point.parent != NodeId::None)
        return nodeOf(pipeline, point.parent)->stage;
    for (std::size_t i = 0; i < pipeline.passes.size(); ++i)
        if (const PassNode &node = pipeline.passes[i]; !isEmptySlot(node))
            own = i < point.index ? std::max(own, node.stage) : std::min(own, node.stage);
    return own;
}

/// Takes a node out. An empty slot remains until `tidy`, so that insert points stay valid.
PassNode vacate(PassNode &node) {
    return std::exchange(node, {.stage = node.stage});
}

void insert(Pipeline &pipeline, PassNode node, InsertPoint point) {
    const Stage stage = node.stage;
    std::vector<Adaptor> around = adaptorsDownTo(pipeline, point.parent);
    for (; !fits(node, around); around.pop_back())
        point = splitContainer(pipeline, point);
    const std::vector<Adaptor> missing =
        isOriginalPosition(pipeline, node, point)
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
    setStage(node, stageAt(pipeline, point, stage));
    Nodes &siblings = childrenOf(pipeline, point.parent);
    siblings.insert(siblings.begin() + std::ptrdiff_t(point.index), std::move(node));
}

/// Removes vacated slots and empty containers, and merges adjacent pieces of a split container.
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
    // These three spirv-opt passes take a number, and have no default for it.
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

std::vector<const PassNode *> pathToNode(const Pipeline &pipeline, NodeId id) {
    return pathTo(pipeline.passes, id);
}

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

void changeEach(std::span<PassNode> nodes, const std::function<void(PassNode &)> &change) {
    for (PassNode &node : nodes) {
        change(node);
        changeEach(node.children, change);
    }
}

bool isInSourceOrder(std::span<const PassNode> nodes) {
    std::uint32_t leaves = 0;
    bool inOrder = true;
    forEachNode(nodes, [&](const PassNode &node) {
        inOrder &= node.enabled && (node.isContainer() || node.sourceIndex == ++leaves);
    });
    return inOrder;
}

bool isUnedited(const Pipeline &pipeline) {
    const Nodes typed = sourcePasses(pipeline);
    return isInSourceOrder(typed) && printPipeline(typed) == pipeline.expandedText;
}

std::string currentText(const Pipeline &pipeline) {
    if (pipeline.language == Language::Spirv)
        return isUnedited(pipeline) ? pipeline.source : printFlags(flagsOf(pipeline));
    if (pipeline.language == Language::Mlir)
        return isUnedited(pipeline) && !pipeline.source.empty() ? pipeline.source
                                                                : printMlirPipeline(sourcePasses(pipeline));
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
    int count = 0;
    changeEach(pipeline.passes, [&](PassNode &node) {
        if (!node.required && (node.name == name || stepName(node.name, node.parameters) == name)) {
            node.enabled = false;
            ++count;
        }
    });
    return count;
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

NodeId addPass(Pipeline &pipeline, const CataloguedPass &pass, InsertPoint point) {
    if (!runsPassesOf(pipeline, pass.language))
        return NodeId::None;
    const NodeId id = newId(pipeline);
    const Stage stage = stageOf(pass.language);
    insert(pipeline,
           {.id = id,
            .name = pass.name,
            .parameters = safeParameters(pass),
            .level = pass.level,
            .stage = stage},
           clampToStage(pipeline, stage, point));
    tidy(pipeline.passes);
    return id;
}

void moveNode(Pipeline &pipeline, NodeId id, InsertPoint point) {
    const std::optional<InsertPoint> from = insertPointBefore(pipeline, id);
    const auto destination = pathTo(pipeline.passes, point.parent);
    if (!from || isFixed(pipeline, *findNode(pipeline, id)) ||
        std::ranges::find(destination, id, &PassNode::id) != destination.end())
        return;
    PassNode node = vacate(*nodeOf(pipeline, id));
    point = clampToStage(pipeline, node.stage, point);
    if (!std::exchange(node.moved, true)) {
        node.originalParents = adaptorsDownTo(pipeline, from->parent);
        node.originalPredecessor = passBefore(pipeline, *from);
    }
    // A node that is moved back after its original predecessor gets its original nesting, whichever side of a
    // container's boundary it is dropped on.
    if (passBefore(pipeline, point) == node.originalPredecessor &&
        passBefore(pipeline, *from) != node.originalPredecessor) {
        for (auto around = adaptorsDownTo(pipeline, point.parent); !startsWith(node.originalParents, around);
             around.pop_back())
            point = splitContainer(pipeline, point);
        if (holdsLlvmPasses(node.stage) && hasGpuStages(pipeline))
            node.stage = isFromSource(node) ? Stage::Optimise : Stage::Lower;
    }
    // A function(...) adaptor can be nested in either a module or an SCC.
    if (node.isContainer() && node.name == "function" && node.level < Level::Function) {
        const auto hasScc = [](const std::vector<Adaptor> &adaptors) {
            return std::ranges::find(adaptors, Level::Scc, &Adaptor::inner) != adaptors.end();
        };
        const std::vector<Adaptor> around = adaptorsDownTo(pipeline, point.parent);
        const bool inScc =
            hasScc(around) || (isOriginalPosition(pipeline, node, point) && hasScc(node.originalParents));
        node.level =
            inScc || node.parameters.find("no-rerun") != std::string::npos ? Level::Scc : Level::Module;
    }
    insert(pipeline, std::move(node), point);
    tidy(pipeline.passes);
}

void nestIn(Pipeline &pipeline, NodeId id, const std::string &anchor) {
    PassNode &node = *nodeOf(pipeline, id);
    const NodeId own = newId(pipeline);
    node = {.id = own, .name = anchor, .splitGroup = own, .children = {node}, .stage = node.stage};
}

void moveOutOfContainer(Pipeline &pipeline, NodeId id) {
    const InsertPoint point = *insertPointBefore(pipeline, id);
    PassNode node = vacate(*nodeOf(pipeline, id));
    insert(pipeline, std::move(node), splitContainer(pipeline, point));
    tidy(pipeline.passes);
}

void moveNodeByOne(Pipeline &pipeline, NodeId id, int direction) {
    const bool down = direction > 0;
    // Go outwards to the first container that has a sibling to move past.
    for (NodeId moving = id; moving != NodeId::None;) {
        const std::optional<InsertPoint> here = insertPointBefore(pipeline, moving);
        if (!here)
            return;
        const Nodes &siblings = childrenOf(pipeline, here->parent);
        if (down ? here->index + 1 == siblings.size() : here->index == 0) {
            moving = here->parent;
            continue;
        }
        // Enter the neighbour as deep as the node fits, so that each move crosses as few passes as possible.
        InsertPoint point{here->parent, down ? here->index + 2 : here->index - 1};
        const PassNode *neighbour = &siblings[down ? here->index + 1 : here->index - 1];
        const PassNode &node = *nodeOf(pipeline, id);
        while (neighbour->isContainer() && fits(node, adaptorsDownTo(pipeline, neighbour->id))) {
            point = {neighbour->id, down ? 1 : neighbour->children.size() - 1};
            neighbour = down ? &neighbour->children.front() : &neighbour->children.back();
        }
        moveNode(pipeline, id, point);
        return;
    }
}

} // namespace irscope
