/// `irscope-cli export`: writes the module after a step to a file.
#include "document/export.h"

#include "command.h"
#include "output.h"

namespace irscope::cli {
namespace {

int exportModule(Invocation &invocation, const ExportOptions &own) {
    const Options &options = invocation.options;
    ExportOptions request = own;
    request.step = options.stepOrLast();
    if (const std::optional<Failure> failure = invocation.openForExport())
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

} // namespace

void declareExport(Command &command) {
    ExportOptions &own = command.define(
        "export", exportModule, "Write the module after a step as IR, assembly, an object or SPIR-V",
        "  irscope-cli export a.c -o a.o\n"
        "  irscope-cli export a.c --target aarch64-linux-gnu --step 40 -o a.s\n"
        "  irscope-cli export --disable licm -o app -- clang-22 -O2 -flto -fuse-ld=lld a.o b.o\n"
        "  irscope-cli export kernels.cl --target vulkan --kernel blur -o blur.spv --reflect blur.json");
    command.addPath(
        "-o,--output", own.path, "OUT",
        "A .ll, .bc, .mir, .mlir, .s, .o, .spv or .spvasm file; with a compiler's command, any other name "
        "gets what the command makes",
        Command::Required);
    command.addText(
        "--kernel", own.kernel, "NAME",
        "For vulkan, the one kernel to export (default: each, to STEM.NAME.spv if there are several)");
    command.addPath("--reflect", own.reflectionPath, "OUT",
                    "Describe the entry points and bindings in this JSON file");
}

} // namespace irscope::cli
