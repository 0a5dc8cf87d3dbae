/// `irscope-cli bisect`: finds the first step after which the user's test command fails.
#include "commands/bisect.h"

#include "debugging/bisect/step_facts.h"
#include "interruptible.h"
#include "terminal.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <iostream>

namespace irscope::cli {

Result<BisectOptions> bisectOptionsOf(const Options &options) {
    const auto given = [&](const char *name) {
        return options.given.contains(name) ? options.given.at(name) : std::string();
    };
    BisectOptions bisection{given("--test"), QString::fromStdString(given("--as")), given("--kernel")};
    if (options.given.contains("--test-timeout")) {
        bool isNumber = false;
        bisection.seconds = QString::fromStdString(given("--test-timeout")).toDouble(&isNumber);
        if (!isNumber || !(*bisection.seconds >= 0))
            return Failure{"--test-timeout takes a number of seconds, or 0 for no limit",
                           Failure::Kind::Usage};
    }
    if (options.step)
        bisection.last = StepIndex{*options.step};
    return bisection;
}

namespace {

QJsonObject jsonOf(const Trace &trace, StepIndex step) {
    return {{"step", qint64{number(step)}},
            {"pass", QString::fromStdString(trace[trace[step].start.pass])},
            {"unit", QString::fromStdString(trace[trace[step].start.unit])}};
}

int run(Invocation &invocation) {
    const Options &options = invocation.options;
    const Result<BisectOptions> bisection = bisectOptionsOf(options);
    if (!bisection)
        return invocation.fail(bisection.failure());
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Trace &trace = invocation.trace();

    QJsonArray tries;
    std::string failureOutput; // The output of the last attempt that did not pass.
    const auto tried = [&](const BisectAttempt &attempt) {
        QJsonObject entry = jsonOf(trace, attempt.step);
        entry["verdict"] = nameOf(attempt.verdict);
        entry["how"] = QString::fromStdString(attempt.exitDescription);
        entry["output"] = QString::fromStdString(attempt.output);
        tries.append(entry);
        if (attempt.verdict != TestResult::Passes)
            failureOutput = attempt.output;
        if (!options.json)
            std::cerr << printable(describeStep(trace, attempt.step) + ": " + nameOf(attempt.verdict) +
                                   (attempt.verdict == TestResult::Passes
                                        ? ""
                                        : " (" + attempt.exitDescription + ')'))
                      << '\n';
    };
    const Result<CandidateSteps> candidates =
        await(bisect(invocation.document, *bisection, {.tried = tried}));

    const bool isFound = candidates && candidates->size() == 1;
    QJsonObject result =
        isFound ? jsonOf(trace, candidates->front())
                : QJsonObject{{"step", QJsonValue()}, {"pass", QJsonValue()}, {"unit", QJsonValue()}};
    QJsonArray range;
    for (const StepIndex step : candidates ? *candidates : CandidateSteps())
        range.append(qint64{number(step)});
    result["suspects"] = range;
    result["tries"] = tries;
    if (isFound) {
        if (!options.json)
            std::cout << "The test first fails after " << printable(describeStep(trace, candidates->front()))
                      << ".\n";
        return invocation.finish(result);
    }

    Failure failure = candidates ? Failure{describeCandidates(trace, *candidates)} : candidates.failure();
    if (const std::optional<Failure> &runFailure = invocation.runFailure())
        failure = {failure.message + '\n' + runFailure->message, runFailure->kind};
    result["error"] = QString::fromStdString(failure.message);
    if (options.json)
        std::cout << QJsonDocument(result).toJson().constData();
    else if (!failureOutput.empty() && failureOutput != failure.message + '\n')
        std::cerr << printable(failureOutput) << (failureOutput.ends_with('\n') ? "" : "\n");
    return printFailure(failure);
}

} // namespace

Command bisectCommand() {
    return {
        "bisect",
        run,
        "Find the first step after which a command of yours fails",
        "  irscope-cli bisect a.c --as o --test 'cc {} -o a && ./a'\n"
        "  irscope-cli bisect a.ll --test '! grep -q poison {}'",
        {{"--test", "CMD",
          "A shell command in which {} is the exported file. It exits with 0 if that is good, with 125 if it "
          "cannot tell, and with anything else if it is bad",
          true},
         {"--as", "EXT", "ll, bc, s, o, spv or spvasm (default: spv if the run ends in SPIR-V, else ll)"},
         {"--kernel", "NAME", "For vulkan, the one kernel to test (default: each in turn)"},
         {"--test-timeout", "SECONDS",
          "A command that takes longer has hung, and so failed (default: 30 more than ten times what it "
          "takes on the input; 0: never)"}}};
}

} // namespace irscope::cli
