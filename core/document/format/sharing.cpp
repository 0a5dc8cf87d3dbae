#include "document/format/sharing.h"

#include "document/format/consent.h"
#include "document/format/harmless.h"
#include "io/shell.h"
#include "protocol/settings_table.h"
#include "syntax/source_paths.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <filesystem>

namespace irscope {
namespace {

/// Replaces a path prefix in plugins and compiler flags, but not in macro values, which are program text.
void replaceFolder(Settings &settings, const std::string &from, const std::string &to) {
    static const QRegularExpression option(R"(\A(-I|-F|-i[a-z]+|(--|-f)[a-z-]+=)?)");
    forEachListSetting([&](const auto &list) {
        if (!list.holdsPaths)
            return;
        for (std::string &word : list.in(settings))
            if (const auto at = option.match(QString::fromStdString(word)).capturedLength();
                std::string_view(word).substr(at).starts_with(from))
                word.replace(at, from.size(), to);
    });
}

std::string homeFolder() {
    return QDir::homePath().toStdString() + '/';
}

std::string contentsOf(const SavedRun &run) {
    std::string text = "all of " + run.input.name;
    if (run.compiled)
        text += ", also compiled, with what it uses of its headers";
    forEachListSetting([&](const auto &list) {
        if (!list.in(run.settings).empty())
            text += "; " + list.noun() + ' ' + shellJoin(list.in(run.settings));
    });
    return text;
}

} // namespace

bool mayUseProfile(const Settings &settings) {
    return std::ranges::any_of(settings.llvmOptions, [](const std::string &option) {
        return option.find("prof") != std::string::npos && !isHarmlessLlvmOption(option);
    });
}

SavedRun withoutSourceFolders(SavedRun run) {
    if (const std::filesystem::path name = run.input.name; name.is_absolute() && name.has_filename())
        run.input.name = name.filename();
    if (run.compiled && !mayUseProfile(run.settings))
        run.compiled = withRelativeSourcePaths(*run.compiled);
    return run;
}

void abbreviateHome(Settings &settings) {
    replaceFolder(settings, homeFolder(), "~/");
}

void expandHome(Settings &settings) {
    replaceFolder(settings, "~/", homeFolder());
}

Result<std::string> saveDocument(const QString &path, SavedDocument saved) {
    std::string contents;
    QStringList keys;
    const auto prepare = [&](SavedRun run, const char *introduction) {
        run = withoutSourceFolders(std::move(run));
        abbreviateHome(run.settings);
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
