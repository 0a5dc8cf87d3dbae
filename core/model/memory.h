/// What only LLVM knows of a function's buffers. A version holds it in encoded form.
#pragma once

#include "model/ids.h"

#include <cstdint>
#include <vector>

namespace irscope {

/// Where a buffer lives. A requested one is still a marker, which lower-allocations has yet to place.
enum class Placement : std::uint8_t { Requested, Heap, Pseudostack, Stack, Register };

struct Allocation {
    /// For a size that is known only at run time, and for no slot.
    static constexpr int none = -1;

    enum class Source : std::uint8_t {
        Alloca,
        DynamicAlloca,
        Call,    ///< `detail` is the allocator.
        Marker,  ///< `detail` is what it asks for: auto, heap, stack, register, raised or adopted.
        Lowered, ///< `detail` is the reason that lower-allocations gave.
    };

    /// The furthest that the pointer goes beyond what can be followed.
    enum class Escape : std::uint8_t { None, Passed, Stored, Returned };

    /// A successor of a branch.
    struct BranchEdge {
        ValueId block{};
        std::uint32_t successor = 0;
    };

    ValueId id{};      ///< The instruction that stands for it.
    ValueId storage{}; ///< The alloca that it lives in, if any.
    Source source = Source::Alloca;
    Placement placement = Placement::Stack;
    Escape escape = Escape::None;
    TextId name{};     ///< Empty if it goes by the number of its instruction.
    TextId variable{}; ///< The variable that it is, or that its pointer is first put into.
    TextId detail{};
    std::int64_t bytes = none;
    std::int64_t padding = 0;
    std::int32_t slot = none;
    std::int64_t slotBytes = none;       ///< Of `storage`.
    std::vector<ValueId> lifetimeStarts; ///< Without any, it lives from the function's entry.
    std::vector<ValueId> lifetimeEnds;
    std::vector<BranchEdge> nullEdges; ///< Taken only if the allocator gave no memory.
};

struct MemoryFacts {
    std::vector<Allocation> allocations; ///< In the order of the text.
};

} // namespace irscope
