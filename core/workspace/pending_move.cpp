#include "workspace/pending_move.h"

#include "workspace/selection.h"

namespace irscope {

PendingMove::PendingMove(Document &document, Selection &selection)
    : document_(document), selection_(selection) {
    connect(&document, &Document::opened, this, &PendingMove::cancel);
    // The selection connected to these signals first, so it is up to date when these slots run.
    connect(&document, &Document::progressed, this, &PendingMove::retry);
    connect(&document, &Document::finished, this, &PendingMove::retry);
    for (const auto signal : {&Selection::traceReplaced, &Selection::baselineChanged})
        connect(&selection, signal, this, &PendingMove::retry, Qt::QueuedConnection);
}

void PendingMove::start(std::function<bool()> attempt) {
    attempt_ = std::move(attempt);
    retry();
}

void PendingMove::retry() {
    const Run *run = document_.run();
    if (!attempt_ || !run)
        return;
    if (!document_.isBusy() && (selection_.isCurrent() ? selection_.reached() != run->reached()
                                                       : !run->failure() && !run->wasCancelled()))
        return; // The run has ended, but the selection does not have its last steps yet.
    // Moving the selection emits signals, whose slots may start another attempt.
    std::function<bool()> attempt = std::exchange(attempt_, nullptr);
    if (!attempt() && !attempt_)
        attempt_ = std::move(attempt);
}

} // namespace irscope
