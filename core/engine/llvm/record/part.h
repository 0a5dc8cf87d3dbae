/// What the recorder remembers of one function or global between steps.
#pragma once

#include "model/code.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <memory>

namespace llvm {
class GlobalValue;
class Value;
} // namespace llvm

namespace irscope {

/// A function's body as it was last recorded, kept flat since it is rebuilt at every change.
struct Body {
    /// Marks an operand as an AnnotationId, so that it is never mistaken for a ValueId.
    static constexpr std::uint32_t annotationBit = 1U << 31;

    struct Row {
        const llvm::Value *value = nullptr; ///< Null for a debug record. Dangling once a pass has run.
        ValueId id{};
        TextId name{};
        ShapeId shape{};
        AnnotationId location{};
        std::uint32_t firstOperand = 0;
        std::uint32_t endOperand = 0;
        InstructionIndex index{};
    };

    struct Run {
        const llvm::Value *value = nullptr;
        std::shared_ptr<Block> block; ///< Shared with the next body if nothing in it changes.
        std::uint64_t print = 0;
        bool reused = false;
        std::uint32_t endRow = 0;
        BlockIndex index{};
    };

    [[nodiscard]] llvm::ArrayRef<std::uint32_t> operandsOf(const Row &row) const {
        return llvm::ArrayRef(operands).slice(row.firstOperand, row.endOperand - row.firstOperand);
    }

    std::vector<Row> rows;
    std::vector<std::uint32_t> operands;
    std::vector<Run> blocks;
    /// Debug records take no value handles. One is known by its address together with its variable's.
    llvm::DenseMap<std::pair<const void *, const void *>, std::uint32_t> debugRows;
    std::uint32_t size = 0;
};

struct Part {
    const llvm::GlobalValue *value = nullptr; ///< Null once it is deleted.
    std::string name;
    bool isFunction = false;
    Version version;
    bool hasBlockAddresses = false;
    bool sent = false;
    std::vector<Instruction> head;
    Body body;

    std::uint64_t briefPrint = 0;
    std::uint64_t headPrint = 0;
    std::uint64_t bodyPrint = 0;
    /// Something in it or named by it has been freed, so its fingerprints prove nothing.
    bool suspect = false;
    llvm::DenseSet<const void *>
        freed;             ///< The addresses of its values that were deleted since the last check.
    bool replaced = false; ///< Its value has been deleted since the module's members were last listed.
    std::vector<Part *> namedByHead;
    std::vector<Part *> namedByBody; ///< Now or at any earlier step.
};

} // namespace irscope
