/// Quoting and splitting of command lines, by the rules of a POSIX shell.
#pragma once

#include <QStringList>

#include <string>
#include <vector>

namespace irscope {

/// Joins words into a command line, and quotes those that contain special characters.
[[nodiscard]] std::string shellJoin(const std::vector<std::string> &words);

/// Splits a command line into words. Handles quotes and backslashes, and expands nothing.
[[nodiscard]] QStringList shellSplit(const QString &text);

/// Turns a command into a script that takes a file as $1, and in which each `{}` stands for that file as one
/// word, whether it is bare or in quotes. `\{}` stays as it is. A command with neither `{}` nor `$1` gets the
/// file as its last argument.
[[nodiscard]] std::string bindFile(const std::string &command);

} // namespace irscope
