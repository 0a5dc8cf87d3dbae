/// Edits of the pipeline tree. The user says where a pass goes; these put the right adaptors around it,
/// and keep it to the stages that it can run in.
#pragma once

#include "model/pass_tree.h"

#include <functional>
#include <optional>
#include <span>

namespace irscope {

/// A gap in the tree: before the child at `index` of `parent`, which is None for the top level.
struct InsertPoint {
    NodeId parent{};
    std::size_t index = 0;
    bool operator==(const InsertPoint &) const = default;
};

[[nodiscard]] const PassNode *findNode(const Pipeline &pipeline, NodeId id);
[[nodiscard]] std::optional<InsertPoint> insertPointBefore(const Pipeline &pipeline, NodeId id);
/// Whether the node is there and ticked, with all the containers around it.
[[nodiscard]] bool willRun(const Pipeline &pipeline, NodeId id);
/// Visits containers before their children.
void forEachNode(std::span<const PassNode> nodes, const std::function<void(const PassNode &)> &visit);

/// Whether the tree is, or is again, just what its source text means. A target's stages do not count.
[[nodiscard]] bool isUnedited(const Pipeline &pipeline);
/// The source text if the tree is unedited, else the tree's own, without a target's stages.
[[nodiscard]] std::string currentText(const Pipeline &pipeline);
/// Whether two pipelines have the same passes in the same nesting, whatever their histories.
[[nodiscard]] bool hasSameStructure(const Pipeline &a, const Pipeline &b);

void setEnabled(Pipeline &pipeline, NodeId id, bool enabled);
/// Unticks every pass of that name, and says how many there are.
int disableAll(Pipeline &pipeline, const std::string &name);
void setParameters(Pipeline &pipeline, NodeId id, const std::string &parameters);
/// Containers that are left empty go too.
void removeNode(Pipeline &pipeline, NodeId id);
/// Cuts in two the containers that cannot hold the pass, and gives it the parameters it needs to be safe
/// anywhere. Gives None, and adds nothing, if the pipeline has no code in the pass's language.
NodeId addPass(Pipeline &pipeline, const CataloguedPass &pass, InsertPoint gap);
/// The gap is one of the tree as it is before the move. Moving a node back restores the tree.
void moveNode(Pipeline &pipeline, NodeId id, InsertPoint gap);
/// Moves a node past its neighbour above (-1) or below (+1), or out of its container if it has none there.
void moveNodeByOne(Pipeline &pipeline, NodeId id, int direction);

} // namespace irscope
