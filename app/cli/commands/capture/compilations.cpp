#include "commands/capture/compilations.h"

#include "io/paths.h"
#include "toolchain/commands/command_files.h"
#include "toolchain/commands/response_files.h"
#include "toolchain/compiler_command.h"
#include "workspace/projects/project.h"

#include <QProcessEnvironment>

namespace irscope::cli {
namespace {

using Words = std::vector<std::string>;

/// Returns the variables that the compiler needs again. From the user's own environment, that is only those
/// which compilers are known to read. Rust code can read any variable, so rustc keeps all that the build has
/// added.
Words neededVariables(const Words &environment, CompilerKind compiler) {
    static const QRegularExpression readByClang(
        R"(\A(CPATH|C(PLUS)?_INCLUDE_PATH|LIBRARY_PATH|SOURCE_DATE_EPOCH|SDKROOT|CCC_OVERRIDE_OPTIONS)\z)");
    static const QRegularExpression readByRustc(R"(\A(RUSTUP_TOOLCHAIN|RUSTC_BOOTSTRAP)\z)");
    static const QRegularExpression transient(
        R"(\A(_|(OLD)?PWD|SHLVL|PATH|LD_PRELOAD|IRSCOPE_CAPTURE|(CARGO_|GNU)?MAKEFLAGS|MFLAGS|MAKE(LEVEL|OVERRIDES|_TERM\w+)|)"
        R"(RUST_RECURSION_COUNT|SSL_CERT_\w+|CARGO_(REGISTR|HTTP_)\w+)\z)");
    static const QRegularExpression secret(
        R"(TOKEN|SECRET|PASSW|CREDENTIAL|COOKIE|(\A|_)(API)?(KEY|AUTH|PASS|PAT)(\z|_))",
        QRegularExpression::CaseInsensitiveOption);
    static const QProcessEnvironment own = QProcessEnvironment::systemEnvironment();
    static const QStringList ownSecrets = own.keys().filter(secret);
    constexpr qsizetype shortestSecret = 6;
    Words needed;
    for (const std::string &variable : environment) {
        const QString name = QString::fromStdString(variable).section('=', 0, 0);
        const QString value = QString::fromStdString(variable).section('=', 1);
        const auto holdsValueOf = [&](const QString &other) {
            return own.value(other).size() >= shortestSecret && value.contains(own.value(other));
        };
        const bool isAdded = !own.contains(name) || (value != own.value(name) && !holdsValueOf(name));
        const bool isRust = compiler == CompilerKind::Rustc;
        const bool isRead = isRust ? name.contains(readByRustc) || isAdded
                                   : name.contains(readByClang) || (isAdded && name == "LD_LIBRARY_PATH");
        if (isRead && !name.contains(transient) && !name.contains(secret) &&
            std::ranges::none_of(ownSecrets, holdsValueOf))
            needed.push_back(variable);
    }
    std::ranges::sort(needed);
    return needed;
}

bool isBitcode(const std::string &path) {
    QFile file(pathForQt(QString::fromStdString(path)));
    return QFileInfo(file).isFile() && file.open(QIODevice::ReadOnly) && file.read(4) == "BC\xC0\xDE";
}

bool optimisesWithLld(const CompileEntry &entry, const CommandFiles &files) {
    const Words &words = entry.arguments;
    const CompilerKind kind = compilerKindOf(words.front());
    const bool usesLld = kind == CompilerKind::Lld ||
                         (valueOfOption(words, "-fuse-ld") + valueOfOption(words, "--ld-path")).find("lld") !=
                             std::string::npos;
    return usesLld && files.links && kind != CompilerKind::Gcc &&
           (std::ranges::any_of(words,
                                [](auto &word) { return word == "-flto" || word.starts_with("-flto="); }) ||
            std::ranges::any_of(files.otherInputs,
                                [&](auto &name) { return isBitcode(pathIn(entry.directory, name)); }));
}

/// Returns a name for what rustc makes. Unlike the real one, it stays the same when the flags change.
std::string outputOfRustc(const CompileEntry &entry) {
    const Words &words = entry.arguments;
    const std::string folder = valueOfOption(words, "--out-dir");
    return folder.empty()
               ? ""
               : pathIn(entry.directory, folder + '/' + valueOfOption(words, "--crate-name") +
                                             (std::ranges::count(words, "--test") > 0 ? "-test" : ""));
}

} // namespace

std::vector<CompileEntry> entriesOf(const CompilerProcess &process) {
    const std::span own = withoutLaunchers(process.arguments);
    if (own.size() < 2 || own[1].starts_with("-cc1"))
        return {};
    const CompilerKind kind = compilerKindOf(own.front());
    CompileEntry entry{.directory = process.directory,
                       .arguments = expandResponseFiles({own.begin(), own.end()}, process.directory),
                       .environment = process.environment};
    const CommandFiles files = filesOfCommand(entry.arguments);
    if (!files.makesCode)
        return {};
    if (std::string program = findProgram(own.front(), entry.directory, entry.variable("PATH"));
        !program.empty())
        entry.arguments.front() = std::move(program);
    entry.environment = neededVariables(process.environment, kind);
    entry.output = !files.output.empty()         ? pathIn(entry.directory, files.output)
                   : kind == CompilerKind::Rustc ? outputOfRustc(entry)
                                                 : "";
    std::vector<CompileEntry> entries;
    for (const CommandFiles::Source &source : files.sources)
        if (source.name != "-")
            entries.emplace_back(entry).file = pathIn(entry.directory, source.name);
    if ((files.sources.size() > 1 || !files.otherInputs.empty()) && optimisesWithLld(entry, files)) {
        entry.file = entry.output = pathIn(entry.directory, files.output.empty() ? "a.out" : files.output);
        entries.push_back(std::move(entry));
    }
    return entries;
}

bool isWorthKeeping(const CompileEntry &entry) {
    static const QRegularExpression probe(
        R"(/CMakeFiles/([^/]+/CompilerId\w+|CMakeTmp|CMakeScratch|_CMakeLTOTest\S*)/|)"
        R"(/meson-private/|/conftest(\.\w+)?\z|\A/dev/)");
    const QString file = QString::fromStdString(entry.file);
    const QString directory = QString::fromStdString(entry.directory);
    return !file.contains(probe) && !(directory + '/').contains(probe) &&
           QFileInfo::exists(pathForQt(directory)) && (entry.isLink() || QFileInfo::exists(pathForQt(file)));
}

std::vector<CompileEntry> merged(std::vector<CompileEntry> old, const std::vector<CompileEntry> &fresh) {
    std::map<std::pair<std::string, std::string>, std::vector<CompileEntry>> latest;
    for (const CompileEntry &entry : fresh) {
        // cargo may compile one crate twice into one folder: for the program, and for a build script.
        std::vector<CompileEntry> &same = latest[{entry.file, entry.output}];
        if (entry.variable("CARGO_PKG_NAME").empty() || std::ranges::count(same, entry) > 0)
            same.clear();
        same.push_back(entry);
    }
    std::erase_if(old, [&](const CompileEntry &entry) {
        return latest.contains({entry.file, entry.output}) || !isWorthKeeping(entry);
    });
    std::multimap<std::pair<EntryRole, std::string>, CompileEntry> ordered;
    const auto add = [&](std::vector<CompileEntry> &entries) {
        for (CompileEntry &entry : entries) {
            std::pair key(roleOf(entry), entry.file);
            ordered.emplace(std::move(key), std::move(entry));
        }
    };
    for (auto &[key, entries] : latest)
        add(entries);
    add(old);
    std::vector<CompileEntry> all;
    all.reserve(ordered.size());
    for (auto &[key, entry] : ordered)
        all.push_back(std::move(entry));
    return all;
}

} // namespace irscope::cli
