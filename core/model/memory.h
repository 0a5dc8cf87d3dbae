/// Facts about a function's memory allocations that need LLVM to compute. A version stores them encoded.
#pragma once

#include "model/ids.h"

#include <cstdint>
#include <vector>

namespace irscope {

/// Where a buffer is stored. Requested means a marker call that lower-allocations has not yet placed.
enum class Placement : std::uint8_t { Requested, Heap, Pseudostack, Stack, Register };

struct Allocation {
    /// Means that a size is known only at run time, or that there is no slot.
    static constexpr int none = -1;

    enum class Source : std::uint8_t {
        Alloca,
        DynamicAlloca,
        Call,    ///< `detail` is the allocator.
        Marker,  ///< `detail` is the request: auto, heap, stack, register, raised or adopted.
        Lowered, ///< `detail` is the reason that lower-allocations gave.
    };

    /// The most serious way in which the pointer escapes the analysis.
    enum class Escape : std::uint8_t { None, Passed, Stored, Returned };

    /// A successor of a branch.
    struct BranchEdge {
        ValueId block{};
        std::uint32_t successor = 0;
    };

    ValueId id{};      ///< The instruction that represents the allocation.
    ValueId storage{}; ///< The alloca that holds it, if any.
    Source source = Source::Alloca;
    Placement placement = Placement::Stack;
    Escape escape = Escape::None;
    TextId name{};     ///< Empty if it is shown by its instruction's number.
    TextId variable{}; ///< The source variable that it is, or that first holds its pointer.
    TextId detail{};
    std::int64_t bytes = none;
    std::int64_t padding = 0;
    std::int32_t slot = none;
    std::int64_t slotBytes = none;       ///< The size of `storage`.
    std::vector<ValueId> lifetimeStarts; ///< If empty, it is live from the function's entry.
    std::vector<ValueId> lifetimeEnds;
    std::vector<BranchEdge> nullEdges; ///< Edges taken only if the allocator returned null.
};

struct MemoryFacts {
    std::vector<Allocation> allocations; ///< In the order of the listing.
};

} // namespace irscope
