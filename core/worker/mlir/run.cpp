#include "worker/mlir/run.h"

#include "base/text.h"
#include "pipeline/edit.h"
#include "pipeline/explanations.h"
#include "pipeline/stages.h"
#include "protocol/settings_table.h"
#include "worker/common/process.h"
#include "worker/common/text_input.h"
#include "worker/mlir/pipeline.h"
#include "worker/mlir/step_recorder.h"
#include "worker/mlir/translation.h"
#include "worker/spirv/run.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscope::mlir {
namespace {

using llvm::StringRef;
using log::mlir::Dump;

constexpr const char *translator = "mlir-translate";

class MlirRun {
public:
    MlirRun(RunRequest &request, Channel &channel, StepWriter &steps)
        : request_(request), channel_(channel), steps_(steps), program_(request, channel) {}

    void run() {
        if (request_.exportFormat == ExportFormat::ModuleList)
            channel_.finish(Failure{name() + " is MLIR, and has no modules of a compiler"});
        sendHost({});
        StepRecorder recorder(readInput(), steps_);
        root_ = recorder.module().root().operation;
        if (const std::optional<Failure> refusal = preparePipeline(pipeline(), program_, root_))
            channel_.finish(*refusal);
        disablePasses();
        const Words flags = passFlagsOf(request_.settings, program_, root_);
        sendHost(flags);
        channel_.send(pipeline());

        recorder.start(request_.settings,
                       request_.exportFormat == ExportFormat::None ? lastStep : request_.exportStep);
        if (!recorder.hasReachedLast())
            runPasses(flags, recorder);
        if (!recorder.hasReachedLast() && !looksTranslatable(recorder.module().root()))
            checkDisabledNames();
        if (request_.exportFormat == ExportFormat::CompilerOutput && !program_.command().outputFlags.empty())
            result_ = commandOutput(flags, recorder);
        if (recorder.hasReachedLast() || wantsMlir())
            exportMlir(recorder);
        std::erase_if(request_.settings.plugins, isMlirPlugin);
        translateOrFinish(recorder);
    }

private:
    [[nodiscard]] const std::string &name() const { return request_.input.name; }
    [[nodiscard]] Pipeline &pipeline() const { return request_.settings.pipeline; }

    [[nodiscard]] bool wantsMlir() const {
        return request_.exportFormat == ExportFormat::Mlir ||
               request_.exportFormat == ExportFormat::CompilerOutput;
    }

    void sendHost(const Words &passFlags) {
        Words command = program_.callOnInput(passFlags).command;
        if (command[1] == "-" && !request_.input.path.empty())
            command[1] = request_.input.path;
        channel_.send(record::Host{.command = std::move(command), .passes = program_.passes()});
    }

    void sendOutput(const std::string &printed) {
        if (!printed.empty())
            channel_.send(record::Output{program_.withInputName(printed)});
    }

    /// The input is shown as the program prints it, so that the first step shows no change of layout.
    Dump readInput() {
        channel_.sendPhase("reading " + name(), true);
        Printed printed = channel_.require(program_.run(program_.callOnInput({})));
        if (const StringRef messages = printed.messages; !printed.succeeded)
            channel_.finish(Failure{program_.withInputName(messages.rtrim().str()) +
                                    (messages.contains("' not found for custom op")
                                         ? "\nName the program that has this dialect with --compiler"
                                         : "")});
        Dump dump = log::mlir::dumpOf(printed.result);
        if (dump.isTruncated)
            channel_.finish(
                Failure{name() + ": " + program_.command().words.front() + " printed no module for it"});
        result_ = std::move(printed.result);
        return dump;
    }

    /// Leaves the names that the later stages may have in the request.
    void disablePasses() {
        std::erase_if(request_.disabled, [&](const std::string &pass) {
            const bool isInPipeline = disableAll(pipeline(), pass) > 0;
            const bool isOfLlvm = !explain(pass).empty();
            if (isInPipeline) {
                disabled_.push_back(pass);
            } else if (!isOfLlvm && program_.hasPass(pass)) {
                warnOfAbsent(pass);
                return true;
            }
            return isInPipeline && !isOfLlvm;
        });
    }

    void warnOfAbsent(const std::string &pass) {
        channel_.send(
            record::Warning{"'" + pass + "' is not in the pipeline, so disabling it changes nothing"});
    }

