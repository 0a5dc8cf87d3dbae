/// What the recorder remembers of one function or global between steps.
#pragma once

#include "model/code.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Metadata.h>

#include <memory>

namespace irscope {

/// One block as it was last recorded. Its addresses may dangle once a pass has run.
struct RecordedBlock {
    /// Marks an operand as an AnnotationId, so that it is never mistaken for a ValueId.
    static constexpr std::uint32_t annotationBit = 1U << 31;

    struct Row {
        const void *address = nullptr;
        /// The variable of a debug record, else null. LLVM has no value handles for debug records, so a
        /// record is identified by its address and its variable's address.
        const void *variable = nullptr;
        std::uint64_t hash = 0; ///< Covers everything but the name.
        std::uint64_t nameHash = 0;
        ValueId id{};
        TextId name{};
        TemplateId lineTemplate{};
        AnnotationId location{};
        std::uint32_t firstOperand = 0;
        std::uint32_t endOperand = 0;
        InstructionIndex index{};
    };

    [[nodiscard]] llvm::ArrayRef<std::uint32_t> operandsOf(const Row &row) const {
        return llvm::ArrayRef(operands).slice(row.firstOperand, row.endOperand - row.firstOperand);
    }

    Block block;
    std::vector<Row> rows;
    std::vector<std::uint32_t> operands;
};

struct BodyState {
    struct Entry {
        const llvm::Value *address = nullptr;
        std::uint64_t hash = 0; ///< Covers everything in the block but the names.
        std::uint64_t names = 0;
        /// The block's term in IRHasher::sumOfNames. Kept only in functions with many blocks.
        std::uint64_t nameHashSum = 0;
        std::uint32_t size = 0; ///< The number of instructions.
        BlockIndex index{};
        bool affectsMemoryFacts = false; ///< True if any instruction in the block affects them.
        std::unique_ptr<RecordedBlock> recorded;
    };

    std::vector<Entry> blocks;
    std::uint64_t names = 0; ///< The hash of the function's symbol table.
    std::uint64_t sumOfNames = 0;
    std::uint32_t size = 0;
};

struct GlobalState {
    const llvm::GlobalValue *value = nullptr; ///< Null after LLVM deletes the function or global.
    std::string name;
    bool isFunction = false;
    Version version;
    bool hasBlockAddresses = false;
    bool sent = false;
    std::vector<Instruction> head;
    BodyState body;

    std::uint64_t summaryHash = 0;
    std::uint64_t headerHash = 0;
    std::uint64_t argumentNamesHash = 0;
    const llvm::MDNode *entryCount = nullptr;
    bool isLibraryFunction = false;
    /// True if a value that it contains or refers to was freed, so equal hashes prove nothing.
    bool dirty = false;
    /// The addresses of its values that were deleted since the last check.
    llvm::DenseSet<const void *> freed;
    bool replaced = false; ///< True if `value` was deleted since the module's globals were last listed.
    std::vector<GlobalState *> referencedByHeader;
    std::vector<GlobalState *> referencedByBody; ///< The globals that the body uses now or used earlier.
};

} // namespace irscope
