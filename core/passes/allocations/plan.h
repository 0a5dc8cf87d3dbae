/// The analysis half of lower-allocations: plans the buffers of one function without changing the IR.
#pragma once

#include "passes/allocations/buffer.h"
#include "passes/allocations/lifetimes.h"
#include "passes/remarks.h"

#include <optional>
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

/// Shares stack and pseudostack slots between buffers that are never live together.
/// Assigns each buffer the smallest free slot that fits, or a new one. New slots for raised buffers are
/// charged to `raisedBudget`, in bytes; a raised buffer that exceeds it stays on the heap.
[[nodiscard]] std::vector<Slot> assignSlots(llvm::MutableArrayRef<Buffer> buffers,
                                            llvm::ArrayRef<Interference> interference, bool share,
                                            uint64_t &raisedBudget);

/// The exits of one kind (return or unwind) at which a function may still hold heap memory.
struct Exits {
    std::vector<llvm::Instruction *> instructions;
    BufferSet held; ///< Pseudostack slots are not listed: each exit frees them all.
};

struct Plan {
    llvm::Function *function = nullptr;
    std::vector<Buffer> buffers;
    std::vector<Slot> slots;
    std::vector<llvm::CallBase *> unreachableMarkers;
    Exits returns;
    Exits unwinds; ///< Calls, invokes and resumes.
    bool canFail = false;
    /// True if the function has `llvm.stackrestore`, which would pop stack that a pseudostack slot uses.
    bool restoresStack = false;
};

/// How much stack a function's raised buffers may use, given the call graph.
struct StackBudget {
    uint64_t bytes = 0;
    const char *obstacle = nullptr; ///< Why they may use no stack at all, or null.
};

/// Plans a function and charges its raised buffers to `budget`. Returns nothing after reporting errors.
[[nodiscard]] std::optional<Plan> planAllocations(llvm::Function &function, const Limits &limits,
                                                  StackBudget &budget, const Remarks &remarks);

} // namespace irscope::allocations
