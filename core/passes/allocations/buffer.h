/// Describes one buffer of lower-allocations: what its marker call requests, and where it is placed.
#pragma once

#include "passes/allocations/extent.h"
#include "passes/allocations/markers.h"

#include <cstdint>
#include <string>

namespace irscope::allocations {

struct Options {
    static constexpr uint64_t defaultStackLimit = 16384;

    bool largeBuffers = false;
    uint64_t stackLimit = defaultStackLimit;
};

/// The size limits from `Options`, clamped to what the target's pointers can address.
struct Limits {
    Limits(const Options &options, const llvm::DataLayout &layout);

    uint64_t addressable;
    uint64_t size;
    uint64_t stack;
    /// The stack bytes that all raised buffers (former `malloc` calls) of one call chain may use together.
    uint64_t raisedStack;
    llvm::Align heapAlignment; ///< What `malloc` guarantees.
};

enum class Placement { Register, Stack, Pseudostack, Heap };

struct Buffer {
    llvm::CallBase *marker = nullptr;
    llvm::SmallVector<llvm::CallBase *, 1> frees;
    std::string name;
    bool adopted = false;
    Request request = Request::Heap;
    bool hasOriginalCalls = false;

    /// The saturating product of the constant factors of the size.
    uint64_t constantBytes = 1;
    bool isConstant = false;
    uint64_t padding = 0;
    llvm::Align alignment; ///< What the elements may need; a slot is also aligned for vectors.

    Placement placement = Placement::Heap;
    int slot = -1;
    std::string reason; ///< Why it has this placement: a sentence without capital and full stop.

    [[nodiscard]] bool canFail() const {
        return placement == Placement::Pseudostack ||
               (placement == Placement::Heap && request != Request::Raised);
    }
};

/// Fills in every field of a buffer but `slot` from its marker. Returns an error message, or "" on success.
[[nodiscard]] std::string readBuffer(Buffer &buffer, const Limits &limits);

} // namespace irscope::allocations
