/// A file that has been read and given its run options, and has yet to be put into the Document.
#pragma once

#include "document/format/saved.h"
#include "workspace/options.h"

namespace irscope {

struct PreparedInput {
    Saved saved; ///< For a file that is no document, just the input and the settings.
    bool isDocument = false;
    std::string name; ///< Of the file.
    std::string path; ///< Absolute; empty for pasted or piped text.
    /// What the document needs consent for, and the options do not ask for themselves. See trust.h.
    std::vector<std::string> requests;
    QStringList consentKeys; ///< Of its runs that are confined. See consent.h.
    PendingOptions pendingOptions;
    std::vector<std::string> warnings;
};

/// `file` is what `readInput` gives.
[[nodiscard]] Result<PreparedInput> prepareInput(Input file, const RunOptions &options);

/// Gives the document all that it requests, and remembers that.
void grant(PreparedInput &prepared);

/// Takes out what the document requests. What the options ask for stays, and the input stays confined.
void decline(PreparedInput &prepared, const RunOptions &options);

/// For where nobody can be asked.
[[nodiscard]] Failure refusalOf(const PreparedInput &prepared);

/// Nothing runs until the document is started.
void openRun(Document &document, SavedRun run, PendingOptions pendingOptions = {});

} // namespace irscope
