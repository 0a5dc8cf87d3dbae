/// Works out the command that compiles an input: the user's own, or one for a source file, with the settings.
#pragma once

#include "protocol/settings.h"

#include <optional>
#include <span>

namespace irscope {

/// Other is any name that does not identify the compiler, such as cc or a script. It is run like clang.
enum class CompilerKind : std::uint8_t { Clang, Rustc, Lld, Opt, Gcc, Other };

/// Judges a program by its file name, which may have a target before it and a version after it.
[[nodiscard]] CompilerKind compilerKindOf(const std::string &program);

/// Removes ccache, sccache, distcc and the like from the front. They would skip the compiler, or move it.
[[nodiscard]] std::span<const std::string> withoutLaunchers(std::span<const std::string> command);

/// Returns C, Cxx, OpenCl, Rust, Cuda or Hip by a source file's extension, ignoring case.
[[nodiscard]] std::optional<Input::Format> sourceFormatOf(const std::string &path);

/// Returns the triple that the settings name or OpenCL C implies; empty to use the compiler's or the input's.
[[nodiscard]] std::string requestedTriple(const Input &input, const Settings &settings);

/// Returns "O0" to "Oz": the level that the settings' command and flags ask for. A source file without either
/// has O2, or for Rust O3, which is what `rustc -O` means.
[[nodiscard]] std::string levelOfCommand(const Input &input, const Settings &settings);

/// Returns "O2" for the text "default<O2>"; nothing unless the text is such a preset on its own.
[[nodiscard]] std::optional<std::string> levelOfPreset(const std::string &pipelineText);

/// Returns true if the pipeline is the one that the compiler builds, and false if it is opt's.
[[nodiscard]] bool usesCompilersPipeline(const Input &input, const Settings &settings);

/// Returns the command as a user would type it in `settings.directory`, with the program first. It holds the
/// settings' compiler, flags, target and processor, and for the compiler's pipeline the preset's level and
/// LLVM's options. Source with no path, and no name of a source file, is "-". The input must be source for
/// LLVM.
[[nodiscard]] std::vector<std::string> compilerCommand(const Input &input, const Settings &settings);

} // namespace irscope
