/// All that `lower-allocations` decides about one function, before it changes anything.
#pragma once

#include "passes/allocations/slots.h"

#include <optional>
#include <vector>

namespace irscope {
class Remarks;
}

namespace irscope::allocations {

/// The instructions by which a function may be left in one way while it holds heap memory.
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
    /// The function has `llvm.stackrestore`, which would take back stack that a pseudostack slot still uses.
    bool restoresStack = false;
};

/// What the call graph says about the stack that a function's raised buffers may take.
struct StackRoom {
    uint64_t bytes = 0;
    const char *obstacle = nullptr; ///< Why they may take none at all, or null.
};

/// Takes the stack of raised buffers from `room`. Returns nothing if there are errors, each of which is
/// reported.
[[nodiscard]] std::optional<Plan> planAllocations(llvm::Function &function, const Limits &limits,
                                                  StackRoom &room, const Remarks &remarks);

} // namespace irscope::allocations
