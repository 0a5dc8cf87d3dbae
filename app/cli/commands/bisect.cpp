/// `irscope-cli bisect`: finds the first step after which the user's test command fails.
#include "commands/bisect.h"

#include "debugging/bisect/step_facts.h"
#include "interruptible.h"
#include "output.h"

namespace irscope::cli {

Result<BisectOptions> bisectOptionsOf(const TestOptions &test, const Options &options) {
    BisectOptions bisection{test.command.value_or(""), text(test.extension.value_or("")), test.kernel};
    if (test.seconds) {
        bool isNumber = false;
        bisection.seconds = text(*test.seconds).toDouble(&isNumber);
        if (!isNumber || !(*bisection.seconds >= 0))
            return Failure{"--test-timeout takes a number of seconds, or 0 for no limit",
                           Failure::Kind::Usage};
    }
    if (options.step)
        bisection.last = StepIndex{*options.step};
    return bisection;
}

namespace {

int run(Invocation &invocation, const TestOptions &own) {
    const Options &options = invocation.options;
    const Result<BisectOptions> bisection = bisectOptionsOf(own, options);
    if (!bisection)
        return invocation.fail(bisection.failure());
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Trace &trace = invocation.trace();

    QJsonArray tries;
    std::string failureOutput; // The output of the last attempt that did not pass.
    const auto tried = [&](const BisectAttempt &attempt) {
        tries.append(withStep({{"verdict", nameOf(attempt.verdict)},
                               {"how", text(attempt.exitDescription)},
                               {"output", text(attempt.output)}},
                              trace, attempt.step));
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
    QJsonObject result = stepFields(trace, isFound ? std::optional(candidates->front()) : std::nullopt);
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
    if (!options.json && !failureOutput.empty() && failureOutput != failure.message + '\n')
        std::cerr << printable(failureOutput) << (failureOutput.ends_with('\n') ? "" : "\n");
    return invocation.finish(result, failure);
}

} // namespace

void declareBisect(Command &command) {
    TestOptions &own =
        command.define("bisect", run, "Find the first step after which a command of yours fails",
                       "  irscope-cli bisect a.c --as o --test 'cc {} -o a && ./a'\n"
                       "  irscope-cli bisect --test {} -- clang-22 -O2 -flto -fuse-ld=lld a.o b.o\n"
                       "  irscope-cli bisect a.ll --test '! grep -q poison {}'");
    command.addText("--test", own.command, "CMD",
                    "A shell command in which {} is the exported file. It exits with 0 if that is good, with "
                    "125 if it cannot tell, and with anything else if it is bad",
                    Command::Required);
    command.addText("--as", own.extension, "EXT",
                    "ll, bc, s, o, spv, spvasm, mlir, or out for the file that the compiler's command makes "
                    "(default: mlir for MLIR, spv if the run ends in SPIR-V, out for a link, else ll)");
    command.addText("--kernel", own.kernel, "NAME",
                    "For vulkan, the one kernel to test (default: each in turn)");
    command.addText("--test-timeout", own.seconds, "SECONDS",
                    "A command that takes longer has hung, and so failed (default: 30 more than ten times "
                    "what it takes on the input; 0: never)");
}

} // namespace irscope::cli
