/// The steps of a log, held back for as long as a later dump can still show what they changed.
#pragma once

#include "worker/log/annotations.h"

#include <algorithm>
#include <deque>
#include <variant>

namespace irscope::log {

class PendingSteps {
public:
    struct Entry {
        StepStart start;
        bool awaitsDump = false; ///< A dump before the pass has announced it, and none has come after.
        bool undumped = false;
        std::string output;
        std::vector<std::variant<Version, record::Removed>> changes;
        std::vector<ValueId> order; ///< Of the module's parts, if a dump has shown a new one.
    };

    PendingSteps(Channel &channel, Annotations &annotations) : channel_(channel), annotations_(annotations) {}

    StepIndex begin(StepStart start);
    /// All is known of the steps so far. They are sent as further ones begin.
    void settle() { settleBefore(next(latest())); }
    void settleBefore(StepIndex step) { settled_ = std::max(settled_, number(step)); }
    /// Sends everything. If the latest step crashed, it is left without an end.
    void finish(bool crashed);

    [[nodiscard]] StepIndex latest() const { return StepIndex(sent_ + held_.size() - 1); }
    [[nodiscard]] bool isUnsettled(std::optional<StepIndex> step) const {
        return step && number(*step) >= settled_;
    }
    /// One of the last two, or one that is unsettled.
    Entry &operator[](StepIndex step) { return held_.at(number(step) - sent_); }

private:
    void sendFirst(bool ends);
    void sendOrder(const std::vector<ValueId> &order);

    Channel &channel_;
    Annotations &annotations_;
    std::deque<Entry> held_{1};
    std::uint32_t sent_ = 0;
    std::uint32_t settled_ = 0;
    std::vector<ValueId> members_;
    llvm::DenseSet<ValueId> alive_;
};

} // namespace irscope::log
