#include "workspace/projects/project.h"

#include "base/suggestion.h"
#include "base/text.h"
#include "toolchain/commands/command_files.h"

#include <QRegularExpression>

#include <charconv>
#include <filesystem>
#include <map>

namespace irscope {
namespace {

namespace fs = std::filesystem;

bool makesNoIr(const CompileEntry &entry) {
    constexpr std::string_view extensions[] = {".s", ".sx", ".asm", ".rc"};
    return entry.file.find("/cmake_pch.h") != std::string::npos ||
           (!entry.isLink() &&
            std::ranges::count(extensions, lowerCase(fs::path(entry.file).extension())) > 0);
}

std::string relativeTo(const std::string &folder, const std::string &path) {
    return commonFolder(folder, path) == folder ? fs::path(path).lexically_relative(folder).string() : path;
}

std::string plainName(const CompileEntry &entry, const std::string &root) {
    if (entry.isLink())
        return fs::path(entry.file).filename().string() + " (link)";
    if (roleOf(entry) == EntryRole::BuildScript)
        return entry.variable("CARGO_PKG_NAME") + " (build script)";
    const std::string crate = entry.file.ends_with(".rs") ? valueOfOption(entry.words(), "--crate-name") : "";
    return crate.empty() ? relativeTo(root, entry.file) : crate;
}

/// Returns the entry's output, or for CMake only the name of its target.
std::string outputName(const CompileEntry &entry) {
    static const QRegularExpression target(R"(CMakeFiles/([^/]+)\.dir/)");
    const std::string output =
        entry.output.empty() ? valueOfOption(entry.words(), "-o") : relativeTo(entry.directory, entry.output);
    const QRegularExpressionMatch match = target.match(QString::fromStdString(output));
    return match.hasMatch() ? match.captured(1).toStdString() : output;
}

/// Adds a detail to each name that several entries have, if the detail differs among them.
void distinguish(std::vector<std::string> &names, const std::function<std::string(std::size_t)> &detailOf) {
    std::map<std::string, std::vector<std::size_t>> groups;
    for (std::size_t i = 0; i < names.size(); ++i)
        groups[names[i]].push_back(i);
    for (const auto &[name, members] : groups) {
        const std::size_t first = members.front();
        if (std::ranges::any_of(members,
                                [&](std::size_t i) { return i != first && detailOf(i) != detailOf(first); }))
            for (const std::size_t i : members)
                if (const std::string detail = detailOf(i); !detail.empty())
                    names[i].append(" (").append(detail).append(")");
    }
}

std::vector<std::string> namesOf(const std::vector<CompileEntry> &entries) {
    std::string root;
    for (const CompileEntry &entry : entries)
        if (roleOf(entry) == EntryRole::Own)
            root =
                commonFolder(root.empty() ? fs::path(entry.file).parent_path().string() : root, entry.file);
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const CompileEntry &entry : entries)
        names.push_back(plainName(entry, root));
    distinguish(names, [&](std::size_t i) { return entries[i].variable("CARGO_PKG_VERSION"); });
    distinguish(names, [&](std::size_t i) { return relativeTo(entries[i].directory, entries[i].file); });
    distinguish(names, [&](std::size_t i) { return outputName(entries[i]); });
    distinguish(names, [](std::size_t i) { return std::to_string(i + 1); });
    return names;
}

/// Returns the entries that match best: by the whole name, by the file, or by a part of either.
std::vector<std::size_t> matchesOf(const Project &project, const std::string &wanted) {
    if (isAllDigits(wanted)) {
        std::size_t number = 0;
        std::from_chars(wanted.data(), wanted.data() + wanted.size(), number);
        return number >= 1 && number <= project.names.size() ? std::vector{number - 1}
                                                             : std::vector<std::size_t>();
    }
    const std::string withDetail = wanted + " (";
    const std::string asFile = wanted.starts_with('/') ? wanted : '/' + wanted;
    const std::function<bool(const std::string &, const std::string &)> tests[] = {
        [&](auto &name, auto &) { return name == wanted; },
        [&](auto &name, auto &file) { return name.starts_with(withDetail) || file.ends_with(asFile); },
        [&](auto &name, auto &) { return name.find(wanted) != std::string::npos; },
        [&](auto &, auto &file) { return file.find(wanted) != std::string::npos; }};
    std::vector<std::size_t> matches;
    for (const auto &test : tests) {
        for (std::size_t i = 0; i < project.names.size(); ++i)
            if (test(project.names[i], project.entries[i].file))
                matches.push_back(i);
        if (!matches.empty())
            break;
    }
    return matches;
}

} // namespace

Result<std::shared_ptr<const Project>> readProject(const QString &path) {
    const QString database = path.isEmpty() ? path : databaseAt(path);
    if (database.isEmpty())
        return std::shared_ptr<const Project>();
    Result<std::vector<CompileEntry>> entries = readDatabase(database);
    if (!entries)
        return entries.failure();
    std::erase_if(*entries, makesNoIr);
    if (entries->empty())
        return Failure{database.toStdString() + ": it lists no compilation that makes LLVM IR"};
    std::vector<std::string> names = namesOf(*entries);
    return std::make_shared<const Project>(Project{database, std::move(*entries), std::move(names)});
}

Result<ModulePlace> findModule(const Project &project, const std::string &wanted) {
    if (wanted.empty())
        return ModulePlace();
    std::vector<std::size_t> matches = matchesOf(project, wanted);
    std::size_t colon = 0;
    while (matches.empty() && (colon = wanted.find(':', colon + 1)) != std::string::npos)
        matches = matchesOf(project, wanted.substr(0, colon));
    if (matches.size() == 1)
        return ModulePlace{matches.front(), colon == 0 ? "" : wanted.substr(colon + 1)};
    const std::string database = project.database.toStdString();
    if (matches.empty())
        return Failure{database + ": there is no module '" + wanted + "' among its " +
                       std::to_string(project.names.size()) + "." + suggestion(wanted, project.names) +
                       " `irscope-cli modules` lists them."};
    constexpr std::size_t longestList = 20;
    std::string message = database + ": '" + wanted + "' matches " + std::to_string(matches.size()) +
                          " modules. Give the number or the whole name of one:";
    for (const std::size_t i : std::span(matches).first(std::min(matches.size(), longestList)))
        message.append("\n  ").append(std::to_string(i + 1)).append("  ").append(project.names[i]);
    return Failure{matches.size() > longestList ? message + "\n  ..." : message};
}

std::string nameOf(const Project &project, const ModulePlace &place) {
    return project.names[place.entry] + (place.unit.empty() ? "" : ':' + place.unit);
}

EntryRole roleOf(const CompileEntry &entry) {
    if (entry.isLink())
        return EntryRole::Link;
    if (entry.variable("CARGO_CRATE_NAME").starts_with("build_script_"))
        return EntryRole::BuildScript;
    return !entry.variable("CARGO_PKG_NAME").empty() && entry.variable("CARGO_PRIMARY_PACKAGE").empty()
               ? EntryRole::Dependency
               : EntryRole::Own;
}

std::string commonFolder(std::string folder, const std::string &path) {
    while (folder.size() > 1 && !path.starts_with(folder + '/'))
        folder = fs::path(folder).parent_path();
    return folder;
}

} // namespace irscope
