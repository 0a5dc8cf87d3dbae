/// Hashes instructions, blocks and value names to detect changes in a function. This runs after every step,
/// so it does little more than read each instruction once.
#pragma once

#include "worker/llvm/record/global_state.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Value.h>

#include <bitset>

namespace irscope {

struct IRHash {
    std::uint64_t hash = 0;       ///< Covers everything but value names.
    bool hasFreedAddress = false; ///< True if a freed address was hashed, so an equal hash proves nothing.

    [[nodiscard]] bool provesUnchanged(std::uint64_t earlier) const {
        return !hasFreedAddress && hash == earlier;
    }
};

class IRHasher {
public:
    /// `freed` holds the addresses of the values that were deleted since the last check.
    explicit IRHasher(const llvm::DenseSet<const void *> &freed);

    [[nodiscard]] IRHash of(const llvm::Instruction &instruction) const;
    [[nodiscard]] IRHash of(const llvm::DbgRecord &record) const;
    [[nodiscard]] IRHash of(const llvm::BasicBlock &block) const;
    /// Returns the hash of each block. `old` is used only to prefetch instructions into the CPU cache.
    [[nodiscard]] llvm::SmallVector<IRHash, 64> of(const llvm::Function &function,
                                                   const BodyState &old) const;

    /// Returns a hash of the symbol table. It differs if a name was added, removed or changed, and sometimes
    /// without that. It does not show which value has which name.
    [[nodiscard]] static std::uint64_t ofNames(const llvm::Function &function);
    /// Returns the sum of `hashOfName` over the function's names. Each term covers a name and its value.
    [[nodiscard]] static std::uint64_t sumOfNames(const llvm::Function &function);
    [[nodiscard]] static std::uint64_t hashOfName(const llvm::ValueName &name);

private:
    template <bool checkFreed>
    struct Sink;

    const llvm::DenseSet<const void *> &freed_;
    std::bitset<4096> mayBeFreed_;
};

} // namespace irscope
