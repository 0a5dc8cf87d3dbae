/// Counts the added, removed, moved and changed instructions of a comparison.
#pragma once

#include "analysis/diff/comparison.h"

namespace irscope {

/// Updates `result.counts` and `result.differs` from `result.entries`.
inline void countChanges(Comparison &result) {
    for (const Comparison::Entry &entry : result.entries) {
        result.differs |= entry.mark != LineChange::Same;
        if (result.lineOf(entry).kind == LineKind::Instruction && entry.mark != LineChange::MovedFrom) {
            result.counts.added += entry.mark == LineChange::Added;
            result.counts.removed += entry.mark == LineChange::Removed;
            result.counts.moved += entry.mark == LineChange::MovedTo;
            result.counts.changed += entry.textChanged;
        }
    }
}

} // namespace irscope
