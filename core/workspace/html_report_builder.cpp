#include "workspace/html_report_builder.h"

#include "workspace/baseline.h"
#include "workspace/bookmarks.h"
#include "workspace/last_optimised.h"
#include "workspace/selection.h"

#include <QFileInfo>

namespace irscope {
namespace {

/// Returns a report without sections. The title omits the file's folder, since others will read it.
HtmlReport emptyReport(const Document &document) {
    const Settings &settings = document.settings();
    HtmlReport report;
    report.title = QFileInfo(QString::fromStdString(document.input().name)).fileName().toStdString();
    report.subtitle = document.input().allows(Capability::Rerun) ? settings.target.name : "";
    report.trace = document.run()->trace();
    report.capabilities = document.capabilities();
    return report;
}

/// Returns the notes with their exercises as text. An answer is a note of its own, after its question.
std::vector<Note> withExercisesAsText(const std::vector<Note> &notes) {
    std::vector<Note> plain;
    for (const Note &note : notes) {
        std::string &text = plain.emplace_back(Note{note.title, note.text, note.bookmark}).text;
        if (!note.exercise)
            continue;
        const Exercise &exercise = *note.exercise;
        for (std::size_t i = 0; i < exercise.choices.size(); ++i)
            text += '\n' + std::to_string(i + 1) + ". " + exercise.choices[i];
        if (exercise.choices.empty())
            text += "\nThe result of that change: " + exercise.explanation;
        else
            plain.push_back({"Answer: " + exercise.choices.at(exercise.answer - 1), exercise.explanation,
                             exercise.bookmark.value_or(note.bookmark)});
    }
    return plain;
}

} // namespace

HtmlReport reportOfNotes(const Document &document, const Baseline *baseline) {
    HtmlReport report = emptyReport(document);
    if (baseline) {
        report.baseline = baseline->trace;
        report.result = resultOfRun(*baseline, document.settings(), *report.trace, report.trace->latest());
    }
    for (const Note &note : withExercisesAsText(document.notebook().notes())) {
        const ResolvedBookmark resolved =
            resolveBookmark(*report.trace, document.settings().pipeline, note.bookmark);
        ReportSection &section = report.sections.emplace_back(ReportSection{note.title,
                                                                            note.text,
                                                                            resolved.mismatch.toStdString(),
                                                                            {viewNamed(note.bookmark.view)},
                                                                            resolved.function,
                                                                            resolved.base(),
                                                                            resolved.step});
        section.highlight = [bookmark = note.bookmark](const Comparison &comparison) {
            const Focus focus = focusOf(comparison, bookmark);
            return ReportSection::Highlight{focus.block, focus.value};
        };
        section.againstBaseline = note.bookmark.comparesRuns && report.baseline;
        section.againstFunction = note.bookmark.againstFunction;
        if (section.againstBaseline)
            section.base = resultOfBaseline(*baseline, document.settings());
        else if (note.bookmark.comparesRuns && section.caveat.empty())
            section.caveat = "No baseline is pinned, so there is no other run to compare with.";
    }
    return report;
}

HtmlReport reportOfChanges(const Document &document, ValueId function, StepIndex last) {
    HtmlReport report = emptyReport(document);
    const Trace &trace = *report.trace;
    const std::vector<ViewKind> views = function == ValueId::None
                                            ? std::vector{ViewKind::Text}
                                            : std::vector{ViewKind::Text, ViewKind::ControlFlow};
    const auto add = [&](std::string title, StepIndex base, StepIndex step) -> ReportSection & {
        return report.sections.emplace_back(
            ReportSection{std::move(title), {}, {}, views, function, base, step});
    };
    add("The input", StepIndex::Input, StepIndex::Input);
    for (StepIndex index{1}; index <= last; index = next(index))
        if (changes(trace[index], function) || trace[index].failed) {
            ReportSection &section = add(trace[trace[index].start.pass], previous(index), index);
            section.isOneOfManySteps = true;
            if (trace[index].failed)
                section.caveat = "This pass failed, and the run ended here.";
            else if (trace[index].changedWithoutDump)
                section.caveat = "The log says that this pass changed the code, but does not show how.";
        }
    if (report.sections.size() > 2)
        add("All of it together", StepIndex::Input, last);
    return report;
}

} // namespace irscope
