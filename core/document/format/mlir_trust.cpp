#include "document/format/mlir_trust.h"

#include "io/shell.h"
#include "pipeline/edit.h"
#include "pipeline/stages.h"
#include "toolchain/mlir_command.h"

#include <QRegularExpression>

namespace irscope {
namespace {

using Words = std::vector<std::string>;

bool isSystemsMlirOpt(const std::string &program) {
    static const QRegularExpression name(R"(\A(/usr/bin/|/usr/lib/llvm-\d+/bin/)?mlir-opt(-\d+)?\z)");
    return QString::fromStdString(program).contains(name);
}

Words unknownFlagsOf(const Settings &settings) {
    Words flags = mlirCommandOf({.command = settings.command}, {}).words;
    flags.erase(flags.begin());
    std::erase_if(flags, isHarmlessMlirFlag);
    return flags;
}

/// Returns the passes of mlir-opt that write files, load them, start programs, or run passes that the module
/// names. A pass can stand in the options of another, so this searches all of the text.
QStringList unsafePassesOf(const Settings &settings) {
    static const QRegularExpression unsafe(
        R"([\w-]*(snapshot|to-binary|transform-(interpreter|preload)|reduction-(tree|pass)|nvvm-pipeline|)"
        R"(xevm-pipeline|sparsifier|test-)[\w-]*)");
    std::string text = settings.pipeline.source + ' ' +
                       shellJoin(mlirCommandOf({.command = settings.command}, {}).passFlags);
    forEachNode(settings.pipeline.passes, [&](const PassNode &node) {
        if (node.stage == Stage::Mlir)
            text += ' ' + node.name + ' ' + node.parameters;
    });
    QStringList passes;
    // Flags are split as a shell does it, so quotes can stand inside a name.
    std::erase_if(text, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
    for (const QRegularExpressionMatch &match : unsafe.globalMatch(QString::fromStdString(text)))
        passes << match.captured();
    passes.removeDuplicates();
    return passes;
}

} // namespace

Words mlirPermissions(const Settings &settings) {
    Words requests;
    if (const std::string program = mlirProgram(settings); !isSystemsMlirOpt(program))
        requests.push_back("run the compiler " + shellJoin({program}));
    if (const Words flags = unknownFlagsOf(settings); !flags.empty())
        requests.push_back("give the compiler " + shellJoin(flags));
    for (const QString &pass : unsafePassesOf(settings))
        requests.push_back("run the pass " + pass.toStdString() + ", which may use files or start programs");
    return requests;
}

void removeMlirPermissions(Settings &settings) {
    if (!unsafePassesOf(settings).isEmpty()) {
        resetStages(settings, Stage::Mlir, Stage::OptimiseSpirv);
        settings.pipeline.source = "builtin.module()";
    }
    if (mlirPermissions(settings).empty())
        return;
    for (const std::string &word : mlirCommandOf({.command = settings.command}, {}).words)
        if (!settings.command.empty() && isHarmlessMlirFlag(word))
            settings.compilerFlags.push_back(word);
    settings.command.clear();
    settings.compiler.clear();
}

} // namespace irscope
