#include "worker/spirv/run.h"

#include "base/suggestion.h"
#include "pipeline/edit.h"
#include "pipeline/text.h"
#include "toolchain/glslang.h"
#include "worker/common/text_input.h"
#include "worker/common/tool.h"
#include "worker/spirv/binary.h"
#include "worker/spirv/export.h"
#include "worker/spirv/optimiser.h"
#include "worker/spirv/pipeline.h"
#include "worker/spirv/recorder.h"
#include "worker/spirv/stepper.h"

#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>
#include <filesystem>

namespace irscope::spirv {
namespace {

Result<std::string> compile(const Input &input, const Settings &settings) {
    if (shaderStageOf(input.name).empty() && std::ranges::count(settings.compilerFlags, "-S") == 0)
        return Failure{input.name +
                       ": the name does not give the shader's stage. Name it as in a.frag.glsl, or "
                       "give --cflag=-S --cflag=frag"};
    // Text that differs from the file is piped: it has been edited, or had a byte-order mark, which glslang
    // rejects.
    const std::string text = plainText(input.bytes);
    const auto file = llvm::MemoryBuffer::getFile(input.path);
    const bool piped = !file || (*file)->getBuffer() != text;
    std::vector<std::string> arguments = glslangArguments({input.name, piped ? "" : input.path}, settings);
    if (piped && !input.path.empty())
        arguments.push_back("-I" + std::filesystem::path(input.path).parent_path().string());
    return runTool({"glslangValidator", "glslang", LLVM_TOOLS_DIR "/glslang"}, arguments, piped ? text : "",
                   input.name + " does not compile");
}

/// Returns the shader compiled with -g, if the run wants locations and has none of its own; else no words.
Words twinWithLocations(const RunRequest &request) {
    Settings settings = request.settings;
    const auto isDebugFlag = [](const std::string &flag) { return flag.starts_with("-g"); };
    if (!request.tracksLocations || request.exportFormat != ExportFormat::None || !request.input.isSource() ||
        std::ranges::any_of(settings.compilerFlags, isDebugFlag))
        return {};
    settings.compilerFlags.emplace_back("-g");
    const Result<std::string> bytes = compile(request.input, settings);
    return bytes ? wordsOf(*bytes) : Words();
}

std::optional<Failure> expandPipeline(Pipeline &pipeline, const std::vector<std::string> &disabled,
                                      Channel &channel) {
    if (!pipeline.expanded) {
        pipeline = {.source = pipeline.source, .expanded = true, .language = Language::Spirv};
        if (std::optional<Failure> failure = appendPasses(pipeline, pipeline.source))
            return failure;
        pipeline.expandedText = printPipeline(pipeline.passes);
    }
    for (std::string name : disabled) {
        name.erase(0, name.find_first_not_of('-'));
        if (disableAll(pipeline, name) > 0)
            continue;
        if (const std::vector<std::string> names = passNames(); std::ranges::count(names, name) == 0)
            return Failure{"cannot disable '" + name + "': there is no such pass." + suggestion(name, names)};
        channel.send(
            record::Warning{"'" + name + "' is not in the pipeline, so disabling it changes nothing"});
    }
    channel.send(pipeline);
    return checkPasses(pipeline);
}

} // namespace

void run(RunRequest request, Channel &channel) {
    Input &input = request.input;
    Pipeline &pipeline = request.settings.pipeline;
    const ExportFormat format = request.exportFormat;
    const Words twin = twinWithLocations(request);
    if (format != ExportFormat::None && format < ExportFormat::Spirv)
        channel.finish(Failure{input.name + ": a SPIR-V module can be exported only as .spv or .spvasm"});
    if (request.settings.target.isSet())
        channel.send(record::Warning{input.name + " is for the GPU already, so the target changes nothing"});
    if (!request.settings.llvmOptions.empty())
        channel.send(record::Warning{
            "LLVM's options change nothing here: SPIR-V input takes its flags from --passes"});
    if (!request.settings.spirvPasses.empty())
        channel.send(record::Warning{
            "--spirv-passes changes nothing here: SPIR-V input takes its flags from --passes"});
    if (!input.compiled.empty()) {
        input.bytes = std::move(input.compiled);
    } else if (input.isSource()) {
        channel.sendPhase("compiling " + input.name, true);
        input.bytes = channel.require(compile(input, request.settings));
        channel.send(record::Compiled{input.bytes});
    }
    channel.sendPhase("reading " + input.name, true);
    const Words module = channel.require(load(input.name, std::move(input.bytes)));

    // A bad pipeline is reported after the input is recorded, but its options are needed to validate.
    const std::optional<Failure> refusal = expandPipeline(pipeline, request.disabled, channel);
    const ValidationRules rules = validationRulesFor(flagsOf(pipeline));
    if (const auto message = validatesSteps(pipeline) ? validate(module, rules) : std::nullopt)
        channel.finish(refusal.value_or(
            Failure{input.name + ": the module is not valid: " + *message +
                    "\nWith --skip-validation among the passes it is opened all the same."}));
    Tables tables(channel);
    std::optional<Recorder> recorder;
    if (format == ExportFormat::None)
        recorder.emplace(tables).record(module, Numbering::Kept, twin);
    if (refusal)
        channel.finish(*refusal);

    channel.sendPhase("running passes");
    StepWriter steps(tables);
    steps.setSkips(request.settings.skips);
    const Words result =
        StepRunner(request, channel, steps).optimise(module, rules, recorder ? &*recorder : nullptr, twin);
    if (request.exportStep != lastStep && request.exportStep > steps.latest())
        channel.finish(noSuchStep(request.exportStep, steps.latest()));
    if (format != ExportFormat::None)
        channel.send(channel.require(exportModule(result, rules, format)));
    channel.finish(record::Done{});
}

} // namespace irscope::spirv
