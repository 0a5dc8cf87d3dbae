/// `irscope-cli show`: prints the module, or one function, after a step.
#include "command.h"
#include "model/module_text.h"
#include "output.h"

namespace irscope::cli {
namespace {

int printModule(const Invocation &invocation, const std::string &module,
                const std::optional<Failure> &failure = {}) {
    if (!invocation.options.json)
        std::cout << module;
    return invocation.finish({{"text", text(module)}}, failure ? failure : invocation.runFailure());
}

int showLoggedModule(Invocation &invocation) {
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    return printModule(invocation, moduleText(invocation.trace(), invocation.step()));
}

int showModule(Invocation &invocation) {
    if (const std::optional<Failure> failure = invocation.openForExport())
        return invocation.fail(*failure);
    if (!invocation.document.whyNot(Capability::Export).isEmpty())
        return showLoggedModule(invocation);
    const std::unique_ptr<Run> run =
        invocation.document.exportAt(invocation.options.stepOrLast(), ExportFormat::AsShown);
    run->wait();
    if (run->host().kind == HostKind::Log)
        return showLoggedModule(invocation);
    Invocation::printDiagnostics(*run);
    const std::optional<Failure> &failure = run->failure();
    if (failure && run->exportedFiles().empty())
        return invocation.fail(*failure);
    // Invalid IR is printed together with the failure.
    return printModule(invocation, run->exported(), failure);
}

int show(Invocation &invocation) {
    if (!invocation.options.function)
        return showModule(invocation);
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Listing listing = listGlobal(invocation.trace(), invocation.function(), invocation.step());
    if (listing.lines.empty())
        return invocation.fail({"'" + listing.name + "' does not exist after step " +
                                std::to_string(number(invocation.step()))});

    const Terminal terminal = invocation.terminal();
    if (!invocation.options.json)
        std::cout << textOf(listing, [&](const Line &line) {
            std::string rows;
            for (const Cell &cell : cellsOf(line))
                rows += (cell.begin == 0 ? "" : "\n") + terminal.code(cell);
            return rows;
        });
    return invocation.finish({{"function", text(listing.name)},
                              {"step", qint64{number(invocation.step())}},
                              {"text", text(textOf(listing))}});
}

} // namespace

void declareShow(Command &command) {
    command.define("show", show, "Print a function, or the module, after a step",
                   "  irscope-cli show a.c --function main --step 40\n"
                   "  irscope-cli show a.ll --disable gvn");
}

} // namespace irscope::cli
