/// Finds, reads and writes compile_commands.json. A capture is one whose entries also have an environment.
#pragma once

#include "base/result.h"

#include <QStringList>

#include <vector>

namespace irscope {

constexpr const char *databaseFileName = "compile_commands.json";

struct CompileEntry {
    std::string directory; ///< Absolute.
    std::string file;      ///< Absolute. For a link it is the output.
    std::string output;    ///< Absolute; empty if it is not known.
    /// An entry has its command either as words or as a line for a shell, which is slow to split.
    std::vector<std::string> arguments;
    std::string line;
    std::vector<std::string> environment; ///< NAME=VALUE

    [[nodiscard]] std::vector<std::string> words() const;
    [[nodiscard]] std::string text() const;
    /// Returns the value of a variable of the environment; empty if it is not set.
    [[nodiscard]] std::string variable(const std::string &name) const;
    [[nodiscard]] bool isLink() const { return file == output; }
    bool operator==(const CompileEntry &) const = default;
};

/// Returns each compile_commands.json in the file's folder, the folders above it, and their `build` folders.
/// The nearest comes first.
[[nodiscard]] QStringList findCompileCommands(const QString &source);

/// Returns the database that `path` is, or that a folder or its `build` folder holds; empty for other files.
[[nodiscard]] QString databaseAt(const QString &path);

[[nodiscard]] Result<std::vector<CompileEntry>> readDatabase(const QString &database);

[[nodiscard]] std::string databaseText(const std::vector<CompileEntry> &entries);

} // namespace irscope
