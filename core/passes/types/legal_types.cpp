/// An illegal vector that is only extracted from is read as a legal vector of wider integers, if one has the
/// same size; any other is split into its elements. An odd integer of up to 64 bits becomes an `i32` or `i64`
/// that is masked after each operation, and a wider one becomes several `i32`. Internal functions get several
/// parameters or a struct result, and variables become arrays of integers with the same bytes.
#include "passes/types/legal_types.h"

#include "passes/resources/functions.h"
#include "passes/resources/resource.h"
#include "passes/types/aggregates.h"
#include "passes/types/arithmetic.h"
#include "passes/types/pieces.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace irscope {
namespace {

/// Returns a legal vector type of wider integers through which an illegal vector can be read, or null.
FixedVectorType *widerViewType(const Instruction &source, LegalTypes legal) {
    const auto *type = dyn_cast<FixedVectorType>(source.getType());
    const auto *load = dyn_cast<LoadInst>(&source);
    if (!type || legal.has(type) || !(load || isa<BitCastInst>(source)) || source.use_empty() ||
        !all_of(source.users(), IsaPred<ExtractElementInst>))
        return nullptr;
    if (load ? is_contained({space::storage, space::uniform}, load->getPointerAddressSpace())
             : source.getOperand(0)->getType()->isIntOrIntVectorTy(1) || type->isPtrOrPtrVectorTy())
        return nullptr;
    const unsigned bits = source.getDataLayout().getTypeSizeInBits(type->getElementType());
    const unsigned lanes = type->getNumElements();
    for (unsigned factor = 2; lanes % factor == 0 && LegalTypes::hasWidth(bits); factor *= 2)
        if (legal.hasLength(lanes / factor) && LegalTypes::hasWidth(bits * factor))
            return FixedVectorType::get(Type::getIntNTy(type->getContext(), bits * factor), lanes / factor);
    return nullptr;
}

void extractThroughView(Instruction &source, FixedVectorType *type) {
    IRBuilder<> builder(&source);
    Value *view = nullptr;
    if (auto *load = dyn_cast<LoadInst>(&source)) {
        LoadInst *wider =
            builder.CreateAlignedLoad(type, load->getPointerOperand(), load->getAlign(), load->isVolatile());
        wider->setAtomic(load->getOrdering(), load->getSyncScopeID());
        wider->takeName(load);
        view = wider;
    } else {
        view = builder.CreateBitCast(source.getOperand(0), type);
    }
    const unsigned factor =
        cast<FixedVectorType>(source.getType())->getNumElements() / type->getNumElements();
    const unsigned bits = type->getScalarSizeInBits() / factor;
    for (User *user : make_early_inc_range(source.users())) {
        auto *extract = cast<ExtractElementInst>(user);
        builder.SetInsertPoint(extract);
        Value *index = builder.CreateZExtOrTrunc(extract->getIndexOperand(), builder.getInt32Ty());
        Value *value = builder.CreateExtractElement(view, builder.CreateLShr(index, Log2_32(factor)));
        Value *part = builder.CreateAnd(
            source.getDataLayout().isBigEndian() ? builder.CreateNot(index) : index, factor - 1);
        Value *shift = builder.CreateZExtOrTrunc(builder.CreateShl(part, Log2_32(bits)), value->getType());
        if (shift != Constant::getNullValue(shift->getType()))
            value = builder.CreateLShr(value, shift);
        value = builder.CreateTrunc(value, builder.getIntNTy(bits));
        replaceInstruction(*extract, builder.CreateBitOrPointerCast(value, extract->getType()));
    }
    source.eraseFromParent();
}

/// Packs and unpacks a value as a list of legal values, for calls. The code it builds is split later.
struct Flattener {
    IRBuilder<> &builder;
    LegalTypes legal;

    static unsigned countOf(Type *type) {
        if (const auto *vector = dyn_cast<FixedVectorType>(type))
            return vector->getNumElements();
        return type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
    }

    void unpack(Value *value, SmallVectorImpl<Value *> &parts) const {
        Type *type = value->getType();
        if (legal.has(type))
            parts.push_back(value);
        else if (type->isIntegerTy())
            for (unsigned at = 0; at < type->getIntegerBitWidth(); at += 32)
                parts.push_back(
                    builder.CreateZExtOrTrunc(builder.CreateLShr(value, at), builder.getInt32Ty()));
        else
            for (unsigned index = 0; index < countOf(type); ++index)
                unpack(type->isVectorTy() ? builder.CreateExtractElement(value, index)
                                          : builder.CreateExtractValue(value, index),
                       parts);
    }

