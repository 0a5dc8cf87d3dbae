/// What happened to each line between two listings of one function.
#pragma once

#include "model/listing.h"

namespace irscope {

enum class LineChange : std::uint8_t { Same, Changed, Added, Removed, MovedFrom, MovedTo };

/// Whether a line so marked is only in the text before.
[[nodiscard]] constexpr bool isOld(LineChange mark) {
    return mark == LineChange::Removed || mark == LineChange::MovedFrom;
}

/// Whether a line so marked is only in the text after.
[[nodiscard]] constexpr bool isNew(LineChange mark) {
    return mark == LineChange::Added || mark == LineChange::MovedTo;
}

/// The character that stands before a marked line, so that colour never has to say it alone.
[[nodiscard]] constexpr char signOf(LineChange mark) {
    return " ~+-<>"[number(mark)];
}

struct Comparison {
    /// A moved line has two entries: one where it was, and one where it is.
    struct Entry {
        LineChange mark = LineChange::Same;
        int before = -1; ///< Index of the line, or -1 for one that is added.
        int after = -1;  ///< Index of the line, or -1 for one that is removed.
        bool textChanged = false;
    };

    /// Of instructions only.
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

    /// The line that an entry stands for where only one can be shown.
    [[nodiscard]] const Line &lineOf(const Entry &entry) const {
        return isOld(entry.mark) ? before.lines[entry.before] : after.lines[entry.after];
    }
};

/// Renumbering is not a change: lines are matched by id.
[[nodiscard]] Comparison compare(Listing before, Listing after);

/// One function or global between two steps; for no id, the module's outline.
[[nodiscard]] Comparison compare(const Trace &trace, ValueId id, StepIndex from, StepIndex to);

/// The functions that change from one step to a later one, or the other way round, in order of appearance.
[[nodiscard]] std::vector<ValueId> functionsChanged(const Trace &trace, StepIndex from, StepIndex to);

} // namespace irscope
