/// What LLVM's analyses say about one value of a function. A text that does not apply is empty.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace irscope {

/// A value's place in its function, from 0: the arguments, and then each block followed by its instructions.
enum class LocalIndex : std::uint32_t { None = UINT32_MAX };

struct Explanation {
    /// In the texts below, a local is written as "%", this prefix and its LocalIndex.
    static constexpr std::string_view localPrefix = "irscope.local.";

    enum class Uniformity : std::uint8_t { NotApplicable, Uniform, Divergent };

    struct Dependence {
        std::string kind; ///< LLVM's word, such as "Backward".
        LocalIndex source = LocalIndex::None;
        LocalIndex destination = LocalIndex::None;
    };

    /// The innermost loop around the value.
    struct Loop {
        LocalIndex header = LocalIndex::None;
        std::uint32_t depth = 0;
        std::string backedgeTakenCount;
        std::string tripCount;
        std::string maxTripCount;
        bool isInnermost = false;   ///< LLVM analyses the memory accesses of innermost loops only.
        std::string memoryObstacle; ///< Why its accesses cannot be vectorised; empty if they can.
        std::uint32_t runtimeChecks = 0;
        std::vector<Dependence> dependences; ///< Only those that stop vectorising.
    };

    struct Clobber {
        std::string access;               ///< The load's own, such as "MemoryUse(3)".
        std::string definition;           ///< "liveOnEntry", or a MemoryDef or MemoryPhi.
        std::vector<LocalIndex> clobbers; ///< The MemoryDef's instruction, or those behind the MemoryPhi.
    };

    struct CalleeInstruction {
        LocalIndex instruction = LocalIndex::None; ///< In the callee.
        std::int32_t cost = 0;
    };

    struct Inlining {
        std::string callee; ///< Empty unless the value is a call of a function that has a body.
        /// As print<inline-cost> gives them: for -O2, whatever the attributes and however cold the call is.
        std::int32_t cost = 0;
        std::int32_t threshold = 0;
        std::vector<CalleeInstruction> instructions; ///< Those with a cost, the highest first.
        /// The inliner's decision at the run's level. It has a reason, or else a cost and a threshold.
        bool inlines = false;
        std::string reason;
        std::int32_t decidingCost = 0;
        std::int32_t decidingThreshold = 0;
    };

    std::string knownZero; ///< A mask in hexadecimal, with "0x".
    std::string knownOne;
    std::string knownBits; ///< A '0', '1' or '?' for each bit, the highest first.
    std::string range;
    std::string scev;
    std::string unsignedRange; ///< Of the SCEV.
    std::string signedRange;
    Uniformity uniformity = Uniformity::NotApplicable;
    Loop loop;
    Clobber clobber;
    bool accessesMemory = false; ///< True for an access, a call or a pointer: what can alias.
    std::string alias;           ///< "no", "may", "partial" or "must".
    Inlining inlining;
};

} // namespace irscope
