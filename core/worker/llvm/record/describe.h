/// Passes to a hashing sink every property of a piece of IR that shows in its text, without printing it.
///
/// A sink has `word`, `pointer` and `text` for the fixed text of a line template, and `placeholder` for an
/// operand. The same walk computes the hash that detects changes and the key of the template cache.
#pragma once

#include "llvm_versions/ir.h"
#include "worker/llvm/record/operands.h"

#include <llvm/IR/Comdat.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace irscope {

using Attachments = llvm::SmallVector<std::pair<unsigned, llvm::MDNode *>, 4>;

inline bool isLocal(const llvm::Value *value) {
    return llvm::isa<llvm::Instruction, llvm::Argument, llvm::BasicBlock>(value);
}

/// Returns the node if LLVM prints it by number ("!0"), or null for metadata that is printed in place.
inline const llvm::MDNode *numberedNode(const llvm::Metadata *metadata) {
    return llvm::isa_and_nonnull<llvm::DIExpression>(metadata)
               ? nullptr
               : llvm::dyn_cast_or_null<llvm::MDNode>(metadata);
}

template <class Sink>
void describeValue(const llvm::Value *value, Sink &sink);

template <class Sink>
void describeMetadata(const llvm::Metadata *metadata, Sink &sink) {
    if (const llvm::MDNode *node = numberedNode(metadata)) {
        sink.placeholder(OperandRef::of(node));
    } else if (const auto *wrapped = llvm::dyn_cast_or_null<llvm::ValueAsMetadata>(metadata)) {
        describeValue(wrapped->getValue(), sink);
    } else if (const auto *list = llvm::dyn_cast_or_null<llvm::DIArgList>(metadata)) {
        sink.word(list->getArgs().size());
        for (const llvm::ValueAsMetadata *argument : list->getArgs())
            describeValue(argument->getValue(), sink);
    } else {
        sink.pointer(metadata);
    }
}

/// Describes a compound constant by content. It can be changed in place or freed, so its address is no use.
template <class Sink>
void describeCompound(const llvm::Constant &constant, Sink &sink) {
    sink.word(constant.getValueID() << 8 | constant.getRawSubclassOptionalData());
    sink.pointer(constant.getType());
    if (const auto *address = llvm::dyn_cast<llvm::BlockAddress>(&constant)) {
        sink.placeholder(OperandRef::of(address->getFunction()));
        sink.text(versions::nameOrOperandOf(*address->getBasicBlock()));
        return;
    }
    if (const auto *expression = llvm::dyn_cast<llvm::ConstantExpr>(&constant)) {
        sink.word(expression->getOpcode());
        if (expression->getOpcode() == llvm::Instruction::ShuffleVector)
            sink.pointer(expression->getShuffleMaskForBitcode());
    }
    if (const auto *address = llvm::dyn_cast<llvm::GEPOperator>(&constant)) {
        sink.pointer(address->getSourceElementType());
        if (const std::optional<llvm::ConstantRange> range = address->getInRange())
            sink.word(llvm::hash_combine(range->getLower(), range->getUpper()));
    }
    for (const llvm::Value *operand : constant.operand_values())
        describeValue(operand, sink);
}

template <class Sink>
void describeValue(const llvm::Value *value, Sink &sink) {
    if (value && (isLocal(value) || llvm::isa<llvm::GlobalValue>(value)))
        sink.placeholder(OperandRef::of(value));
    else if (const auto *wrapped = llvm::dyn_cast_or_null<llvm::MetadataAsValue>(value))
        describeMetadata(wrapped->getMetadata(), sink);
    else if (!value || llvm::isa<llvm::ConstantData>(value) || !llvm::isa<llvm::Constant>(value))
        sink.pointer(value);
    else
        describeCompound(llvm::cast<llvm::Constant>(*value), sink);
}

/// Calls `describe` for a rare case. A small sink is passed as a copy, so that it can stay in registers.
template <class Sink>
[[gnu::always_inline]] inline void outOfLine(Sink &sink, const auto &describe) {
    if constexpr (requires { Sink::takesAnyAddressAsPlaceholder; }) {
        Sink copy = sink;
        describe(copy);
        sink = copy;
    } else {
        describe(sink);
    }
}

/// Does the same as `describeValue`, with a single well-predicted branch if the sink allows it.
template <class Sink>
[[gnu::always_inline]] inline void describeOperand(const llvm::Value *value, Sink &sink) {
    if constexpr (requires { Sink::takesAnyAddressAsPlaceholder; })
        if (!llvm::isa_and_present<llvm::ConstantExpr, llvm::ConstantAggregate, llvm::BlockAddress,
                                   llvm::DSOLocalEquivalent, llvm::NoCFIValue, llvm::ConstantPtrAuth,
                                   llvm::MetadataAsValue>(value)) [[likely]]
            return sink.placeholder(OperandRef::of(value));
    outOfLine(sink, [value](Sink &own) { describeValue(value, own); });
}

