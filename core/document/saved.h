/// What a .irscope file holds, and its text. docs/documents.md describes the format.
#pragma once

#include "document/notebook.h"
#include "model/protocol.h"

#include <QByteArray>

namespace irscope {

constexpr int savedFormat = 1;

/// All that a trace follows from.
struct SavedRun {
    Input input; ///< Without a path or stream: a log's text is in `bytes`.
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
    Place selection;
    std::vector<Note> notes;
};

/// `name` is what messages call the file.
[[nodiscard]] Result<Saved> parseSaved(const QByteArray &text, const std::string &name);
[[nodiscard]] QByteArray spell(const Saved &saved);

} // namespace irscope
