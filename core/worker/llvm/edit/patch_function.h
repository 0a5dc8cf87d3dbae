/// Changes a function in place so that it equals the edited copy parsed from the user's text.
///
/// Values that the user did not change stay the same objects, and so keep their ids and use-list order.
#pragma once

#include "worker/llvm/edit/value_matching.h"

namespace irscope {

class Recorder;

/// Where the edited function differs from the live function, ignoring names.
struct Difference {
    bool inHeader = false;
    bool inBody = false;
};

[[nodiscard]] Difference compare(const llvm::Function &edited, const llvm::Function &live,
                                 const ValueMatching &matching);

/// Makes `live` equal to `edited`, which must be valid, and erases `edited`.
void patchFunction(llvm::Function &edited, llvm::Function &live, const ValueMatching &matching,
                   Recorder *recorder);

/// Returns true if a global, or code outside the block's function, uses the block's address.
[[nodiscard]] bool isAddressUsedOutside(const llvm::BasicBlock &block);

/// Removes the names of a function's arguments, blocks and instructions, as a context that discards names
/// does.
void discardNames(llvm::Function &function);

} // namespace irscope
