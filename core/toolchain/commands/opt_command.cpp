#include "toolchain/commands/opt_command.h"

#include "io/installation.h"
#include "io/shell.h"
#include "pipeline/edit.h"
#include "pipeline/explanations.h"
#include "pipeline/spirv_flags.h"
#include "pipeline/text.h"
#include "protocol/input_detection.h"
#include "toolchain/clang.h"
#include "toolchain/glslang.h"

#include <QFileInfo>

namespace irscope {
namespace {

/// Returns the command that turns the input into a SPIR-V binary; empty if it already is one.
std::vector<std::string> binaryMaker(const Input &input, const Settings &settings,
                                     const std::string &output) {
    std::vector<std::string> command;
    if (input.isSource()) {
        command = glslangArguments(input, settings);
        command.insert(command.begin(), "glslangValidator");
    } else if (!isSpirvBinary(input.bytes)) {
        command = {"spirv-as", input.path.empty() ? "-" : input.path};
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
    std::vector<std::string> opt = {"spirv-opt"};
    for (const SpirvFlag &flag : typed &&isUnedited(pipeline) ? *typed : flagsOf(pipeline))
        opt.push_back(argumentFor(flag));

    const std::string binary = "input.spv";
    const std::vector<std::string> maker = binaryMaker(input, settings, binary);
    opt.insert(opt.end(), {!maker.empty()       ? binary
                           : input.path.empty() ? "-"
                                                : input.path,
                           "-o", "output.spv"});
    return {(maker.empty() ? "" : shellJoin(maker) + " && ") + shellJoin(opt)};
}

bool runsOwnPasses(const Pipeline &pipeline) {
    bool found = false;
    forEachNode(pipeline.passes, [&](const PassNode &node) {
        found =
            found || (node.stage == Stage::Optimise && isOwnPass(node.name) && willRun(pipeline, node.id));
    });
    return found;
}

} // namespace

OptCommand optCommand(const Input &input, const Settings &settings) {
    if (input.language() == Language::Spirv)
        return spirvOptCommand(input, settings);
    OptCommand command;
    const Pipeline &pipeline = settings.pipeline;
    const std::string passes = currentText(pipeline);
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
        std::vector<std::string> clang = clangArguments(
            input, settings, triple, QFileInfo(workerPath()).canonicalFilePath().toStdString());
        clang.insert(clang.begin(), "clang-22");
        command.text = shellJoin(clang) + " | ";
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
