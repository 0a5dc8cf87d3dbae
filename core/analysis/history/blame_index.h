/// Indexes what each step did to each value of one function or global, for blame and value histories.
///
/// It agrees with comparing each step to the previous step, but reads only the blocks that changed. So
/// renumbering is not a change, and a line that is deleted and recreated with the same text is one value.
#pragma once

#include "analysis/history/clone_source.h"
#include "model/instruction_printer.h"

#include <unordered_set>

namespace irscope {

struct Blame {
    StepIndex created{};
    std::optional<StepIndex> changed; ///< The last step that changed the value's text.
    std::optional<StepIndex> moved;   ///< The last step that moved it between two existing blocks.
};

class BlameIndex {
public:
    struct Entry {
        enum class Kind : std::uint8_t {
            Created,
            Changed,
            Moved,
            Regrouped, ///< The value's block was split or merged.
            Recreated, ///< The value was recreated with the same text and a new id.
            Deleted,
        };

        Kind kind = Kind::Created;
        StepIndex step{};
        ValueId value{};
    };

    enum class Depth : bool { Head, Body };

    /// The trace must outlive the index. The index is empty until `extendTo` is called.
    BlameIndex(const Trace &trace, ValueId global, Depth depth = Depth::Body);

    [[nodiscard]] const Trace &trace() const { return trace_; }
    [[nodiscard]] ValueId global() const { return global_; }
    /// Indexes the steps up to `step`, which must be complete. Returns true if any new change was indexed.
    bool extendTo(StepIndex step);
    [[nodiscard]] StepIndex lastStep() const { return lastStep_; }

    /// Returns all entries of an instruction, argument or block, oldest first; none for an unknown value.
    /// SPIR-V can reuse an id, so the step `near` selects which value is meant.
    [[nodiscard]] std::vector<Entry> entriesOf(ValueId value, StepIndex near) const;
    /// Returns nullopt if the value does not exist after that step.
    [[nodiscard]] std::optional<Blame> blame(ValueId value, StepIndex step) const;
    /// Returns the original of an instruction that `step` copied. The result is cached for the whole step.
    [[nodiscard]] std::optional<CloneSource> cloneSourceOf(ValueId copy, StepIndex step) const;

private:
    struct InstructionInBlock {
        const Instruction *instruction = nullptr;
        ValueId block{};
    };

    /// A node in a value's list of entries. `earlier` is the 1-based index of the previous node, or 0.
    struct Link {
        Entry entry;
        std::uint32_t earlier = 0;
    };

    /// From step `from` on, an id refers to the value `valueIndex`.
    struct IdRange {
        StepIndex from{};
        std::uint32_t valueIndex = 0;
        std::uint32_t earlier = 0;
    };

    void indexVersion(const Version &version);
    void indexHeader(const Version &version);
    void indexBlocks(const Version &version);
    void indexLines(std::span<const InstructionIndex> before, std::span<const InstructionIndex> after,
                    ValueId block);
    void matchById(const Version &version);
    void matchByText(const Version &version);
    void eraseMatchedLines();
    void readNames(const Version &version);
    [[nodiscard]] bool differs(const Instruction &was, const Instruction &is, const Version &version);
    [[nodiscard]] bool isRenamed(TextId was, TextId is, const Version &version) const;

    void addEntry(Entry::Kind kind, ValueId value);
    void bind(ValueId value, std::uint32_t valueIndex);
    [[nodiscard]] std::uint32_t currentValueIndex(ValueId value) const;

    const Trace &trace_;
    ValueId global_;
    Depth depth_;
    StepIndex lastStep_{};
    std::size_t indexedChanges_ = 0; ///< How many of `global_`'s changes have been indexed.
    std::vector<Link> links_;
    std::vector<std::uint32_t> lastLinks_; ///< The latest link of each value, by value index.
    std::vector<IdRange> idRanges_;
    SparseArray<ValueId, std::uint32_t> latestIdRanges_;
    mutable std::unordered_map<StepIndex, std::unordered_map<ValueId, CloneSource>> cloneSources_;

    // Working state for the step that is being indexed.
    StepIndex step_{};
    const Version *old_;
    std::vector<InstructionInBlock> removed_;
    std::vector<InstructionInBlock> added_;
    SparseArray<ValueId, InstructionInBlock *> removedById_; ///< Points into `removed_`.
    std::unordered_set<ValueId> addedOrRemovedBlocks_; ///< Blocks that only one of the two versions has.
    InstructionPrinter before_;
    InstructionPrinter after_;
    SparseArray<BlockIndex, std::uint32_t> blockMarks_;
    SparseArray<InstructionIndex, std::uint32_t> lineMarks_;
    std::uint32_t mark_ = 0;
};

} // namespace irscope
