/// Records the states of one MLIR function or global as versions, whose operations keep their ids.
#pragma once

#include "worker/log/mlir/operation_matching.h"

namespace irscope::log::mlir {

class OperationRecorder {
public:
    enum class Form : std::uint8_t {
        One,     ///< One operation, with its regions.
        Several, ///< Operations in a row, which become one block.
        Brace,   ///< The line that opens or closes a module.
    };

    explicit OperationRecorder(ValueId id) : id_(id) {}

    /// Returns the new version, or nothing if it equals the last. `indent` is the one that it has in its
    /// module.
    [[nodiscard]] std::optional<Version> record(llvm::StringRef text, Form form, const std::string &name,
                                                std::size_t indent, Aliases &aliases, Tables &tables);

    [[nodiscard]] ValueId id() const { return id_; }
    [[nodiscard]] bool isRecorded() const { return version_.id != ValueId::None; }
    [[nodiscard]] bool isFunction() const { return isRecorded() && version_.kind == Version::Kind::Function; }
    /// Returns the text last recorded, as it was dumped.
    [[nodiscard]] const std::string &text() const { return text_; }
    /// Appends that text, with the indent that it has in its module.
    void print(std::string &module) const;

private:
    /// A line as it was last recorded.
    struct RecordedLine {
        Instruction instruction;
        InstructionIndex index{};
        llvm::SmallVector<ValueId, 1> definitions;
        ValueId nextPart{};    ///< The closing line that follows it in the same operation.
        ValueId regionEntry{}; ///< The first block of the region that it opens.
    };

    [[nodiscard]] bool meansTheSame(Aliases &aliases);
    [[nodiscard]] std::vector<ValueId> assignIds(const ParsedOperation &parsed, const Operations &operations,
                                                 bool hasHeader, Tables &tables) const;
    void matchArguments(const ParsedOperation &parsed, const Operations &operations,
                        llvm::ArrayRef<int> origins, std::vector<ValueId> &ids) const;
    [[nodiscard]] std::vector<InstructionIndex>
    recordLines(const ParsedOperation &parsed, llvm::ArrayRef<ValueId> ids, Version &version, Tables &tables);
    void recordBlocks(const ParsedOperation &parsed, llvm::ArrayRef<ValueId> ids, bool hasHeader,
                      Version &version, Tables &tables);

    ValueId id_;
    std::string text_;
    std::size_t dumpedIndent_ = 0;
    std::uint64_t placeHash_ = 0; ///< Of its name and indent.
    std::uint64_t aliasesHash_ = 0;
    std::vector<std::pair<std::string, Alias>> aliases_;
    Version version_;
    Operations operations_;
    llvm::DenseMap<ValueId, RecordedLine> lines_;
    llvm::DenseMap<ValueId, std::pair<Block, BlockIndex>> blocks_;
};

} // namespace irscope::log::mlir
