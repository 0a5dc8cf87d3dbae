/// A change of the selection that waits until the run has what it needs, such as a step or the baseline diff.
#pragma once

#include <QObject>

#include <functional>

namespace irscope {

class Document;
class Selection;

class PendingMove : public QObject {
public:
    PendingMove(Document &document, Selection &selection);

    /// Calls `attempt` now, and again whenever the run or the baseline has advanced, until it returns true.
    /// It replaces any earlier attempt. Opening another input cancels it.
    void start(std::function<bool()> attempt);
    void cancel() { attempt_ = nullptr; }
    [[nodiscard]] bool isBusy() const { return attempt_ != nullptr; }

protected:
    Document &document_;
    Selection &selection_;

private:
    void retry();

    std::function<bool()> attempt_;
};

} // namespace irscope