    /// A dump of the whole module after each pass on each function would grow with the square of the module.
    [[nodiscard]] bool printsWholeModule(StepRecorder &recorder) const {
        constexpr std::size_t fewFunctions = 8;
        constexpr std::size_t smallText = std::size_t{1} << 18;
        std::size_t members = 0;
        log::mlir::ModuleRecorder::forEach(recorder.module().root(), [&](const log::mlir::Unit &unit) {
            members += unit.own.isFunction() || log::mlir::isFunction(unit.operation);
        });
        // Only a dump of the whole module tells which distinct attributes its functions share.
        const bool needsWhole = request_.exportStep != lastStep && StringRef(result_).contains("distinct[");
        return needsWhole || members <= 1 || (members <= fewFunctions && result_.size() <= smallText);
    }

    void runPasses(Words flags, StepRecorder &recorder) {
        channel_.sendPhase("running passes");
        const MemoryFile result;
        append(flags, {"--mlir-disable-threading", "--mlir-print-ir-before-all", "--mlir-print-ir-after-all",
                       "-o", result.path()});
        if (printsWholeModule(recorder))
            flags.emplace_back("--mlir-print-ir-module-scope");
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0)
            channel_.finish(Failure{std::string("cannot make a pipe: ") + std::strerror(errno)});
        ProcessCall call = program_.callOnInput(flags);
        call.output = call.errors = ends[1];
        Process process(call);
        close(ends[1]);

        log::LineReader lines{Descriptor(ends[0])};
        log::mlir::DumpReader dumps(lines, false);
        std::string output; // Of the latest step.
        while (const Dump *dump = dumps.next()) {
            sendOutput(dump->output);
            if (dump->kind == Dump::Kind::Before)
                output.clear();
            else
                output += dump->output;
            if (!dump->isTruncated)
                recorder.take(*dump);
            if (dump->kind == Dump::Kind::Failed || recorder.hasReachedLast()) {
                process.kill();
                if (dump->kind == Dump::Kind::Failed)
                    fail(output);
                result_.clear();
                return;
            }
        }
        sendOutput(dumps.lastOutput());
        const int status = channel_.require(process.wait());
        if (status != 0)
            exitIfToolRanOutOfMemory(dumps.lastOutput());
        if (status != 0 && !WIFSIGNALED(status) && StringRef(dumps.lastOutput()).contains("error: "))
            fail(dumps.lastOutput());
        if (status != 0) {
            // The client then tells which step crashed, as it does for a step in the worker.
            channel_.flush();
            exitLike(status);
        }
        result_ = result.content();
        recorder.finish(result_);
    }

    [[noreturn]] void fail(const std::string &output) {
        channel_.finish(
            Failure{log::mlir::firstErrorIn(program_.withInputName(output)),
                    steps_.isInStep() ? Failure::Kind::CompilerCrash : Failure::Kind::InvalidInput});
    }

    /// Returns the module after the latest step, as the program would print it.
    std::string currentText(StepRecorder &recorder) {
        if (!result_.empty())
            return result_;
        std::string text = recorder.module().textOf(recorder.module().root());
        if (recorder.isDumpedWhole())
            return text;
        // The dump of a function numbers these from 0, so those of two functions would become one.
        if (StringRef(text).contains("distinct["))
            channel_.finish(Failure{name() +
                                    ": this module has distinct attributes, so it can be exported only "
                                    "after a pass on the whole module"});
        Printed printed = channel_.require(program_.run(program_.callOn(text, {})));
        return printed.succeeded ? std::move(printed.result) : std::move(text);
    }

    /// Returns what the user's command writes, which may be bytecode, or all parts of a split input.
    std::string commandOutput(Words passFlags, StepRecorder &recorder) {
        const MlirCommand &command = program_.command();
        append(passFlags, command.outputFlags);
        const bool isCutShort = recorder.hasReachedLast();
        const std::string text = isCutShort ? currentText(recorder) : plainText(request_.input.bytes);
        Printed printed =
            channel_.require(program_.run(isCutShort            ? program_.callOn(text, command.outputFlags)
                                          : command.splitsInput ? program_.callOn(text, passFlags)
                                                                : program_.callOnInput(passFlags)));
        if (!printed.succeeded)
            fail(printed.messages);
        return std::move(printed.result);
    }

    [[noreturn]] void exportMlir(StepRecorder &recorder) {
        if (!wantsMlir() && request_.exportFormat != ExportFormat::AsShown)
            channel_.finish(Failure{name() + ": the module is MLIR after step " +
                                    std::to_string(number(steps_.latest())) +
                                    ". Export a .mlir file, or a step from mlir-translate on"});
        if (request_.exportStep != lastStep && request_.exportStep > steps_.latest())
            channel_.finish(looksTranslatable(recorder.module().root()) && wantsMlir()
                                ? Failure{name() + ": the module is MLIR only up to step " +
                                          std::to_string(number(steps_.latest()))}
                                : noSuchStep(request_.exportStep, steps_.latest()));
        channel_.send(record::Exported{currentText(recorder)});
        channel_.finish(record::Done{});
    }

