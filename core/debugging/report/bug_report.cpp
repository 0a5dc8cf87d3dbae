#include "debugging/report/bug_report.h"

#include "client/background.h"
#include "debugging/bisect/step_facts.h"
#include "debugging/exit_status.h"
#include "debugging/report/report_files.h"
#include "document/files.h"
#include "document/format/sharing.h"
#include "io/installation.h"
#include "io/shell.h"
#include "io/temporary.h"
#include "pipeline/edit.h"
#include "syntax/canonical_ir.h"
#include "workspace/opening.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QTemporaryDir>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace irscope {
namespace {

std::string contentOf(const QString &path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : std::string();
}

/// Returns the verifier's message if an export failed because of invalid IR, else an empty string.
std::string verifierError(const std::string &message) {
    const std::string_view preamble = "--verify-each finds the step: ";
    const std::size_t at = message.find(preamble);
    return at == std::string::npos ? "" : message.substr(at + preamble.size());
}

/// Removes the global in which AddressSanitizer keeps the name of the file that the module was read from.
std::string withoutModuleName(std::string module) {
    if (const std::size_t at = module.find("\n@___asan_gen_module = "); at != std::string::npos)
        module.erase(at, module.find('\n', at + 1) - at);
    return module;
}

/// Returns assembly without what each compiler prints in its own way: comments, spacing and file names.
QStringList codeOf(const std::string &assembly) {
    static const QRegularExpression noise(
        R"((?:^|\s)(?:#+|//|@|;)(?:\s.*|[A-Z].*)?$|^\s*\.(?:file|addrsig).*)");
    QStringList lines;
    for (QString &line : QString::fromStdString(assembly).split('\n'))
        if (const QString code = line.remove(noise).simplified(); !code.isEmpty())
            lines << code;
    return lines;
}

/// Returns the MLIR operation that defines a symbol such as "kernels::k", without the numbers of its aliases.
std::string mlirSymbol(const std::string &module, const std::string &path) {
    QString text = QString::fromStdString(module);
    for (const QString &name : QString::fromStdString(path).split("::")) {
        const QString symbol = QRegularExpression::escape(name);
        const QRegularExpression definition(R"(^ +[\w."]+[^@\n]*(@"?)" + symbol + R"("?[( ]|sym_name = ")" +
                                                symbol + R"(").*\{$)",
                                            QRegularExpression::MultilineOption);
        const QRegularExpressionMatch match = definition.match(text);
        const QString indent = match.captured().left(match.captured().indexOf(QRegularExpression("[^ ]")));
        const qsizetype end = text.indexOf('\n' + indent + '}', match.capturedEnd());
        text = match.hasMatch() ? text.mid(match.capturedStart(), end - match.capturedStart()) : QString();
    }
    static const QRegularExpression numbers(R"((?<=[#!][a-z])[a-z_]*\K\d+)");
    return text.remove(numbers).toStdString();
}

/// Returns a step's output without the folders in LLVM's stack dump. The report has the command elsewhere.
std::string withoutFolders(const std::string &output) {
    static const QRegularExpression arguments(R"((^\d+\.\tProgram arguments: ).*)",
                                              QRegularExpression::MultilineOption);
    static const QRegularExpression module(R"(( on module ["'])/[^"'\n]*/)");
    return QString::fromStdString(output).replace(arguments, "\\1...").replace(module, "\\1").toStdString();
}

/// lld names a module by the path of its object, which LLVM IR has in its first line.
std::string withoutFolderInName(std::string module) {
    constexpr std::string_view start = "; ModuleID = '";
    if (module.starts_with(std::string(start) + '/'))
        module.erase(start.size(), module.rfind('/', module.find('\n')) + 1 - start.size());
    return module;
}

