/// One buffer: what its marker asks for, and where it is to live.
#pragma once

#include "passes/allocations/markers.h"

#include <cstdint>
#include <string>

namespace irscope::allocations {

struct Options {
    static constexpr uint64_t defaultStackLimit = 16384;

    bool largeBuffers = false;
    uint64_t stackLimit = defaultStackLimit;
};

/// The options, cut down to what the target's pointers can span.
struct Limits {
    Limits(const Options &options, const llvm::DataLayout &layout);

    uint64_t addressable;
    uint64_t size;
    uint64_t stack;
    /// The stack that all raised buffers of a chain of calls may take. The program did not ask for any.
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

    /// The product of the size's constant factors. It saturates.
    uint64_t constantBytes = 1;
    bool isConstant = false;
    uint64_t padding = 0;
    llvm::Align alignment; ///< What the elements may need; a slot is also aligned for vectors.

    Placement placement = Placement::Heap;
    int slot = -1;
    std::string reason; ///< A sentence, without its capital and full stop.

    [[nodiscard]] bool canFail() const {
        return placement == Placement::Pseudostack ||
               (placement == Placement::Heap && request != Request::Raised);
    }
};

/// Returns null if the extent is known only at run time. The C header clamps an unsigned extent with
/// `llvm.umin`, which `sroa` does not fold.
[[nodiscard]] const llvm::ConstantInt *constantExtent(const llvm::Value &extent);

/// Fills in a buffer from its marker, but for the slot. Gives what is wrong with the marker, or nothing.
[[nodiscard]] std::string readBuffer(Buffer &buffer, const Limits &limits);

} // namespace irscope::allocations
