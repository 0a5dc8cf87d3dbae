/// Replaces each value of an illegal type with smaller pieces: vectors with lanes, integers with limbs.
#pragma once

#include "passes/types/legal_types.h"

#include <llvm/IR/IRBuilder.h>

namespace irscope {

using Pieces = llvm::SmallVector<llvm::Value *, 8>;

class PieceRewriter {
public:
    PieceRewriter(llvm::Function &function, const Remarks &remarks)
        : layout_(function.getDataLayout()), builder_(function.getContext()), function_(function),
          remarks_(remarks) {}
    virtual ~PieceRewriter() = default;

    /// Rewrites the function and returns true on success. All blocks must be reachable.
    bool run();

protected:
    [[nodiscard]] virtual bool isSplit(llvm::Type *type) const = 0;
    /// Returns true if the instruction must be replaced: by default, if it defines or uses a split value.
    [[nodiscard]] virtual bool needsRewrite(const llvm::Instruction &instruction) const;
    /// Returns the pieces of a constant, or of a value that stays whole.
    virtual Pieces splitValue(llvm::Value *value) = 0;
    /// Builds the pieces of a split result, or else the one value that replaces the instruction. Empty if
    /// that cannot be done.
    virtual Pieces rewrite(llvm::Instruction &instruction) = 0;

    Pieces piecesOf(llvm::Value *value);

    /// Builds the bits from position `from` on, out of integers that each hold `bits` bits, lowest first.
    /// Positions outside them read as zero.
    llvm::Value *gather(llvm::ArrayRef<llvm::Value *> pieces, unsigned bits, int64_t from, llvm::Type *type);

    /// Builds a load or store like `whole`, of the part at `offset`. `value` is null for a load.
    llvm::Value *accessPart(llvm::Instruction &whole, uint64_t offset, llvm::Type *type, llvm::Value *value);

    const llvm::DataLayout &layout_;
    llvm::IRBuilder<> builder_;

private:
    llvm::Function &function_;
    const Remarks &remarks_;
    llvm::DenseMap<llvm::Value *, Pieces> pieces_;
};

/// Splits illegal vectors into their lanes, which may be integers of odd widths.
bool splitVectors(llvm::Function &function, LegalTypes legal, const Remarks &remarks);

/// Holds each integer of an odd width in an `i32` or `i64`, or beyond 64 bits in several `i32`.
bool widenIntegers(llvm::Function &function, const Remarks &remarks);

} // namespace irscope
