/// What a .irscope file holds, and its text. docs/documents.md describes the format.
#pragma once

#include "document/notebook.h"
#include "protocol/request.h"

#include <QByteArray>

namespace irscope {

class Document;

constexpr int savedFormatVersion = 1;
constexpr qint64 maxSavedLogBytes = qint64{256} << 20;

/// All that a trace follows from.
struct SavedRun {
    Input input; ///< In a file it has no path or stream: a log's text is in `bytes`.
    /// What source compiles to with these settings; nothing if it is still to be compiled.
    std::optional<std::string> compiled;
    Settings settings;
    bool operator==(const SavedRun &) const = default;
};

struct Saved {
    std::string title; ///< Empty if the file's name is to do.
    Input input;
    std::optional<std::string> compiled;
    Settings settings;
    std::optional<SavedRun> baseline;
    Bookmark selection;
    std::vector<Note> notes;
    bool operator==(const Saved &) const = default;
};

/// `name` is what messages call the file.
[[nodiscard]] Result<Saved> parseSaved(const QByteArray &text, const std::string &name);
[[nodiscard]] QByteArray serialize(const Saved &saved);

/// Whether what `readInput` gave is a document, by its name or else by its start.
[[nodiscard]] bool isSavedDocument(const Input &file);
/// All or nothing. It reads in the logs that are still streams.
[[nodiscard]] std::optional<Failure> writeSaved(const QString &path, Saved saved);

/// Moves the input, the compiled module and the settings out of a document, and back in.
[[nodiscard]] SavedRun takeRun(Saved &saved);
void putRun(Saved &saved, SavedRun run);

[[nodiscard]] SavedRun runOf(const Document &document);

} // namespace irscope
