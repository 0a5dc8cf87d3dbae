/// Edits of the pipeline tree. The user says where a pass goes; these functions add the right adaptors around
/// the pass, and keep it in the stages that it can run in.
#pragma once

#include "model/pass_tree.h"

#include <functional>
#include <optional>
#include <span>

namespace irscope {

/// A position in the tree: before the child at `index` of `parent`, which is None for the top level.
struct InsertPoint {
    NodeId parent{};
    std::size_t index = 0;
    bool operator==(const InsertPoint &) const = default;
};

[[nodiscard]] const PassNode *findNode(const Pipeline &pipeline, NodeId id);
/// Returns the containers around the node, outermost first, and then the node. Empty if it is not found.
[[nodiscard]] std::vector<const PassNode *> pathToNode(const Pipeline &pipeline, NodeId id);
[[nodiscard]] std::optional<InsertPoint> insertPointBefore(const Pipeline &pipeline, NodeId id);
/// Returns true if the node exists, and it and all enclosing containers are enabled.
[[nodiscard]] bool willRun(const Pipeline &pipeline, NodeId id);
/// Visits containers before their children.
void forEachNode(std::span<const PassNode> nodes, const std::function<void(const PassNode &)> &visit);
/// Like `forEachNode`, for a visitor that changes the nodes.
void changeEach(std::span<PassNode> nodes, const std::function<void(PassNode &)> &change);

/// Returns true if the nodes are all enabled, and in the order of the text that they were expanded from.
[[nodiscard]] bool isInSourceOrder(std::span<const PassNode> nodes);
/// Returns true if the tree equals the expansion of its source text. A target's stages are ignored.
[[nodiscard]] bool isUnedited(const Pipeline &pipeline);
/// Returns the source text if the tree is unedited, else the printed tree without a target's stages.
[[nodiscard]] std::string currentText(const Pipeline &pipeline);
/// Returns true if two pipelines have the same passes in the same nesting, whatever their edit histories.
[[nodiscard]] bool hasSameStructure(const Pipeline &a, const Pipeline &b);

void setEnabled(Pipeline &pipeline, NodeId id, bool enabled);
/// Disables every pass of that name, and returns how many there are.
int disableAll(Pipeline &pipeline, const std::string &name);
void setParameters(Pipeline &pipeline, NodeId id, const std::string &parameters);
/// Removes the node, and any containers that become empty.
void removeNode(Pipeline &pipeline, NodeId id);
/// Inserts the pass with safe default parameters, and splits the containers that cannot hold it. Returns
/// None, and adds nothing, if no stage works on code in the pass's language.
NodeId addPass(Pipeline &pipeline, const CataloguedPass &pass, InsertPoint point);
/// Moves a node. `point` refers to the tree before the move. Moving the node back restores the tree.
void moveNode(Pipeline &pipeline, NodeId id, InsertPoint point);
/// Puts an MLIR pass into a container of its own, which runs it on the operations named `anchor`.
void nestIn(Pipeline &pipeline, NodeId id, const std::string &anchor);
/// Moves a nested node one level up, and splits its container so that the order of the passes stays.
void moveOutOfContainer(Pipeline &pipeline, NodeId id);
/// Moves a node past its neighbour above (-1) or below (+1), or out of its container if it has none there.
void moveNodeByOne(Pipeline &pipeline, NodeId id, int direction);

} // namespace irscope
