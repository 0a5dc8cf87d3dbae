/// Buffers the steps of a log until no later dump can add changes to them, and then sends them.
#pragma once

#include "worker/common/channel.h"

#include <llvm/ADT/DenseSet.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <variant>

namespace irscope::log {

class PendingSteps {
public:
    struct Entry {
        StepStart start;
        bool awaitsDump = false; ///< The dump before the pass was read, but not yet the dump after it.
        bool changedWithoutDump = false;
        std::string output;
        std::vector<std::variant<Version, record::Removed>> changes;
        std::vector<ValueId> order; ///< The order of functions and globals, if a dump changed it.
    };

    explicit PendingSteps(Channel &channel) : channel_(channel) {}

    StepIndex begin(StepStart start);
    /// Sends all steps so far, and begins one that removes every function and global.
    StepIndex beginAfresh(StepStart start);
    /// Marks all steps so far as settled (complete). They are sent when later steps begin.
    void settle() { settleBefore(next(latest())); }
    void settleBefore(StepIndex step) { settled_ = std::max(settled_, number(step)); }
    /// Sends everything. If the latest step crashed, it is left without an end.
    void finish(bool crashed);

    [[nodiscard]] StepIndex latest() const { return StepIndex(sent_ + held_.size() - 1); }
    [[nodiscard]] bool isUnsettled(std::optional<StepIndex> step) const {
        return step && number(*step) >= settled_;
    }
    /// Returns the entry of `step`, which must be unsettled or one of the last two.
    Entry &operator[](StepIndex step) { return held_.at(number(step) - sent_); }

    std::function<void()> beforeSending; ///< Sends what the versions of a step may refer to.

private:
    void sendFirst(bool ends);
    void sendOrder(const std::vector<ValueId> &order);

    Channel &channel_;
    std::deque<Entry> held_{1};
    std::uint32_t sent_ = 0;
    std::uint32_t settled_ = 0;
    std::vector<ValueId> members_;
    llvm::DenseSet<ValueId> alive_;
};

} // namespace irscope::log