std::string describeRun(const Document &document) {
    SavedRun shared{.settings = document.settings()};
    abbreviateHome(shared);
    const Settings &settings = shared.settings;
    std::string text = "Input: " + document.input().name + '\n';
    const auto add = [&](const char *name, const std::string &value) {
        text += value.empty() ? "" : name + (": " + value) + '\n';
    };
    add("Pipeline", settings.pipeline.source + (isUnedited(settings.pipeline) ? "" : ", edited"));
    add("Module", QFileInfo(QString::fromStdString(settings.module)).fileName().toStdString());
    add("Target", settings.target.name);
    add("CPU", settings.cpu);
    add("Features", settings.features);
    add("Compiler flags", shellJoin(settings.compilerFlags));
    return text;
}

class BugReportBuilder {
public:
    BugReportBuilder(const Document &document, StepIndex step, ProgressCallback progress,
                     std::optional<ModuleTest> test)
        : document_(document), trace_(document.run()->trace()), step_((*trace_)[step]),
          unit_((*trace_)[step_.start.unit]), progress_(std::move(progress)) {
        report_.step = step;
        report_.test = std::move(test);
        report_.title = describeStep(*trace_, step);
        report_.stepOutput = withoutFolders(trace_->outputOf(step).output);
        // The report is for others to read, so its modules come from a run without the user's folders.
        SavedRun shared = runOf(document);
        if (!shared.input.isSource())
            makeSourcePathsRelative(shared.input.bytes, shared.settings);
        exporter_.limits = document.limits;
        openRun(exporter_, withoutSourceFolders(std::move(shared)));
        report_.runDescription = describeRun(exporter_);
        if (document.input().confined) {
            const std::string own = ownPluginFlag();
            report_.readable.emplace(document.settings().plugins).push_back(own.substr(own.find('=') + 1));
        }
        report_.limits = document.limits;
        report_.message = step_.skipped()         ? "The pass skips the function, which is marked optnone."
                          : step_.changed.empty() ? "The step changes nothing."
                                                  : "The step changes the module, and does not fail.";
        if (step_.failed)
            diagnose(document.run()->failure()->message);
    }

    Task<Result<BugReport>> run(QString folder) {
        if (!work_.isValid())
            co_return temporaryFolderFailure(work_);
        progress_(QObject::tr("Preparing the report"));
        co_await identifyCompiler();
        makePlan();
        for (const ModuleFile &file : plan_.before)
            if (const std::optional<Failure> failure = co_await exportModule(file))
                co_return Failure{"the module before " + report_.title +
                                      " cannot be saved: " + failure->message,
                                  failure->kind};
        if (!plan_.after.name.isEmpty())
            afterFailure_ = co_await exportModule(plan_.after);
        if (afterFailure_ && !report_.signature && !verifierError(afterFailure_->message).empty()) {
            report_.signature = signatureOfInvalidIr(afterFailure_->message);
            report_.message = report_.title + " leaves invalid IR: " + verifierError(afterFailure_->message);
            makePlan();
        }
        if (report_.test)
            if (std::optional<Failure> failure = co_await confirmWrongCode(); failure)
                co_return std::move(*failure);

        for (const Reproducer &candidate : plan_.candidates) {
            if (const std::optional<Failure> failure = co_await exportModule(candidate.input); failure)
                continue;
            report_.reproduces = co_await tryOut(candidate);
            if (report_.reproduces)
                break;
        }
        if (report_.reproduces && report_.signature.kind != FailureSignature::Kind::Hang &&
            report_.output.find("Stack dump without symbol names") != std::string::npos) {
            progress_(QObject::tr("Symbolising the stack trace"));
            ScriptResult end = co_await runReproducer(report_, *report_.reproducer, work_.path(), true);
            if (end.status != 0 && !end.timedOut)
                report_.output = std::move(end.output);
        }

        if (writeFailure_)
            co_return *writeFailure_;
        progress_(QObject::tr("Writing the report"));
        std::vector<ModuleFile> modules = plan_.before;
        modules.push_back(plan_.after);
        if (report_.reproducer)
            modules.push_back(report_.reproducer->input);
        for (const ModuleFile &file : modules)
            if (!file.name.isEmpty() && work().exists(file.name) && !report_.files.contains(file.name))
                report_.files << file.name;
        const auto failure = co_await inBackground([&] { return writeReport(report_, work(), folder); });
        if (failure)
            co_return *failure;
        co_return report_;
    }

private:
    [[nodiscard]] QDir work() const { return {work_.path()}; }

