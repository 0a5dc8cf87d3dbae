/// Tells whether code has changed. This runs after every step, so it does little more than read each
/// instruction once.
#pragma once

#include "worker/llvm/record/global_state.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Value.h>

#include <bitset>

namespace llvm {
class BasicBlock;
class DbgRecord;
class Function;
class Instruction;
} // namespace llvm

namespace irscope {

struct IRHash {
    std::uint64_t hash = 0;       ///< Of all but names.
    bool hasFreedAddress = false; ///< It mentions a freed address, so an equal hash proves nothing.

    [[nodiscard]] bool provesUnchanged(std::uint64_t earlier) const {
        return !hasFreedAddress && hash == earlier;
    }
};

class IRHasher {
public:
    /// `freed` holds the addresses of the values that were deleted since the last time.
    explicit IRHasher(const llvm::DenseSet<const void *> &freed);

    [[nodiscard]] IRHash of(const llvm::Instruction &instruction) const;
    [[nodiscard]] IRHash of(const llvm::DbgRecord &record) const;
    [[nodiscard]] IRHash of(const llvm::BasicBlock &block) const;
    /// Of each block. The body as it was tells what to fetch into the cache ahead of time.
    [[nodiscard]] llvm::SmallVector<IRHash, 64> of(const llvm::Function &function,
                                                   const BodyState &old) const;

    /// Differs if a name has come, gone or changed, and at times when none has. It reads only their table, so
    /// it does not show which value has which name.
    [[nodiscard]] static std::uint64_t ofNames(const llvm::Function &function);
    /// The sum of the shares of all the function's names. A share covers the name and its value.
    [[nodiscard]] static std::uint64_t sumOfNames(const llvm::Function &function);
    [[nodiscard]] static std::uint64_t hashOfName(const llvm::ValueName &name);

private:
    template <bool wary>
    struct Sink;

    const llvm::DenseSet<const void *> &freed_;
    std::bitset<4096> mayBeFreed_;
};

} // namespace irscope