    Value *pack(Type *type, ArrayRef<Value *> &parts) const {
        if (legal.has(type))
            return parts.consume_front();
        Value *value = Constant::getNullValue(type);
        if (type->isIntegerTy()) {
            for (unsigned at = 0; at < type->getIntegerBitWidth(); at += 32)
                value = builder.CreateOr(
                    builder.CreateShl(builder.CreateZExtOrTrunc(parts.consume_front(), type), at), value);
            return value;
        }
        for (unsigned index = 0; index < countOf(type); ++index) {
            Value *part = pack(type->getContainedType(type->isStructTy() ? index : 0), parts);
            value = type->isVectorTy() ? builder.CreateInsertElement(value, part, index)
                                       : builder.CreateInsertValue(value, part, index);
        }
        return value;
    }

    [[nodiscard]] SmallVector<Type *> partTypes(ArrayRef<Type *> types) const {
        SmallVector<Value *> parts;
        for (Type *type : types)
            unpack(PoisonValue::get(type), parts);
        return map_to_vector(parts, [](Value *part) { return part->getType(); });
    }
};

void rewriteSignature(Function &old, LegalTypes legal) {
    IRBuilder<> builder(old.getContext());
    const Flattener flattener{builder, legal};
    Type *result = old.getReturnType();
    const bool splitsResult = !legal.has(result);
    Type *returned = splitsResult ? StructType::get(old.getContext(), flattener.partTypes(result)) : result;
    const auto attributesFor = [&](AttributeList before) {
        SmallVector<AttributeSet> parameters;
        for (const Argument &argument : old.args())
            parameters.append(flattener.partTypes(argument.getType()).size(),
                              legal.has(argument.getType())
                                  ? before.getParamAttrs(argument.getArgNo())
                                        .removeAttribute(old.getContext(), Attribute::Returned)
                                  : AttributeSet());
        return AttributeList::get(old.getContext(), before.getFnAttrs(),
                                  splitsResult ? AttributeSet() : before.getRetAttrs(), parameters);
    };
    Function &fresh = moveBody(
        old, FunctionType::get(returned, flattener.partTypes(old.getFunctionType()->params()), false));
    fresh.setAttributes(attributesFor(old.getAttributes()));

    builder.SetInsertPoint(fresh.getEntryBlock().begin());
    const SmallVector<Value *> parameters(make_pointer_range(fresh.args()));
    ArrayRef<Value *> rest = parameters;
    for (Argument &argument : old.args()) {
        Value *value = flattener.pack(argument.getType(), rest);
        value->takeName(&argument);
        argument.replaceAllUsesWith(value);
    }
    for (BasicBlock &block : fresh)
        if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()); exit && splitsResult) {
            builder.SetInsertPoint(exit);
            SmallVector<Value *> parts;
            flattener.unpack(exit->getReturnValue(), parts);
            builder.CreateAggregateRet(parts.data(), parts.size());
            exit->eraseFromParent();
        }
    for (User *user : make_early_inc_range(old.users())) {
        auto *call = cast<CallInst>(user);
        builder.SetInsertPoint(call);
        SmallVector<Value *> parts;
        for (Value *argument : call->args())
            flattener.unpack(argument, parts);
        CallInst *newCall = builder.CreateCall(&fresh, parts);
        newCall->setCallingConv(call->getCallingConv());
        newCall->setAttributes(attributesFor(call->getAttributes()));
        parts.clear();
        for (unsigned index = 0; splitsResult && index < returned->getStructNumElements(); ++index)
            parts.push_back(builder.CreateExtractValue(newCall, index));
        rest = parts;
        replaceInstruction(*call, splitsResult ? flattener.pack(result, rest) : newCall);
    }
    old.eraseFromParent();
}

/// Returns the allocated type of an `alloca` or the source element type of a GEP, else null.
Type *memoryTypeOf(const Value &value) {
    if (const auto *slot = dyn_cast<AllocaInst>(&value))
        return slot->getAllocatedType();
    const auto *gep = dyn_cast<GEPOperator>(&value);
    return gep ? gep->getSourceElementType() : nullptr;
}

bool isIllegal(const Instruction &instruction, LegalTypes legal) {
    const auto isMask = [](const Type *type) { return type->isVectorTy() && type->isIntOrIntVectorTy(1); };
    const auto offends = [&](const Value *value) {
        const Type *laidOut = memoryTypeOf(*value);
        return !legal.has(value->getType()) || (laidOut && !legal.has(laidOut)) ||
               (isa<BitCastInst, LoadInst, StoreInst>(instruction) && isMask(value->getType()));
    };
    return offends(&instruction) || any_of(instruction.operand_values(), offends);
}

void retypeMemory(Instruction &instruction, LegalTypes legal) {
    Type *type = memoryTypeOf(instruction);
    if (!type || legal.has(type))
        return;
    const DataLayout &layout = instruction.getDataLayout();
    IRBuilder<> builder(&instruction);
    if (auto *slot = dyn_cast<AllocaInst>(&instruction)) {
        const uint64_t size = layout.getTypeAllocSize(type);
        const uint64_t unit = MinAlign(size, 4);
        slot->setAllocatedType(ArrayType::get(builder.getIntNTy(8 * unit), size / unit));
    } else {
        replaceInstruction(instruction, builder.CreatePtrAdd(instruction.getOperand(0),
                                                             emitGEPOffset(&builder, layout, &instruction)));
    }
}