    Task<ScriptResult> runInWorkFolder(const std::string &text, const QStringList &arguments) const {
        return runScript({.text = text,
                          .arguments = arguments,
                          .folder = work_.path(),
                          .seconds = report_.limits.seconds,
                          .readable = report_.readable});
    }

    void makePlan() {
        plan_ = planReproducers(document_.settingsInUse(), document_.host(), *trace_, report_.step,
                                report_.signature, compiler_);
    }

    Task<bool> identifyCompiler() {
        progress_(QObject::tr("Planning the commands"));
        const Input &input = document_.input();
        compiler_ = co_await inBackground(
            [host = document_.host(), format = input.format, settings = document_.settings(),
             confined = input.confined] { return attachedCompilerOf(host, format, settings, confined); });
        if (!compiler_)
            co_return false;
        const std::string version =
            co_await versionOf(*compiler_, document_.settings(), input.confined, work_.path());
        report_.runDescription += "Compiler: " + version + "\nCommand: " + compiler_->description + '\n';
        co_return true;
    }

    void diagnose(const std::string &message) {
        report_.message = message;
        FailureSignature &signature = report_.signature = failureSignatureOf(*trace_, report_.step, message);
        signature.kilobytes = report_.limits.memoryBytes() >> 10;
        if (signature.kind != FailureSignature::Kind::Hang)
            return;
        // Allow enough time for all earlier steps, so that a slow run is not mistaken for a hang.
        double earlier = 0;
        for (StepIndex step{1}; step < report_.step; step = next(step))
            earlier += (*trace_)[step].microseconds / 1e6;
        signature.seconds = std::ceil(10 + 2 * earlier);
        if (report_.limits.seconds > 0)
            signature.seconds = std::min(signature.seconds, report_.limits.seconds);
    }

    /// Checks that the user's test passes before the step and fails after it, and records time and status.
    Task<std::optional<Failure>> confirmWrongCode() {
        if (report_.signature)
            co_return Failure{report_.title + " fails by itself, so report it without --test",
                              Failure::Kind::Usage};
        if (plan_.after.name != "after.ll")
            co_return Failure{report_.title + " is not a pass of opt, and --test works only for those"};
        if (afterFailure_)
            co_return afterFailure_;
        progress_(QObject::tr("Running the test"));
        ModuleTest &test = *report_.test;
        const QString original = work().filePath("before.ll");
        const bool hasDefaultLimit = !test.seconds;
        if (hasDefaultLimit)
            test.seconds = report_.limits.seconds;
        const ScriptResult before = co_await runTest(test, original, original);
        if (before.status != 0)
            co_return Failure{"the test does not pass before " + report_.title + " (" +
                              before.describeExit() + ')' +
                              (before.output.empty() ? "" : ":\n" + before.output)};
        test.secondsToPass = before.seconds;
        if (hasDefaultLimit)
            test.seconds = 30 + 10 * before.seconds;
        const ScriptResult after = co_await runTest(test, work().filePath("after.ll"), original);
        if (after.status == 0 || after.status == statusOfCannotTell)
            co_return Failure{
                (after.status == 0 ? "the test still passes after " : "the test cannot tell after ") +
                report_.title};
        test.failingStatus = after.status;
        report_.message = "This test passes before " + report_.title + ", and fails after it (" +
                          after.describeExit() + "):\n" + test.command +
                          (after.output.empty() ? "" : "\nIt prints:\n" + after.output);
        co_return std::nullopt;
    }

