#include "document/function_edit.h"

#include "base/line_ends.h"
#include "model/module_text.h"
#include "pipeline/edit.h"
#include "syntax/global_references.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>
#include <set>

namespace irscope {
namespace {

/// Returns the key of the last pass up to `step`. Edit steps are passed over, because they may be removed.
StepKey keyBefore(const Trace &trace, StepIndex step) {
    while (trace[step].start.runReason == RunReason::Edit)
        step = previous(step);
    return step == StepIndex::Input ? StepKey() : trace.keyOf(step);
}

/// Removes the lists of a DICompileUnit. They reach all debug information, and the worker does not need them.
void dropListsOfUnit(Line &definition) {
    if (definition.text.find(" = distinct !DICompileUnit(") == std::string::npos)
        return;
    const std::vector<Reference> &references = definition.references;
    for (std::size_t i = references.size() - 1; i > 0; --i) {
        const std::size_t field = definition.text.rfind(", ", references[i].begin);
        if (definition.text.compare(field, 8, ", file: ") != 0)
            definition.erase(field, references[i].begin + references[i].length);
    }
}

std::string originNotesFor(const std::string &text, const Trace &trace, StepIndex step) {
    std::set<std::string> numbers;
    const std::map<std::string, std::string> noted = originNotesIn(text);
    for (const GlobalReference &reference : globalReferencesIn(text))
        if (reference.sigil == '@' && reference.numbered && !noted.contains(reference.name))
            numbers.insert(reference.name);
    std::string notes;
    for (const ValueId id : numbers.empty() ? std::span<const ValueId>() : trace.members(step)) {
        const auto isUnnamed = [&](StepIndex at) {
            const Version *version = trace.versionAt(id, at);
            return version && version->name == TextId::Empty && version->kind != Version::Kind::Preamble;
        };
        if (isUnnamed(step) && isUnnamed(StepIndex::Input) && numbers.contains(trace.nameAt(id, step)))
            notes += originNote(trace.nameAt(id, step), trace.nameAt(id, StepIndex::Input)) + '\n';
    }
    return notes;
}

/// Makes an edit of `text`. Missing definitions go at the end, so that the user's lines keep their numbers.
FunctionEdit complete(std::string text, const Listing &listing, const Trace &trace, StepIndex step) {
    std::set<std::string> defined;
    for (const GlobalReference &reference : globalReferencesIn(text))
        if (reference.role != GlobalReference::Role::Use && reference.sigil != '@')
            defined.insert(reference.sigil + reference.name);
    text += '\n';
    std::vector<Reference> references;
    for (const Line &line : listing.lines)
        references.insert(references.end(), line.references.begin(), line.references.end());
    for (const auto &[key, definition] : definitionsFor(references, trace, step, dropListsOfUnit))
        if (!defined.contains((key.first ? '!' : '#') + std::to_string(key.second)))
            text.append(definition).push_back('\n');
    text += originNotesFor(text, trace, step);
    return {keyBefore(trace, step), listing.name, std::move(text)};
}

QRegularExpressionMatch matchErrorPosition(const Failure &failure) {
    static const QRegularExpression pattern(R"(failed: edit:(\d+):(\d+): error: (.*)(\n.*\n *\^)?)");
    return pattern.match(QString::fromStdString(failure.message));
}

} // namespace

std::string whyNotEditable(const Trace &trace, const Pipeline &pipeline, ValueId function, StepIndex step) {
    const PassNode *node = findNode(pipeline, trace[step].start.node);
    const Version *version = trace.versionAt(function, step);
    if (pipeline.language != Language::Llvm || (node && node->stage > Stage::Lower) ||
        (version && version->language != Language::Llvm))
        return "only LLVM IR can be edited, up to the last step before code is generated";
    if (trace[step].failed)
        return "that step failed, so nothing can follow it";
    if (!version || version->kind != Version::Kind::Function)
        return "the function has no body at that step";
    return {};
}

FunctionEdit startEdit(const Trace &trace, ValueId function, StepIndex step) {
    const Listing listing = listGlobal(trace, function, step);
    return complete(textOf(listing), listing, trace, step);
}

Result<FunctionEdit> editFrom(std::string text, const Trace &trace, const Pipeline &pipeline,
                              StepIndex step) {
    text = withLineFeeds(std::move(text));
    std::optional<Failure> refusal;
    for (const GlobalReference &reference : globalReferencesIn(text)) {
        if (reference.role != GlobalReference::Role::Definition)
            continue;
        // Other functions in the text are new ones.
        const Result<ValueId> function = trace.findFunction(reference.name, step);
        const std::string why =
            function ? whyNotEditable(trace, pipeline, *function, step) : function.failure().message;
        if (why.empty())
            return complete(std::move(text), listGlobal(trace, *function, step), trace, step);
        refusal = {why};
    }
    return refusal.value_or(Failure{"the file defines no function"});
}

bool isSamePlace(const FunctionEdit &a, const FunctionEdit &b) {
    return a.after == b.after && a.function == b.function;
}

void putEdit(Settings &settings, FunctionEdit edit) {
    const auto old = std::ranges::find_if(
        settings.edits, [&](const FunctionEdit &other) { return isSamePlace(edit, other); });
    if (old == settings.edits.end())
        settings.edits.push_back(std::move(edit));
    else
        *old = std::move(edit);
}

std::optional<StepIndex> findEditStep(const Trace &trace, const FunctionEdit &edit) {
    StepKey key = edit.after;
    const std::optional<StepIndex> before = key.node == NodeId::None ? StepIndex::Input : trace.find(key);
    if (!before)
        return std::nullopt;
    for (StepIndex step = next(*before);
         step <= trace.latest() && trace[step].start.runReason == RunReason::Edit; step = next(step))
        if (trace[trace[step].start.unit] == edit.function)
            return step;
    return std::nullopt;
}

EditError editErrorIn(const Failure &failure) {
    const QRegularExpressionMatch match = matchErrorPosition(failure);
    if (!match.hasMatch())
        return {.cause = failure.message};
    const QString rest = QString::fromStdString(failure.message).mid(match.capturedEnd());
    return {match.captured(1).toInt(), match.captured(2).toInt(), (match.captured(3) + rest).toStdString()};
}

Failure inFile(Failure failure, const std::string &file) {
    if (const QRegularExpressionMatch match = matchErrorPosition(failure); match.hasMatch())
        failure.message =
            file + ':' + QString::fromStdString(failure.message).mid(match.capturedStart(1)).toStdString();
    return failure;
}

} // namespace irscope
