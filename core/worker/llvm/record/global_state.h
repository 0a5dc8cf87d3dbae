/// What the recorder remembers of one function or global between steps.
#pragma once

#include "model/code.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <memory>

namespace llvm {
class GlobalValue;
class MDNode;
class Value;
} // namespace llvm

namespace irscope {

/// One block as it was last recorded. Its addresses may dangle once a pass has run.
struct RecordedBlock {
    /// Marks an operand as an AnnotationId, so that it is never mistaken for a ValueId.
    static constexpr std::uint32_t annotationBit = 1U << 31;

    struct Row {
        const void *address = nullptr;
        /// Set for a debug record. These take no value handles, so one is known by its address and its
        /// variable's.
        const void *variable = nullptr;
        std::uint64_t hash = 0; ///< Of all but its name.
        std::uint64_t nameHash = 0;
        ValueId id{};
        TextId name{};
        TemplateId shape{};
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
        std::uint64_t hash = 0; ///< Of all but the names in it.
        std::uint64_t names = 0;
        std::uint64_t nameHashSum =
            0;                  ///< Of Fingerprinter::sumOfNames. Kept only in functions of many blocks.
        std::uint32_t size = 0; ///< In instructions.
        BlockIndex index{};
        bool affectsMemoryFacts = false; ///< Whether any instruction in it does.
        std::unique_ptr<RecordedBlock> recorded;
    };

    std::vector<Entry> blocks;
    std::uint64_t names = 0; ///< The fingerprint of its table of names.
    std::uint64_t sumOfNames = 0;
    std::uint32_t size = 0;
};

struct GlobalState {
    const llvm::GlobalValue *value = nullptr; ///< Null once it is deleted.
    std::string name;
    bool isFunction = false;
    Version version;
    bool hasBlockAddresses = false;
    bool sent = false;
    std::vector<Instruction> head;
    BodyState body;

    std::uint64_t summaryHash = 0;
    std::uint64_t headerHash = 0;
    const llvm::MDNode *entryCount = nullptr;
    bool isLibraryFunction = false;
    /// Something in it or named by it has been freed, so its fingerprints prove nothing.
    bool dirty = false;
    llvm::DenseSet<const void *>
        freed;             ///< The addresses of its values that were deleted since the last check.
    bool replaced = false; ///< Its value has been deleted since the module's members were last listed.
    std::vector<GlobalState *> referencedByHeader;
    std::vector<GlobalState *> referencedByBody; ///< Now or at any earlier step.
};

} // namespace irscope
