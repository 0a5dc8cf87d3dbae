/// The compiler flags that are known to be harmless. Compilation databases and documents share this list.
#pragma once

#include "model/pass_tree.h"

#include <span>
#include <string>
#include <vector>

namespace irscope {

/// One option of a compiler's command line, with its value.
struct CompilerFlag {
    enum class Kind : std::uint8_t {
        Code,         ///< It only shapes the code: a macro, the language, the machine.
        Folder,       ///< It adds a folder to those that are searched for headers.
        File,         ///< It has the compiler read a file, or take its system headers from elsewhere.
        Optimisation, ///< It sets the optimisation level.
        Message,      ///< It only changes what the compiler prints.
        Build,        ///< It is about the build's own inputs and outputs, or about linking.
        Unknown,      ///< For all that irscope knows, it loads code, starts a program or writes a file.
    };

    Kind kind = Kind::Unknown;
    std::vector<std::string> words; ///< As they were written.
    /// For a Folder or a File: the option as clang's driver spells it, and the path.
    std::string option;
    std::string path;
};

/// Splits flags for clang, or with Language::Spirv for glslang. Every word is in exactly one of the results.
/// A value that starts with "@" is never harmless, since clang reads further flags from that file.
[[nodiscard]] std::vector<CompilerFlag> classifyFlags(std::span<const std::string> words,
                                                      Language language = Language::Llvm);

} // namespace irscope
