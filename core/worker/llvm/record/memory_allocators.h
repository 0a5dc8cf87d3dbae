/// Recognises the calls that allocate and free heap memory, and follows a pointer from one to the other.
#pragma once

#include "model/memory.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/IR/Instructions.h>

#include <cstdint>
#include <optional>
#include <utility>

namespace irscope {

struct HeapRequest {
    std::int64_t bytes = -1; ///< -1 if it is known only at run time.
    /// Where the call stores the pointer, if it does not return it.
    const llvm::Value *destination = nullptr;
};

/// Returns the callee's name, or an empty string for an indirect call.
[[nodiscard]] llvm::StringRef calleeOf(const llvm::CallBase &call);

/// Returns true if the call has the signature of posix_memalign, the only allocator that returns no pointer.
[[nodiscard]] bool hasFormOfPosixMemalign(const llvm::CallBase &call);

/// Returns what the call allocates, if anything. The usual allocators are recognised by name, since LLVM
/// knows malloc only by attributes that a pass adds.
[[nodiscard]] std::optional<HeapRequest> heapRequestOf(const llvm::CallBase &call);

/// Returns the pointer that the call frees, or null. llvm.stackrestore and irscope.free count too.
[[nodiscard]] const llvm::Value *releasedBy(const llvm::CallBase &call);

/// Returns `bytes` times a constant, or -1 if either is unknown or the product needs more than 63 bits.
[[nodiscard]] std::int64_t timesConstant(std::int64_t bytes, const llvm::Value *factor);

/// How memory is used through its address, and through pointers at constant offsets from it.
struct FieldUses {
    /// The loads and stores, each with its offset.
    llvm::SmallVector<std::pair<const llvm::Instruction *, std::int64_t>> accesses;
    llvm::SmallVector<const llvm::User *> others; ///< All else that may read a pointer from it.
};

[[nodiscard]] FieldUses fieldUsesOf(const llvm::Value &address);

struct PointerFlow {
    llvm::SmallPtrSet<const llvm::Value *, 16> copies; ///< All values that may point into the memory.
    llvm::SmallVector<const llvm::Instruction *, 4> releases;
    /// The successors that a branch takes when the pointer is null.
    llvm::SmallVector<std::pair<const llvm::BasicBlock *, unsigned>, 2> nullExits;
    const llvm::AllocaInst *variable = nullptr; ///< The local variable that it is stored in directly.
    /// The local variables that it is stored in, each with the offset.
    llvm::SmallVector<std::pair<const llvm::AllocaInst *, std::int64_t>, 1> fields;
    Allocation::Escape escape = Allocation::Escape::None;
};

/// Follows the result of `source`, or the pointer that it stores at `destination`, through casts, offsets,
/// phis, selects, local variables (as unoptimised code needs) and fields of local structs, but through no
/// other memory.
[[nodiscard]] PointerFlow followPointer(const llvm::Instruction &source,
                                        const llvm::Value *destination = nullptr);

} // namespace irscope
