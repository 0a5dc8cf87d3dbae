#include "debugging/bisect/bisection.h"

#include "client/background.h"
#include "client/script.h"
#include "debugging/bisect/step_facts.h"
#include "debugging/exit_status.h"
#include "document/files.h"
#include "io/shell.h"
#include "io/temporary.h"
#include "pipeline/stages.h"

#include <QCryptographicHash>
#include <QDir>
#include <QFile>
#include <QRegularExpression>
#include <QTemporaryDir>

#include <algorithm>
#include <map>

namespace irscope {
namespace {

bool endsInSpirv(const Document &document) {
    return runsPassesOf(document.settings().pipeline, Language::Spirv) || document.settings().target.isGpu();
}

Result<ExportFormat> formatOf(const QString &extension, const Document &document) {
    if (extension == commandOutputExtension) {
        if (!hasCommandOutput(document))
            return Failure{"--as out is the file that a compiler's command makes, and this run is not in one",
                           Failure::Kind::Usage};
        return ExportFormat::CompilerOutput;
    }
    if (!QStringList{"ll", "bc", "s", "o", "obj", "spv", "spvasm", "mlir"}.contains(extension))
        return Failure{
            '.' + extension.toStdString() +
                ": the extension names the format: use .ll, .bc, .s, .o, .out, .spv, .spvasm or .mlir",
            Failure::Kind::Usage};
    return exportFormatOf('.' + extension);
}

class Bisection {
public:
    Bisection(const Document &document, BisectOptions options, BisectProgress progress, ExportFormat format)
        : document_(document), options_(std::move(options)), progress_(std::move(progress)), format_(format),
          trace_(document.run()->trace()), stages_(document.settings().pipeline, *trace_),
          seconds_(options_.seconds.value_or(document.limits.seconds)) {}

    Task<Result<CandidateSteps>> run() {
        if (!folder_.isValid())
            co_return temporaryFolderFailure(folder_);
        std::vector<StepIndex> steps = stepsToSearch();
        BisectSearch search(steps.size());
        co_await narrow(search, steps);
        if (std::optional<Failure> failure = whyNoCandidates(search, steps))
            co_return std::move(*failure);

        // The trace does not show some changes, such as those to the order of uses.
        const std::size_t failing = *search.firstFailing();
        if (search.lastPassing() == failing - 1 && next(steps[failing - 1]) < steps[failing]) {
            const StepIndex passed = steps[failing - 1];
            const StepIndex before = previous(steps[failing]);
            if (const TestResult verdict = co_await testStep(before, 1); verdict == TestResult::Fails) {
                steps.clear();
                for (StepIndex step = passed; step <= before; step = next(step))
                    steps.push_back(step);
                search = BisectSearch(steps.size());
                search.record(0, TestResult::Passes);
                search.record(steps.size() - 1, TestResult::Fails);
                co_await narrow(search, steps);
            }
        }
        const std::size_t first = search.lastPassing() ? *search.lastPassing() + 1 : 0;
        co_return CandidateSteps(&steps[first], &steps[*search.firstFailing()] + 1);
    }

private:
    /// Returns true if leaving the step out can change the exported file.
    [[nodiscard]] bool affectsFile(StepIndex step) const {
        const Stage stage = stages_[step];
        if (format_ == ExportFormat::Mlir || stage <= Stage::Translate)
            return format_ == ExportFormat::Mlir && stage == Stage::Mlir;
        if (isLlvmIr(format_))
            return stage <= Stage::Lower;
        return !endsInSpirv(document_) || stage == Stage::Optimise || stage == Stage::OptimiseSpirv;
    }

    /// Returns the input, the steps that changed something, and the last step.
    std::vector<StepIndex> stepsToSearch() {
        const Trace &trace = *trace_;
        StepIndex end = std::min(options_.last, trace.latest());
        if (trace[end].failed)
            failedStep_ = std::exchange(end, previous(end));
        for (StepIndex step{1}; step <= end && format_ != ExportFormat::Mlir; step = next(step))
            if (stages_[step] == Stage::Translate)
                first_ = step;
        std::vector<StepIndex> steps = {first_};
        StepIndex last = first_;
        for (StepIndex step{1}; step <= end; step = next(step)) {
            if (!affectsFile(step))
                continue;
            last = step;
            if (trace[step].status() == StepStatus::Changed)
                steps.push_back(step);
        }
        if (steps.back() != last)
            steps.push_back(last);
        leavesOutLaterStages_ = isLlvmIr(format_) && last < end;
        return steps;
    }

