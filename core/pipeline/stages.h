/// The stages of a pipeline: the one that the typed text fills, and those that a target appends.
#pragma once

#include "protocol/settings.h"

namespace irscope {

/// "opencl" and "vulkan" are the targets whose stages end in SPIR-V.
[[nodiscard]] bool isGpuTarget(const std::string &target);

/// How `Pipeline::loweredFor` starts when the Generate stage holds a processor's code generator.
constexpr std::string_view machineCodeFor = "machine code for";
[[nodiscard]] bool generatesMachineCode(const Pipeline &pipeline);
/// Whether it is a pass of that generator. LLVM fixes their order, so they can at most be switched off.
[[nodiscard]] bool isFixed(const Pipeline &pipeline, const PassNode &node);

/// The pipeline text to use when none is given.
[[nodiscard]] std::string defaultPasses(Language language, const std::string &target);

/// A heading, such as "Lower for the target".
[[nodiscard]] const char *titleOf(Stage stage);
/// "optimise", "lower", "generate", "repair" or "optimise-spirv".
[[nodiscard]] const char *nameOf(Stage stage);

/// The stage that the pipeline's source text fills.
[[nodiscard]] Stage sourceStage(const Pipeline &pipeline);
/// The top-level nodes of the stages from `first` to `last`.
[[nodiscard]] std::vector<PassNode> passesIn(const Pipeline &pipeline, Stage first, Stage last);

/// Also of all that is in the node.
void setStage(PassNode &node, Stage stage);

/// Adds nodes at the end of a stage. Their ids, which count from 1, are shifted past the pipeline's.
void appendPasses(Pipeline &pipeline, std::vector<PassNode> nodes, Stage stage);

/// Takes out the stages from `first` to `last`, with the skips of their steps, for the engine to open them
/// anew. The other stages keep their edits.
void resetStages(Settings &settings, Stage first, Stage last);

} // namespace irscope