    /// Reports the disabled names that are left, since no later stage will run.
    void checkDisabledNames() {
        for (const std::string &pass : std::exchange(request_.disabled, {})) {
            if (llvm::is_contained(disabled_, pass) || pass == translator)
                continue;
            if (explain(pass).empty())
                channel_.finish(Failure{"cannot disable '" + pass + "': there is no such pass." +
                                        program_.suggestPass(pass)});
            warnOfAbsent(pass);
        }
    }

    /// Returns the options that are set and belong to stages that do not run, with commas between them.
    [[nodiscard]] std::string unusedOptions(bool runsSpirv) const {
        Words options;
        forEachPlainSetting([&](const auto &row) {
            const bool isUsed =
                row.is(&Settings::compilerFlags) || row.is(&Settings::compiler) ||
                row.is(&Settings::module) || row.is(&Settings::verifyEach) ||
                (runsSpirv && (row.is(&Settings::spirvPasses) || row.is(&Settings::spirvTools) ||
                               row.is(&Settings::vulkanVersion)));
            if (row.option.name && !isUsed && !row.isDefaultIn(request_.settings))
                options.emplace_back(row.option.name);
        });
        return join(options, ", ");
    }

    /// Ends a run that has no steps after MLIR's. `why` continues "it is not translated: ".
    [[noreturn]] void finishInMlir(StepRecorder &recorder, const std::string &why, bool isSurprising) {
        checkDisabledNames();
        const std::string message = name() + " is not translated to LLVM IR or SPIR-V: " + why;
        if (request_.exportFormat == ExportFormat::AsShown)
            exportMlir(recorder);
        if (request_.exportFormat != ExportFormat::None)
            channel_.finish(Failure{message});
        if (const std::string unused = unusedOptions(false); isSurprising || !unused.empty())
            channel_.send(
                record::Warning{(unused.empty() ? "" : "nothing uses " + unused + ", since ") + message});
        channel_.finish(record::Done{});
    }

    /// Returns the node of the translation, which it adds if need be.
    PassNode translationNode() {
        if (!hasStage(pipeline(), Stage::Translate))
            appendPasses(pipeline(), {{.id = NodeId{1}, .name = translator}}, Stage::Translate);
        if (std::erase(request_.disabled, translator) > 0)
            disableAll(pipeline(), translator);
        channel_.send(pipeline());
        return passesIn(pipeline(), Stage::Translate, Stage::Translate).front();
    }

    void translateOrFinish(StepRecorder &recorder) {
        if (!looksTranslatable(recorder.module().root()))
            finishInMlir(recorder, "its passes leave functions of other dialects", false);
        const PassNode node = translationNode();
        if (!node.enabled)
            finishInMlir(recorder, "mlir-translate is switched off", false);
        channel_.sendPhase("translating " + name());
        Settings &settings = request_.settings;
        Result<Translation> translation = translate(recorder.module(), result_, program_, settings);
        if (!translation)
            finishInMlir(recorder, translation.failure().message, true);

        Tables &tables = steps_.tables();
        steps_.begin({.node = node.id,
                      .pass = tables.intern(translator),
                      .unit = tables.intern("[module]"),
                      .runReason = RunReason::Required});
        recorder.removeModule();
        steps_.end({});
        const bool isLlvm = translation->spirvModules.empty();
        if (isLlvm ? pipeline().spirvExpanded && !settings.target.isGpu() : pipeline().llvmExpanded)
            resetStages(settings, Stage::Optimise, Stage::OptimiseSpirv);
        if (!isLlvm) {
            std::erase_if(request_.disabled,
                          [&](const std::string &pass) { return llvm::is_contained(disabled_, pass); });
            if (const std::string unused = unusedOptions(true); !unused.empty())
                channel_.send(
                    record::Warning{name() + " ends in the SPIR-V dialect, so nothing uses " + unused});
            spirv::runTranslated(request_, channel_, steps_, translation->spirvModules,
                                 translation->inheritedIds);
        }
        tables.setInheritedIds(std::move(translation->inheritedIds));
        settings.command.clear();
        request_.input = {
            .name = name(), .bytes = std::move(translation->llvmIr), .confined = request_.input.confined};
    }

    RunRequest &request_;
    Channel &channel_;
    StepWriter &steps_;
    const Program program_;
    std::string root_;
    std::string result_; ///< The module as the program has last written it; empty if passes have run since.
    Words disabled_;     ///< The names in the request that MLIR's pipeline has.
};

} // namespace

void runAndTranslate(RunRequest &request, Channel &channel, StepWriter &steps) {
    MlirRun(request, channel, steps).run();
}

} // namespace irscope::mlir
