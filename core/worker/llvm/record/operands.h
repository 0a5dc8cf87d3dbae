/// The operands that fill the placeholders of a line template, and the sinks that hash IR for describe.h.
#pragma once

#include "base/hash.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Attributes.h>
#include <llvm/IR/Constant.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Metadata.h>

#include <bit>

namespace irscope {

struct OperandRef {
    enum class Kind : std::uint8_t { Value, Node, LoopNode, Attributes };

    Kind kind = Kind::Value;
    const void *address = nullptr;

    static OperandRef of(const llvm::Value *value) { return {Kind::Value, value}; }
    static OperandRef of(const llvm::MDNode *node) { return {Kind::Node, node}; }
    static OperandRef of(llvm::AttributeSet set) {
        return {Kind::Attributes, std::bit_cast<const void *>(set)};
    }
    static OperandRef attached(unsigned kind, const llvm::MDNode *node) {
        return {kind == llvm::LLVMContext::MD_loop ? Kind::LoopNode : Kind::Node, node};
    }

    [[nodiscard]] const llvm::Value *value() const { return static_cast<const llvm::Value *>(address); }
    [[nodiscard]] const llvm::MDNode *node() const { return static_cast<const llvm::MDNode *>(address); }
    [[nodiscard]] llvm::AttributeSet attributes() const { return std::bit_cast<llvm::AttributeSet>(address); }
};

/// The distinct operands of one line, in order of first use. A placeholder holds an index into this list.
class OperandList {
public:
    std::uint32_t indexOf(OperandRef operandRef) {
        // Most lines have a handful, but a phi or a table can have thousands.
        constexpr std::size_t few = 16;
        if (list_.size() < few) {
            for (std::uint32_t i = 0; i < list_.size(); ++i)
                if (list_[i].address == operandRef.address)
                    return i;
        } else {
            for (std::uint32_t i = many_.size(); i < list_.size(); ++i)
                many_[list_[i].address] = i;
            if (const auto known = many_.find(operandRef.address); known != many_.end())
                return known->second;
        }
        list_.push_back(operandRef);
        return list_.size() - 1;
    }

    [[nodiscard]] llvm::ArrayRef<OperandRef> list() const { return list_; }

private:
    llvm::SmallVector<OperandRef, 8> list_;
    llvm::DenseMap<const void *, std::uint32_t> many_;
};

/// The base of all sinks. They differ in how they hash a placeholder.
struct HashingSink {
    Hash hash;

    void word(std::uint64_t word) { hash.add(word); }
    void pointer(const void *address) { hash.add(address); }
    void text(llvm::StringRef text) { hash.add(std::string_view(text)); }
};

/// Computes a hash that detects any change, as long as no address has been freed and reused.
struct ChangeHashSink : HashingSink {
    static constexpr bool takesAnyAddressAsPlaceholder = true;

    void placeholder(OperandRef operandRef) { pointer(operandRef.address); }
};

/// Computes the key of the template cache, which is equal for lines that differ only in placeholder operands.
struct TemplateKeySink : HashingSink {
    OperandList operandRefs;

    void placeholder(OperandRef operandRef) {
        const bool isValue = operandRef.kind == OperandRef::Kind::Value;
        word(operandRefs.indexOf(operandRef) << 1 |
             (isValue && llvm::isa<llvm::Constant>(operandRef.value())));
        pointer(isValue ? operandRef.value()->getType() : nullptr);
    }
};

} // namespace irscope
