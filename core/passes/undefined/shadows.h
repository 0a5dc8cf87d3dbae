/// Builds the code that computes shadows: the values that say how well defined other values are.
#pragma once

#include "passes/undefined/interface.h"

#include <llvm/IR/IRBuilder.h>

namespace irscope::undefined {

/// The shadow of a scalar or a vector. Both parts have one element for each lane.
struct Leaf {
    llvm::Value *origin = nullptr;
    /// A pointer's provenance, or its address on the way to a byval parameter. For other values, the bits
    /// that are undef or unspecified.
    llvm::Value *bits = nullptr;
};

/// The leaves of a value in order. Only an aggregate has more than one.
using Shadow = llvm::SmallVector<Leaf, 1>;

struct LeafType {
    llvm::Type *type = nullptr;
    std::uint64_t offset = 0; ///< In memory, from the start of the whole value.
};

[[nodiscard]] llvm::SmallVector<LeafType, 1> leavesOf(llvm::Type *type, const llvm::DataLayout &layout);
/// Returns false for a type that cannot have a shadow, such as a scalable vector.
[[nodiscard]] bool canHaveShadow(llvm::Type *type, const llvm::DataLayout &layout);
[[nodiscard]] llvm::Type *originTypeOf(llvm::Type *leaf);
[[nodiscard]] llvm::Type *bitsTypeOf(llvm::Type *leaf);
[[nodiscard]] bool isZero(const llvm::Value *value);

class ShadowBuilder : public llvm::IRBuilder<> {
public:
    explicit ShadowBuilder(llvm::GlobalVariable &state) : IRBuilder(state.getContext()), state_(state) {}

    /// Loads from this offset in the State.
    [[nodiscard]] llvm::Value *read(llvm::Type *type, std::size_t offset);
    void write(llvm::Value *value, std::size_t offset);
    llvm::Value *hook(Hook which, llvm::ArrayRef<llvm::Value *> arguments);
    llvm::Value *originFromHook(Hook which, llvm::ArrayRef<llvm::Value *> arguments) {
        return CreateTrunc(hook(which, arguments), getInt32Ty());
    }

    [[nodiscard]] static Leaf clean(llvm::Type *leaf);
    [[nodiscard]] llvm::Value *worst(llvm::Value *first, llvm::Value *second);
    [[nodiscard]] llvm::Value *worstLane(llvm::Value *origins);
    /// Gives the origins the lanes of a leaf's type. Where the counts differ, each gets the worst of all.
    [[nodiscard]] llvm::Value *spread(llvm::Value *origins, llvm::Type *leaf);
    /// Does the same for a bitcast, in which a lane has the origins only of the lanes that it overlaps.
    [[nodiscard]] llvm::Value *regroup(llvm::Value *origins, llvm::Type *leaf);
    /// Returns `origin` in the lanes in which the condition holds, and 0 in the others.
    [[nodiscard]] llvm::Value *when(llvm::Value *condition, Origin origin);
    [[nodiscard]] llvm::Value *hasCause(llvm::Value *origins, Cause cause);
    [[nodiscard]] llvm::Value *isPoison(llvm::Value *origins);
    [[nodiscard]] llvm::Value *isOutside(llvm::Value *value, const llvm::ConstantRange &range);
    [[nodiscard]] llvm::Value *isMisaligned(llvm::Value *pointer, std::uint64_t alignment);
    [[nodiscard]] llvm::Value *select(llvm::Value *condition, llvm::Value *first, llvm::Value *second);

    /// Returns a leaf in which the origins affect all bits. A pointer's provenance is not known.
    [[nodiscard]] Leaf whole(llvm::Value *origins, llvm::Type *leaf);
    /// Returns a leaf in which only these bits are affected. Poison still affects all.
    [[nodiscard]] Leaf partly(llvm::Value *origins, llvm::Value *bits);
    /// Adds origins, which affect all bits, to a leaf of this type.
    [[nodiscard]] Leaf with(const Leaf &leaf, llvm::Value *origins, llvm::Type *type);

private:
    llvm::GlobalVariable &state_;
};

} // namespace irscope::undefined
