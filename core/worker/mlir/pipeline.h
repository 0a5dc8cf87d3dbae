/// Expands the text of an MLIR pipeline into a pass tree, and turns the tree into flags for mlir-opt.
#pragma once

#include "worker/mlir/program.h"

namespace irscope::mlir {

/// Has the program expand the pipeline if it is still text, and nests the passes that were added or moved as
/// the program needs it. `root` is the name of the top-level operation.
[[nodiscard]] std::optional<Failure> preparePipeline(Pipeline &pipeline, const Program &program,
                                                     const std::string &root);

/// Returns true if the user skips the one step of a pass on the top-level operation.
[[nodiscard]] bool isSkipped(const PassNode &node, const Settings &settings);

/// Returns the flags that run the enabled passes, without the skipped ones.
[[nodiscard]] Words passFlagsOf(const Settings &settings, const Program &program, const std::string &root);

} // namespace irscope::mlir
