/// `irscope-cli save`: saves an input and its run options as a document.
#include "document/format/sharing.h"
#include "invocation.h"
#include "terminal.h"
#include "workspace/opening.h"

#include <iostream>

namespace irscope::cli {
namespace {

/// Records the same baseline as `compare --against`: the whole pipeline `passes`, on the run's input module.
Result<SavedRun> baselineOf(const Invocation &run, const std::string &passes) {
    SavedRun wanted{run.document.request().input, std::nullopt, run.document.settings()};
    wanted.settings.pipeline = {.source = passes};
    wanted.settings.skips.clear();
    wanted.settings.edits.clear();
    wanted.settings.isolation = {};
    Invocation baseline({});
    baseline.document.limits = run.options.limits;
    openRun(baseline.document, std::move(wanted));
    if (const std::optional<Failure> failure = baseline.record())
        return Failure{"--against: " + failure->message, failure->kind};
    return runOf(baseline.document);
}

int save(Invocation &invocation) {
    const Options &options = invocation.options;
    const QString output = QString::fromStdString(options.given.at("-o,--output"));
    // Require the extension, so that a typing mistake cannot overwrite the input.
    if (!output.endsWith(".irscope", Qt::CaseInsensitive))
        return invocation.fail(
            {output.toStdString() + ": a document's name ends in .irscope", Failure::Kind::Usage});
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);

    SavedDocument saved = std::move(invocation.saved);
    putRun(saved, runOf(invocation.document));
    if (options.step || options.function)
        saved.selection = {.function = options.function.value_or(""), .view = saved.selection.view};
    if (options.step)
        saved.selection.step =
            invocation.step() == StepIndex::Input ? StepKey() : invocation.trace().keyOf(invocation.step());
    for (const auto &[option, value] :
         {std::pair("--title", &saved.title), {"--view", &saved.selection.view}})
        if (options.given.contains(option))
            *value = options.given.at(option);
    if (options.given.contains("--against")) {
        Result<SavedRun> baseline = baselineOf(invocation, options.given.at("--against"));
        if (!baseline)
            return invocation.fail(baseline.failure());
        saved.baseline = std::move(*baseline);
        saved.selection.comparesRuns = !options.step;
    }
    const Result<std::string> contents = saveDocument(output, std::move(saved));
    if (!contents)
        return invocation.fail(contents.failure());
    if (!options.json)
        std::cerr << printable("Saved " + output.toStdString() + ". " + *contents) << '\n';
    return invocation.finish({{"output", output}, {"contents", QString::fromStdString(*contents)}});
}

} // namespace

Command saveCommand() {
    return {"save",
            save,
            "Write the input and all that is set up as a document, which every command takes as FILE",
            "  irscope-cli save a.c --disable gvn --step 40 --function main -o a.irscope\n"
            "  irscope-cli save a.irscope --target aarch64-linux-gnu -o arm.irscope",
            {{"-o,--output", "OUT", "A .irscope file", true},
             {"--title", "TEXT", "What the window calls it (default: the file's name)"},
             {"--view", "WORD", "The tab that it opens on", false, {"text", "cfg", "resources", "memory"}},
             {"--against", "TEXT", "A pipeline to keep as the baseline, as `compare` takes it"}}};
}

} // namespace irscope::cli
