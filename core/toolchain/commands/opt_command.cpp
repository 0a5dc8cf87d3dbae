#include "toolchain/commands/opt_command.h"

#include "io/installation.h"
#include "io/shell.h"
#include "pipeline/edit.h"
#include "pipeline/explanations.h"
#include "pipeline/spirv_flags.h"
#include "pipeline/stages.h"
#include "pipeline/text.h"
#include "protocol/input_detection.h"
#include "toolchain/commands/tool_options.h"
#include "toolchain/gpu_source.h"
#include "toolchain/shader_command.h"

#include <QDir>
#include <QFileInfo>

#include <algorithm>

namespace irscope {
namespace {

/// Returns the command that turns the input into a SPIR-V binary; empty if it already is one.
std::vector<std::string> binaryMaker(const Input &input, const Settings &settings,
                                     const std::string &output) {
    std::vector<std::string> command;
    if (input.isSource()) {
        const bool isPiped =
            shaderCompilerNamed(shaderCompilerFor(input, settings)) == ShaderCompiler::Glslang;
        const auto commands = shaderCommands(
            input, settings, {input.path.empty() && !isPiped ? input.name : input.path, output});
        return commands ? commands->front() : command;
    }
    if (!isSpirvBinary(input.bytes)) {
        command = {spirvProgram("spirv-as", settings), input.path.empty() ? "-" : input.path};
        if (const std::string version = declaredSpirvVersion(input.bytes); !version.empty())
            command.insert(command.end(), {"--target-env", "spv" + version});
    }
    if (!command.empty())
        command.insert(command.end(), {"-o", output});
    return command;
}

OptCommand spirvOptCommand(const Input &input, const Settings &settings) {
    // Each pass has one step, so skipping the step is the same as disabling the pass.
    Pipeline pipeline = settings.pipeline;
    for (const StepKey &skip : settings.skips)
        setEnabled(pipeline, skip.node, false);
    const Result<std::vector<SpirvFlag>> typed = parseFlags(pipeline.source);
    const std::vector<SpirvFlag> flags = typed && isUnedited(pipeline) ? *typed : flagsOf(pipeline);
    std::vector<std::string> opt = {spirvProgram("spirv-opt", settings)};
    for (const SpirvFlag &flag : flags)
        opt.push_back(argumentFor(flag));

    const std::string binary = "input.spv";
    const std::vector<std::string> maker = binaryMaker(input, settings, binary);
    opt.insert(opt.end(), {!maker.empty()       ? binary
                           : input.path.empty() ? "-"
                                                : input.path,
                           "-o", "output.spv"});
    OptCommand command{(maker.empty() ? "" : shellJoin(maker) + " && ") + shellJoin(opt)};
    const auto entries = input.isSource() ? entryPointsOf(input, settings) : std::vector<ShaderEntry>();
    if (!settings.shaders.empty() || (entries && entries->size() > 1))
        command.inexact.emplace_back("the command is for the first stage only");
    return command;
}

bool runsOwnPasses(const Pipeline &pipeline) {
    bool found = false;
    forEachNode(pipeline.passes, [&](const PassNode &node) {
        found =
            found || (node.stage == Stage::Optimise && isOwnPass(node.name) && willRun(pipeline, node.id));
    });
    return found;
}

/// Returns true if the run differs from what the compiler does by itself.
bool isEdited(const Settings &settings) {
    bool hasDisabled = false;
    forEachNode(settings.pipeline.passes, [&](const PassNode &node) { hasDisabled |= !node.enabled; });
    return hasDisabled || !isUnedited(settings.pipeline) || !settings.skips.empty() ||
           !settings.edits.empty() || !settings.isolation.function.empty() || settings.stripOptnone;
}

/// Prints the passes, since opt's preset of the same name differs. Omits those that write the output.
std::string compilersPipelineText(const Pipeline &pipeline) {
    std::vector<PassNode> passes = passesIn(pipeline, Stage::Optimise, Stage::Optimise);
    std::erase_if(passes, [](const PassNode &node) { return node.required; });
    return printPipeline(passes);
}

CompilerKind kindOf(const Input &input, const std::vector<std::string> &command) {
    return input.format == Input::Format::Rust ? CompilerKind::Rustc : compilerKindOf(command.front());
}

/// Returns the compiler's command. A source file without one of its own gets irscope's headers, as in a run.
std::vector<std::string> withOwnHeaders(const Input &input, const Settings &settings) {
    std::vector<std::string> command = compilerCommand(input, settings);
    const QString headers =
        QDir::cleanPath(QFileInfo(workerPath()).canonicalPath() + "/../share/irscope/include");
    if (settings.command.empty() && kindOf(input, command) != CompilerKind::Rustc)
        std::ranges::copy(ownHeaderFlags(command, headers.toStdString()),
                          std::inserter(command, command.begin() + 1));
    return command;
}

/// Returns the command as shell text, with the folder and the environment that it needs.
std::string inItsFolder(const std::vector<std::string> &command, const Input &input,
                        const Settings &settings) {
    const bool namesRelativeSource = !input.path.empty() && std::ranges::count(command, input.path) == 0;
    const std::string folder = settings.directory.empty() && namesRelativeSource
                                   ? QDir::currentPath().toStdString()
                                   : settings.directory;
    return (folder.empty() ? "" : shellJoin({"cd", folder}) + " && ") +
           (settings.environment.empty() ? "" : "env " + shellJoin(settings.environment) + ' ') +
           shellJoin(command);
}

OptCommand compilersOwnCommand(const Input &input, const Settings &settings, HostKind host) {
    OptCommand command;
    std::vector<std::string> words = withOwnHeaders(input, settings);
    const CompilerKind kind = kindOf(input, words);
    for (const std::string &plugin : settings.plugins)
        if (kind == CompilerKind::Rustc)
            command.inexact.push_back("rustc does not load the plugin " + plugin);
        else if (kind == CompilerKind::Lld || kind == CompilerKind::Opt)
            words.push_back("--load-pass-plugin=" + plugin);
        else if (host == HostKind::Linker)
            words.insert(words.begin() + 1, {"-Xlinker", "--load-pass-plugin=" + plugin});
        else
            words.insert(words.begin() + 1, "-fpass-plugin=" + plugin);
    if (isEdited(settings))
        command.inexact.emplace_back("the command runs the passes and steps that are left out here");
    if (settings.codegenLevel != Settings::defaultLevel)
        command.inexact.emplace_back("the compiler generates code at its own level");
    command.text = inItsFolder(words, input, settings);
    return command;
}

} // namespace

OptCommand mlirOptCommand(const Input &input, const Settings &settings,
                          const std::vector<std::string> &inUse) {
    OptCommand command{inItsFolder(inUse, input, settings)};
    if (hasStage(settings.pipeline, Stage::Translate))
        command.inexact.emplace_back("the command stops before mlir-translate");
    return command;
}

OptCommand optCommand(const Input &input, const Settings &settings, HostKind host) {
    if (input.language() == Language::Spirv)
        return spirvOptCommand(input, settings);
    // No front end makes the module of a link, so there is nothing to give to opt.
    const bool isOpt = host == HostKind::Compiler && !settings.command.empty() &&
                       compilerKindOf(compilerCommand(input, settings).front()) == CompilerKind::Opt;
    if (isOpt || host == HostKind::Linker || host == HostKind::Log ||
        (host == HostKind::Compiler && !isEdited(settings)))
        return compilersOwnCommand(input, settings, host);
    OptCommand command;
    const bool isAttached = host == HostKind::Compiler;
    const Pipeline &pipeline = settings.pipeline;
    const std::string passes = isAttached ? compilersPipelineText(pipeline) : currentText(pipeline);
    if (isAttached)
        command.inexact.emplace_back("opt lacks the compiler's tuning of passes and its target options");
    if (settings.target.isGpu())
        command.inexact.push_back("the command stops before the stages of the target " +
                                  settings.target.name);
    if (!isUnedited(pipeline))
        forEachNode(pipeline.passes, [&](const PassNode &node) {
            if (!willRun(pipeline, node.id))
                return;
            if (!node.hiddenOptions.empty())
                command.inexact.push_back("the preset's " + node.name +
                                          " has a setting with no spelling: " + node.hiddenOptions);
            if (node.isContainer() && !takesList(node))
                command.inexact.push_back("opt runs " + node.name + " without the passes in it");
        });
    if (!settings.skips.empty())
        command.inexact.emplace_back("opt cannot skip single steps, so it runs those that are skipped here");
    if (!settings.edits.empty())
        command.inexact.emplace_back("opt runs without your edits of functions");
    if (!settings.isolation.function.empty())
        command.inexact.emplace_back("opt runs on the whole module, not on the isolated function");
    if (settings.stripOptnone)
        command.inexact.emplace_back("opt does not strip optnone first");

    std::vector<std::string> opt = {"opt-22", "-S", "-passes=" + passes};
    if (runsOwnPasses(pipeline)) {
        if (const std::string flag = ownPluginFlag(); !flag.empty())
            opt.push_back(flag);
        else
            command.inexact.emplace_back(
                "opt lacks irscope's own passes, since libirscope-passes.so is missing");
    }
    for (const std::string &plugin : settings.plugins)
        opt.push_back("-load-pass-plugin=" + plugin);
    opt.insert(opt.end(), settings.llvmOptions.begin(), settings.llvmOptions.end());
    if (!settings.cpu.empty())
        opt.push_back("-mcpu=" + settings.cpu);
    if (!settings.features.empty())
        opt.push_back("-mattr=" + settings.features);
    const std::string triple = requestedTriple(input, settings);
    if (input.isSource()) {
        Settings forFrontEnd = settings;
        forFrontEnd.llvmOptions.clear();
        const std::vector<std::string> compiler = withOwnHeaders(input, forFrontEnd);
        const CompilerKind kind = kindOf(input, compiler);
        command.text = inItsFolder(frontEndCommand(compiler, kind), input, settings) + " | ";
        if (isAttached) {
            const ToolOptions carried = toolOptionsOf(compiler, kind, false, settings.directory);
            for (const std::string &plugin : carried.plugins)
                opt.push_back("-load-pass-plugin=" + plugin);
            opt.insert(opt.end(), carried.llvm.begin(), carried.llvm.end());
        }
        if (!settings.module.empty())
            command.inexact.push_back("the command does not pick out the module " + settings.module);
    } else if (!triple.empty()) {
        opt.push_back("-mtriple=" + triple);
        command.inexact.emplace_back(
            "opt keeps the input's data layout and CPU when it is given another target");
    }
    opt.push_back(input.isSource() || input.path.empty() ? "-" : input.path);
    command.text += shellJoin(opt);
    return command;
}

} // namespace irscope
