/// Turns the selection into a Place, and finds a Place again in a run that may be another.
#pragma once

#include "document/notebook.h"

namespace irscope {

class Document;
class Selection;
class Trace;
struct Comparison;

/// The view and the pane are left empty.
[[nodiscard]] Bookmark bookmarkOf(Selection &selection);

/// Nothing if the step does not happen in this trace, or has not yet.
[[nodiscard]] std::optional<StepIndex> stepOf(const Trace &trace, const StepKey &key);

/// A place in the numbers and ids of one trace.
struct ResolvedBookmark {
    bool wholeRun = false;
    StepIndex step{};
    std::optional<StepIndex> pinnedBase;
    ValueId function{};
    /// What is not as it was when the place was taken, and what stands in for it, in sentences. Else empty.
    QString mismatch;

    [[nodiscard]] StepIndex base() const {
        return pinnedBase.value_or(wholeRun ? StepIndex::Input : previous(step));
    }
};

/// The place, or else the nearest one, in the trace of a run of `pipeline` that has ended.
[[nodiscard]] ResolvedBookmark resolveBookmark(const Trace &trace, const Pipeline &pipeline,
                                               const Bookmark &place);

/// The place's block and value in the comparison of its function. None for what is not there.
struct Focus {
    ValueId block{};
    ValueId value{};
};

[[nodiscard]] Focus focusOf(const Comparison &comparison, const Bookmark &place);

/// Moves the selection to a place as soon as the document's run has got there.
class BookmarkNavigator : public QObject {
    Q_OBJECT

public:
    BookmarkNavigator(Document &document, Selection &selection);

    /// In place of the one that is still being sought. Opening another input ends the search.
    void seek(Bookmark place);
    void cancel() { sought_.reset(); }
    [[nodiscard]] bool isBusy() const { return sought_.has_value(); }

signals:
    /// The selection is at the place, or at the nearest one. It comes after `bookmarkMismatched`.
    void bookmarkReached();
    void bookmarkMismatched(const QString &why);

private:
    void attempt();
    /// Gives what could not be done.
    QString go(const Bookmark &place, const ResolvedBookmark &located);

    Document &document_;
    Selection &selection_;
    std::optional<Bookmark> sought_;
};

} // namespace irscope
