#include "worker/mlir/program.h"

#include "base/confinement.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "worker/common/text_input.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>
#include <sys/wait.h>

namespace irscope::mlir {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

/// Reads the sections "Passes:" and "Pass Pipelines:" of --help. A pass has six spaces before it, and each of
/// its options eight.
std::vector<CataloguedPass> passesIn(StringRef help) {
    std::vector<CataloguedPass> passes;
    for (StringRef line : llvm::split(help.split(" Passes:\n").second, '\n')) {
        if (line.starts_with("  -"))
            break;
        const bool isPass = line.consume_front("      --");
        const bool isOption = !isPass && !passes.empty() && line.consume_front("        -");
        const auto [flag, summary] = line.split(" - ");
        if (isPass)
            passes.push_back(
                {.name = flag.trim().str(), .summary = summary.trim().str(), .language = Language::Mlir});
        else if (isOption)
            passes.back().parameters += (passes.back().parameters.empty() ? "" : ";") + flag.trim(" -").str();
    }
    return passes;
}

/// Returns the parts between the lines "// -----". Each has the line numbers of the whole text.
std::vector<std::string> splitInput(StringRef text) {
    std::vector<std::string> parts(1);
    std::size_t lines = 0;
    for (const StringRef line : llvm::split(text, '\n')) {
        ++lines;
        if (line.trim() == "// -----")
            parts.emplace_back(lines, '\n');
        else
            parts.back().append(line).push_back('\n');
    }
    return parts;
}

} // namespace

Program::Program(const RunRequest &request, Channel &channel) : request_(request) {
    const std::string program = mlirProgram(request.settings);
    channel.sendPhase("starting " + program, true);
    Words help = {program};
    llvm::copy_if(mlirCommandOf(request.settings, {}).words, std::back_inserter(help),
                  [](StringRef word) { return word.ltrim('-').starts_with("load-"); });
    help.emplace_back("--help");
    const Result<Printed> printed = run(callOf(std::move(help), ""));
    if (!printed)
        channel.finish(
            Failure{request.input.name + " is MLIR, and " + printed.failure().message +
                    ". Install the package mlir-22-tools, or name your own program with --compiler"});
    if (!StringRef(printed->messages).contains("--pass-pipeline"))
        channel.finish(Failure{request.input.name + " is MLIR, and " + program +
                               " is not a program like mlir-opt: its --help lists no --pass-pipeline"});
    passes_ = passesIn(printed->messages);
    command_ = mlirCommandOf(request.settings, passes_);
    chooseInput(channel);
}

void Program::chooseInput(Channel &channel) {
    const Input &input = request_.input;
    const Settings &settings = request_.settings;
    text_ = input.bytes.starts_with("ML\xEFR") ? input.bytes : plainText(input.bytes);
    if (const std::vector<std::string> parts = command_.splitsInput ? splitInput(text_) : Words();
        parts.size() > 1) {
        std::size_t chosen = 1;
        if (!settings.module.empty() &&
            (!llvm::to_integer(settings.module, chosen) || chosen - 1 >= parts.size()))
            channel.finish(Failure{input.name + " has no module '" + settings.module +
                                   "': its parts are 1 to " + std::to_string(parts.size())});
        record::Modules modules{.chosen = std::to_string(chosen)};
        for (std::size_t i = 1; i <= parts.size(); ++i)
            modules.all.push_back({std::to_string(i)});
        channel.send(modules);
        text_ = parts[chosen - 1];
    } else if (!settings.module.empty()) {
        channel.send(record::Warning{"--module changes nothing for " + input.name +
                                     ", unless --split-input-file splits it"});
    }
    // Locations have the file's name as the program is given it.
    const auto saved = llvm::MemoryBuffer::getFile(input.path);
    if (std::error_code missing; saved && (*saved)->getBuffer() == text_)
        file_ = !input.name.starts_with('-') && !input.name.starts_with('@') &&
                        fs::equivalent(fs::path(settings.directory) / input.name, input.path, missing)
                    ? input.name
                    : input.path;
}

bool Program::hasPass(std::string_view name) const {
    return std::ranges::count(passes_, name, &CataloguedPass::name) > 0;
}

std::string Program::suggestPass(std::string_view name) const {
    Words names;
    for (const CataloguedPass &pass : passes_)
        names.push_back(pass.name);
    return suggestion(name, names);
}

ProcessCall Program::callOf(Words command, std::string_view module) const {
    const Settings &settings = request_.settings;
    std::error_code missing;
    return {.command = std::move(command),
            .directory = fs::is_directory(settings.directory, missing) ? settings.directory : "",
            .environment = settings.environment,
            .input = module,
            .inChild = [isConfined = request_.input.confined] {
                if (isConfined)
                    restrictWriting({});
            }};
}

ProcessCall Program::callOn(std::string_view module, const Words &flags) const {
    Words words = command_.words;
    append(words, flags);
    return callOf(std::move(words), module);
}

ProcessCall Program::callOnInput(const Words &flags) const {
    ProcessCall call = callOn(file_ == "-" ? std::string_view(text_) : "", flags);
    // Here no flag can take it as its value.
    call.command.insert(call.command.begin() + 1, file_);
    return call;
}

Result<Printed> Program::run(ProcessCall call) const {
    const MemoryFile result;
    const MemoryFile messages;
    append(call.command, {"-o", result.path()});
    call.output = call.errors = messages.number();
    const Result<int> status = runProcess(call);
    if (!status)
        return status.failure();
    Printed printed{*status == 0, result.content(), messages.content()};
    if (!printed.succeeded)
        exitIfToolRanOutOfMemory(printed.messages);
    if (WIFSIGNALED(*status))
        printed.messages.insert(0, "error: " + crashMessage(call.command.front(), *status) + '\n');
    return printed;
}

std::string Program::withInputName(std::string messages) const {
    constexpr std::string_view piped = "<stdin>:";
    const std::string name = request_.input.name + ':';
    for (std::size_t at = 0; (at = messages.find(piped, at)) != std::string::npos; at += name.size())
        messages.replace(at, piped.size(), name);
    return messages;
}

} // namespace irscope::mlir