void legalizeBody(Function &function, LegalTypes legal, const Remarks &remarks) {
    EliminateUnreachableBlocks(function);
    splitAggregates(function, [&](Type *type) { return !legal.has(type); });
    ValueNames names;
    std::vector<std::pair<Instruction *, FixedVectorType *>> views;
    for (Instruction &instruction : instructions(function)) {
        Type *type = instruction.getType();
        if (FixedVectorType *view = widerViewType(instruction, legal)) {
            views.emplace_back(&instruction, view);
            remarks.passed(instruction, "Viewed",
                           formatv("reads {0} as {1}: SPIR-V has no {2}", names(instruction), *view, *type));
        } else if (!legal.has(type)) {
            remarks.passed(instruction, "Split",
                           formatv("holds {0} in {1}: SPIR-V has no {2}", names(instruction),
                                   type->isIntegerTy() ? "integers of a legal width" : "separate values",
                                   *type));
        }
    }
    for (const auto &[source, view] : views)
        extractThroughView(*source, view);
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
        retypeMemory(instruction, legal);
    if (!splitVectors(function, legal, remarks) || !widenIntegers(function, remarks))
        return;
    eraseDeadCode(function);
    for (const Instruction &instruction : instructions(function))
        if (isIllegal(instruction, legal))
            return remarks.refuse(instruction, "SPIR-V lacks its type, and this operation cannot be split");
}

/// Returns true if the module changed. Nothing changes if any signature is refused.
bool legalizeSignatures(Module &module, LegalTypes legal, const Remarks &remarks) {
    std::vector<Function *> functions;
    for (Function &function : module) {
        if (function.isIntrinsic() || legal.has(function.getFunctionType()))
            continue;
        const bool onlyCalled = !function.hasAddressTaken() && all_of(function.users(), IsaPred<CallInst>);
        if (function.hasLocalLinkage() && !function.isVarArg() && onlyCalled) {
            functions.push_back(&function);
            continue;
        }
        const std::string reason =
            formatv("SPIR-V lacks a type in the signature {0} of {1}, which code elsewhere may rely on",
                    *function.getFunctionType(), ValueNames()(function));
        if (const auto call = find_if(function.users(), IsaPred<Instruction>); call != function.user_end())
            remarks.refuse(*cast<Instruction>(*call), reason);
        else if (!function.isDeclaration())
            remarks.error(function, reason);
    }
    if (remarks.hasErrors())
        return false;
    for (Function *function : functions) {
        remarks.passed(*function, "Signature",
                       "passes the values of " + ValueNames()(*function) + " in legal pieces");
        rewriteSignature(*function, legal);
    }
    return !functions.empty();
}

} // namespace

bool LegalTypes::has(const Type *type) const {
    if (type->isIntegerTy())
        return type->isIntegerTy(1) || hasWidth(type->getIntegerBitWidth());
    if (const auto *vector = dyn_cast<FixedVectorType>(type); vector && !hasLength(vector->getNumElements()))
        return false;
    return type->isTargetExtTy() || all_of(type->subtypes(), [&](const Type *part) { return has(part); });
}

Legalized legalizeTypes(Module &module, LegalTypes legal, const Remarks &remarks) {
    Legalized outcome{.changed = legalizeSignatures(module, legal, remarks)};
    if (remarks.hasErrors())
        return {.refused = true};
    for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
        if (legal.has(variable.getValueType()))
            continue;
        outcome.changed |= convertUsersOfConstantsToInstructions({&variable});
        // A push constant must stay a struct; legalize-vulkan handles its members.
        if (variable.getAddressSpace() == space::pushConstant)
            continue;
        outcome.changed = true;
        if (GlobalVariable *words = copyAsWords(variable, variable.getAddressSpace())) {
            variable.replaceAllUsesWith(words);
            variable.eraseFromParent();
        } else {
            module.getContext().emitError("SPIR-V lacks the type of " + ValueNames()(variable) +
                                          ", and its initial value cannot be written as words");
            outcome.refused = true;
        }
    }
    for (Function &function : module)
        if (any_of(instructions(function), [&](const Instruction &each) { return isIllegal(each, legal); })) {
            outcome.changed = true;
            legalizeBody(function, legal, remarks);
        }
    for (Function &function : make_early_inc_range(module))
        if (function.isDeclaration() && function.use_empty() && !legal.has(function.getFunctionType())) {
            function.eraseFromParent();
            outcome.changed = true;
        }
    outcome.refused |= remarks.hasErrors();
    return outcome;
}

} // namespace irscope
