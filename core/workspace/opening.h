/// Prepares an input file for a Document: parses it, applies the run options and checks its permissions.
#pragma once

#include "document/format/saved.h"
#include "workspace/options.h"
#include "workspace/projects/project.h"

namespace irscope {

/// The project from which an input was opened.
struct OpenProject {
    std::shared_ptr<const Project> project; ///< Null if there is none.
    std::size_t entry = 0;
    RunOptions options; ///< Those with which it was opened.
};

struct PreparedInput {
    /// The compilation database that has supplied the command, and so makes the requests.
    struct Database {
        std::string path;
        Settings withoutRequests;
    };

    SavedDocument saved; ///< If the file is not a document, this has only the input and the settings.
    bool isDocument = false;
    std::string name; ///< The file's name.
    std::string path; ///< Absolute; empty for pasted or piped text.
    /// The permissions that need the user's consent, except those that the options imply. See trust.h.
    std::vector<std::string> requests;
    QStringList consentKeys; ///< Those of the document's confined runs, or of the requests. See consent.h.
    PendingOptions pendingOptions;
    std::vector<std::string> warnings;
    std::optional<Database> database;
    OpenProject openProject;
};

/// Combines `file`, as returned by `readInput`, with the options.
[[nodiscard]] Result<PreparedInput> prepareInput(Input file, const RunOptions &options);

/// Like `prepareInput`, but does not look for the file in a compilation database.
[[nodiscard]] Result<PreparedInput> prepareAsGiven(Input file, const RunOptions &options);

/// Grants all the permissions that the document or database requests, and remembers the consent.
void grant(PreparedInput &prepared);

/// Removes the settings that need consent, except those from the options. A document stays confined.
void decline(PreparedInput &prepared, const RunOptions &options);

/// Returns an error that lists the requests, for callers that cannot ask the user.
[[nodiscard]] Failure refusalOf(const PreparedInput &prepared);

/// Loads the run's input and settings into the document. Nothing runs until the document is started.
void openRun(Document &document, SavedRun run, PendingOptions pendingOptions = {});

} // namespace irscope
