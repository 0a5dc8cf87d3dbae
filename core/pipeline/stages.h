/// The stages of a pipeline: the stage that holds the user's passes, and the stages that a target appends.
#pragma once

#include "protocol/settings.h"

namespace irscope {

/// The prefix of `Pipeline::loweredFor` when the Generate stage holds a machine code generator.
constexpr std::string_view machineCodeFor = "machine code for";
[[nodiscard]] bool generatesMachineCode(const Pipeline &pipeline);
/// Returns true for a machine code generator's pass and for MLIR's translation, which can only be disabled.
[[nodiscard]] bool isFixed(const Pipeline &pipeline, const PassNode &node);

/// Returns the pipeline text to use when none is given.
[[nodiscard]] std::string defaultPasses(Language language, const Target &target);
/// The default for HLSL, whose compilers rely on spirv-opt to make their output valid.
constexpr const char *hlslPasses = "--legalize-hlsl -O";

/// Returns a heading, such as "Lower for the target".
[[nodiscard]] const char *titleOf(Stage stage);
/// Returns "mlir", "translate", "optimise", "lower", "generate" or "optimise-spirv".
[[nodiscard]] const char *nameOf(Stage stage);

/// Returns the stage that holds the passes of the pipeline's source text.
[[nodiscard]] Stage sourceStage(const Pipeline &pipeline);
/// Returns the first stage that holds passes on code in this language.
[[nodiscard]] Stage stageOf(Language language);
/// Returns true if the stage has any node.
[[nodiscard]] bool hasStage(const Pipeline &pipeline, Stage stage);
/// Returns true if a stage works on code in this language, so that passes for it can be added.
[[nodiscard]] bool runsPassesOf(const Pipeline &pipeline, Language language);
/// Returns the top-level nodes of the stages from `first` to `last`.
[[nodiscard]] std::vector<PassNode> passesIn(const Pipeline &pipeline, Stage first, Stage last);

/// Sets the stage of the node and of all its descendants.
void setStage(PassNode &node, Stage stage);

/// Adds nodes at the end of a stage. Their ids, which count from 1, are shifted past the pipeline's.
void appendPasses(Pipeline &pipeline, std::vector<PassNode> nodes, Stage stage);

/// Removes the stages from `first` to `last` and the skips of their steps, so that the worker expands them
/// again. The other stages keep their edits.
void resetStages(Settings &settings, Stage first, Stage last);

} // namespace irscope
