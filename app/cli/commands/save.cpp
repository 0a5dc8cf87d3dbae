/// `irscope-cli save`: saves an input and its run options as a document.
#include "command.h"
#include "document/format/sharing.h"
#include "model/view_kind.h"
#include "output.h"
#include "workspace/baseline_setup.h"

namespace irscope::cli {
namespace {

struct SaveOptions {
    QString output;
    std::optional<std::string> title;
    std::optional<std::string> view;
    std::optional<std::string> against;
};

int save(Invocation &invocation, const SaveOptions &own) {
    const Options &options = invocation.options;
    // Require the extension, so that a typing mistake cannot overwrite the input.
    if (!own.output.endsWith(".irscope", Qt::CaseInsensitive))
        return invocation.fail(
            {own.output.toStdString() + ": a document's name ends in .irscope", Failure::Kind::Usage});
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);

    SavedDocument saved = std::move(invocation.saved);
    putRun(saved, runOf(invocation.document));
    if (options.step || options.function)
        saved.selection = {.function = options.function.value_or(""), .view = saved.selection.view};
    if (options.step)
        saved.selection.step =
            invocation.step() == StepIndex::Input ? StepKey() : invocation.trace().keyOf(invocation.step());
    saved.title = own.title.value_or(saved.title);
    saved.selection.view = own.view.value_or(saved.selection.view);
    if (own.against) {
        SavedRun wanted = baselineWithPasses(invocation.document, *own.against);
        if (const std::optional<std::string> warning = invocation.document.moduleWarningFor(wanted.settings))
            warn(*warning);
        Invocation baseline;
        if (const std::optional<Failure> failure =
                baseline.recordBaseline(std::move(wanted), options.limits, "--against"))
            return invocation.fail(*failure);
        saved.baseline = runOf(baseline.document);
        saved.selection.comparesRuns = !options.step;
    }
    const Result<std::string> contents = saveDocument(own.output, std::move(saved));
    if (!contents)
        return invocation.fail(contents.failure());
    if (!options.json)
        std::cerr << printable("Saved " + own.output.toStdString() + ". " + *contents) << '\n';
    return invocation.finish({{"output", own.output}, {"contents", text(*contents)}});
}

} // namespace

void declareSave(Command &command) {
    SaveOptions &own = command.define(
        "save", save,
        "Write the input and all that is set up as a document, which every command takes as FILE",
        "  irscope-cli save a.c --disable gvn --step 40 --function main -o a.irscope\n"
        "  irscope-cli save a.irscope --target aarch64-linux-gnu -o arm.irscope");
    command.addPath("-o,--output", own.output, "OUT", "A .irscope file", Command::Required);
    command.addText("--title", own.title, "TEXT", "What the window calls it (default: the file's name)");
    command.addText("--view", own.view, "WORD", "The tab that it opens on", Command::Optional,
                    {viewNames.begin(), viewNames.end()});
    command.addText("--against", own.against, "TEXT",
                    "A pipeline to keep as the baseline, as `compare` takes it");
}

} // namespace irscope::cli