    Task<bool> narrow(BisectSearch &search, const std::vector<StepIndex> &steps) {
        while (const std::optional<std::size_t> state = search.next()) {
            const TestResult verdict = co_await testStep(steps[*state], search.triesLeft());
            search.record(*state, verdict);
        }
        co_return true;
    }

    Task<TestResult> testStep(StepIndex step, int triesLeft) {
        if (progress_.trying)
            progress_.trying(step, std::max(triesLeft, 1));
        const std::unique_ptr<Run> run = co_await exportedAt(document_, step, format_, options_.kernel);
        BisectAttempt attempt{step};
        if (run->failure()) {
            attempt.output = run->failure()->message + '\n';
            attempt.exitDescription = "not exported: " + attempt.output.substr(0, attempt.output.find('\n'));
            if (step == first_)
                inputExportFailure_ = run->failure();
            co_return reportAttempt(attempt);
        }
        const std::vector<record::Exported> &files = run->exportedFiles();
        const QByteArray digest = co_await inBackground([&files] {
            QCryptographicHash hash(QCryptographicHash::Sha1);
            for (const record::Exported &file : files)
                hash.addData(QByteArrayView(file.bytes));
            return hash.result();
        });
        if (const auto known = verdicts_.find(digest); known != verdicts_.end())
            co_return known->second;

        attempt.verdict = TestResult::Passes;
        for (const record::Exported &file : files) {
            const std::string kernel = files.size() > 1 ? file.kernel : "";
            const BisectAttempt one = co_await test(step, file.bytes, kernel);
            attempt.output += (kernel.empty() || one.output.empty() ? "" : kernel + ":\n") + one.output;
            if (one.verdict != TestResult::Passes || attempt.verdict == TestResult::Passes) {
                attempt.verdict = one.verdict;
                attempt.exitDescription =
                    one.exitDescription +
                    (kernel.empty() || one.verdict == TestResult::Passes ? "" : " for " + kernel);
            }
            if (one.verdict == TestResult::Fails)
                break;
        }
        if (step == first_ && !options_.seconds)
            seconds_ = 30 + 10 * longestSeconds_;
        co_return verdicts_[digest] = reportAttempt(attempt);
    }

    Task<BisectAttempt> test(StepIndex step, const std::string &bytes, std::string kernel) {
        // The command may pass the path to another shell, so names from the module are sanitised.
        static const QRegularExpression unsafe("[^A-Za-z0-9_]");
        const QString infix =
            kernel.empty() ? QString() : QString::fromStdString(kernel).left(80).replace(unsafe, "_") + '.';
        const QString path =
            QDir(folder_.path())
                .absoluteFilePath("step-" + QString::number(number(step)) + '.' + infix + options_.extension);
        BisectAttempt attempt{step};
        const auto writeFailure = co_await inBackground([&] { return writeFile(path, bytes); });
        if (writeFailure) {
            attempt.exitDescription = writeFailure->message;
            co_return attempt;
        }
        if (format_ == ExportFormat::CompilerOutput)
            QFile::setPermissions(path, QFile::permissions(path) | QFile::ExeOwner);
        Script script{bindFile(options_.command), {path}, options_.folder, seconds_};
        ScriptResult end = co_await runScript(std::move(script));
        QFile::remove(path);
        longestSeconds_ = std::max(longestSeconds_, end.seconds);
        if (step == first_)
            inputResult_ = end;
        attempt.verdict = end.status == 0                    ? TestResult::Passes
                          : end.status == statusOfCannotTell ? TestResult::CannotTell
                                                             : TestResult::Fails;
        attempt.exitDescription = end.describeExit();
        attempt.output = std::move(end.output);
        co_return attempt;
    }

    TestResult reportAttempt(const BisectAttempt &attempt) const {
        if (progress_.tried)
            progress_.tried(attempt);
        return attempt.verdict;
    }

