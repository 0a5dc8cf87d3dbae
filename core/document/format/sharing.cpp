#include "document/format/sharing.h"

#include "document/format/consent.h"
#include "io/shell.h"
#include "protocol/settings_table.h"
#include "syntax/source_paths.h"
#include "toolchain/commands/compiler_flags.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <filesystem>

namespace irscope {
namespace {

/// Replaces the folder `from` wherever a path starts with it: in a word of its own, after an option such as
/// "-I", and after a separator, as in "-Wl,-rpath,FOLDER" and "NAME=FOLDER".
void replaceFolder(std::string &word, const std::string &from, const std::string &to) {
    static const QRegularExpression option(R"(\A(-[BFILTo]|-M[FJQT]|-i[a-z]+)?\z)");
    for (std::size_t at = 0; (at = word.find(from, at)) != std::string::npos;) {
        const std::size_t end = at + from.size();
        const bool isPath =
            (end == word.size() || std::string_view("/=:,").find(word[end]) != std::string::npos) &&
            (QString::fromStdString(word.substr(0, at)).contains(option) ||
             std::string_view("=:,@").find(word[at - 1]) != std::string::npos);
        if (isPath)
            word.replace(at, from.size(), to);
        at += isPath ? to.size() : 1;
    }
}

/// Macro values are left alone, since they are program text.
void replaceFolder(SavedRun &run, const std::string &from, const std::string &to) {
    Settings &settings = run.settings;
    if (from == "/" || to == "/")
        return;
    forEachListSetting([&](const auto &list) {
        bool isMacro = false;
        for (std::string &word : list.in(settings))
            if (!std::exchange(isMacro, word == "-D") && list.holdsPaths && !word.starts_with("-D"))
                replaceFolder(word, from, to);
    });
    for (std::string *path :
         {&settings.directory, &settings.compiler, &settings.module, &settings.spirvTools})
        replaceFolder(*path, from, to);
    // A comment at the end of the module repeats its name, which has a folder if two files share a name.
    const std::string note = "\n; module: ";
    if (const std::size_t at = run.input.compiled.rfind(note + from + '/'); at != std::string::npos)
        run.input.compiled.replace(at + note.size(), from.size(), to);
}

/// Returns true for a variable that chooses the compiler, or changes what it does after its front end. The
/// rest of a build's environment may hold paths, names and secrets.
bool isNeededForReplay(const std::string &variable) {
    static const QRegularExpression needed(
        R"(\A(RUSTC_BOOTSTRAP|RUSTUP_TOOLCHAIN|RUST_TARGET_PATH|CCC_OVERRIDE_OPTIONS|SOURCE_DATE_EPOCH|SDKROOT|)"
        R"(\w+_DEPLOYMENT_TARGET)=)");
    return QString::fromStdString(variable).contains(needed);
}

std::string contentsOf(const SavedRun &run) {
    const bool isCompiled = !run.input.compiled.empty();
    std::string text =
        "all of " + run.input.name + (isCompiled ? ", also compiled, with what it uses of its headers" : "");
    if (run.input.format == Input::Format::Command)
        text = (isCompiled ? "one module of " : "no module of ") + run.input.name;
    for (const Input &shader : run.settings.shaders)
        text += "; all of " + shader.name;
    forEachListSetting([&](const auto &list) {
        if (!list.in(run.settings).empty())
            text += "; " + list.noun() + ' ' + shellJoin(list.in(run.settings));
    });
    if (!run.settings.compiler.empty())
        text += "; the compiler " + shellJoin({run.settings.compiler});
    if (!run.settings.directory.empty())
        text += "; the folder " + shellJoin({run.settings.directory});
    return text;
}

/// Returns true if a flag or an LLVM option may name a profile.
bool mayUseProfile(const Settings &settings) {
    static const QRegularExpression readsProfile("profile[a-z-]*-use|-fauto-profile");
    const auto namesProfile = [](const std::string &flag) {
        return QString::fromStdString(flag).contains(readsProfile);
    };
    return std::ranges::any_of(settings.command, namesProfile) ||
           std::ranges::any_of(settings.compilerFlags, namesProfile) ||
           std::ranges::any_of(settings.llvmOptions, [](const std::string &option) {
               return option.find("prof") != std::string::npos && !isHarmlessLlvmOption(option);
           });
}

} // namespace

void makeSourcePathsRelative(std::string &module, Settings &settings) {
    if (mayUseProfile(settings))
        return;
    for (FunctionEdit &edit : settings.edits)
        edit.text = excerptWithRelativeSourcePaths(edit.text, module);
    module = withRelativeSourcePaths(module);
}

SavedRun withoutSourceFolders(SavedRun run) {
    const auto removeFolder = [](Input &input) {
        if (const std::filesystem::path name = input.name; name.is_absolute() && name.has_filename())
            input.name = name.filename();
    };
    removeFolder(run.input);
    std::ranges::for_each(run.settings.shaders, removeFolder);
    if (run.input.isSource() || !run.input.compiled.empty())
        makeSourcePathsRelative(run.input.compiled, run.settings);
    return run;
}

void abbreviateHome(SavedRun &run) {
    replaceFolder(run, QDir::homePath().toStdString(), "~");
}

void expandHome(SavedRun &run) {
    replaceFolder(run, "~", QDir::homePath().toStdString());
}

Result<std::string> saveDocument(const QString &path, SavedDocument saved) {
    std::string contents;
    QStringList keys;
    const auto prepare = [&](SavedRun run, const char *introduction) {
        run = withoutSourceFolders(std::move(run));
        abbreviateHome(run);
        std::erase_if(run.settings.environment, std::not_fn(isNeededForReplay));
        contents += introduction + contentsOf(run) + '.';
        if (!run.input.confined)
            keys << consentKeyOf(run);
        return run;
    };
    putRun(saved, prepare(takeRun(saved), "It holds "));
    if (saved.baseline)
        saved.baseline = prepare(std::move(*saved.baseline), " Its baseline holds ");
    if (std::optional<Failure> failure = writeSaved(path, std::move(saved)))
        return *failure;
    for (const QString &key : keys)
        rememberConsent(key);
    return contents;
}

} // namespace irscope
