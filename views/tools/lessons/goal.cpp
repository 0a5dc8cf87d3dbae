#include "views/tools/lessons/goal.h"

#include "model/listing.h"
#include "workspace/selection.h"

#include <algorithm>

namespace irscope {
namespace {

/// Returns nothing if the function does not exist, so that deleting it satisfies no condition.
std::optional<std::string> codeOf(const Trace &trace, const std::string &function, StepIndex step) {
    if (function.empty())
        return textOf(listOutline(trace, step));
    const Result<ValueId> id = trace.findFunction(function, step);
    if (!id || !trace.versionAt(*id, step))
        return std::nullopt;
    return textOf(listGlobal(trace, *id, step));
}

std::optional<std::string> subjectOf(const Condition &condition, const Document &document,
                                     const Selection &selection) {
    const Trace &trace = selection.trace();
    std::string text;
    switch (condition.subject) {
    case Condition::Subject::Optimised:
    case Condition::Subject::Final:
        if (document.failure() || document.run()->wasCancelled())
            return std::nullopt;
        return codeOf(trace, condition.function,
                      condition.subject == Condition::Subject::Final ? selection.reached()
                                                                     : selection.lastOptimised());
    case Condition::Subject::Error:
        return document.failure().value_or(Failure()).message;
    case Condition::Subject::Selection:
        if (!selection.isWholeRun() && selection.step() != StepIndex::Input) {
            const StepKey key = trace.keyOf(selection.step());
            text = key.pass + " on " + key.unit;
        }
        break;
    case Condition::Subject::Faults:
        for (StepIndex step{1}; step <= selection.reached(); step = next(step))
            text += selection.faultOf(step);
        break;
    }
    return text;
}

QStringList linesOf(const std::string &text) {
    return QString::fromStdString(text).split('\n', Qt::SkipEmptyParts);
}

bool holds(const Condition &condition, const QString &subject) {
    qsizetype from = 0;
    for (const QString &line : linesOf(condition.has)) {
        from = subject.indexOf(line, from);
        if (from < 0)
            return false;
        from += line.size();
    }
    return std::ranges::none_of(linesOf(condition.lacks),
                                [&](const QString &line) { return subject.contains(line); });
}

} // namespace

bool isReached(std::span<const Condition> goal, const Document &document, const Selection &selection) {
    return std::ranges::all_of(goal, [&](const Condition &condition) {
        const std::optional<std::string> subject = subjectOf(condition, document, selection);
        return subject && holds(condition, QString::fromStdString(*subject));
    });
}

} // namespace irscope
