#include "debugging/report/attached_compiler.h"

#include "client/script.h"
#include "debugging/report/reproducer.h"
#include "io/shell.h"
#include "pipeline/llvm_options.h"
#include "pipeline/text.h"
#include "toolchain/commands/response_files.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>

#include <algorithm>

namespace irscope {
namespace {

using Words = std::vector<std::string>;

std::string programToName(const std::string &given, const QDir &directory) {
    const QString name = QString::fromStdString(given);
    if (!name.contains('/'))
        return given == "clang-22" && QStandardPaths::findExecutable(name).isEmpty() ? llvmProgram("clang")
                                                                                     : given;
    const QFileInfo file(QDir::cleanPath(directory.absoluteFilePath(name)));
    const bool isOnPath = QFileInfo(QStandardPaths::findExecutable(file.fileName())).canonicalFilePath() ==
                          file.canonicalFilePath();
    return (isOnPath ? file.fileName() : file.filePath()).toStdString();
}

/// Leaves only the names of inputs and outputs. Other paths become relative, or start with "~/".
std::string withoutFolders(Words command, const QDir &directory) {
    static const QRegularExpression namesFolder(R"(\A(-I|-L|-F|-i[a-z]+|--sysroot)\z)");
    std::array folders = {std::pair(directory.absolutePath(), "."), std::pair(QDir::homePath(), "~")};
    // A path that is relative to a folder above the home folder would hold the user's name.
    if (QDir::homePath().startsWith(directory.absolutePath() + '/'))
        std::ranges::reverse(folders);
    QString previous;
    for (std::string &word : command) {
        QString text = QString::fromStdString(word);
        const bool isFile = text.startsWith('/') && !previous.contains(namesFolder);
        const bool isMacro = text.startsWith("-D") || previous == "-D";
        previous = text;
        if (isFile)
            text = QFileInfo(text).fileName();
        for (const auto &[folder, shortened] : folders)
            if (!isMacro && folder != "/")
                text.replace(QRegularExpression(R"((\A(?:-[A-Za-z]+|@)?|[=,]))" +
                                                QRegularExpression::escape(folder) + R"((?=[/=]|\z))"),
                             QStringLiteral("\\1") + shortened);
        word = text.toStdString();
    }
    return shellJoin(command);
}

/// Returns lld, which is the program itself or the linker of the same LLVM as irscope.
std::string linkerOf(const std::string &program) {
    return compilerKindOf(program) == CompilerKind::Lld ? program : llvmProgram("ld.lld");
}

} // namespace

std::optional<AttachedCompiler> attachedCompilerOf(const record::Host &host, Input::Format format,
                                                   const Settings &settings, bool confined) {
    const bool links = host.kind == HostKind::Linker;
    if ((!links && host.kind != HostKind::Compiler) || host.command.empty())
        return std::nullopt;
    const QDir directory(QString::fromStdString(settings.directory));
    const CompilerKind given =
        format == Input::Format::Rust ? CompilerKind::Rustc : compilerKindOf(host.command.front());
    const bool isRust = given == CompilerKind::Rustc;
    const Words command =
        confined ? host.command : expandResponseFiles(host.command, directory.absolutePath().toStdString());
    AttachedCompiler compiler{.kind = links                                  ? CompilerKind::Lld
                                      : isRust || given == CompilerKind::Opt ? given
                                                                             : CompilerKind::Clang,
                              .program = programToName(command.front(), directory),
                              .options = toolOptionsOf(command, given, links, settings.directory),
                              .description = withoutFolders(host.command, directory)};
    if (links)
        compiler.program = linkerOf(compiler.program);
    if (compiler.kind == CompilerKind::Clang) {
        compiler.moduleCommand = clangFlagsForModule(command, settings.directory);
        compiler.moduleCommand.insert(compiler.moduleCommand.begin(), compiler.program);
        compiler.moduleCommand.insert(compiler.moduleCommand.end(), {"-w", "-fno-discard-value-names"});
    }
    for (const std::string &plugin : settings.plugins) {
        if (std::ranges::count(compiler.options.plugins, plugin) > 0)
            continue;
        compiler.options.plugins.push_back(plugin);
        if (!compiler.moduleCommand.empty())
            compiler.moduleCommand.push_back("-fpass-plugin=" + plugin);
    }
    return compiler;
}

Settings settingsForTools(Settings settings, const AttachedCompiler &compiler, bool forLlc) {
    settings.plugins = compiler.options.plugins;
    settings.llvmOptions = compiler.options.llvm;
    // The compiler has turned the target into the module's triple, which may be another: arm becomes
    // thumbv7em.
    if (settings.target.isTriple())
        settings.target.name = Target::native;
    if (const char level = optimisationLevel(settings.pipeline.source).back();
        settings.codegenLevel == Settings::defaultLevel && level <= '3')
        settings.codegenLevel = static_cast<std::uint8_t>(level - '0');
    for (const std::string &option : forLlc ? compiler.options.backEnd : Words())
        if (const std::string_view name = optionName(option);
            !hasOption(settings.llvmOptions, name) && (name != "mcpu" || settings.cpu.empty()))
            settings.llvmOptions.push_back(option);
    return settings;
}

Task<std::string> versionOf(const AttachedCompiler &compiler, const Settings &settings, bool confined,
                            QString emptyFolder) {
    // rustup chooses the toolchain by the folder and the environment.
    const QString directory = QString::fromStdString(settings.directory);
    const bool isInPlace = !confined && (directory.isEmpty() || QFileInfo(directory).isDir());
    Words words = confined ? Words() : settings.environment;
    words.insert(words.begin(), "env");
    words.insert(words.end(), {compiler.program, compiler.kind == CompilerKind::Rustc ? "-vV" : "--version"});
    Script script{.text = shellJoin(words), .folder = isInPlace ? directory : emptyFolder, .seconds = 30};
    if (confined)
        script.readable.emplace();
    const ScriptResult end = co_await runScript(std::move(script));
    if (end.status != 0)
        co_return QFileInfo(QString::fromStdString(compiler.program)).fileName().toStdString() +
            ", of an unknown version";
    static const QRegularExpression version(R"(^(?:.*clang version |rustc |.*LLD |.*LLVM version).*$)",
                                            QRegularExpression::MultilineOption);
    QStringList lines;
    for (const QRegularExpressionMatch &line : version.globalMatch(QString::fromStdString(end.output)))
        lines << line.captured();
    co_return lines.join(", ").toStdString();
}

} // namespace irscope
