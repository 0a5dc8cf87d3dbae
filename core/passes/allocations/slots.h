/// Shares stack and pseudostack slots between buffers that are never live together.
#pragma once

#include "passes/allocations/buffer.h"
#include "passes/allocations/lifetimes.h"

#include <vector>

namespace irscope::allocations {

struct Slot {
    Placement placement = Placement::Stack;
    uint64_t bytes = 0; ///< 0 on the pseudostack, where a slot grows.
    llvm::Align alignment;
    bool isShared = false;
};

/// The buffers that may be live where one buffer is allocated, and where it is freed. The latter matter if a
/// path reaches a second `free`: the slot must not have been reused by then.
struct Interference {
    BufferSet atStart;
    BufferSet atEnds;
};

/// Assigns each buffer the smallest free slot that fits, or a new one. New slots for raised buffers are
/// charged to `raisedBudget`, in bytes; a raised buffer that exceeds it stays on the heap.
[[nodiscard]] std::vector<Slot> assignSlots(llvm::MutableArrayRef<Buffer> buffers,
                                            llvm::ArrayRef<Interference> interference, bool share,
                                            uint64_t &raisedBudget);

} // namespace irscope::allocations
