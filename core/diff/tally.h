/// Counting what a comparison has found.
#pragma once

#include "diff/comparison.h"

namespace irscope {

/// Adds its entries to its `counts` and `differs`.
inline void tally(Comparison &result) {
    for (const Comparison::Entry &entry : result.entries) {
        result.differs |= entry.mark != Mark::Same;
        if (result.lineOf(entry).kind == LineKind::Instruction && entry.mark != Mark::MovedFrom) {
            result.counts.added += entry.mark == Mark::Added;
            result.counts.removed += entry.mark == Mark::Removed;
            result.counts.moved += entry.mark == Mark::MovedTo;
            result.counts.changed += entry.reworded;
        }
    }
}

} // namespace irscope
