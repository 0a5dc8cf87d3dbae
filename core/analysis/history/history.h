/// The history of one value: the steps that created, changed, moved, replaced and deleted it.
#pragma once

#include "analysis/history/blame_index.h"

namespace irscope {

struct History {
    /// A value's location and text after a step.
    struct ValueState {
        ValueId global{}; ///< The function or global that contains the value.
        ValueId block{};
        ValueId value{}; ///< None for an LLVM constant, which has only its text.
        StepIndex step{};
        std::string text;
    };

    /// Another value that is involved in an event.
    struct RelatedValue {
        enum class Kind : std::uint8_t {
            CopyOf,
            InPlaceOf,
            CameFrom,
            ReplacedBy,
            WentTo,
            SplitFrom,
            SplitInto,
            SpillCode
        };

        Kind kind = Kind::CopyOf;
        ValueState state;
    };

    struct Event {
        enum class Kind : std::uint8_t {
            Created,
            Changed,
            Moved,
            Regrouped,
            Replaced,
            Deleted,
            Split,
            Spilled
        };

        Kind kind = Kind::Created;
        StepIndex step{};
        ValueState state; ///< After the step; for Replaced and Deleted, before the step.
        std::string from; ///< For Moved and Regrouped, the name of the old block.
        std::string to;   ///< The name of the block that contains the value.
        std::vector<RelatedValue> relatedValues;
    };

    std::vector<Event> events; ///< Oldest first. Empty if the blame index does not know the value.
};

/// Builds a value's history up to the last indexed step. If the trace recorded no replacement, one is
/// inferred when all surviving users now use the same other value. An IR value and the machine instruction
/// that was selected for it share one history.
[[nodiscard]] History historyOf(const BlameIndex &blameIndex, ValueId value, StepIndex near);

/// These return the enumerator in lower case, such as "created" or "copy_of".
[[nodiscard]] const char *nameOf(History::Event::Kind kind);
[[nodiscard]] const char *nameOf(History::RelatedValue::Kind kind);

/// Describes an event, such as "moved from block for.body to entry".
[[nodiscard]] std::string summaryOf(const History::Event &event);
/// Returns the words shown before a related value's text, such as "as a copy, from clamp, of". With
/// `demangles` off, the function is named by its symbol.
[[nodiscard]] std::string captionOf(const Trace &trace, const History::Event &event,
                                    const History::RelatedValue &related, bool demangles = true);

} // namespace irscope
