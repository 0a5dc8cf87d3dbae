/// `irscope-cli html`: writes a document's notes, or the steps that changed a function, as one web page.
#include "commands/graph/graph.h"
#include "document/files.h"
#include "document/notebook.h"
#include "render/html/page.h"
#include "workspace/baseline.h"
#include "workspace/html_report_builder.h"

namespace irscope::cli {
namespace {

/// Builds the report of the document's notes. Runs the baseline only if a note needs it.
Result<HtmlReport> buildNotesReport(const Invocation &invocation) {
    const Document &document = invocation.document;
    if (!invocation.saved.baseline || std::ranges::none_of(document.notebook().notes(), [](const Note &note) {
            return note.bookmark.comparesRuns;
        }))
        return reportOfNotes(document, nullptr);
    Invocation baseline;
    if (const std::optional<Failure> failure =
            baseline.recordBaseline(*invocation.saved.baseline, document.limits, "the baseline"))
        return *failure;
    const Baseline pinned{baseline.document.input(), baseline.document.settings(),
                          baseline.document.run()->trace()};
    return reportOfNotes(document, &pinned);
}

Result<HtmlReport> buildReport(const Invocation &invocation) {
    const Document &document = invocation.document;
    if (invocation.function() != ValueId::None)
        return reportOfChanges(document, invocation.function(), invocation.step());
    if (!document.notebook().notes().empty())
        return buildNotesReport(invocation);
    const std::vector<ValueId> &functions = invocation.trace().functions();
    if (functions.size() > 1)
        return Failure{document.input().name +
                           " has no notes to make a tour of; choose a function with --function, such as '" +
                           invocation.trace().nameAt(functions.front(), invocation.step()) + "'",
                       Failure::Kind::Usage};
    return reportOfChanges(document, functions.empty() ? ValueId::None : functions.front(),
                           invocation.step());
}

int html(Invocation &invocation, const QString &path) {
    // Require the extension, so that a typing mistake cannot overwrite the input.
    if (!path.endsWith(".html", Qt::CaseInsensitive) && !path.endsWith(".htm", Qt::CaseInsensitive))
        return invocation.fail({path.toStdString() + ": a page's name ends in .html", Failure::Kind::Usage});
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    Result<HtmlReport> report = buildReport(invocation);
    if (report && !invocation.saved.title.empty())
        report->title = invocation.saved.title;
    const Result<std::string> page = report ? pageOf(*report, layOutWithGraphviz) : report.failure();
    if (!page)
        return invocation.fail(page.failure());
    if (const std::optional<Failure> failure = writeFile(path, *page))
        return invocation.fail(*failure);
    return invocation.finish({{"output", path}});
}

} // namespace

void declareHtml(Command &command) {
    QString &path = command.define(
        "html", html, "Write a document's tour, or the steps that changed a function, as one web page",
        "  irscope-cli html lesson.irscope -o lesson.html\n"
        "  irscope-cli html a.c --function main -o main.html");
    command.addPath("-o,--output", path, "OUT", "A .html file", Command::Required);
    command.needsFonts = [] { return true; };
}

} // namespace irscope::cli
