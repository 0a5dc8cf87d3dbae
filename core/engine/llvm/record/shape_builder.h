/// Turns text that LLVM has printed into a shape, by cutting out the names and numbers in it.
///
/// The text comes from IR that is detached from its module. That is quick, since LLVM then numbers nothing,
/// and it prints metadata and unnamed types by address, which tells exactly what was meant.
#pragma once

#include "engine/llvm/record/fillers.h"
#include "model/code.h"

#include <llvm/IR/DerivedTypes.h>

#include <deque>

namespace irscope {

/// Numbers unnamed struct types as the input does. LLVM renumbers them as they fall out of use; this does
/// not.
class TypeNumbers {
public:
    explicit TypeNumbers(const llvm::Module &module);
    unsigned of(std::uintptr_t address) {
        return numbers_.try_emplace(address, numbers_.size()).first->second;
    }
    [[nodiscard]] const std::vector<llvm::StructType *> &inputTypes() const { return inputTypes_; }

private:
    llvm::DenseMap<std::uintptr_t, unsigned> numbers_;
    std::vector<llvm::StructType *> inputTypes_;
};

class ShapeBuilder {
public:
    ShapeBuilder(LineKind kind, Fillers &fillers, const llvm::Module &module, TypeNumbers &types)
        : shape_{.kind = kind}, fillers_(fillers), module_(module), types_(types) {}

    /// A name for a stand-in of `value`. Where it is printed, `printed` makes a hole for the value.
    [[nodiscard]] std::string standInName(const llvm::Value *value);
    /// LLVM prints unnamed globals within constants all alike, so it must be told which to expect, in order.
    void expectGlobalsIn(const llvm::Value *operand);
    /// The attribute group that the next " #-1" stands for.
    void expectAttributes(llvm::AttributeSet attributes) { attributes_ = attributes; }

    ShapeBuilder &literal(llvm::StringRef text);
    ShapeBuilder &printed(llvm::StringRef text);
    ShapeBuilder &hole(Filler filler);
    ShapeBuilder &hole(Hole::Kind kind);
    /// As an operand of a metadata node or a debug record.
    ShapeBuilder &metadata(const llvm::Metadata *metadata);

    [[nodiscard]] Shape take() { return std::move(shape_); }

private:
    ShapeBuilder &typedValue(const llvm::Value *value);
    void name(llvm::StringRef token);

    Shape shape_;
    Fillers &fillers_;
    const llvm::Module &module_;
    TypeNumbers &types_;
    std::deque<const llvm::Value *> unnamedGlobals_;
    llvm::AttributeSet attributes_;
};

} // namespace irscope