    /// Exports the module to the working folder, once. Invalid code is written too, but returns a failure.
    Task<std::optional<Failure>> exportModule(const ModuleFile &file) {
        if (const auto known = exported_.find(file.name); known != exported_.end())
            co_return known->second;
        progress_(QObject::tr("Exporting %1").arg(file.name));
        const std::unique_ptr<Run> run = co_await exportedAt(exporter_, file.step, file.format, file.kernel);
        std::optional<Failure> failure;
        if (!run->exportedFiles().empty())
            failure = co_await inBackground(
                [&] { return writeFile(work().filePath(file.name), withoutFolderInName(run->exported())); });
        if (failure)
            writeFailure_ = failure;
        co_return exported_[file.name] = run->failure() ? run->failure() : failure;
    }

    /// Tries the command as it is, then with irscope's plugin or limited to the step's unit, if necessary.
    Task<bool> tryOut(Reproducer candidate) {
        if (needsOwnPlugin_)
            candidate.addOwnPlugin();
        bool reproduces = co_await check(candidate);
        if (Reproducer retry = candidate; isUnknownPass_ && retry.addOwnPlugin()) {
            const BugReport without = report_;
            report_.failedAttempts.pop_back();
            if (report_.failedAttempts.empty())
                report_.reproducer.reset();
            reproduces = co_await check(retry);
            needsOwnPlugin_ = !isUnknownPass_;
            if (needsOwnPlugin_)
                candidate = std::move(retry);
            else
                report_ = without;
        }
        if (reproduces || isUnknownPass_ || candidate.tool != "opt" ||
            candidate.scope != Reproducer::Scope::OnePass || step_.start.level == Level::Module)
            co_return reproduces;

        const std::vector<std::string> executions = co_await executionsOnUnit(candidate);
        for (const std::string &execution : executions) {
            Reproducer narrowed = candidate;
            narrowed.limitTo(execution);
            if (const bool found = co_await check(narrowed); found)
                co_return true;
        }
        co_return false;
    }

    /// Returns the -opt-bisect numbers of the pass's executions on the step's unit. A loop without a name can
    /// match several.
    Task<std::vector<std::string>> executionsOnUnit(Reproducer listing) {
        const Level level = step_.start.level;
        const std::string function = level == Level::Scc ? unit_.substr(0, unit_.find(',')) : unit_;
        listing.limitTo("0");
        std::erase(listing.commands.front(), "-opt-bisect-verbose=false");
        const std::string search = listing.text(FailureSignature()) + R"( 2>&1 | grep -awF -e "$1")";
        const ScriptResult end =
            co_await runInWorkFolder(search, QStringList(QString::fromStdString(function)));

        const auto quoted = [](const std::string &name) {
            return QRegularExpression::escape(QString::fromStdString(name));
        };
        const std::string &loop = (*trace_)[step_.start.loop];
        const QString unit = level == Level::Function ? quoted(function)
                             : level == Level::Scc    ? R"(\((.*, )?)" + quoted(function) + R"((, .*)?\))"
                                                      : "loop %" + (loop.empty() ? ".*" : quoted(loop)) +
                                                            " in function " + quoted(function);
        const QRegularExpression line(R"(^BISECT: NOT running pass \((\d+)\) .* on )" + unit + '$',
                                      QRegularExpression::MultilineOption);
        constexpr std::size_t maxExecutions = 12;
        std::vector<std::string> numbers;
        for (const QRegularExpressionMatch &match : line.globalMatch(QString::fromStdString(end.output)))
            if (numbers.size() < maxExecutions)
                numbers.push_back(match.captured(1).toStdString());
        co_return numbers;
    }

