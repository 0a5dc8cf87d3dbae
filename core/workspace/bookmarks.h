/// Makes a Bookmark from the selection, and finds a Bookmark again in the same run or in another run.
#pragma once

#include "document/notebook.h"
#include "workspace/pending_move.h"

namespace irscope {

class Trace;
struct Comparison;

/// Returns a bookmark for the selection. Its view and pane are left empty.
[[nodiscard]] Bookmark bookmarkOf(Selection &selection);

/// Returns the step with this key, or nothing if the trace does not have such a step (yet).
[[nodiscard]] std::optional<StepIndex> stepOf(const Trace &trace, const StepKey &key);

/// A bookmark, translated to the step numbers and ids of one trace.
struct ResolvedBookmark {
    bool wholeRun = false;
    StepIndex step{};
    std::optional<StepIndex> pinnedBase;
    ValueId function{};
    /// A message on what was not found and what is shown instead. Empty for an exact match.
    QString mismatch;

    [[nodiscard]] StepIndex base() const {
        return pinnedBase.value_or(wholeRun ? StepIndex::Input : previous(step));
    }
};

/// Finds the bookmark, or else the nearest location, in the trace of a finished run of `pipeline`.
[[nodiscard]] ResolvedBookmark resolveBookmark(const Trace &trace, const Pipeline &pipeline,
                                               const Bookmark &bookmark);

/// The ids of a bookmark's block and value in the comparison of its function. None if not found.
struct Focus {
    ValueId block{};
    ValueId value{};
};

[[nodiscard]] Focus focusOf(const Comparison &comparison, const Bookmark &bookmark);

/// Moves the selection to a bookmark as soon as the document's run has reached it.
class BookmarkNavigator : public PendingMove {
    Q_OBJECT

public:
    using PendingMove::PendingMove;

    void seek(Bookmark bookmark);

signals:
    /// The selection is at the bookmark, or as near as possible. Emitted after `bookmarkMismatched`.
    void bookmarkReached();
    void bookmarkMismatched(const QString &why);

private:
    bool tryToNavigate(const Bookmark &bookmark);
    /// Returns a message on what could not be selected, or an empty string.
    QString moveSelection(const Bookmark &bookmark, const ResolvedBookmark &resolved);
};

} // namespace irscope
