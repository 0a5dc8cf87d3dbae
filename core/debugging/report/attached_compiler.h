/// What a bug report needs to know about the compiler that a run was attached to.
#pragma once

#include "client/task.h"
#include "model/record.h"
#include "protocol/settings.h"
#include "toolchain/commands/tool_options.h"

namespace irscope {

struct AttachedCompiler {
    CompilerKind kind = CompilerKind::Clang; ///< Lld for any link, whichever program starts it.
    std::string program;                     ///< A name on the PATH, or an absolute path.
    ToolOptions options;                     ///< With the settings' plugins and LLVM options.
    /// clang with its flags for compiling a module. Empty for rustc and lld.
    std::vector<std::string> moduleCommand;
    std::string description; ///< The command for others to read, without the user's folders.
};

/// Returns nothing if the worker ran the passes. Reads the command's response files, unless it is confined.
[[nodiscard]] std::optional<AttachedCompiler>
attachedCompilerOf(const record::Host &host, Input::Format format, const Settings &settings, bool confined);

/// Returns the settings that make opt and llc act most like the compiler. `forLlc` adds its target options.
[[nodiscard]] Settings settingsForTools(Settings settings, const AttachedCompiler &compiler, bool forLlc);

/// Asks the compiler for its version, and gives one line. `emptyFolder` is where a confined one runs.
Task<std::string> versionOf(const AttachedCompiler &compiler, const Settings &settings, bool confined,
                            QString emptyFolder);

} // namespace irscope
