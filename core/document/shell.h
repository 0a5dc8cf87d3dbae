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

} // namespace irscope