    Task<bool> check(const Reproducer &candidate) {
        const std::array scopes = {QObject::tr("the pass alone"), QObject::tr("the pipeline so far"),
                                   QObject::tr("the back end"), QObject::tr("the compiler's own command")};
        progress_(QObject::tr("Checking with %1: %2")
                      .arg(QString::fromStdString(candidate.tool), scopes.at(number(candidate.scope))));
        const FailureSignature &signature = report_.signature;
        ScriptResult end = co_await runReproducer(report_, candidate, work_.path(),
                                                  signature.kind == FailureSignature::Kind::Hang);
        static const QRegularExpression unknown("^\\S+: unknown \\w+ (pass|name) ",
                                                QRegularExpression::MultilineOption);
        const QString output = QString::fromStdString(end.output);
        isUnknownPass_ = end.status == 1 && output.contains(unknown);

        std::string why;
        if (isUnknownPass_ || end.status == statusOfNotFound)
            why = output.trimmed().section('\n', -1).toStdString();
        else if (signature)
            why = whyFailureDiffers(candidate, end);
        else if (end.status != 0)
            why = "it fails (" + end.describeExit() + ')';
        else if (afterFailure_)
            why = "there is nothing to compare its result with: " + afterFailure_->message;
        else if (report_.test)
            why = co_await whyTestResultDiffers(candidate);
        else
            why = co_await whyOutputDiffers(candidate);

        const bool reproduces = why.empty();
        if (reproduces && signature.kind == FailureSignature::Kind::Crash)
            report_.signature.addCrashSite(end.output);
        if (reproduces || !report_.reproducer) {
            report_.reproducer = candidate;
            report_.output = std::move(end.output);
        }
        if (!reproduces)
            report_.failedAttempts.push_back({candidate.text(signature), why});
        co_return reproduces;
    }

    [[nodiscard]] std::string whyFailureDiffers(const Reproducer &candidate, const ScriptResult &end) const {
        if (end.status == 0 && QFileInfo(work().filePath(candidate.output)).size() > 0)
            return "it does not fail";
        // LLVM says which function it was stuck on.
        const bool hangsElsewhere = report_.signature.kind == FailureSignature::Kind::Hang &&
                                    candidate.tool == "opt" && step_.start.level >= Level::Function &&
                                    end.output.find(" on function \"" + unit_ + '"') == std::string::npos &&
                                    end.output.find(" on function \"\"") == std::string::npos;
        if (hangsElsewhere || !report_.signature.matches(end))
            return "it fails in another way, or at another place (" + end.describeExit() + ')';
        return {};
    }

    Task<std::string> whyTestResultDiffers(const Reproducer &candidate) {
        const ScriptResult end = co_await runTest(*report_.test, work().filePath(candidate.output),
                                                  work().filePath(candidate.input.name));
        if (end.status == report_.test->failingStatus)
            co_return std::string();
        co_return end.status == 0 ? "its result passes the test"
                                  : "its result fails the test in another way (" + end.describeExit() + ')';
    }

    Task<std::string> whyOutputDiffers(const Reproducer &candidate) {
        const auto areSame = [&](const QString &wanted, const QString &got) {
            return inBackground([this, &candidate, wanted, got] {
                return isSameResult(candidate, contentOf(work().filePath(wanted)),
                                    contentOf(work().filePath(got)));
            });
        };
        bool same = co_await areSame(plan_.after.name, candidate.output);
        // opt parses its input, which changes a module: for example, it resets the attributes of intrinsics.
        // So compare the results after both have been parsed, unless that undoes all that the step did.
        if (!same && candidate.tool == "opt" && candidate.scope == Reproducer::Scope::OnePass) {
            const std::string reread =
                "reread() { " + shellJoin({llvmProgram("opt")}) +
                R"( -S -o "reread-$1" <"$1"; }; reread out.ll && { test -e reread-after.ll || )"
                "{ reread before.ll && reread after.ll; }; }";
            const ScriptResult end = co_await runInWorkFolder(reread, QStringList());
            const bool isUndone = co_await inBackground([&] {
                return !step_.changed.empty() && contentOf(work().filePath("reread-before.ll")) ==
                                                     contentOf(work().filePath("reread-after.ll"));
            });
            if (end.status == 0 && !isUndone)
                same = co_await areSame("reread-after.ll", "reread-out.ll");
        }
        co_return same ? "" : "it gives another module";
    }

