/// What each step did to each value of one function or global, from which blame and histories are read.
///
/// It says what the comparison of each step with the one before says, but looks only at the blocks that
/// changed. So renumbering is no change, and a line that is deleted and made again to the letter lives on.
#pragma once

#include "model/instruction_printer.h"

#include <unordered_set>

namespace irscope {

struct Blame {
    StepIndex created{};
    std::optional<StepIndex> changed; ///< The last step after which it read differently.
    std::optional<StepIndex> moved;   ///< The last that took it from one lasting block to another.
};

class BlameIndex {
public:
    struct Entry {
        enum class Kind : std::uint8_t {
            Created,
            Changed,
            Moved,
            Regrouped, ///< It is in another block because its own was split or merged away.
            Recreated, ///< It goes on under another id.
            Deleted,
        };

        Kind kind = Kind::Created;
        StepIndex step{};
        ValueId value{};
    };

    enum class Depth : bool { Head, Body };

    /// The trace must outlive it. It is empty until it is extended.
    BlameIndex(const Trace &trace, ValueId part, Depth depth = Depth::Body);

    [[nodiscard]] const Trace &trace() const { return trace_; }
    [[nodiscard]] ValueId global() const { return global_; }
    /// Takes in the steps up to this one, to which nothing more may be added. Whether any was news.
    bool extendTo(StepIndex step);
    [[nodiscard]] StepIndex lastStep() const { return lastStep_; }

    /// The whole life of an instruction, argument or block, oldest first. SPIR-V can give an id out again:
    /// `near` says which life is meant. Empty for a value that the function never had.
    [[nodiscard]] std::vector<Entry> entriesOf(ValueId value, StepIndex near) const;
    /// None if the value does not exist after that step.
    [[nodiscard]] std::optional<Blame> blame(ValueId value, StepIndex step) const;

private:
    struct InstructionInBlock {
        const Instruction *instruction = nullptr;
        ValueId block{};
    };

    /// Lists are linked backwards, by places that count from 1.
    struct Link {
        Entry entry;
        std::uint32_t earlier = 0;
    };

    /// From this step on, an id stands for this life.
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
    void readNames(const Version &version);
    [[nodiscard]] bool differs(const Instruction &was, const Instruction &is, const Version &version);
    [[nodiscard]] bool isRenamed(TextId was, TextId is, const Version &version) const;

    void addEntry(Entry::Kind kind, ValueId value);
    void bind(ValueId value, std::uint32_t life);
    [[nodiscard]] std::uint32_t currentValueIndex(ValueId value) const;

    const Trace &trace_;
    ValueId global_;
    Depth depth_;
    StepIndex lastStep_{};
    std::size_t indexedChanges_ = 0; ///< Of the part's changes.
    std::vector<Link> links_;
    std::vector<std::uint32_t> lastLinks_; ///< The last link of each.
    std::vector<IdRange> idRanges_;
    SparseArray<ValueId, std::uint32_t> latestIdRanges_;

    // Of the step that is being taken in.
    StepIndex step_{};
    const Version *old_;
    std::vector<InstructionInBlock> removed_;
    std::vector<InstructionInBlock> added_;
    SparseArray<ValueId, InstructionInBlock *> removedById_; ///< The lines that are gone, by id.
    std::unordered_set<ValueId> addedOrRemovedBlocks_;       ///< Those that only one of the two versions has.
    InstructionPrinter before_;
    InstructionPrinter after_;
    SparseArray<BlockIndex, std::uint32_t> blockMarks_;
    SparseArray<InstructionIndex, std::uint32_t> lineMarks_;
    std::uint32_t mark_ = 0;
};

} // namespace irscope
