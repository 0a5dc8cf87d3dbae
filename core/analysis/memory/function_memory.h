/// The buffers (stack and heap allocations) of one function after one step: size, placement and live ranges.
#pragma once

#include "analysis/memory/live_ranges.h"
#include "model/capabilities.h"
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
    /// An instruction that starts or ends the buffer's lifetime.
    struct Event {
        double at = 0;
        bool isStart = false;
        ValueId instruction{};
        ValueId block{};
        std::string blockName;
    };

    Allocation facts;
    std::string name; ///< The instruction's number if the buffer is unnamed.
    std::string variable;
    std::string detail;
    ValueId block{}; ///< The block that contains `facts.id`.
    std::vector<Event> events;
    std::vector<LiveRange> liveRanges;
};

/// Totals of the sizes and counts that are known at compile time.
struct MemoryTotals {
    std::int64_t stack = 0; ///< Bytes, counting each slot once and ignoring alignment.
    std::int64_t peak = 0;  ///< The most stack bytes that are live at one point.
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
        int events = 0; ///< The number of lifetime events, which are drawn evenly spaced in the block.
    };

    std::vector<Block> blocks;
    BlockGraph links;
    std::vector<Buffer> buffers; ///< In the order of `MemoryFacts::allocations`.
    MemoryTotals totals;
};

/// Returns why the function's buffers are unknown (no capital or full stop), or an empty string if known.
[[nodiscard]] std::string whyNoMemoryInfo(const FunctionAt &where,
                                          Capabilities capabilities = allCapabilities);

/// Decodes a version's recorded memory facts. Empty if the version is null or not LLVM IR.
[[nodiscard]] MemoryFacts memoryFactsIn(const Trace &trace, const Version *version);

/// Computes the buffers and their live ranges. Empty unless the function has a body in LLVM IR.
[[nodiscard]] FunctionMemory memoryOf(const FunctionAt &where);

/// Returns "requested", "heap", "pseudostack", "stack" or "register".
[[nodiscard]] const char *nameOf(Placement placement);

} // namespace irscope
