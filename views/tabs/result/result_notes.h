/// The notes beside the lines of the Result tab: remarks in the source, and costs in the assembly.
#pragma once

#include "model/trace.h"
#include "views/tabs/result/linked_code.h"
#include "views/widgets/line_note.h"

#include <QHash>

#include <map>

namespace irscope {

/// For each file's normalised path, the notes by line.
using SourceNotes = std::map<std::string, QHash<int, LineNote>>;

/// Reads the remarks of the steps up to `last`. Only a loop that was not vectorised gets a text.
[[nodiscard]] SourceNotes sourceNotesOf(const Trace &trace, StepIndex last, bool shortNames);
[[nodiscard]] QHash<int, LineNote> notesIn(const SourceNotes &notes, const SourceFile &file);

/// Returns the notes on the headers of functions and of their innermost loops, by the index of the line.
[[nodiscard]] QHash<int, LineNote> costNotesOf(const Trace &trace, const LinkedCode &assembly,
                                               const Costs &costs);

} // namespace irscope
