/// The buffers of one function after one step: their sizes, places and lifetimes.
#pragma once

#include "analysis/memory/live_ranges.h"
#include "model/code.h"
#include "model/memory.h"

#include <string>
#include <vector>

namespace irscope {

class Trace;

struct FunctionAt {
    const Trace &trace;
    StepIndex step{};
    ValueId function{};
};

struct Buffer {
    /// An instruction that begins or ends its life.
    struct Event {
        double at = 0;
        bool isStart = false;
        ValueId instruction{};
        ValueId block{};
        std::string blockName;
    };

    Allocation facts;
    std::string name; ///< Its instruction's number if it has none.
    std::string variable;
    std::string detail;
    ValueId block{}; ///< Of `facts.id`.
    std::vector<Event> events;
    std::vector<LiveRange> liveRanges;
};

/// Sums of what is known before the program runs.
struct MemoryTotals {
    std::int64_t stack = 0; ///< Each slot once, with nothing for alignment.
    std::int64_t peak = 0;  ///< The most stack that is live at one place.
    std::int64_t heap = 0;
    int slotCount = 0;
    int dynamicOnStack = 0; ///< Buffers that take more stack at run time.
    int onHeap = 0;
    int unsizedOnHeap = 0;
    int requested = 0;
    bool operator==(const MemoryTotals &) const = default;
};

struct FunctionMemory {
    struct Block {
        ValueId id{};
        std::string name;
        bool isNamed = false;
        int events = 0; ///< They are spaced evenly through it, in their order.
    };

    std::vector<Block> blocks;
    BlockGraph links;
    std::vector<Buffer> buffers; ///< In the order of the facts.
    MemoryTotals totals;
};

/// Why there is no telling what buffers it has, as a sentence without its capital and full stop; else empty.
[[nodiscard]] std::string whyNoMemoryInfo(const FunctionAt &place, bool isLog);

/// Empty for no version, and for one that is not LLVM IR.
[[nodiscard]] MemoryFacts memoryFactsIn(const Trace &trace, const Version *version);

/// Empty unless the function has a body in LLVM IR.
[[nodiscard]] FunctionMemory memoryOf(const FunctionAt &place);

/// "requested", "heap", "pseudostack", "stack" or "register".
[[nodiscard]] const char *nameOf(Placement placement);

} // namespace irscope
