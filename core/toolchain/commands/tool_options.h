/// Carries the options of a compiler's command over to the commands that repeat a part of its work.
#pragma once

#include "toolchain/compiler_command.h"

namespace irscope {

/// What a compiler's command means for opt and llc, beyond what the module itself records.
struct ToolOptions {
    std::vector<std::string> plugins;
    std::vector<std::string> llvm;    ///< For both tools, such as those after -mllvm.
    std::vector<std::string> backEnd; ///< For llc only, such as -function-sections.
};

/// Reads the command's flags. `links` says that lld runs the passes. Paths are resolved against `directory`.
[[nodiscard]] ToolOptions toolOptionsOf(const std::vector<std::string> &command, CompilerKind kind,
                                        bool links, const std::string &directory);

/// Returns those of clang's flags that matter when it compiles a module. They name no source, header or
/// output. Plugins and profiles get absolute paths, resolved against `directory`.
[[nodiscard]] std::vector<std::string> clangFlagsForModule(const std::vector<std::string> &command,
                                                           const std::string &directory);

/// Returns the command changed to print the IR that its optimiser would start from, and to write no file.
[[nodiscard]] std::vector<std::string> frontEndCommand(const std::vector<std::string> &command,
                                                       CompilerKind kind);

} // namespace irscope
