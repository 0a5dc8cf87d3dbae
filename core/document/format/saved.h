/// The contents of a .irscope file, and functions to parse and write it. See docs/documents.md.
#pragma once

#include "document/notebook.h"
#include "protocol/request.h"

#include <QByteArray>

namespace irscope {

class Document;

constexpr int savedFormatVersion = 2;
constexpr qint64 maxSavedLogBytes = qint64{256} << 20;

/// Everything that is needed to reproduce a trace.
struct SavedRun {
    Input input; ///< When saved, it has no path or stream: a log's text is in `bytes`.
    Settings settings;
    bool operator==(const SavedRun &) const = default;
};

struct SavedDocument {
    std::string title; ///< If empty, the file name is used.
    Input input;
    Settings settings;
    std::optional<SavedRun> baseline;
    Bookmark selection;
    std::vector<Note> notes;
    bool operator==(const SavedDocument &) const = default;
};

/// Parses and validates a document, and converts it from an earlier version. `name` is the file name to use
/// in messages.
[[nodiscard]] Result<SavedDocument> parseSaved(const QByteArray &text, const std::string &name);
[[nodiscard]] QByteArray serialize(const SavedDocument &saved, int version = savedFormatVersion);

/// Returns true if `file`, a result of `readInput`, is a document, judging by its name or first bytes.
[[nodiscard]] bool isSavedDocument(const Input &file);
/// Writes the document atomically. Logs that are not in memory yet are read and embedded.
[[nodiscard]] std::optional<Failure> writeSaved(const QString &path, SavedDocument saved);

/// Moves the input and the settings out of a document, and back in.
[[nodiscard]] SavedRun takeRun(SavedDocument &saved);
void putRun(SavedDocument &saved, SavedRun run);

/// Returns the settings and the input, with its compiled module if that is cached.
[[nodiscard]] SavedRun runOf(const Document &document);

} // namespace irscope
