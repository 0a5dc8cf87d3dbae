/// The line-by-line diff of two listings of one function or global. Within a run, lines are matched by their
/// stable ids; between two runs, which share no ids, by their text (see structure.h).
#pragma once

#include "model/listing.h"

namespace irscope {

enum class LineChange : std::uint8_t { Same, Changed, Added, Removed, MovedFrom, MovedTo };

/// Returns true if a line with this mark is shown only on the `before` side.
[[nodiscard]] constexpr bool isOld(LineChange mark) {
    return mark == LineChange::Removed || mark == LineChange::MovedFrom;
}

/// Returns true if a line with this mark is shown only on the `after` side.
[[nodiscard]] constexpr bool isNew(LineChange mark) {
    return mark == LineChange::Added || mark == LineChange::MovedTo;
}

/// Returns the diff sign printed before a line, so that a change is never shown by colour alone.
[[nodiscard]] constexpr char signOf(LineChange mark) {
    return " ~+-<>"[number(mark)];
}

struct Comparison {
    /// A moved line has two entries: one where it was, and one where it is.
    struct Entry {
        LineChange mark = LineChange::Same;
        int before = -1; ///< Index into `before.lines`; -1 for an added line.
        int after = -1;  ///< Index into `after.lines`; -1 for a removed line.
        /// True if the two matched lines differ in more than numbering. A moved line can have changed too.
        bool textChanged = false;
    };

    /// Numbers of instructions; other lines are not counted.
    struct Counts {
        int added = 0;
        int removed = 0;
        int changed = 0;
        int moved = 0;
    };

    Listing before;
    Listing after;
    std::vector<Entry> entries; ///< In reading order: the lines of either side keep their order.
    Counts counts;
    bool differs = false;

    /// Sets `counts` and `differs` from `entries`.
    void countChanges();

    /// Returns the line to show for an entry when there is room for only one side.
    [[nodiscard]] const Line &lineOf(const Entry &entry) const {
        return isOld(entry.mark) ? before.lines[entry.before] : after.lines[entry.after];
    }
};

/// Lists a function or global with its attribute groups, and without the padding before comments. LLVM starts
/// comments at column 40 or 50, which is too far for a side-by-side view.
[[nodiscard]] Listing listForComparison(const Trace &trace, ValueId id, StepIndex step);

/// Compares two listings. Lines are matched by stable id, so renumbering is not a change.
[[nodiscard]] Comparison compare(Listing before, Listing after);

/// Compares one function or global at two steps, or the module's outline if `id` is None.
[[nodiscard]] Comparison compare(const Trace &trace, ValueId id, StepIndex from, StepIndex to);

/// Returns the functions that differ between two steps (given in either order), in order of appearance.
[[nodiscard]] std::vector<ValueId> functionsChanged(const Trace &trace, StepIndex from, StepIndex to);

} // namespace irscope
