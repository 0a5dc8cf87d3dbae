#include "debugging/report/module_test.h"

#include "debugging/exit_status.h"
#include "debugging/report/reproducer.h"
#include "io/shell.h"
#include "pipeline/llvm_options.h"

#include <QFileInfo>

#include <algorithm>

namespace irscope {

Result<ModuleTest> moduleTestOf(const Document &document, const BisectOptions &options) {
    const Input &input = document.input();
    const std::optional<AttachedCompiler> compiler =
        attachedCompilerOf(document.host(), input.format, document.settings(), input.confined);
    const Settings settings =
        compiler ? settingsForTools(document.settings(), *compiler, true) : document.settings();
    if (QString::fromStdString(options.command).trimmed().isEmpty())
        return Failure{"the test command is empty", Failure::Kind::Usage};
    if (input.language() != Language::Llvm)
        return Failure{std::string("a report with --test needs LLVM IR, not ") +
                           (input.isMlir() ? "MLIR" : "SPIR-V"),
                       Failure::Kind::Usage};
    const std::string extension =
        options.extension.isEmpty() ? "ll" : options.extension.section('.', -1).toLower().toStdString();
    const bool isGpu = settings.target.isGpu();
    std::vector<std::string> converter;
    if (extension == "ll" || extension == "bc") {
        converter = {llvmProgram("opt")};
        if (extension == "ll")
            converter.emplace_back("-S");
    } else if ((extension == "s" || extension == "o") && compiler && compiler->kind == CompilerKind::Clang) {
        converter = compiler->moduleCommand;
        converter.insert(converter.end(), {"-Xclang", "-disable-llvm-passes", extension == "o" ? "-c" : "-S",
                                           "-x", "ir", "-"});
    } else if ((extension == "s" || extension == "o") && !isGpu) {
        converter = {llvmProgram("llc"), "-O" + std::to_string(settings.llcLevel()),
                     extension == "o" ? "-filetype=obj" : "-filetype=asm"};
        if (!hasOption(settings.llvmOptions, "relocation-model"))
            converter.emplace_back("-relocation-model=pic");
        std::ranges::copy(optionsForLlcOnExport(settings.llvmOptions), std::back_inserter(converter));
    } else {
        return Failure{std::string("in a report, --as takes ") +
                           (isGpu ? "ll or bc for a GPU target" : "ll, bc, s or o") + ", not " + extension,
                       Failure::Kind::Usage};
    }
    const std::string file = "\"$folder/module." + extension + '"';
    std::string script =
        "#!/bin/sh\n"
        "# Runs the test on the module in $1. Start it in the folder that the test expects.\n"
        "folder=$(mktemp -d) || exit 125\n"
        "trap 'rm -rf \"$folder\"' EXIT\n"
        "case $1 in\n";
    script += "*." + extension + ") cp -- \"$1\" " + file + " ;;\n";
    script += "*) " + shellJoin(converter) + " -o " + file + " <\"$1\" ;;\nesac || exit 125\n";
    script += shellJoin({"/bin/sh", "-c", bindFile(options.command), "sh"}) + ' ' + file + '\n';
    return ModuleTest{options.command, std::move(script), options.folder, options.seconds};
}

Task<ScriptResult> runTest(const ModuleTest &test, QString module, QString original) {
    Script script{test.script,
                  {QFileInfo(module).absoluteFilePath(), QFileInfo(original).absoluteFilePath()},
                  test.folder,
                  test.seconds.value_or(0)};
    ScriptResult end = co_await runScript(std::move(script));
    if (end.timedOut)
        end.status = statusOfTimeout;
    co_return end;
}

} // namespace irscope
