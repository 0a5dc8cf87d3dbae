#include "passes/allocations/plan.h"

#include <algorithm>
#include <set>
#include <tuple>

using namespace llvm;

namespace irscope::allocations {
namespace {

class SlotAllocator {
public:
    SlotAllocator(MutableArrayRef<Buffer> buffers, bool share, uint64_t &raisedBudget)
        : buffers_(buffers), share_(share), raisedBudget_(raisedBudget) {}

    void assign(unsigned number, const Interference &interference) {
        Buffer &buffer = buffers_[number];
        updateLiveSet(interference.atStart);
        // Two live buffers have different addresses, even if they are empty.
        const uint64_t bytes =
            buffer.placement == Placement::Stack ? std::max<uint64_t>(buffer.constantBytes, 1) : 0;
        buffer.slot = share_ ? smallestFree(buffer.placement, bytes, number, interference.atEnds) : -1;
        if (buffer.slot < 0 && buffer.hasOriginalCalls) {
            if (bytes > raisedBudget_) {
                buffer.placement = Placement::Heap;
                buffer.reason =
                    "raised buffers of this function and its callees already take enough of the stack";
                return;
            }
            raisedBudget_ -= bytes;
        }
        if (buffer.slot < 0) {
            buffer.slot = slots.size();
            slots.push_back({buffer.placement, bytes});
            uses_.emplace_back();
            idle_.insert(keyOf(buffer.slot));
        } else {
            slots[buffer.slot].isShared = true;
            buffer.reason += ", and it can share a slot with '" +
                             buffers_[uses_[buffer.slot].members.find_last()].name +
                             "', which is never live at the same time";
        }
        slots[buffer.slot].alignment = std::max(slots[buffer.slot].alignment, buffer.alignment);
        SlotUse &use = uses_[buffer.slot];
        use.members.set(number);
        use.conflicts |= interference.atStart;
        use.conflicts |= interference.atEnds;
        assigned_.set(number);
    }

    std::vector<Slot> slots;

private:
    struct SlotUse {
        BufferSet members;
        BufferSet conflicts;
        unsigned live = 0;
    };
    using Key = std::tuple<Placement, uint64_t, int>;

    [[nodiscard]] Key keyOf(int slot) const { return {slots[slot].placement, slots[slot].bytes, slot}; }

    /// Updates the idle slots from the change in the live set, so that slots that stay busy cost no time.
    void updateLiveSet(const BufferSet &live) {
        BufferSet now = live & assigned_;
        for (const unsigned ended : live_ - now)
            if (const int slot = buffers_[ended].slot; --uses_[slot].live == 0)
                idle_.insert(keyOf(slot));
        for (const unsigned begun : now - live_)
            if (const int slot = buffers_[begun].slot; uses_[slot].live++ == 0)
                idle_.erase(keyOf(slot));
        live_ = std::move(now);
    }

    [[nodiscard]] int smallestFree(Placement placement, uint64_t bytes, unsigned number,
                                   const BufferSet &liveAtEnds) const {
        for (auto key = idle_.lower_bound({placement, bytes, 0});
             key != idle_.end() && std::get<Placement>(*key) == placement; ++key) {
            const SlotUse &use = uses_[std::get<int>(*key)];
            if (!use.conflicts.test(number) && !use.members.intersects(liveAtEnds))
                return std::get<int>(*key);
        }
        return -1;
    }

    MutableArrayRef<Buffer> buffers_;
    bool share_;
    uint64_t &raisedBudget_;
    std::vector<SlotUse> uses_;
    std::set<Key> idle_;
    BufferSet assigned_;
    BufferSet live_;
};

} // namespace

std::vector<Slot> assignSlots(MutableArrayRef<Buffer> buffers, ArrayRef<Interference> interference,
                              bool share, uint64_t &raisedBudget) {
    SlotAllocator allocator(buffers, share, raisedBudget);
    for (const auto &[number, buffer] : enumerate(buffers))
        if (buffer.placement == Placement::Stack || buffer.placement == Placement::Pseudostack)
            allocator.assign(number, interference[number]);
    return std::move(allocator.slots);
}

} // namespace irscope::allocations
