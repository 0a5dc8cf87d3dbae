/// Reading inputs and writing results.
#pragma once

#include "protocol/request.h"

#include <QString>

#include <optional>

namespace irscope {

constexpr qint64 maxInputBytes = qint64{1} << 30;
constexpr qint64 maxLogBytes = qint64{64} << 30;

/// The format comes from the extension, in any case; anything unknown is taken for a module, whose content
/// tells its language. "-" is standard input.
///
/// A log is told by its content alone, and is not read here: its `bytes` are only a stamp that differs when
/// the file does. One from a pipe is kept in a file without a name until the program ends.
[[nodiscard]] Result<Input> readInput(const QString &path);

[[nodiscard]] Result<ExportFormat> exportFormatOf(const QString &path);

/// All or nothing: a file that is already there stays as it is unless the whole of the new one is written.
[[nodiscard]] std::optional<Failure> writeFile(const QString &path, const std::string &bytes);

struct FileContent {
    QString path;
    std::string_view bytes;
};

/// None takes the place of an old file until all have been written.
[[nodiscard]] std::optional<Failure> writeFiles(const std::vector<FileContent> &files);

} // namespace irscope