template <class Sink>
[[gnu::always_inline]] inline void describeCall(const llvm::CallBase &call, Sink &sink) {
    sink.pointer(call.getFunctionType());
    sink.pointer(call.getAttributes().getRawPointer());
    const auto *plain = llvm::dyn_cast<llvm::CallInst>(&call);
    sink.word(std::uint64_t{call.getIntrinsicID()} << 32 | call.getCallingConv() << 2 |
              (plain ? plain->getTailCallKind() : 0));
    if (plain && plain->isMustTailCall())
        sink.word(call.getFunction()->isVarArg());
    if (const auto *relocate = llvm::dyn_cast<llvm::GCRelocateInst>(&call)) { // LLVM's comment names these.
        describeOperand(relocate->getBasePtr(), sink);
        describeOperand(relocate->getDerivedPtr(), sink);
    }
    if (call.getAttributes().hasFnAttrs())
        sink.placeholder(OperandRef::of(call.getAttributes().getFnAttrs()));
    for (const llvm::CallBase::BundleOpInfo &bundle : call.bundle_op_infos()) {
        sink.pointer(bundle.Tag);
        sink.word(std::uint64_t{bundle.Begin} << 32 | bundle.End);
    }
}

/// Describes the data that an instruction has besides its operands.
template <class Sink>
[[gnu::always_inline]] inline void describeSubclassData(const llvm::Instruction &instruction, Sink &sink) {
    const auto bytes = [&](auto... fields) {
        std::uint64_t packed = 0;
        ((packed = packed << 8 | static_cast<std::uint8_t>(fields)), ...);
        sink.word(packed);
    };
    const auto access = [&](const auto &memory, auto... more) {
        bytes(llvm::Log2(memory.getAlign()), memory.isVolatile(), memory.getSyncScopeID(), more...);
    };
    const auto numbers = [&](auto list) { sink.word(llvm::hash_combine_range(list.begin(), list.end())); };

    if (const auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
        access(*load, load->getOrdering());
    } else if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        access(*store, store->getOrdering());
    } else if (const auto *address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
        sink.pointer(address->getSourceElementType());
    } else if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
        describeCall(*call, sink);
    } else if (const auto *compare = llvm::dyn_cast<llvm::CmpInst>(&instruction)) {
        sink.word(compare->getPredicate());
    } else if (const auto *phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
        for (const llvm::BasicBlock *block : phi->blocks())
            describeOperand(block, sink);
    } else if (const auto *slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
        sink.pointer(slot->getAllocatedType());
        bytes(llvm::Log2(slot->getAlign()), slot->isUsedWithInAlloca(), slot->isSwiftError());
    } else if (const auto *choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction)) {
        for (const auto &option : choice->cases())
            sink.pointer(option.getCaseValue());
    } else if (const auto *shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
        numbers(shuffle->getShuffleMask());
    } else if (const auto *extract = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction)) {
        numbers(extract->getIndices());
    } else if (const auto *insert = llvm::dyn_cast<llvm::InsertValueInst>(&instruction)) {
        numbers(insert->getIndices());
    } else if (const auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
        access(*update, update->getOrdering(), update->getOperation());
    } else if (const auto *exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
        access(*exchange, exchange->getSuccessOrdering(), exchange->getFailureOrdering(), exchange->isWeak());
    } else if (const auto *fence = llvm::dyn_cast<llvm::FenceInst>(&instruction)) {
        bytes(fence->getOrdering(), fence->getSyncScopeID());
    } else if (const auto *pad = llvm::dyn_cast<llvm::LandingPadInst>(&instruction)) {
        sink.word(pad->isCleanup());
    } else if (const auto *dispatch = llvm::dyn_cast<llvm::CatchSwitchInst>(&instruction)) {
        sink.word(dispatch->hasUnwindDest());
    }
}

template <class Sink>
[[gnu::always_inline]] inline void describeAttachments(const Attachments &attachments, Sink &sink) {
    for (const auto &[kind, node] : attachments) {
        sink.word(kind);
        sink.placeholder(OperandRef::attached(kind, node));
    }
}

/// Describes everything about an instruction but its name and source location.
template <class Sink>
[[gnu::always_inline]] inline void describe(const llvm::Instruction &instruction, Sink &sink) {
    sink.word(std::uint64_t{instruction.getNumOperands()} << 32 | instruction.getOpcode() << 8 |
              instruction.getRawSubclassOptionalData());
    sink.pointer(instruction.getType());
    for (const llvm::Value *operand : instruction.operand_values())
        describeOperand(operand, sink);
    describeSubclassData(instruction, sink);
    if (instruction.hasMetadataOtherThanDebugLoc()) {
        Attachments attachments;
        instruction.getAllMetadataOtherThanDebugLoc(attachments);
        describeAttachments(attachments, sink);
    }
}

