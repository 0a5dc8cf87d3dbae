/// Follows one source line through a run: the steps that touched its instructions, in each function.
#pragma once

#include "analysis/history/source_map.h"

namespace irscope {

/// What happened in one function to the instructions of a source line.
struct LineHistory {
    struct Event {
        StepIndex step{};
        int instructions = 0; ///< How many the line has after the step.
        Language language = Language::Llvm;
        /// True if the step turned the function into another language. The numbers below are 0 then.
        bool translates = false;
        bool deletesFunction = false;
        int added = 0;
        int removed = 0;
        int changed = 0;
        int moved = 0;    ///< From one block to another. Splitting or merging blocks moves nothing.
        TextId movedTo{}; ///< The name of the block that the first of them went to.
        /// An instruction that the step touched, and its block; from before the step if it was removed.
        ValueId instruction{};
        ValueId block{};
    };

    ValueId function{};
    std::vector<Event> events; ///< Oldest first. The first gave the function the line, and may be the input.
};

/// Returns the line's history in each function that starts or ends with code from it: its own, and those that
/// it was inlined into.
[[nodiscard]] std::vector<LineHistory> followLine(const Trace &trace, SourceMap &map, SourceLine line);

} // namespace irscope
