/// `irscope-cli check`: finds the first step that changes what the code does, and says whose fault that is.
#include "commands/check.h"

#include "commands/bisect.h"
#include "debugging/check/check_facts.h"
#include "interruptible.h"
#include "output.h"
#include "workspace/baseline_setup.h"

namespace irscope::cli {
namespace {

struct CheckCommandOptions {
    ProgramOptions program;
    TestOptions test;
    std::optional<std::string> second;
};

QJsonValue numberOrText(const std::string &value) {
    bool isInteger = false;
    const qint64 integer = text(value).toLongLong(&isInteger);
    bool isReal = false;
    const double real = text(value).toDouble(&isReal);
    if (value == "-0" || (!isInteger && value.find('.') == std::string::npos))
        return text(value);
    return isInteger ? QJsonValue(integer) : isReal ? QJsonValue(real) : text(value);
}

QJsonObject jsonOf(const CheckResult &result, const Trace &trace) {
    QJsonObject json = stepFields(trace, result.step);
    QJsonArray arguments;
    for (const NamedValue &argument : result.arguments)
        arguments.append(result.functions.empty() ? text(argument.value) : numberOrText(argument.value));
    QJsonObject memory;
    for (const NamedValue &input : result.otherInputs)
        memory[text(input.name)] = numberOrText(input.value);
    QJsonArray functions;
    for (const CheckResult::Function &function : result.functions)
        functions.append(QJsonObject{{"name", text(function.name)},
                                     {"verdict", verdictNames.at(number(function.verdict))},
                                     {"inputs", qint64{function.compared}}});
    QJsonArray notes;
    for (const std::string &note : result.notes)
        notes.append(text(note));
    const DescribedFinding cause = describe(result.cause);
    const QJsonValue finding = !result.cause.finding
                                   ? QJsonValue()
                                   : QJsonObject{{"what", text(cause.what)},
                                                 {"instruction", textOrNull(cause.instruction.text)},
                                                 {"function", textOrNull(result.cause.finding.function)},
                                                 {"file", textOrNull(cause.file)},
                                                 {"line", lineOrNull(cause.line)}};
    json["verdict"] = verdictNames.at(number(result.verdict));
    json["summary"] = text(summaryOf(result, trace));
    json["function"] = textOrNull(result.function);
    json["arguments"] = result.before.empty() && !result.functions.empty() ? QJsonValue() : arguments;
    json["memory"] = memory;
    json["before"] = textOrNull(result.before);
    json["after"] = textOrNull(result.after);
    json["undefined"] = result.verdict == Verdict::Unknown ? QJsonValue() : finding;
    json["reason"] = result.verdict != Verdict::Unknown
                         ? QJsonValue()
                         : text(result.cause.finding ? cause.what : result.reason);
    json["inputs"] = qint64{result.compared};
    json["functions"] = functions;
    json["notes"] = notes;
    return json;
}

int finish(const Invocation &invocation, const Result<CheckResult> &result) {
    showProgress({});
    if (!result)
        return invocation.fail(prefixed(result.failure(), invocation.document.input().name));
    if (!invocation.options.json) {
        const Terminal terminal = invocation.terminal();
        std::cout << terminal(Style::Bold, verdictNames.at(number(result->verdict))) << '\n'
                  << printable(summaryOf(*result, invocation.trace())) << '\n';
        print(factsOf(*result), terminal);
    }
    return invocation.finish(jsonOf(*result, invocation.trace()));
}

int checkTwoFiles(const Invocation &invocation, const CheckCommandOptions &own) {
    const Result<TwoFileOptions> files = optionsForTwoFiles(invocation.options, *own.second);
    if (!files)
        return invocation.fail(files.failure());
    Invocation before(Options{files->baseline, invocation.options.json, invocation.options.colour});
    Invocation after(Options{files->run});
    for (Invocation *side : {&before, &after})
        if (const std::optional<Failure> failure = recordForCheck(*side); failure || side->runFailure())
            return invocation.fail(failure ? *failure : *side->runFailure());
    const Result<CheckOptions> options = checkOptionsOf(own.program, own.test, before);
    return finish(before, options ? await(checkPair(before.document, after.document, *options, showProgress))
                                  : options.failure());
}

int run(Invocation &invocation, const CheckCommandOptions &own) {
    if (own.second)
        return checkTwoFiles(invocation, own);
    if (const std::optional<Failure> failure = recordForCheck(invocation))
        return invocation.fail(*failure);
    const Result<CheckOptions> options = checkOptionsOf(own.program, own.test, invocation);
    return finish(invocation,
                  options ? await(checkRun(invocation.document, *options, showProgress)) : options.failure());
}

} // namespace

std::optional<Failure> recordForCheck(Invocation &invocation) {
    invocation.document.tracksLocations = true;
    return invocation.record();
}

Result<CheckOptions> checkOptionsOf(const ProgramOptions &program, const TestOptions &test,
                                    const Invocation &invocation) {
    const Result<BisectOptions> common = bisectOptionsOf(test, invocation.options);
    if (!common)
        return common.failure();
    return CheckOptions{.function = invocation.options.function
                                        ? invocation.trace().nameAt(invocation.function(), StepIndex::Input)
                                        : "",
                        .arguments = program.arguments,
                        .standardInput = program.standardInput,
                        .linkFlags = program.linkFlags,
                        .seconds = common->seconds,
                        .last = common->last};
}

void addProgramOptions(Command &command, ProgramOptions &own) {
    command.addList("--arg", own.arguments, "WORD", "An argument for the program. Repeat it for more");
    command.addPath("--stdin", own.standardInput, "FILE", "The program's standard input (default: none)");
    command.addList("--link-flag", own.linkFlags, "FLAG",
                    "A library, object or flag that the program needs, as in --link-flag=-lz");
}

void declareCheck(Command &command) {
    CheckCommandOptions &own = command.define(
        "check", run, "Run the code, find the step that changes its behaviour, and say whose fault that is",
        "  irscope-cli check a.c --arg 42 --stdin input.txt\n"
        "  irscope-cli check a.c --function f --load-pass-plugin ./mine.so\n"
        "  irscope-cli check before.ll after.ll");
    addProgramOptions(command, own.program);
    command.addText("--test-timeout", own.test.seconds, "SECONDS",
                    "How long the program may take before any pass has run (default: 20; 0: for ever)");
    command.addText("SECOND", own.second, "", secondInputHelp);
}

} // namespace irscope::cli
