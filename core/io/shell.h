/// Words to and from the way a POSIX shell writes them.
#pragma once

#include <QStringList>

#include <string>
#include <vector>

namespace irscope {

/// Quotes whatever a shell would otherwise act on.
[[nodiscard]] std::string shellJoin(const std::vector<std::string> &words);

/// Honours quotes and backslashes, and expands nothing.
[[nodiscard]] QStringList shellSplit(const QString &text);

/// Turns a command into a script that takes a file as $1, and in which each `{}` stands for that file as one
/// word, whether it is bare or in quotes. `\{}` stays as it is. A command with neither `{}` nor `$1` gets the
/// file as its last argument.
[[nodiscard]] std::string bindFile(const std::string &command);

} // namespace irscope
