/// Reads input files and detects their format, and writes output files atomically.
#pragma once

#include "protocol/request.h"

#include <QString>

#include <optional>

namespace irscope {

constexpr qint64 maxInputBytes = qint64{1} << 30;
constexpr qint64 maxLogBytes = qint64{64} << 30;

/// Reads a file, or standard input for "-". The extension, in upper or lower case, decides the format. With
/// an unknown extension the file is a module, and its language is detected from its content.
///
/// A log is detected by its content alone, and is not loaded: its `bytes` hold only its size and modification
/// time. A log from a pipe is kept in an unnamed temporary file until the program ends.
[[nodiscard]] Result<Input> readInput(const QString &path);
/// Reads a further stage of a pipeline. A file that is neither SPIR-V nor shader source is an error.
[[nodiscard]] Result<Input> readShader(const QString &path);

/// Returns the format that the extension names. With a compiler's command, any other name means its output.
[[nodiscard]] Result<ExportFormat> exportFormatOf(const QString &path, const Settings &settings = {});

/// Writes a file atomically: an existing file is replaced only after the new one is completely written.
[[nodiscard]] std::optional<Failure> writeFile(const QString &path, const std::string &bytes);

struct FileContent {
    QString path;
    std::string_view bytes;
    bool isExecutable = false;
    bool isOwnInput = false; ///< True to save the edited text of an open input, which is otherwise protected.
};

/// Writes several files. No existing file is replaced until all new files have been written.
[[nodiscard]] std::optional<Failure> writeFiles(const std::vector<FileContent> &files);

} // namespace irscope
