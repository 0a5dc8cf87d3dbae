/// Builds the command of glslang, dxc or slangc that compiles a shader to SPIR-V, without optimising it.
#pragma once

#include "toolchain/shader_entries.h"

#include <filesystem>

namespace irscope {

enum class ShaderCompiler : std::uint8_t { Glslang, Dxc, Slangc };

/// Judges a program by its file name.
[[nodiscard]] std::optional<ShaderCompiler> shaderCompilerNamed(const std::string &program);

/// Returns `Settings::compiler`, or else the usual program: for HLSL, dxc if it is on the PATH.
[[nodiscard]] std::string shaderCompilerFor(const Input &input, const Settings &settings);

/// Returns the folder of SPIRV-Tools' programs, given that, one of the programs, or the folder above "bin".
[[nodiscard]] std::filesystem::path spirvToolsFolder(const std::filesystem::path &given);

/// Returns the name of a program of SPIRV-Tools, or its path if the settings have a folder.
[[nodiscard]] std::string spirvProgram(const char *name, const Settings &settings);

/// The files of one compilation.
struct ShaderFiles {
    std::string source; ///< Empty for standard input, which only glslang reads.
    std::string output;
};

/// Returns a command for each module to make of the input, with the program first. A name that is none of
/// the three compilers' is an error. With `addsLines`, the modules get source locations.
[[nodiscard]] Result<std::vector<std::vector<std::string>>> shaderCommands(const Input &input,
                                                                           const Settings &settings,
                                                                           const ShaderFiles &files,
                                                                           bool addsLines = false);

} // namespace irscope
