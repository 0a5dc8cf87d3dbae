/// Classifies compiler flags, to decide which are safe to take from a compilation database or a document.
#pragma once

#include "model/pass_tree.h"

#include <span>
#include <string>
#include <vector>

namespace irscope {

/// One option of a compiler's command line, with its value.
struct CompilerFlag {
    enum class Kind : std::uint8_t {
        Code,         ///< Affects only the generated code: a macro, the language, the machine.
        Folder,       ///< Adds a folder to the header search path.
        File,         ///< Makes the compiler read a file, or take its system headers from elsewhere.
        Optimisation, ///< Sets the optimisation level.
        Message,      ///< Changes only the compiler's diagnostics.
        Build,        ///< Concerns the build's own inputs and outputs, or linking.
        Unknown,      ///< Not recognized, so it might load code, start a program or write a file.
    };

    Kind kind = Kind::Unknown;
    std::vector<std::string> words; ///< As they were written.
    /// For a Folder or a File: the option's name for clang's driver, and the path.
    std::string option;
    std::string path;
};

/// Splits flags for clang, or with Language::Spirv for glslang. Every word is in exactly one of the results.
/// A value that starts with "@" is never harmless, since clang reads further flags from that file.
[[nodiscard]] std::vector<CompilerFlag> classifyFlags(std::span<const std::string> words,
                                                      Language language = Language::Llvm);

} // namespace irscope
