/// Builds a line template from text that LLVM printed, by replacing names and numbers with placeholders.
///
/// The text comes from IR that is detached from its module. That is quick, since LLVM then numbers nothing,
/// and it prints metadata and unnamed types by address, which tells exactly what was meant.
#pragma once

#include "model/code.h"
#include "worker/llvm/record/operands.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/DerivedTypes.h>

#include <deque>

namespace irscope {

/// The struct types that the module has used so far. An unnamed one keeps its number, although LLVM renumbers
/// them as they fall out of use.
class TypeNumbers {
public:
    explicit TypeNumbers(const llvm::Module &module);

    /// Adds the type and the struct types that it contains.
    void add(llvm::Type *type);
    unsigned numberOf(const llvm::Type *type) {
        return numbers_.try_emplace(type, numbers_.size()).first->second;
    }
    /// Returns true if a type has been renamed since the last call.
    bool updateNames(const llvm::Module &module);
    [[nodiscard]] const std::vector<llvm::StructType *> &inputTypes() const { return inputTypes_; }
    [[nodiscard]] std::size_t size() const { return types_.size(); }
    [[nodiscard]] const llvm::StructType &operator[](std::size_t index) const { return *types_[index].first; }

private:
    void addAllIn(const llvm::Module &module);

    llvm::DenseMap<const llvm::Type *, unsigned> numbers_;
    llvm::DenseSet<const llvm::Type *> seen_;
    std::vector<llvm::StructType *> inputTypes_;
    std::vector<std::pair<llvm::StructType *, std::string>> types_; ///< Each type and its last known name.
};

/// Functions that LLVM has queued for deletion. Metadata that names one is printed as it will be after that.
using DeadFunctions = llvm::DenseSet<const llvm::Value *>;

class TemplateBuilder {
public:
    TemplateBuilder(LineKind kind, OperandList &operandRefs, const llvm::Module &module, TypeNumbers &types,
                    const DeadFunctions &dead)
        : template_{.kind = kind}, operandRefs_(operandRefs), module_(module), types_(types), dead_(dead) {}

    /// Returns a name for a stand-in of `value`. `printed` replaces that name with a placeholder for `value`.
    [[nodiscard]] std::string placeholderName(const llvm::Value *value);
    /// Queues the unnamed globals in a constant, in order. LLVM prints them all alike, as "<badref>".
    void expectGlobalsIn(const llvm::Value *operand);
    /// Sets the attribute group that the next " #-1" stands for.
    void expectAttributes(llvm::AttributeSet attributes) { attributes_ = attributes; }

    TemplateBuilder &literal(llvm::StringRef text);
    TemplateBuilder &printed(llvm::StringRef text);
    TemplateBuilder &placeholder(OperandRef operandRef);
    TemplateBuilder &placeholder(Placeholder::Kind kind);
    /// Appends a value as an operand, without its type.
    TemplateBuilder &value(const llvm::Value *value);
    /// Appends metadata as an operand of a metadata node or a debug record.
    TemplateBuilder &metadata(const llvm::Metadata *metadata);

    [[nodiscard]] LineTemplate take() { return std::move(template_); }

private:
    TemplateBuilder &typedValue(const llvm::Value *value);
    void name(llvm::StringRef token);

    LineTemplate template_;
    OperandList &operandRefs_;
    const llvm::Module &module_;
    TypeNumbers &types_;
    const DeadFunctions &dead_;
    std::deque<const llvm::Value *> unnamedGlobals_;
    llvm::AttributeSet attributes_;
};

} // namespace irscope
