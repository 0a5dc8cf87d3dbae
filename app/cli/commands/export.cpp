/// `irscope-cli export` and `show`: write or print the module, or one function, after a step.
#include "document/export.h"

#include "document/files.h"
#include "invocation.h"
#include "model/module_text.h"
#include "terminal.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <iostream>

namespace irscope::cli {
namespace {

std::optional<Failure> prepare(Invocation &invocation) {
    // Resolving the step numbers of --skip needs a recorded run.
    return invocation.options.skipped.empty() ? invocation.open() : invocation.record();
}

StepIndex chosenStep(const Options &options) {
    return options.step ? StepIndex{*options.step} : lastStep;
}

int printModule(const Invocation &invocation, const std::string &text) {
    if (!invocation.options.json)
        std::cout << text;
    return invocation.finish({{"text", QString::fromStdString(text)}});
}

int showModule(Invocation &invocation) {
    if (const std::optional<Failure> failure = prepare(invocation))
        return invocation.fail(*failure);
    if (invocation.document.input().isLog()) {
        if (const std::optional<Failure> failure = invocation.record())
            return invocation.fail(*failure);
        return printModule(invocation, moduleText(invocation.trace(), invocation.step()));
    }
    const std::unique_ptr<Run> run =
        invocation.document.exportAt(chosenStep(invocation.options), ExportFormat::AsShown);
    run->wait();
    Invocation::printDiagnostics(*run);
    const std::optional<Failure> &failure = run->failure();
    if (!failure)
        return printModule(invocation, run->exported());
    if (run->exportedFiles().empty())
        return invocation.fail(*failure);
    // Invalid IR is printed together with the failure.
    const QJsonObject result{{"text", QString::fromStdString(run->exported())},
                             {"error", QString::fromStdString(failure->message)}};
    std::cout << (invocation.options.json ? QJsonDocument(result).toJson().toStdString() : run->exported());
    return printFailure(*failure);
}

} // namespace

int show(Invocation &invocation) {
    if (!invocation.options.function)
        return showModule(invocation);
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Listing listing = listGlobal(invocation.trace(), invocation.function(), invocation.step());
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
    const Options &options = invocation.options;
    const ExportOptions request{QString::fromStdString(options.output), chosenStep(options), options.kernel,
                                QString::fromStdString(options.reflection)};
    if (const Result<ExportFormat> format = exportFormatOf(request.path); !format)
        return invocation.fail(format.failure());
    if (const std::optional<Failure> failure = prepare(invocation))
        return invocation.fail(*failure);
    Result<std::vector<WrittenFile>> written = Failure{};
    const Result<std::unique_ptr<Run>> run =
        startExport(invocation.document, request, [&](auto files) { written = std::move(files); });
    if (!run)
        return invocation.fail(run.failure());
    (*run)->wait();
    Invocation::printDiagnostics(**run);
    if (!written)
        return invocation.fail(written.failure());

    QJsonArray paths;
    for (const WrittenFile &file : *written) {
        paths.append(file.path);
        if (!options.json && written->front().path != request.path)
            std::cout << printable(file.path.toStdString()) << '\n';
    }
    return invocation.finish(
        {{"output", written->front().path}, {"bytes", written->front().bytes}, {"files", paths}});
}

} // namespace irscope::cli
