/// Pointer analysis that finds the resource that a pointer or handle points into, and the offset.
///
/// Unlike `findAccesses`, which lists what a pointer may carry, this answers only when there is a single
/// origin.
#pragma once

#include "passes/resources/resource.h"

#include <llvm/IR/IRBuilder.h>

#include <map>

namespace irscope {

struct PointerInfo {
    /// A global, a parameter, or the canonical one of equal fetches. Null if there is no single origin.
    llvm::Value *root = nullptr;
    /// Why `root` is null, worded to follow "passes". If this is null too, the value is never computed.
    const char *obstacle = nullptr;

    llvm::Function *getPointer = nullptr; ///< Set once a handle has been turned into a pointer.
    llvm::ConstantInt *member = nullptr;  ///< The `getpointer` index, unless the handle is of an array.
    int64_t elementOffset = 0; ///< The part of `offset` that comes from a constant `getpointer` index.

    int64_t offset = 0; ///< In bytes, plus an unknown multiple of `stride`.
    int64_t stride = 0;

    bool operator==(const PointerInfo &) const = default;

    [[nodiscard]] bool isKnown() const { return root || obstacle; }
    /// Returns true if the pointer is the direct result of a resource access, with no arithmetic on top.
    [[nodiscard]] bool isPlainAccess() const {
        return stride == 0 && (offset == 0 || offset == elementOffset);
    }
    [[nodiscard]] bool isSameObject(const PointerInfo &other) const {
        return root == other.root && getPointer == other.getPointer && member == other.member;
    }
};

/// Maps equal resource fetches to one canonical call. No fetch may be erased while this object lives.
class FetchCache {
public:
    [[nodiscard]] llvm::Value *of(llvm::CallInst &fetch);

private:
    std::map<std::pair<ResourceIdentity, llvm::Type *>, llvm::Value *> first_;
};

/// Computes a `PointerInfo` for each pointer and handle of one function.
class PointerAnalysis {
public:
    PointerAnalysis(llvm::Function &function, FetchCache &fetches);

    [[nodiscard]] PointerInfo of(llvm::Value *value) const;

    /// Builds the pointer's offset, in units of `unit` bytes, as an `i32` beside the pointer.
    /// `unit` must divide the pointer's stride.
    llvm::Value *indexOf(llvm::Value *pointer, int64_t unit);

private:
    [[nodiscard]] PointerInfo through(llvm::User &user, PointerInfo info) const;
    llvm::Value *computeIndex(llvm::Instruction &pointer, int64_t unit);

    const llvm::DataLayout &layout_;
    llvm::DenseMap<llvm::Value *, PointerInfo> infos_;
    llvm::DenseMap<llvm::Value *, llvm::Value *> indices_;
};

/// Returns the size of the elements by which the resource is indexed.
[[nodiscard]] int64_t unitOf(const PointerInfo &info, const llvm::DataLayout &layout);

/// Builds a pointer into a resource, at `index` units and `extraBytes` from its start.
/// Without an index, the offset in `info` is used.
llvm::Value *buildAccess(llvm::IRBuilder<> &builder, const PointerInfo &info, llvm::Type *type,
                         llvm::Value *index = nullptr, int64_t extraBytes = 0);

/// Names the resource for a remark: "binding 1 (smooth.signal)", "@tile".
[[nodiscard]] std::string describe(const PointerInfo &info);

/// Like `describe`, for a plain access. Adds the element if it is not the first.
[[nodiscard]] std::string describeAccess(const PointerInfo &info, const llvm::DataLayout &layout);

} // namespace irscope
