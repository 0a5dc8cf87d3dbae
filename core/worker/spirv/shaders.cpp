#include "worker/spirv/shaders.h"

#include "protocol/input_detection.h"
#include "toolchain/shader_command.h"
#include "worker/common/text_input.h"
#include "worker/common/tool.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>
#include <fstream>

namespace irscope::spirv {
namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;

bool isPreprocessorFlag(llvm::StringRef flag) {
    return flag.size() > 2 && (flag.starts_with("-D") || flag.starts_with("-I"));
}

std::string installedGlslang() {
    return firstInstalled({"glslangValidator", "glslang", LLVM_TOOLS_DIR "/glslang"});
}

/// Returns the settings as they apply to one of the request's files. The entry point and the stage are those
/// of the input alone, and a file in another language gets only the macros and the folders.
Settings settingsFor(const Input &file, const RunRequest &request) {
    Settings settings = request.settings;
    if (&file == &request.input)
        return settings;
    const bool isOtherLanguage = file.format != request.input.format && request.input.isSource();
    settings.entry.clear();
    if (isOtherLanguage)
        settings.compiler.clear();
    const Command flags = std::exchange(settings.compilerFlags, {});
    for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
        if (llvm::is_contained<std::initializer_list<llvm::StringRef>>(
                {"-S", "-T", "-stage", "-e", "-E", "-entry"}, *flag))
            flag += flag + 1 != flags.end();
        else if (!isOtherLanguage || isPreprocessorFlag(*flag))
            settings.compilerFlags.push_back(*flag);
    }
    return settings;
}

/// Returns HLSL or Slang after glslang's preprocessor, so that the search for entry points sees the included
/// structs and only the active branches. Text that glslang cannot preprocess stays as it is.
Input preprocessed(const Input &file, const Settings &settings) {
    Input result{file.name, file.path, file.format, plainText(file.bytes)};
    if (file.format == Input::Format::Glsl || result.bytes.find('#') == std::string::npos)
        return result;
    Command command = {installedGlslang(), "-E", "-D", "--stdin", "-S", "frag"};
    if (!file.path.empty())
        command.push_back("-I" + fs::path(file.path).parent_path().string());
    std::ranges::copy_if(settings.compilerFlags, std::back_inserter(command), isPreprocessorFlag);
    if (Result<ToolOutput> output = runTool(command, result.bytes); output && output->succeeded)
        result.bytes = std::move(output->printed);
    return result;
}

std::string adviceFor(const Input &file, const Command &command, bool hasRun) {
    if (!hasRun)
        return file.format == Input::Format::Slang
                   ? ". It comes with the Vulkan SDK. Modules that it has made open without it"
                   : "";
    return file.format == Input::Format::Hlsl &&
                   shaderCompilerNamed(command.front()) == ShaderCompiler::Glslang
               ? "\nglslang knows HLSL only up to shader model 5. For more, put dxc on the PATH."
               : "";
}

