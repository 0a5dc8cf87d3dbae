/// Compares code from different traces, which share no ids, by matching its structure.
#pragma once

#include "analysis/diff/comparison.h"
#include "analysis/diff/content_hash.h"

namespace irscope {

/// Maps the id of a value that only one trace has to a "foreign" id, which is unused in the other trace.
[[nodiscard]] constexpr ValueId foreignIdOf(ValueId id) {
    return id == ValueId::None ? id : ValueId{number(id) ^ 1U << 31};
}

[[nodiscard]] constexpr bool isForeign(ValueId id) {
    return number(id) >> 31 != 0;
}

/// Matches the functions and globals of two module snapshots, and compares them. Numbering and the names of
/// locals are ignored; metadata and attribute groups are compared by content. All ids belong to the `after`
/// trace, unless stated otherwise.
class StructureMatch {
public:
    StructureMatch(TraceSnapshot before, TraceSnapshot after);

    [[nodiscard]] TraceSnapshot before() const { return before_.snapshot; }
    [[nodiscard]] TraceSnapshot after() const { return after_.snapshot; }

    /// Returns true if spellings that changed between versions of LLVM are left out.
    [[nodiscard]] bool isNeutral() const { return before_.ignoresSpelling; }
    [[nodiscard]] ContentHasher &hasherBefore() { return before_; }
    [[nodiscard]] ContentHasher &hasherAfter() { return after_; }

    /// Maps a function or global (even a deleted one) to its `after` id; foreign if that trace never had it.
    [[nodiscard]] ValueId idAfter(ValueId before) const;
    /// The inverse of `idAfter`.
    [[nodiscard]] ValueId idBefore(ValueId after) const;

    /// Returns true if a function or global has the same hash on both sides. Much faster than `compare`.
    [[nodiscard]] bool isSame(ValueId id);
    /// Compares one function or global or, if `id` is None, everything except function definitions.
    [[nodiscard]] Comparison compare(ValueId id);
    /// Compares two listings. Both sides of the result use the ids of `after`. Values that only `before` has
    /// get foreign ids, and metadata and attribute groups that only it has become plain text.
    [[nodiscard]] Comparison compare(Listing before, Listing after);

private:
    ContentHasher before_;
    ContentHasher after_;
    std::unordered_map<ValueId, ValueId> idsAfter_;
    std::unordered_map<ValueId, ValueId> idsBefore_;
};

/// Lists a module without its function definitions, whose headers are compared with their bodies.
[[nodiscard]] Listing listGlobals(TraceSnapshot snapshot);

/// Matches the lines of two listings by their text and def-use structure. Returns, for each line of `after`,
/// the index of its match in `before`, or -1. Each line's `content` must be a hash of its text without its
/// locals. Names count last, so two listings that differ only in names match line for line.
[[nodiscard]] std::vector<int> matchByStructure(const Listing &before, const Listing &after);

/// Returns true for an LLVM label. Its `; preds` comment is redundant, and its order changes on reparsing.
[[nodiscard]] inline bool listsPredecessors(const Line &line) {
    return line.kind == LineKind::Label && line.language == Language::Llvm;
}

} // namespace irscope
