/// Compares code from different traces, which share no ids, by matching its structure.
#pragma once

#include "analysis/diff/comparison.h"
#include "analysis/diff/content_hash.h"

namespace irscope {

/// What a thing that only one trace has is called in the other: an id that clashes with none there.
[[nodiscard]] constexpr ValueId foreignIdOf(ValueId id) {
    return id == ValueId::None ? id : ValueId{number(id) ^ 1U << 31};
}

[[nodiscard]] constexpr bool isForeign(ValueId id) {
    return number(id) >> 31 != 0;
}

/// Two states of a module, and which function or global of the one is which of the other. Numbering and the
/// names of locals are no difference, and metadata and attribute groups are compared by content. All ids are
/// those of the trace after, unless said otherwise.
class StructureMatch {
public:
    StructureMatch(TraceSnapshot before, TraceSnapshot after);

    [[nodiscard]] TraceSnapshot before() const { return before_.snapshot; }
    [[nodiscard]] TraceSnapshot after() const { return after_.snapshot; }

    /// Of a function or global before, even if it is gone after; foreign if the trace after never had it.
    [[nodiscard]] ValueId idAfter(ValueId before) const;
    /// The other way round.
    [[nodiscard]] ValueId idBefore(ValueId after) const;

    /// Whether a function or global reads the same on both sides. Much quicker than comparing it.
    [[nodiscard]] bool isSame(ValueId id);
    /// One function or global. For no id, all of the module but the functions that have a body.
    [[nodiscard]] Comparison compare(ValueId id);
    /// Both sides of the result bear the ids after. What only the side before has is foreign, and its
    /// metadata and attribute groups are plain text.
    [[nodiscard]] Comparison compare(Listing before, Listing after);

private:
    ContentHasher before_;
    ContentHasher after_;
    std::unordered_map<ValueId, ValueId> idsAfter_;
    std::unordered_map<ValueId, ValueId> idsBefore_;
};

/// All of a module but the functions that have a body, whose headers are compared with those.
[[nodiscard]] Listing listGlobals(TraceSnapshot moment);

} // namespace irscope