/// Returns a binary for each of the file's entry points.
Result<std::vector<std::string>> compile(const Input &file, const RunRequest &request, bool addsLines) {
    Settings settings = settingsFor(file, request);
    const bool isGlslang = shaderCompilerNamed(shaderCompilerFor(file, settings)) == ShaderCompiler::Glslang;
    const MemoryFile inMemory;
    const fs::path scratch = request.scratchFolder;
    if (!isGlslang && scratch.empty())
        return Failure{
            "cannot make a temporary folder for the compiler. Set TMPDIR to a folder that can be written"};
    ShaderFiles files{file.path, isGlslang ? inMemory.path() : (scratch / "module.spv").string()};
    // Text that differs from the file has been edited, or had a byte-order mark, which glslang rejects.
    const std::string text = plainText(file.bytes);
    const fs::path name = fs::path(file.name).filename();
    if (const auto saved = llvm::MemoryBuffer::getFile(file.path); !saved || (*saved)->getBuffer() != text) {
        files.source = isGlslang ? "" : scratch / name;
        if (!isGlslang && !(std::ofstream(files.source) << text << std::flush))
            return Failure{"cannot write the temporary file " + files.source};
        if (!file.path.empty())
            settings.compilerFlags.push_back("-I" + fs::path(file.path).parent_path().string());
    }
    Result<std::vector<Command>> commands =
        shaderCommands(preprocessed(file, settings), settings, files, addsLines);
    if (!commands)
        return commands.failure();
    std::vector<std::string> modules;
    for (Command &command : *commands) {
        if (command.front() == "glslangValidator")
            command.front() = installedGlslang();
        const Result<ToolOutput> output = runTool(command, files.source.empty() ? text : "");
        if (!output)
            return Failure{file.name + " does not compile: " + output.failure().message +
                           adviceFor(file, command, false)};
        const std::string messages =
            scratch.empty()
                ? output->printed
                : llvm::join(llvm::to_vector(llvm::split(output->printed, (scratch / "").string())), "");
        const auto module = llvm::MemoryBuffer::getFile(files.output, false, false, /*IsVolatile=*/true);
        // glslang only warns of an entry point that does not exist, and writes an empty one.
        if (!output->succeeded || !module || llvm::StringRef(messages).contains("Entry point not found"))
            return Failure{file.name + " does not compile:\n" + llvm::StringRef(messages).trim().str() +
                           (output->succeeded ? "" : adviceFor(file, command, true))};
        if (!addsLines)
            std::fputs(messages.c_str(), stderr);
        modules.emplace_back((*module)->getBuffer());
    }
    return modules;
}

std::vector<const Input *> filesOf(const RunRequest &request) {
    std::vector<const Input *> files = {&request.input};
    for (const Input &shader : request.settings.shaders)
        files.push_back(&shader);
    return files;
}

/// Compiles the source again with locations, if the run wants some and has none of its own.
void addDebugBuilds(std::vector<ShaderModule> &modules, const RunRequest &request) {
    const auto isDebugFlag = [](llvm::StringRef flag) {
        return flag.starts_with("-g") || flag.starts_with("-fspv-debug") || flag == "-Zi";
    };
    if (!request.tracksLocations || request.exportFormat != ExportFormat::None ||
        llvm::any_of(request.settings.compilerFlags, isDebugFlag))
        return;
    std::vector<std::string> debugBuilds;
    for (const Input *file : filesOf(request)) {
        const Result<std::vector<std::string>> own =
            file->isSource() ? compile(*file, request, true) : std::vector<std::string>(1);
        if (!own)
            return;
        llvm::append_range(debugBuilds, *own);
    }
    for (const auto &[module, debugBuild] : llvm::zip(modules, debugBuilds))
        module.debugBuild = wordsOf(debugBuild);
}

} // namespace

std::vector<ShaderModule> compileShaders(const RunRequest &request, Channel &channel) {
    const Input &input = request.input;
    std::vector<ShaderModule> modules;
    if (!input.compiled.empty()) {
        if (isSpirvBinary(input.compiled) && input.compiled.size() % sizeof(Words::value_type) == 0)
            for (const Words &words : modulesIn(wordsOf(input.compiled)))
                modules.push_back({input.name, bytesOf(words)});
        if (modules.empty())
            modules.push_back({input.name, input.compiled});
        addDebugBuilds(modules, request);
        return modules;
    }
    for (const Input *file : filesOf(request)) {
        if (file->language() != Language::Spirv)
            channel.finish(Failure{file->name + " is no shader, so it cannot be a stage of the pipeline"});
        channel.sendPhase("compiling " + file->name, true);
        for (std::string &bytes :
             file->isSource() ? channel.require(compile(*file, request, false)) : std::vector{file->bytes})
            modules.push_back({file->name, std::move(bytes)});
    }
    addDebugBuilds(modules, request);
    return modules;
}

std::vector<std::string> commandInUse(const RunRequest &request) {
    const Input &input = request.input;
    if (!input.isSource())
        return {};
    const Result<std::vector<Command>> commands =
        shaderCommands(preprocessed(input, request.settings), request.settings, {input.name, "input.spv"});
    return commands ? commands->front() : Command();
}

} // namespace irscope::spirv
