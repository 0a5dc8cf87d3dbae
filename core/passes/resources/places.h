/// Where exactly a pointer or handle points: into which resource, and how far in.
///
/// Unlike `findAccesses`, which lists what a pointer may carry, this answers only when there is a single
/// origin.
#pragma once

#include "passes/resources/resource.h"

#include <llvm/IR/IRBuilder.h>

#include <map>

namespace irscope {

struct Place {
    /// A global, a parameter, or the one fetch that stands for all its equals. Null if there is no single
    /// origin.
    llvm::Value *root = nullptr;
    /// Why there is none, as the object of "passes ...". With neither this nor a root, the value is never
    /// computed.
    const char *obstacle = nullptr;

    llvm::Function *getPointer = nullptr; ///< Set once a handle has been turned into a pointer.
    llvm::ConstantInt *member = nullptr;  ///< Its index, for a handle of anything but an array.
    int64_t elementOffset = 0; ///< The part of `offset` that its constant index into an array gave.

    int64_t offset = 0; ///< In bytes, give or take any multiple of `stride`.
    int64_t stride = 0;

    bool operator==(const Place &) const = default;

    [[nodiscard]] bool isKnown() const { return root || obstacle; }
    /// Whether it is just what a resource access yields, with no arithmetic on top.
    [[nodiscard]] bool isPlainAccess() const {
        return stride == 0 && (offset == 0 || offset == elementOffset);
    }
    [[nodiscard]] bool isSameObject(const Place &other) const {
        return root == other.root && getPointer == other.getPointer && member == other.member;
    }
};

/// Picks the fetch that stands for its equals. None may be erased while this lives.
class Roots {
public:
    [[nodiscard]] llvm::Value *of(llvm::CallInst &fetch);

private:
    std::map<std::pair<ResourceIdentity, llvm::Type *>, llvm::Value *> first_;
};

/// The places of all of one function's pointers and handles.
class Places {
public:
    Places(llvm::Function &function, Roots &roots);

    [[nodiscard]] Place of(llvm::Value *value) const;

    /// The pointer's offset in whole units of `unit` bytes, as an `i32` that is computed beside the pointer.
    /// `unit` must divide the place's stride.
    llvm::Value *indexOf(llvm::Value *pointer, int64_t unit);

private:
    [[nodiscard]] Place through(llvm::User &user, Place place) const;
    llvm::Value *computeIndex(llvm::Instruction &pointer, int64_t unit);

    const llvm::DataLayout &layout_;
    llvm::DenseMap<llvm::Value *, Place> places_;
    llvm::DenseMap<llvm::Value *, llvm::Value *> indices_;
};

/// The size of the elements by which the place's resource is indexed.
[[nodiscard]] int64_t unitOf(const Place &place, const llvm::DataLayout &layout);

/// Builds the access to a place in a resource, at `index` units and `extraBytes` from its start.
/// Without an index, the place's own offset is used.
llvm::Value *buildAccess(llvm::IRBuilder<> &builder, const Place &place, llvm::Type *type,
                         llvm::Value *index = nullptr, int64_t extraBytes = 0);

/// For remarks: "binding 1 (smooth.signal)", "@tile".
[[nodiscard]] std::string describe(const Place &place);

/// The same for a plain access, with its element if that is not the first.
[[nodiscard]] std::string describeAccess(const Place &place, const llvm::DataLayout &layout);

} // namespace irscope
