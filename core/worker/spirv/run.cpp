#include "worker/spirv/run.h"

#include "base/suggestion.h"
#include "pipeline/edit.h"
#include "pipeline/text.h"
#include "worker/spirv/export.h"
#include "worker/spirv/load.h"
#include "worker/spirv/pipeline.h"
#include "worker/spirv/recorder.h"
#include "worker/spirv/resources/entry_points.h"
#include "worker/spirv/shaders.h"
#include "worker/spirv/stepper.h"
#include "worker/spirv/tools/options.h"

#include <llvm/ADT/StringExtras.h>

#include <deque>

namespace irscope::spirv {
namespace {

void warnOfUnusedSettings(const RunRequest &request, Channel &channel) {
    const Settings &settings = request.settings;
    const Input &input = request.input;
    if (settings.target.isSet())
        channel.send(record::Warning{input.name + " is for the GPU already, so the target changes nothing"});
    if (!settings.llvmOptions.empty())
        channel.send(record::Warning{
            "LLVM's options change nothing here: SPIR-V input takes its flags from --passes"});
    if (!settings.spirvPasses.empty())
        channel.send(record::Warning{
            "--spirv-passes changes nothing here: SPIR-V input takes its flags from --passes"});
}

/// Disables the passes that the request names, and sends the pipeline.
std::optional<Failure> sendPipeline(RunRequest &request, Channel &channel) {
    Pipeline &pipeline = request.settings.pipeline;
    for (std::string name : request.disabled) {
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

std::optional<Failure> expandPipeline(RunRequest &request, Channel &channel) {
    Pipeline &pipeline = request.settings.pipeline;
    // Another SPIRV-Tools has other presets, which replace those that the user has not touched.
    if (!pipeline.expanded || (isUnedited(pipeline) && request.settings.skips.empty() &&
                               llvm::all_of(pipeline.passes, std::mem_fn(&PassNode::enabled)))) {
        Pipeline fresh{.source = pipeline.source, .expanded = true, .language = Language::Spirv};
        if (std::optional<Failure> failure = appendPasses(fresh, fresh.source))
            return failure;
        fresh.expandedText = printPipeline(fresh.passes);
        if (!pipeline.expanded || fresh.expandedText != pipeline.expandedText)
            pipeline = std::move(fresh);
    }
    return sendPipeline(request, channel);
}

/// Returns the pipeline's flags, also before it is expanded.
std::vector<SpirvFlag> givenFlags(const Pipeline &pipeline) {
    const Result<std::vector<SpirvFlag>> typed = parseFlags(pipeline.source);
    return pipeline.expanded || !typed ? flagsOf(pipeline) : *typed;
}

bool hasHlsl(const RunRequest &request) {
    const auto isHlsl = [](const Input &file) { return file.format == Input::Format::Hlsl; };
    return isHlsl(request.input) || llvm::any_of(request.settings.shaders, isHlsl);
}

/// What a compiler makes of HLSL is not valid until passes have legalised it, but an export must be.
ValidationRules rulesFor(const RunRequest &request, bool isForExport) {
    const Pipeline &pipeline = request.settings.pipeline;
    ValidationRules rules = validationRulesFor(givenFlags(pipeline));
    if (!hasHlsl(request))
        return rules;
    const std::string illegal = "before-hlsl-legalization";
    std::erase(rules.relaxations, illegal);
    rules.relaxations.emplace_back("relax-block-layout");
    if (!isForExport || pipeline.source.find(illegal) != std::string::npos)
        rules.relaxations.push_back(illegal);
    return rules;
}

struct Loaded {
    std::vector<Words> modules;
    std::optional<Failure> failure;
    bool isOnlyInvalid = false;
};

Loaded loadAll(const std::vector<ShaderModule> &shaders, const RunRequest &request) {
    const bool validates = llvm::none_of(givenFlags(request.settings.pipeline), [](const SpirvFlag &flag) {
        return flag.name == "skip-validation";
    });
    Loaded loaded;
    for (const ShaderModule &shader : shaders) {
        Result<Words> words = load(shader.fileName, shader.bytes);
        if (!words)
            return {.failure = words.failure()};
        if (const auto message =
                validates ? tools().validate(*words, rulesFor(request, false)) : std::nullopt)
            return {.failure =
                        Failure{shader.fileName + ": the module is not valid: " + *message +
                                "\nWith --skip-validation among the passes it is opened all the same."},
                    .isOnlyInvalid = true};
        loaded.modules.push_back(std::move(*words));
    }
    return loaded;
}

/// Takes a newer SPIRV-Tools if the linked one refuses a module, and the user has chosen none.
Loaded loadWithFittingTools(const std::vector<ShaderModule> &shaders, const RunRequest &request,
                            Channel &channel) {
    Loaded loaded = loadAll(shaders, request);
    std::unique_ptr<const Tools> newer =
        loaded.failure && request.settings.spirvTools.empty() ? findNewerTools() : nullptr;
    if (!newer)
        return loaded;
    useTools(std::move(newer));
    loaded = loadAll(shaders, request);
    if (!loaded.failure)
        channel.send(record::Warning{linkedTools().description() + " does not take " + request.input.name +
                                     ", so irscope uses " + tools().description()});
    return loaded;
}

/// Names each of several modules after its entry point, or after its stage if that is "main".
std::vector<std::string> namesOf(const std::vector<Words> &modules) {
    std::vector<std::string> names;
    if (modules.size() == 1)
        return {""};
    for (const Words &module : modules) {
        const std::vector<std::span<const std::uint32_t>> instructions = instructionsOf(module);
        const auto found = std::ranges::find(instructions, spv::Op::OpEntryPoint, opcodeOf);
        const Statement entry{.words =
                                  found == instructions.end() ? std::span<const std::uint32_t>() : *found};
        const std::string own = entry.stringAt(2);
        const std::string name = own.empty() ? "module" : own == "main" ? shortStageOf(entry) : own;
        std::string unique = name;
        for (int number = 2; llvm::is_contained(names, unique); ++number)
            unique = name + std::to_string(number);
        names.push_back(std::move(unique));
    }
    return names;
}

/// The recorders of the modules, which are listed one after the other.
class Recorders {
public:
    explicit Recorders(Tables &tables) : tables_(tables), locations_(tables) {}

    void add(const std::string &name, const Words &words, const Words &debugBuild,
             const std::unordered_map<std::string, ValueId> &inheritedIds = {}) {
        recorders_.emplace_back(
            tables_, ModuleOrigin{.kernel = name, .inheritedIds = inheritedIds, .isStage = !name.empty()},
            &locations_);
        at(recorders_.size() - 1).record(words, Numbering::Kept, debugBuild);
    }

    Recorder &at(std::size_t index) {
        std::vector<ValueId> before, after;
        for (std::size_t other = 0; other < recorders_.size(); ++other)
            if (other != index)
                llvm::append_range(other < index ? before : after, recorders_[other].members());
        recorders_[index].setNeighbours(std::move(before), std::move(after));
        return recorders_[index];
    }

private:
    Tables &tables_;
    SourceLocations locations_;
    std::deque<Recorder> recorders_;
};

/// Returns the only module that an export asks for, or nothing if it asks for all.
std::optional<std::size_t> onlyModule(const RunRequest &request, const std::vector<std::string> &names,
                                      StepIndex latest, Channel &channel) {
    if (names.size() > 1 && !request.exportKernel.empty()) {
        const auto found = llvm::find(names, request.exportKernel);
        if (found == names.end())
            channel.finish(Failure{"there is no stage named '" + request.exportKernel +
                                   "'; the pipeline has " + llvm::join(names, ", ")});
        return found - names.begin();
    }
    if (request.exportFormat != ExportFormat::AsShown)
        return std::nullopt;
    const std::size_t stepsEach = llvm::count_if(request.settings.pipeline.passes, runsInSpirvOpt);
    const std::size_t step = number(request.exportStep) - number(latest);
    return step == 0 || stepsEach == 0 ? 0 : std::min((step - 1) / stepsEach, names.size() - 1);
}

void requireSpirvFormat(const RunRequest &request, Channel &channel) {
    const ExportFormat format = request.exportFormat;
    if (format != ExportFormat::None && format < ExportFormat::Spirv)
        channel.finish(
            Failure{request.input.name + ": a SPIR-V module can be exported only as .spv or .spvasm"});
}

[[noreturn]] void optimiseAndExit(const RunRequest &request, Channel &channel, StepWriter &steps,
                                  const std::vector<Words> &modules, const std::vector<Words> &debugBuilds,
                                  Recorders &recorders) {
    const ExportFormat format = request.exportFormat;
    const std::vector<std::string> names = namesOf(modules);
    channel.sendPhase("running passes");
    steps.setSkips(request.settings.skips);
    StepRunner runner(request, channel, steps);
    const std::optional<std::size_t> only = onlyModule(request, names, steps.latest(), channel);
    std::vector<std::pair<std::string, Words>> results;
    for (std::size_t i = 0; i < modules.size(); ++i) {
        runner.setKernel(names[i]);
        if (only.value_or(i) == i) {
            Recorder *recorder = format == ExportFormat::None ? &recorders.at(i) : nullptr;
            results.emplace_back(
                names[i], runner.optimise(modules[i], rulesFor(request, false), recorder, debugBuilds[i]));
            continue;
        }
        for (const PassNode &node : request.settings.pipeline.passes)
            if (runsInSpirvOpt(node))
                runner.skip(node);
    }
    if (request.exportStep != lastStep && request.exportStep > steps.latest())
        channel.finish(noSuchStep(request.exportStep, steps.latest()));
    if (format == ExportFormat::None)
        channel.finish(record::Done{});
    for (const auto &[name, words] : results) {
        Result<record::Exported> file = exportModule(words, rulesFor(request, true), format);
        if (!file)
            channel.finish(
                Failure{file.failure().message +
                        (hasHlsl(request) ? "\nHLSL needs all the passes of --legalize-hlsl." : "")});
        file->kernel = name;
        channel.send(*file);
    }
    channel.finish(record::Done{});
}

} // namespace

void run(RunRequest &request, Channel &channel, StepWriter &steps) {
    const ExportFormat format = request.exportFormat;
    requireSpirvFormat(request, channel);
    warnOfUnusedSettings(request, channel);
    const std::vector<ShaderModule> shaders = compileShaders(request, channel);
    channel.sendPhase("reading " + request.input.name, true);
    const auto [modules, failure, isOnlyInvalid] = loadWithFittingTools(shaders, request, channel);
    channel.send(
        record::Host{HostKind::Worker, commandInUse(request), tools().description(), tools().folder()});
    if (!failure && request.input.compiled.empty() && hasCompiledModule(request.input, request.settings)) {
        std::string compiled;
        for (const Words &module : modules)
            compiled += bytesOf(module);
        channel.send(record::Compiled{std::move(compiled)});
    }
    if (failure && !isOnlyInvalid)
        channel.finish(*failure);

    // A bad pipeline is reported after the input is recorded, and before an invalid input.
    const std::optional<Failure> refusal = expandPipeline(request, channel);
    if (failure)
        channel.finish(refusal.value_or(*failure));
    const std::vector<std::string> names = namesOf(modules);
    Recorders recorders(steps.tables());
    for (std::size_t i = 0; format == ExportFormat::None && i < modules.size(); ++i)
        recorders.add(names[i], modules[i], shaders[i].debugBuild);
    if (refusal)
        channel.finish(*refusal);

    std::vector<Words> debugBuilds;
    std::ranges::transform(shaders, std::back_inserter(debugBuilds), &ShaderModule::debugBuild);
    optimiseAndExit(request, channel, steps, modules, debugBuilds, recorders);
}

void runTranslated(RunRequest &request, Channel &channel, StepWriter &steps,
                   const std::vector<Words> &modules,
                   const std::unordered_map<std::string, ValueId> &inheritedIds) {
    requireSpirvFormat(request, channel);
    const std::vector<std::string> names = namesOf(modules);
    Recorders recorders(steps.tables());
    for (std::size_t i = 0; request.exportFormat == ExportFormat::None && i < modules.size(); ++i)
        recorders.add(names[i], modules[i], {},
                      i == 0 ? inheritedIds : std::unordered_map<std::string, ValueId>());
    Pipeline &pipeline = request.settings.pipeline;
    if (!std::exchange(pipeline.spirvExpanded, true))
        if (const std::optional<Failure> failure = appendPasses(pipeline, request.settings.spirvPasses))
            channel.finish(Failure{"SPIR-V " + failure->message});
    if (const std::optional<Failure> refusal = sendPipeline(request, channel))
        channel.finish(*refusal);
    optimiseAndExit(request, channel, steps, modules, std::vector<Words>(modules.size()), recorders);
}

} // namespace irscope::spirv
