#include "invocation.h"

#include "analysis/function_lookup.h"
#include "workspace/input_protection.h"
#include "workspace/opening.h"

#include <QJsonDocument>

#include <iostream>
#include <unistd.h>

namespace irscope::cli {

void warn(const std::string &message) {
    std::cerr << "irscope: warning: " << printable(message) << '\n';
}

void showProgress(const QString &text) {
    constexpr qsizetype width = 79;
    if (isatty(STDERR_FILENO))
        std::cerr << "\r\033[K" << printable(text.left(width).toStdString()) << std::flush;
}

int printFailure(const Failure &failure) {
    std::cout.flush();
    std::cerr << "irscope: " << printable(failure.message) << '\n';
    return static_cast<int>(failure.kind);
}

Failure prefixed(Failure failure, const std::string &prefix) {
    if (!failure.message.starts_with(prefix))
        failure.message.insert(0, prefix + ": ");
    return failure;
}

std::string jsonText(QJsonObject result, const std::optional<Failure> &failure) {
    result["error"] = failure ? QJsonValue(QString::fromStdString(failure->message)) : QJsonValue();
    return QJsonDocument(result).toJson().toStdString();
}

std::optional<Failure> Invocation::open() {
    protectInputs(options, document);
    protectInputs(document);
    std::vector<std::string> warnings;
    bool hasSearched = false;
    std::optional<Failure> failure = openFile(document, options, warnings, &saved, [&](const QString &text) {
        hasSearched = true;
        showProgress(text);
    });
    if (hasSearched)
        showProgress({});
    std::ranges::for_each(warnings, warn);
    // Resolving the step number of --edit, and the value numbers in its file, needs a recorded run.
    return failure || options.edits.empty() ? failure : record();
}

std::optional<Failure> Invocation::record() {
    if (!document.isOpen())
        if (std::optional<Failure> failure = open(); failure || !options.edits.empty())
            return failure;
    const auto passedStep = [&] {
        return options.step && number(document.run()->trace()->latest()) > *options.step;
    };
    QObject::connect(&document, &Document::progressed, [&] {
        if (!document.hasPendingOptions() && passedStep())
            document.run()->cancel();
    });
    document.start();
    document.wait();
    document.disconnect();

    const Run &run = *document.run();
    trace_ = run.trace();
    // Ignore warnings and failures if the run got past the requested step.
    if (!passedStep() || document.hasInputError()) {
        printDiagnostics(run);
        runFailure_ = document.failure();
    }
    const bool brokeInPass =
        runFailure_ && !document.hasInputError() &&
        (runFailure_->kind == Failure::Kind::CompilerCrash || (*trace_)[trace_->latest()].failed);
    if (runFailure_ && (!brokeInPass || !trace_->hasInput()))
        return runFailure_;

    step_ = options.step ? StepIndex{*options.step} : trace_->latest();
    if (step_ > trace_->latest())
        return runFailure_.value_or(noSuchStep(step_, trace_->latest()));
    if (options.function) {
        const Result<ValueId> found = findFunctionByAnyName(*trace_, *options.function, step_);
        if (!found)
            return Failure{document.input().name + ": " + found.failure().message};
        function_ = *found;
    }
    return std::nullopt;
}

std::optional<Failure> Invocation::recordFunction() {
    if (std::optional<Failure> failure = record(); failure || options.function)
        return failure;
    if (trace_->functions().size() != 1)
        return Failure{document.input().name + ": say which function with --function", Failure::Kind::Usage};
    function_ = trace_->functions().front();
    return std::nullopt;
}

std::optional<Failure> Invocation::recordBaseline(SavedRun baseline, const Limits &limits,
                                                  const std::string &name) {
    document.limits = limits;
    openRun(document, std::move(baseline));
    const std::optional<Failure> failure = record();
    return failure ? prefixed(*failure, name) : failure;
}

Result<StepIndex> Invocation::base(std::optional<std::uint32_t> from) const {
    if (from && StepIndex{*from} > step_)
        return Failure{"--from " + std::to_string(*from) + " is later than step " +
                           std::to_string(number(step_)),
                       Failure::Kind::Usage};
    return from ? StepIndex{*from} : options.step ? previous(step_) : StepIndex::Input;
}

void Invocation::printDiagnostics(const Run &run) {
    std::ranges::for_each(run.warnings(), warn);
    const Trace &trace = *run.trace();
    std::cerr << printable(trace.outputOf(StepIndex::Input).output);
    if (run.failure() && trace.latest() != StepIndex::Input)
        std::cerr << printable(trace.outputOf(trace.latest()).output);
}

int Invocation::finish(QJsonObject result, const std::optional<Failure> &failure) const {
    if (options.json)
        std::cout << jsonText(std::move(result), failure);
    return failure ? printFailure(*failure) : 0;
}

} // namespace irscope::cli
