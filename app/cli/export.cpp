/// `irscope-cli export` and `show`: the module, or one function, at a step.
#include "document/files.h"
#include "invocation.h"
#include "terminal.h"

#include <iostream>

namespace irscope::cli {
namespace {

Result<std::string> moduleAt(Invocation &invocation, StepIndex step, ExportFormat format) {
    const std::unique_ptr<Run> run = invocation.document.exportAt(step, format);
    run->wait();
    Invocation::relay(*run);
    if (run->failure())
        return *run->failure();
    return run->exported();
}

Result<std::string> chosenModule(Invocation &invocation, ExportFormat format) {
    // Only a recorded run can tell which steps the numbers of --skip mean.
    const Options &options = invocation.options;
    if (const std::optional<Failure> failure =
            options.skipped.empty() ? invocation.open() : invocation.record())
        return *failure;
    return moduleAt(invocation, options.step ? StepIndex{*options.step} : lastStep, format);
}

int showModule(Invocation &invocation) {
    const Result<std::string> text = chosenModule(invocation, ExportFormat::AsShown);
    if (!text)
        return invocation.fail(text.failure());
    if (!invocation.options.json)
        std::cout << *text;
    return invocation.finish({{"text", QString::fromStdString(*text)}});
}

} // namespace

int show(Invocation &invocation) {
    if (!invocation.options.function)
        return showModule(invocation);
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Listing listing = list(invocation.trace(), invocation.function(), invocation.step());
    if (listing.lines.empty())
        return invocation.fail({"'" + listing.name + "' does not exist after step " +
                                std::to_string(number(invocation.step()))});

    const Terminal terminal(invocation.options.colour);
    if (!invocation.options.json)
        std::cout << textOf(listing, [&](const Line &line) {
            std::string text;
            for (const Cell &cell : cellsOf(line))
                text += (cell.begin == 0 ? "" : "\n") + terminal.code(cell);
            return text;
        });
    return invocation.finish({{"function", QString::fromStdString(listing.name)},
                              {"step", qint64{number(invocation.step())}},
                              {"text", QString::fromStdString(textOf(listing))}});
}

int exportModule(Invocation &invocation) {
    const QString path = QString::fromStdString(invocation.options.output);
    const Result<ExportFormat> format = exportFormatOf(path);
    const Result<std::string> bytes = format ? chosenModule(invocation, *format) : format.failure();
    if (!bytes)
        return invocation.fail(bytes.failure());
    if (const std::optional<Failure> failure = writeFile(path, *bytes))
        return invocation.fail(*failure);
    return invocation.finish({{"output", path}, {"bytes", qint64(bytes->size())}});
}

} // namespace irscope::cli
