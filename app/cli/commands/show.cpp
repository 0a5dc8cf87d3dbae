/// `irscope-cli show`: prints the module, or one function, after a step.
#include "analysis/diff/readable.h"
#include "command.h"
#include "model/module_text.h"
#include "output.h"

namespace irscope::cli {
namespace {

struct ShowOptions {
    bool readable = false;
};

/// Lists the globals and functions after a step as one listing, with an empty line around each function.
Listing listModule(const Trace &trace, StepIndex step) {
    Listing module;
    Version::Kind above = Version::Kind::Preamble;
    for (const ValueId id : trace.members(step)) {
        Listing listing = listForComparison(trace, id, step);
        if (listing.lines.empty())
            continue;
        const Version::Kind kind = trace.versionAt(id, step)->kind;
        if (!module.lines.empty() && (kind == Version::Kind::Function || kind != above))
            module.lines.push_back({LineKind::Comment});
        above = kind;
        std::ranges::move(listing.lines, std::back_inserter(module.lines));
    }
    return module;
}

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

int show(Invocation &invocation, const ShowOptions &own) {
    if (!invocation.options.function && !own.readable)
        return showModule(invocation);
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Trace &trace = invocation.trace();
    if (!invocation.options.function)
        return printModule(invocation,
                           textOf(readable(listModule(trace, invocation.step()), ReadableOptions::all())));
    const Listing listing = own.readable
                                ? readable(listForComparison(trace, invocation.function(), invocation.step()),
                                           ReadableOptions::all())
                                : listGlobal(trace, invocation.function(), invocation.step());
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
    return invocation.finish({{"function", text(trace.nameAt(invocation.function(), invocation.step()))},
                              {"step", qint64{number(invocation.step())}},
                              {"text", text(textOf(listing))}});
}

} // namespace

void declareShow(Command &command) {
    ShowOptions &own = command.define("show", show, "Print a function, or the module, after a step",
                                      "  irscope-cli show a.c --function main --step 40\n"
                                      "  irscope-cli show a.ll --disable gvn");
    command.addFlag("--readable", own.readable,
                    "Print as the window does: short names, no attributes or metadata");
}

} // namespace irscope::cli