    [[nodiscard]] Failure inputFails() const {
        if (inputResult_.status == statusOfCannotExecute || inputResult_.status == statusOfNotFound)
            return {std::string("the test command could not be run: the shell ") +
                    (inputResult_.status == statusOfNotFound ? "did not find" : "could not execute") +
                    " a program (" + inputResult_.describeExit() + ')'};
        if (first_ != StepIndex::Input)
            return {"the test already fails after " + describeStep(*trace_, first_) + " (" +
                    inputResult_.describeExit() + "). Test .mlir files to search MLIR's passes"};
        const bool isLowered = document_.settings().target.isGpu() && !isLlvmIr(format_);
        return {"the test already fails on the input (" + inputResult_.describeExit() + "), so no step " +
                (isLowered ? "that optimises is to blame. Lowering and the back end run for every SPIR-V "
                             "file; test .ll files to search the lowering"
                           : "is to blame. The command must exit with 0 for a good module")};
    }

    [[nodiscard]] std::optional<Failure> whyNoCandidates(const BisectSearch &search,
                                                         const std::vector<StepIndex> &steps) const {
        if (search.firstFailing())
            return *search.firstFailing() == 0 ? std::optional(inputFails()) : std::nullopt;
        if (!search.lastPassing())
            return inputExportFailure_.value_or(
                Failure{"the test can tell neither for the input nor for the last step, so there is "
                        "nothing to search between"});
        const std::string passed = describeStep(*trace_, steps[*search.lastPassing()]);
        if (*search.lastPassing() + 1 < steps.size())
            return Failure{"the test passes as far as " + passed +
                           ", and cannot tell for the steps after it"};
        if (failedStep_)
            return Failure{"the test passes until the run stops, in " + describeStep(*trace_, *failedStep_) +
                               ". A bug report gives a reproducer for that step",
                           Failure::Kind::CompilerCrash};
        return Failure{
            (steps.size() == 1 ? "the test passes on the input, and there is no step to search"
                               : "the test still passes after the last step, so none breaks it") +
            std::string(!leavesOutLaterStages_   ? ""
                        : endsInSpirv(document_) ? ". Test .spv files to search the later stages"
                                                 : ". Test .o files to search the machine passes") +
            (document_.modules().all.size() > 1 ? ". Only the module " + document_.modules().chosen +
                                                      " was searched; choose another with --module"
                                                : "")};
    }

    const Document &document_;
    BisectOptions options_;
    BisectProgress progress_;
    ExportFormat format_;
    std::shared_ptr<const Trace> trace_;
    StageIndex stages_;
    QTemporaryDir folder_{temporaryTemplate("bisect")};
    double seconds_;
    double longestSeconds_ = 0;
    std::map<QByteArray, TestResult> verdicts_; ///< Cached results, by the hash of the exported files.
    ScriptResult inputResult_;
    std::optional<Failure> inputExportFailure_;
    StepIndex first_ = StepIndex::Input; ///< For files that MLIR must be translated to, that step.
    std::optional<StepIndex> failedStep_;
    bool leavesOutLaterStages_ = false;
};

} // namespace

bool hasCommandOutput(const Document &document) {
    const HostKind host = document.host().kind;
    return host == HostKind::Compiler || host == HostKind::Linker;
}

QString defaultBisectExtension(const Document &document) {
    const bool links = document.host().kind == HostKind::Linker;
    if (document.input().isMlir())
        return "mlir";
    return endsInSpirv(document) ? "spv" : links ? commandOutputExtension : "ll";
}

Task<Result<CandidateSteps>> bisect(const Document &document, BisectOptions options,
                                    BisectProgress progress) {
    if (const QString why = document.whyNot(Capability::Export); !why.isEmpty())
        co_return Failure{why.toStdString()};
    if (QString::fromStdString(options.command).trimmed().isEmpty())
        co_return Failure{"the test command is empty", Failure::Kind::Usage};
    options.extension = options.extension.isEmpty() ? defaultBisectExtension(document)
                                                    : options.extension.section('.', -1).toLower();
    const Result<ExportFormat> format = formatOf(options.extension, document);
    if (!format)
        co_return format.failure();
    if (document.failure() && document.run()->trace()->latest() == StepIndex::Input)
        co_return *document.failure();
    Bisection bisection(document, std::move(options), std::move(progress), *format);
    co_return co_await bisection.run();
}

std::string describeCandidates(const Trace &trace, const CandidateSteps &candidates) {
    if (candidates.size() == 1)
        return "the test first fails after " + describeStep(trace, candidates.front());
    return "the test cannot tell which of " + std::to_string(candidates.size()) + " it is, from " +
           describeStep(trace, candidates.front()) + " to " + describeStep(trace, candidates.back());
}

} // namespace irscope