/// Returns the arguments that are printed between the brackets of a debug record.
inline llvm::SmallVector<const llvm::Metadata *, 7> argumentsOf(const llvm::DbgRecord &record) {
    const llvm::MDNode *location = record.getDebugLoc().getAsMDNode();
    const auto *variable = llvm::dyn_cast<llvm::DbgVariableRecord>(&record);
    if (!variable)
        return {llvm::cast<llvm::DbgLabelRecord>(record).getRawLabel(), location};
    if (!variable->isDbgAssign())
        return {variable->getRawLocation(), variable->getRawVariable(), variable->getRawExpression(),
                location};
    return {variable->getRawLocation(),
            variable->getRawVariable(),
            variable->getRawExpression(),
            variable->getRawAssignID(),
            variable->getRawAddress(),
            variable->getRawAddressExpression(),
            location};
}

template <class Sink>
[[gnu::always_inline]] inline void describe(const llvm::DbgRecord &record, Sink &sink) {
    const auto *variable = llvm::dyn_cast<llvm::DbgVariableRecord>(&record);
    sink.word(variable ? static_cast<std::uint64_t>(variable->getType()) + 1 : 0);
    // Only a record's location and address can be values. For the rest an address is enough, and quicker.
    if constexpr (requires { Sink::takesAnyAddressAsPlaceholder; })
        if (const auto *value =
                variable ? llvm::dyn_cast_or_null<llvm::ValueAsMetadata>(variable->getRawLocation())
                         : nullptr;
            value && !variable->isDbgAssign()) {
            describeOperand(value->getValue(), sink);
            sink.pointer(variable->getRawVariable());
            sink.pointer(variable->getRawExpression());
            return sink.pointer(record.getDebugLoc().getAsMDNode());
        }
    outOfLine(sink, [&record](Sink &own) {
        for (const llvm::Metadata *argument : argumentsOf(record))
            describeMetadata(argument, own);
    });
}

/// Describes the properties of a global that take constant time to read. They are all that a function pass
/// has reason to change: the alignment of a variable, or the attributes of a library function.
template <class Sink>
void describeBriefly(const llvm::GlobalValue &global, Sink &sink) {
    sink.word(global.getLinkage() << 16 | global.getVisibility() << 12 | global.getDLLStorageClass() << 10 |
              global.getThreadLocalMode() << 6 | static_cast<unsigned>(global.getUnnamedAddr()) << 2 |
              global.isDSOLocal() << 1 | global.isDeclaration());
    if (const auto *function = llvm::dyn_cast<llvm::Function>(&global)) {
        sink.pointer(function->getAttributes().getRawPointer());
        sink.word(function->getAlign().valueOrOne().value() << 16 | function->getCallingConv());
    } else if (const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global)) {
        sink.pointer(variable->hasInitializer() ? variable->getInitializer() : nullptr);
        sink.word((variable->getAlign() ? variable->getAlign()->value() : 0) << 2 |
                  variable->isConstant() << 1 | variable->isExternallyInitialized());
    }
}

/// Describes everything about a function or global but a function's body and the names of its arguments.
template <class Sink>
void describe(const llvm::GlobalValue &global, Sink &sink) {
    describeBriefly(global, sink);
    sink.text(global.getName());
    sink.text(global.getPartition());
    sink.pointer(global.getType());
    sink.pointer(global.getValueType());
    if (global.hasSanitizerMetadata()) {
        const llvm::GlobalValue::SanitizerMetadata &flags = global.getSanitizerMetadata();
        sink.word(flags.NoAddress << 3 | flags.NoHWAddress << 2 | flags.Memtag << 1 | flags.IsDynInit);
    }
    for (const llvm::Value *operand : global.operand_values())
        describeValue(operand, sink);
    if (const auto *object = llvm::dyn_cast<llvm::GlobalObject>(&global)) {
        sink.text(object->getSection());
        sink.text(object->hasComdat() ? object->getComdat()->getName() : "");
        Attachments attachments;
        object->getAllMetadata(attachments);
        describeAttachments(attachments, sink);
    }
    if (const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global)) {
        sink.placeholder(OperandRef::of(variable->getAttributes()));
        sink.word(variable->getCodeModelRaw());
    } else if (const auto *function = llvm::dyn_cast<llvm::Function>(&global)) {
        sink.word(function->getAlign().has_value());
        sink.text(function->hasGC() ? llvm::StringRef(function->getGC()) : "");
        for (const llvm::Argument &argument : function->args())
            sink.word(argument.hasName());
    }
}

} // namespace irscope
