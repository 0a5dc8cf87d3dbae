/// Changes a live function in place until it reads like a draft.
///
/// What the user left alone stays the very same object, and so keeps its id and its place in use lists.
#pragma once

#include "worker/llvm/edit/value_matching.h"

namespace irscope {

class Recorder;

/// Where a draft differs from the live function in more than names.
struct Difference {
    bool inHeader = false;
    bool inBody = false;
};

[[nodiscard]] Difference compare(const llvm::Function &draft, const llvm::Function &live,
                                 const ValueMatching &pairing);

/// Erases `draft`, which must be valid.
void patchFunction(llvm::Function &draft, llvm::Function &live, const ValueMatching &pairing,
                   Recorder *recorder);

/// Whether a global, or code outside the block's function, holds its address.
[[nodiscard]] bool isAddressUsedOutside(const llvm::BasicBlock &block);

} // namespace irscope
