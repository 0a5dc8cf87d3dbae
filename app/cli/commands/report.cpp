/// `irscope-cli report`: writes a bug report for a step, with a reproducer that has been checked.
#include "commands/check.h"
#include "debugging/bisect/step_facts.h"
#include "debugging/check/check_facts.h"
#include "debugging/check/check_test.h"
#include "debugging/report/reduction.h"
#include "debugging/report/report_files.h"
#include "interruptible.h"
#include "output.h"

#include <QDir>

namespace irscope::cli {
namespace {

struct ReportOptions {
    QString folder;
    TestOptions test;
    ProgramOptions program;
    bool usesCheck = false;
    bool reduces = false;
};

QJsonObject jsonOf(const BugReport &report, const Trace &trace) {
    static constexpr std::array scopes = {"pass", "prefix", "back-end", "compiler"};
    return withStep(
        {{"failure", textOrNull(report.signature || report.test ? report.message : "")},
         {"reproducer", textOrNull(report.reproduces ? scopes.at(number(report.reproducer->scope)) : "")},
         {"command", textOrNull(report.reproduces ? report.command() : "")},
         {"folder", report.folder},
         {"files", QJsonArray::fromStringList(report.files)},
         {"reduced", textOrNull(report.reduced.name.toStdString())}},
        trace, report.step);
}

/// Returns --step, else the step after which the test first fails, else the step that failed.
Result<StepIndex> stepToReport(Invocation &invocation, const std::optional<BisectOptions> &bisection) {
    if (invocation.options.step)
        return invocation.step();
    if (bisection) {
        const Trace &trace = invocation.trace();
        const auto trying = [&](StepIndex step, int) {
            showProgress(text("Testing " + describeStep(trace, step)));
        };
        const Result<CandidateSteps> candidates =
            await(bisect(invocation.document, *bisection, {.trying = trying}));
        showProgress({});
        if (!candidates)
            return candidates.failure();
        if (candidates->size() > 1)
            return Failure{describeCandidates(trace, *candidates)};
        return candidates->front();
    }
    if (const std::optional<StepIndex> failed = failedStep(invocation.document))
        return *failed;
    return invocation.runFailure().value_or(
        Failure{"no step has failed, so choose one with --step", Failure::Kind::Usage});
}

/// Returns the step that `check` finds miscompiled, and sets the test that shows it.
Result<StepIndex> miscompiledStep(Invocation &invocation, const ReportOptions &own,
                                  std::optional<ModuleTest> &test) {
    const Result<CheckOptions> options = checkOptionsOf(own.program, own.test, invocation);
    const Result<CheckResult> result =
        options ? await(checkRun(invocation.document, *options, showProgress)) : options.failure();
    showProgress({});
    if (!result)
        return result.failure();
    if (result->verdict != Verdict::Miscompiled)
        return Failure{"no step was found wrong, so there is nothing to report. " +
                       summaryOf(*result, invocation.trace())};
    test = await(moduleTestOfCheck(invocation.document, *options, *result));
    return *result->step;
}

int run(Invocation &invocation, const ReportOptions &own) {
    const Options &options = invocation.options;
    const ProgramOptions &program = own.program;
    if (own.usesCheck && (own.test.command || own.test.extension))
        return invocation.fail({"--check takes the place of --test and --as", Failure::Kind::Usage});
    if (!own.usesCheck &&
        (!program.arguments.empty() || !program.standardInput.isEmpty() || !program.linkFlags.empty()))
        return invocation.fail({"--arg, --stdin and --link-flag need --check", Failure::Kind::Usage});
    std::optional<BisectOptions> bisection;
    if (own.test.command) {
        const Result<BisectOptions> given = bisectOptionsOf(own.test, options);
        if (!given)
            return invocation.fail(given.failure());
        bisection = *given;
        if (bisection->extension.isEmpty())
            bisection->extension = "ll";
    } else if (own.test.extension || (own.test.seconds && !own.usesCheck)) {
        return invocation.fail(
            {"--as and --test-timeout need --test; --check takes the latter too", Failure::Kind::Usage});
    }
    if (const std::optional<Failure> failure =
            own.usesCheck ? recordForCheck(invocation) : invocation.record())
        return invocation.fail(*failure);
    std::optional<ModuleTest> test;
    if (bisection) {
        const Result<ModuleTest> made = moduleTestOf(invocation.document, *bisection);
        if (!made)
            return invocation.fail(made.failure());
        test = *made;
    }
    const Result<StepIndex> step =
        own.usesCheck ? miscompiledStep(invocation, own, test) : stepToReport(invocation, bisection);
    if (!step)
        return invocation.fail(step.failure());
    Result<BugReport> report =
        await(saveBugReport(invocation.document, *step, own.folder, showProgress, test));
    showProgress({});
    if (!report)
        return invocation.fail(report.failure());
    if (!options.json)
        std::cout << printable((report->signature || report->test ? report->message : report->title) + '\n' +
                               verdictOf(*report) + (report->reproduces ? "\n    " + report->command() : "") +
                               "\nThe report is " + QDir(report->folder).filePath("report.md").toStdString())
                  << '\n'
                  << std::flush;

    std::optional<Failure> reduceFailure;
    if (own.reduces) {
        std::stop_source stop;
        Result<BugReport> reduced =
            await(reduce(*report, showProgress, stop.get_token()), [&] { stop.request_stop(); });
        showProgress({});
        if (reduced)
            report = std::move(reduced);
        else
            reduceFailure = reduced.failure();
    }
    if (!options.json && !report->reduced.name.isEmpty())
        std::cout << "llvm-reduce shrank it from " << report->reduced.bytesBefore << " to "
                  << report->reduced.bytesAfter << " bytes:\n    " << printable(report->reduced.command)
                  << '\n';
    if (report->reduced.mayBeUndefined)
        warn(mayBeUndefinedNote);
    return invocation.finish(jsonOf(*report, invocation.trace()), reduceFailure);
}

} // namespace

void declareReport(Command &command) {
    ReportOptions &own = command.define(
        "report", run, "Save a bug report for the failed step, or for --step, with a checked reproducer",
        "  irscope-cli report a.c --load-pass-plugin ./mine.so -o bug --reduce\n"
        "  irscope-cli report a.c --step 40 -o bug\n"
        "  irscope-cli report a.c --load-pass-plugin ./mine.so --check -o bug --reduce\n"
        "  irscope-cli report a.c --test 'lli-22 {}' -o bug --reduce");
    command.addPath("-o,--output", own.folder, "FOLDER", "Where to put it. Nothing that is there is replaced",
                    Command::Required);
    command.addFlag("--check", own.usesCheck,
                    "For wrong code: report the step that `check` finds miscompiled");
    addProgramOptions(command, own.program);
    command.addText("--test", own.test.command, "CMD",
                    "For wrong code: a command, as for bisect, that passes before the step and fails after "
                    "it. Without --step, the step is found by bisecting");
    command.addText("--as", own.test.extension, "EXT",
                    "The file that --test gets: ll, bc, s or o (default: ll)");
    command.addText("--test-timeout", own.test.seconds, "SECONDS", "As for bisect, or for check");
    command.addFlag("--reduce", own.reduces,
                    "Shrink the module with llvm-reduce; Ctrl+C keeps the smallest so far");
}

} // namespace irscope::cli
