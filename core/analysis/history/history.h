/// The life of one value: the step that made it, each that changed or moved it, and what became of it.
#pragma once

#include "analysis/history/blame_index.h"

namespace irscope {

struct History {
    /// A value as it stands after a step.
    struct ValueState {
        ValueId global{}; ///< The function or global that it is in.
        ValueId block{};
        ValueId value{}; ///< None for one of LLVM's constants, which has only its text.
        StepIndex step{};
        std::string text;
    };

    /// Another value that has to do with an event.
    struct RelatedValue {
        enum class Kind : std::uint8_t { CopyOf, InPlaceOf, CameFrom, ReplacedBy, WentTo };

        Kind kind = Kind::CopyOf;
        ValueState state;
    };

    struct Event {
        enum class Kind : std::uint8_t { Created, Changed, Moved, Regrouped, Replaced, Deleted };

        Kind kind = Kind::Created;
        StepIndex step{};
        ValueState state; ///< After the step; before it, for what is replaced or deleted.
        std::string from; ///< For a change of block, the name of the one that it left.
        std::string to;   ///< The name of the block that it is in.
        std::vector<RelatedValue> relatedValues;
    };

    std::vector<Event> events; ///< Oldest first. None for a value that the ledger does not know.
};

/// As far as the ledger reaches. Where the trace has no record of a replacement, one is told by the users
/// that outlive the value, if they all read the same other value in its place.
[[nodiscard]] History historyOf(const BlameIndex &blameIndex, ValueId value, StepIndex near);

/// "created", "changed", "moved", "regrouped", "replaced" or "deleted".
[[nodiscard]] const char *nameOf(History::Event::Kind kind);
/// "copy_of", "in_place_of", "came_from", "replaced_by" or "went_to".
[[nodiscard]] const char *nameOf(History::RelatedValue::Kind kind);

/// Such as "moved from block for.body to entry".
[[nodiscard]] std::string summaryOf(const History::Event &event);
/// What goes before a relative's text, such as "as a copy, from clamp, of".
[[nodiscard]] std::string captionOf(const Trace &trace, const History::Event &event,
                                    const History::RelatedValue &relative);

} // namespace irscope
