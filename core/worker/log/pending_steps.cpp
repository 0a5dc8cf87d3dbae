#include "worker/log/pending_steps.h"

#include <llvm/ADT/SetVector.h>

namespace irscope::log {

StepIndex PendingSteps::begin(StepStart start) {
    while (sent_ < settled_ && held_.size() > 1)
        sendFirst(true);
    held_.push_back({std::move(start)});
    return latest();
}

StepIndex PendingSteps::beginAfresh(StepStart start) {
    finish(false);
    settled_ = sent_;
    Entry &entry = held_.emplace_back(Entry{std::move(start)});
    for (const ValueId id : std::exchange(members_, {}))
        entry.changes.emplace_back(record::Removed{id});
    return latest();
}

void PendingSteps::finish(bool crashed) {
    while (!held_.empty())
        sendFirst(!crashed || held_.size() > 1);
}

void PendingSteps::sendFirst(bool ends) {
    if (beforeSending)
        beforeSending();
    Entry &entry = held_.front();
    const bool isInput = sent_ == 0;
    if (!isInput)
        channel_.send(std::move(entry.start));
    bool membersDiffer = isInput || !entry.order.empty();
    for (auto &change : entry.changes) {
        if (Version *version = std::get_if<Version>(&change)) {
            if (alive_.insert(version->id).second) {
                members_.push_back(version->id);
                membersDiffer = true;
            }
            channel_.send(std::move(*version));
        } else {
            membersDiffer |= alive_.erase(std::get<record::Removed>(change).id);
            channel_.send(std::get<record::Removed>(change));
        }
    }
    if (membersDiffer)
        sendOrder(entry.order);
    if (!entry.output.empty())
        channel_.send(record::Output{std::move(entry.output)});
    if (!isInput && ends)
        channel_.send(record::StepEnd{.changedWithoutDump = entry.changedWithoutDump});
    held_.pop_front();
    ++sent_;
}

void PendingSteps::sendOrder(const std::vector<ValueId> &order) {
    llvm::SetVector<ValueId> members(order.begin(), order.end());
    members.insert_range(members_);
    members_.assign(members.begin(), members.end());
    std::erase_if(members_, [&](ValueId id) { return !alive_.contains(id); });
    channel_.send(record::ModuleOrder{members_});
}

} // namespace irscope::log
