/// Parses and prints pipelines in the syntax of `mlir-opt --pass-pipeline`.
#pragma once

#include "base/result.h"
#include "model/pass_tree.h"

#include <span>

namespace irscope {

constexpr const char *builtinModule = "builtin.module";

/// Parses a list of passes and nested pipelines, checking only the syntax. The ids count from 1. A container
/// has the name of the operations that it runs on, and all nodes have the level Module.
[[nodiscard]] Result<std::vector<PassNode>> parseMlirPipeline(std::string_view text);

/// Prints one pass with its options.
[[nodiscard]] std::string printMlirPass(const PassNode &node);
/// Prints the enabled passes as the pipeline of a top-level operation.
[[nodiscard]] std::string printMlirPipeline(std::span<const PassNode> nodes,
                                            const std::string &root = builtinModule);
/// Prints the pipeline that runs only the last node of `path`, in the containers before it.
[[nodiscard]] std::string printMlirPassAlone(std::span<const PassNode *const> path,
                                             const std::string &root = builtinModule);

} // namespace irscope
