#include "toolchain/shader_command.h"

#include "base/text.h"
#include "toolchain/programs.h"

namespace irscope {
namespace {

using Words = std::vector<std::string>;
using Format = Input::Format;

/// Adds an option with its value, unless the value is empty or the user's flags have the option.
void addOption(Words &words, const Settings &settings, const char *option, std::string_view value) {
    if (!value.empty() && std::ranges::count(settings.compilerFlags, option) == 0)
        append(words, {option, std::string(value)});
}

Words glslangFlags(const Input &input, const Settings &settings, const ShaderEntry &entry,
                   const ShaderFiles &files) {
    // glslang's buffers for HLSL are invalid in later versions of SPIR-V. Every later Vulkan takes this one.
    const std::string vulkan = input.format == Format::Hlsl ? "1.1" : settings.vulkanVersion;
    Words words = {"--quiet", "-V", "--target-env", "vulkan" + vulkan};
    // glslang wants this before the stage.
    if (files.source.empty())
        words.emplace_back("--stdin");
    addOption(words, settings, "-S", entry.stage);
    addOption(words, settings, "-e", entry.name);
    // Without --auto-map-bindings, every resource that names no register gets binding 0.
    if (input.format == Format::Hlsl)
        append(words, {"-D", "-Od", "--auto-map-bindings"});
    return words;
}

Words dxcFlags(const Settings &settings, const ShaderEntry &entry) {
    Words words = {"-spirv", "-fspv-target-env=vulkan" + settings.vulkanVersion, "-fcgl", "-Vd"};
    const std::string profile(findShaderStage(entry.stage)->profile);
    addOption(words, settings, "-T", profile + "_6_6");
    // A library of ray-tracing shaders is compiled as a whole.
    if (profile != "lib")
        addOption(words, settings, "-E", entry.name);
    return words;
}

Words slangcFlags(const Settings &settings, const ShaderEntry &entry) {
    Words words = {"-target", "spirv", "-O0", "-fvk-use-entrypoint-name"};
    const std::string &vulkan = settings.vulkanVersion;
    addOption(words, settings, "-profile",
              vulkan == "1.1"   ? "spirv_1_3"
              : vulkan == "1.2" ? "spirv_1_5"
                                : "spirv_1_6");
    addOption(words, settings, "-entry", entry.name);
    if (const ShaderStage *stage = findShaderStage(entry.stage); stage && !entry.name.empty())
        addOption(words, settings, "-stage", stage->attribute);
    return words;
}

} // namespace

std::optional<ShaderCompiler> shaderCompilerNamed(const std::string &program) {
    const std::string name = std::filesystem::path(program).filename();
    for (const auto &[start, compiler] : {std::pair("glslang", ShaderCompiler::Glslang),
                                          {"dxc", ShaderCompiler::Dxc},
                                          {"slangc", ShaderCompiler::Slangc}})
        if (name.starts_with(start))
            return compiler;
    return std::nullopt;
}

std::string shaderCompilerFor(const Input &input, const Settings &settings) {
    return !settings.compiler.empty()                        ? settings.compiler
           : input.format == Format::Slang                   ? "slangc"
           : input.format == Format::Hlsl && isOnPath("dxc") ? "dxc"
                                                             : "glslangValidator";
}

std::filesystem::path spirvToolsFolder(const std::filesystem::path &given) {
    std::error_code error;
    if (std::filesystem::is_regular_file(given, error))
        return given.parent_path();
    return std::filesystem::exists(given / "bin/spirv-opt", error) ? given / "bin" : given;
}

std::string spirvProgram(const char *name, const Settings &settings) {
    return settings.spirvTools.empty() ? name : (spirvToolsFolder(settings.spirvTools) / name).string();
}

Result<std::vector<Words>> shaderCommands(const Input &input, const Settings &settings,
                                          const ShaderFiles &files, bool addsLines) {
    using enum ShaderCompiler;
    const std::string program = shaderCompilerFor(input, settings);
    const std::optional<ShaderCompiler> compiler = shaderCompilerNamed(program);
    if (!compiler ||
        (input.format != Format::Hlsl && compiler != (input.format == Format::Slang ? Slangc : Glslang)))
        return Failure{input.name + ": " + program +
                       " cannot compile it. GLSL needs glslang, Slang needs slangc, "
                       "and HLSL needs either or dxc"};
    const Result<std::vector<ShaderEntry>> entries = entryPointsOf(input, settings);
    if (!entries)
        return entries.failure();
    std::vector<Words> commands;
    for (const ShaderEntry &entry : *entries) {
        Words command = {program};
        // slangc applies -entry to the file before it.
        if (compiler == Slangc)
            command.push_back(files.source);
        append(command, compiler == Dxc      ? dxcFlags(settings, entry)
                        : compiler == Slangc ? slangcFlags(settings, entry)
                                             : glslangFlags(input, settings, entry, files));
        append(command, settings.compilerFlags);
        if (addsLines)
            command.emplace_back(compiler == Dxc ? "-fspv-debug=line" : compiler == Slangc ? "-g1" : "-g");
        if (compiler != Slangc && !files.source.empty())
            command.push_back(files.source);
        append(command, {compiler == Dxc ? "-Fo" : "-o", files.output});
        if (std::ranges::count(commands, command) == 0)
            commands.push_back(std::move(command));
    }
    return commands;
}

} // namespace irscope
