#include "invocation.h"

#include "document/protected_files.h"
#include "terminal.h"

#include <QJsonDocument>

#include <iostream>

namespace irscope::cli {
namespace {

void warn(const std::string &message) {
    std::cerr << "irscope: warning: " << printable(message) << '\n';
}

} // namespace

int complain(const Failure &failure) {
    std::cout.flush();
    std::cerr << "irscope: " << printable(failure.message) << '\n';
    return static_cast<int>(failure.kind);
}

std::optional<Failure> Invocation::open() {
    protectInputs(options, document);
    protectInputs(document);
    std::vector<std::string> warnings;
    std::optional<Failure> failure = openFile(document, options, warnings, &saved);
    std::ranges::for_each(warnings, warn);
    // Only a recorded run can tell what the numbers of --edit, and those in its file, mean.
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
        if (!document.hasWishes() && passedStep())
            document.run()->cancel();
    });
    document.start();
    document.wait();
    document.disconnect();

    const Run &run = *document.run();
    trace_ = run.trace();
    // What happens after the step that was asked for is of no concern.
    if (!passedStep() || document.wasRefused()) {
        relay(run);
        breakage_ = document.failure();
    }
    const bool brokeInPass = breakage_ && !document.wasRefused() &&
                             (breakage_->kind == Failure::Kind::Broken || (*trace_)[trace_->latest()].failed);
    if (breakage_ && (!brokeInPass || !trace_->hasInput()))
        return breakage_;

    step_ = options.step ? StepIndex{*options.step} : trace_->latest();
    if (step_ > trace_->latest())
        return breakage_.value_or(noSuchStep(step_, trace_->latest()));
    if (options.function) {
        const Result<ValueId> found = trace_->findFunction(*options.function, step_);
        if (!found)
            return Failure{document.input().name + ": " + found.failure().message};
        function_ = *found;
    }
    return std::nullopt;
}

Result<StepIndex> Invocation::base() const {
    if (options.from && StepIndex{*options.from} > step_)
        return Failure{"--from " + std::to_string(*options.from) + " is later than step " +
                           std::to_string(number(step_)),
                       Failure::Kind::Usage};
    return options.from ? StepIndex{*options.from} : options.step ? previous(step_) : StepIndex::Input;
}

void Invocation::relay(const Run &run) {
    std::ranges::for_each(run.warnings(), warn);
    const Trace &trace = *run.trace();
    std::cerr << printable(trace.notes(StepIndex::Input).output);
    if (run.failure() && trace.latest() != StepIndex::Input)
        std::cerr << printable(trace.notes(trace.latest()).output);
}

int Invocation::finish(QJsonObject result) const {
    if (options.json) {
        result["error"] = breakage_ ? QJsonValue(QString::fromStdString(breakage_->message)) : QJsonValue();
        std::cout << QJsonDocument(result).toJson().constData();
    }
    return breakage_ ? complain(*breakage_) : 0;
}

int Invocation::fail(const Failure &failure) const {
    if (options.json)
        std::cout << QJsonDocument(QJsonObject{{"error", QString::fromStdString(failure.message)}})
                         .toJson()
                         .constData();
    return complain(failure);
}

} // namespace irscope::cli