    bool isSameResult(const Reproducer &candidate, const std::string &wanted, const std::string &got) {
        if (candidate.output == "out.mlir" && got != wanted) {
            // mlir-opt runs a nested pass on every operation of its kind.
            const std::string symbol = mlirSymbol(wanted, unit_);
            report_.isOnlyAboutUnit = !symbol.empty() && symbol == mlirSymbol(got, unit_);
            return report_.isOnlyAboutUnit;
        }
        if (candidate.output != "out.ll")
            return compiler_ ? codeOf(got) == codeOf(wanted) : got == wanted;
        if (canonicalModule(withoutModuleName(got)) == canonicalModule(withoutModuleName(wanted)))
            return true;
        // opt cannot limit a required pass to one function.
        if (candidate.tool == "opt" && step_.start.runReason == RunReason::Required &&
            step_.start.level == Level::Function)
            if (const std::string function = canonicalFunction(wanted, unit_); !function.empty())
                report_.isOnlyAboutUnit = function == canonicalFunction(got, unit_);
        return report_.isOnlyAboutUnit;
    }

    const Document &document_;
    Document exporter_;
    std::shared_ptr<const Trace> trace_;
    const Step &step_;
    std::string unit_;
    ProgressCallback progress_;
    QTemporaryDir work_{temporaryTemplate("report")};
    BugReport report_;
    std::optional<AttachedCompiler> compiler_;
    ReproducerPlan plan_;
    std::map<QString, std::optional<Failure>> exported_;
    std::optional<Failure> afterFailure_;
    std::optional<Failure> writeFailure_; ///< A report must not silently lack a module.
    bool isUnknownPass_ = false;          ///< The last command that was checked did not know a pass.
    bool needsOwnPlugin_ = false;
};

} // namespace

std::optional<StepIndex> failedStep(const Document &document) {
    const std::shared_ptr<const Trace> trace = document.run() ? document.run()->trace() : nullptr;
    return trace && (*trace)[trace->latest()].failed ? std::optional(trace->latest()) : std::nullopt;
}

Task<Result<BugReport>> saveBugReport(const Document &document, StepIndex step, QString folder,
                                      ProgressCallback progress, std::optional<ModuleTest> test) {
    if (const QString why = document.whyNot(Capability::Export); !why.isEmpty())
        co_return Failure{why.toStdString()};
    const std::shared_ptr<const Trace> trace = document.run()->trace();
    if (step > document.run()->reached())
        co_return noSuchStep(step, document.run()->reached());
    if (step == StepIndex::Input)
        co_return Failure{"step 0 is the input, and a report is about a pass", Failure::Kind::Usage};
    if (const RunReason runReason = (*trace)[step].start.runReason;
        (*trace)[step].skipped() || runReason == RunReason::Edit)
        co_return Failure{describeStep(*trace, step) +
                          (runReason == RunReason::Edit ? " is your own edit" : " is skipped") +
                          ", so there is no pass to report on"};
    if (const std::optional<Failure> failure = whyNoReportFolder(folder))
        co_return *failure;
    BugReportBuilder builder(document, step, std::move(progress), std::move(test));
    co_return co_await builder.run(folder);
}

Task<ScriptResult> runReproducer(const BugReport &report, const Reproducer &reproducer, QString folder,
                                 bool symbolises) {
    QFile::remove(QDir(folder).filePath(reproducer.output));
    return runScript(
        {.text = "ulimit -c 0; ulimit -d " + std::to_string(report.limits.memoryBytes() >> 10) +
                 (symbolises ? "; " : "; export LLVM_DISABLE_SYMBOLIZATION=1; ") +
                 reproducer.text(report.signature),
         .folder = std::move(folder),
         .seconds = report.signature.kind == FailureSignature::Kind::Hang ? 0 : report.limits.seconds,
         .readable = report.readable});
}

} // namespace irscope
