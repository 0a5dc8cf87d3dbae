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

/// The buffers that may be live where one begins, and where it is freed. The second matters if some path
/// reaches a `free` after another one: the slot must not have been handed on by then.
struct Neighbours {
    BufferSet atBeginning;
    BufferSet atEnds;
};

/// Gives each buffer in turn the smallest slot that is free and fits it, or else a new one. New slots for
/// raised buffers are taken from `raisedRoom`, in bytes. A raised buffer for which that is too small stays on
/// the heap.
[[nodiscard]] std::vector<Slot> assignSlots(llvm::MutableArrayRef<Buffer> buffers,
                                            llvm::ArrayRef<Neighbours> neighbours, bool share,
                                            uint64_t &raisedRoom);

} // namespace irscope::allocations
