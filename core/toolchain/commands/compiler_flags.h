/// Classifies compiler flags, to decide which are safe to take from a compilation database or a document.
#pragma once

#include "model/pass_tree.h"

#include <span>
#include <string>
#include <vector>

namespace irscope {

enum class CompilerKind : std::uint8_t;

/// One option of a compiler's command line, with its value.
struct CompilerFlag {
    enum class Kind : std::uint8_t {
        Code,         ///< Affects only the generated code: a macro, the language, the machine.
        Folder,       ///< Adds a folder to the header search path.
        File,         ///< Makes the compiler read a file, or take its system headers from elsewhere.
        Optimisation, ///< Sets the optimisation level.
        Message,      ///< Changes only the compiler's diagnostics.
        Build,        ///< Chooses what the compiler writes, or where.
        Link,         ///< Concerns only linking.
        Input,        ///< Is no option, but a source file, an object or a library.
        Crates,       ///< Lets rustc load other crates, and so run their procedural macros.
        Unknown,      ///< Not recognized, so it might load code, start a program or write a file.
    };

    Kind kind = Kind::Unknown;
    std::vector<std::string> words; ///< As they were written.
    /// For a Folder, a File or Crates: the option's name, and the path.
    std::string option;
    std::string path;
};

/// Splits a compiler's arguments. Those of gcc or an unknown compiler are read as clang reads them. Every
/// word is in exactly one of the results. A value that starts with "@" is never harmless, since the compiler
/// reads further flags from that file.
[[nodiscard]] std::vector<CompilerFlag> classifyFlags(std::span<const std::string> words,
                                                      CompilerKind compiler);

/// Splits flags for clang, or with Language::Spirv for glslang.
[[nodiscard]] std::vector<CompilerFlag> classifyFlags(std::span<const std::string> words,
                                                      Language language = Language::Llvm);

/// Returns true for an option of LLVM that loads no code, starts no program and accesses no file. `option` is
/// one word, such as "-inline-threshold=0".
[[nodiscard]] bool isHarmlessLlvmOption(const std::string &option);

} // namespace irscope
