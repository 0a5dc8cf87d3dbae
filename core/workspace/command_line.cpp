#include "workspace/command_line.h"

#include "io/paths.h"
#include "toolchain/compiler_command.h"

#include <QFileInfo>

namespace irscope {

bool isBuildTool(const std::string &program) {
    static const QStringList tools = {"cargo", "make",  "gmake", "ninja", "samu",
                                      "cmake", "meson", "bazel", "scons"};
    return tools.contains(QFileInfo(QString::fromStdString(program)).fileName());
}

bool isCommand(std::span<const std::string> words) {
    if (words.empty() || words.front().starts_with('-'))
        return false;
    static const QStringList inputExtensions = {"ll",      "bc",   "spv", "spvasm",
                                                "irscope", "json", "log", "mlir"};
    const std::string &first = words.front();
    const QFileInfo file(pathForQt(QString::fromStdString(first)));
    const bool hasSlash = first.find('/') != std::string::npos;
    if (sourceFormatOf(first) || inputExtensions.contains(file.suffix().toLower()))
        return false;
    if (compilerKindOf(first) != CompilerKind::Other || isBuildTool(first))
        return words.size() > 1 || !file.exists() || (hasSlash && file.isFile() && file.isExecutable());
    return words.size() > 1 && (!file.exists() || (hasSlash && file.isFile() && file.isExecutable()) ||
                                (!hasSlash && file.isDir()));
}

} // namespace irscope
