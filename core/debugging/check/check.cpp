#include "debugging/check/check.h"

#include "debugging/check/function_check.h"
#include "debugging/check/program_check.h"

namespace irscope {
namespace {

std::optional<Failure> whyNotCheckable(const Document &document, const CheckOptions &options) {
    const auto refusal = [&](const std::string &why) { return Failure{document.input().name + ": " + why}; };
    if (const QString why = document.whyNot(Capability::Export); !why.isEmpty())
        return refusal(why.toStdString());
    if (document.input().language() == Language::Spirv || document.settings().target.isGpu())
        return refusal("this code cannot run here: it is for a GPU");
    if (document.input().isMlir())
        return refusal("this is MLIR, and only LLVM IR can be checked. Export a .ll file, and check that");
    if (document.input().capabilities() == machineIrCapabilities)
        return refusal("this is machine IR, and only LLVM IR can be checked");
    if (!document.run()->trace()->hasInput())
        return document.failure().value_or(refusal("there is no code"));
    if (document.input().confined && !options.trustsDocument)
        return refusal("checking runs the code in this document, which may be someone else's. Give --trust "
                       "to allow that");
    return std::nullopt;
}

Task<Result<CheckResult>> check(States &states, const CheckOptions &options) {
    const bool isProgram = checksProgram(*states.placeOf(StepIndex::Input).trace, options);
    if (!isProgram && (!options.arguments.empty() || !options.standardInput.isEmpty() ||
                       !options.linkFlags.empty() || options.seconds))
        co_return Failure{
            "arguments, standard input, link flags and a time limit are for a whole program, and " +
                std::string(options.function.empty() ? "this module has no main" : "a function was chosen"),
            Failure::Kind::Usage};
    Result<CheckResult> result =
        co_await (isProgram ? checkProgram(states, options) : checkFunctions(states, options.function));
    if (result)
        result->notes.insert(result->notes.end(), states.notes.begin(), states.notes.end());
    co_return result;
}

} // namespace

bool checksProgram(const Trace &trace, const CheckOptions &options) {
    return options.function.empty() && definitionOf(trace, "main", StepIndex::Input);
}

Task<Result<CheckResult>> checkRun(const Document &document, CheckOptions options, CheckProgress progress) {
    if (const std::optional<Failure> failure = whyNotCheckable(document, options))
        co_return *failure;
    States states(document, options.last, std::move(progress));
    co_return co_await check(states, options);
}

Task<Result<CheckResult>> checkPair(const Document &before, const Document &after, CheckOptions options,
                                    CheckProgress progress) {
    for (const Document *document : {&before, &after})
        if (const std::optional<Failure> failure = whyNotCheckable(*document, options))
            co_return *failure;
    States states(before, after, std::move(progress));
    Result<CheckResult> result = co_await check(states, options);
    if (result)
        result->step.reset();
    co_return result;
}

Task<Result<std::size_t>> checkPluginSteps(const Document &document,
                                           std::function<void(StepIndex, const CheckResult &)> checked) {
    if (const std::optional<Failure> failure = whyNotCheckable(document, {}))
        co_return *failure;
    States states(document, lastStep, [](const QString &) {});
    for (const StepIndex step : states.pluginSteps) {
        const Result<CheckResult> result = co_await checkFunctionsAt(states, step, "");
        if (!result)
            co_return result.failure();
        checked(step, *result);
    }
    co_return states.pluginSteps.size();
}

} // namespace irscope
