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

/// Nothing if there are errors, each of which is reported.
[[nodiscard]] std::optional<Plan> planAllocations(llvm::Function &function, const Limits &limits,
                                                  const Remarks &remarks);

} // namespace irscope::allocations
