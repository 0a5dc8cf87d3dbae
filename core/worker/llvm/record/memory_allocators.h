/// Which calls take memory from the heap, and which give it back.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>

namespace llvm {
class CallBase;
class Value;
} // namespace llvm

namespace irscope {

struct HeapRequest {
    std::int64_t bytes = -1; ///< -1 if it is known only at run time.
    /// Where the call stores the pointer, if it does not return it.
    const llvm::Value *destination = nullptr;
};

/// Empty for an indirect call.
[[nodiscard]] llvm::StringRef calleeOf(const llvm::CallBase &call);

/// That is the one allocator which returns no pointer.
[[nodiscard]] bool hasFormOfPosixMemalign(const llvm::CallBase &call);

/// The usual allocators are known by name, since LLVM knows malloc only by attributes that a pass adds.
[[nodiscard]] std::optional<HeapRequest> heapRequestOf(const llvm::CallBase &call);

/// The pointer whose memory the call gives back, also to the stack or through a marker; null for none.
[[nodiscard]] const llvm::Value *releasedBy(const llvm::CallBase &call);

/// `bytes` times a constant; -1 if either is not known, or the product needs more than 63 bits.
[[nodiscard]] std::int64_t timesConstant(std::int64_t bytes, const llvm::Value *factor);

} // namespace irscope
