/// A project: the entries of a compilation database or a capture, each with a name that users can give.
#pragma once

#include "toolchain/commands/compile_commands.h"

#include <memory>

namespace irscope {

struct Project {
    QString database;
    std::vector<CompileEntry> entries; ///< Without those that make no LLVM IR, such as assembly files.
    std::vector<std::string> names;    ///< One for each entry, and all different.
};

/// One module of a project.
struct ModulePlace {
    std::size_t entry = 0;
    std::string unit; ///< Which of the entry's own modules, as `Settings::module`; empty for the default.
};

/// Reads the project that `path` is or holds. The result is null if `path` is some other file.
[[nodiscard]] Result<std::shared_ptr<const Project>> readProject(const QString &path);

/// Finds a module by its number from 1, its name, its file, or part of either. ":UNIT" may follow.
[[nodiscard]] Result<ModulePlace> findModule(const Project &project, const std::string &wanted);

/// Returns the text for which `findModule` gives this place.
[[nodiscard]] std::string nameOf(const Project &project, const ModulePlace &place);

/// The order in which entries are listed in a capture, and searched for a function.
enum class EntryRole : std::uint8_t { Own, Dependency, BuildScript, Link };

[[nodiscard]] EntryRole roleOf(const CompileEntry &entry);

/// Returns the deepest folder that holds both absolute paths.
[[nodiscard]] std::string commonFolder(std::string folder, const std::string &path);

} // namespace irscope
