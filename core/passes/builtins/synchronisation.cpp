#include "passes/builtins/lowering.h"
#include "passes/builtins/memory_order.h"
#include "passes/resources/resource.h"
#include "passes/vulkan/instructions.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace irscope {
namespace {

/// Widens a work-item or subgroup to the workgroup, and narrows the system to the device. Vulkan's buffers
/// are not shared with the host or other devices while a kernel runs.
spv::Scope forVulkan(spv::Scope scope) {
    return scope == spv::Scope::Device || scope == spv::Scope::CrossDevice ? spv::Scope::Device
                                                                           : spv::Scope::Workgroup;
}

/// Builds a store that happens only if `skips` is false. A lowering must not split its block, so the branch
/// is in a function. A stack slot is always written, since no other invocation can see it.
void storeUnless(IRBuilder<> &builder, Value *skips, Value *value, Value *pointer, Align align) {
    if (isa<AllocaInst>(getUnderlyingObject(pointer))) {
        builder.CreateAlignedStore(value, pointer, align);
        return;
    }
    LLVMContext &context = builder.getContext();
    Function *function =
        Function::Create(FunctionType::get(builder.getVoidTy(),
                                           {skips->getType(), value->getType(), pointer->getType()}, false),
                         GlobalValue::InternalLinkage, "store.unless", builder.GetInsertBlock()->getModule());
    IRBuilder<> body(BasicBlock::Create(context, "entry", function));
    BasicBlock *store = BasicBlock::Create(context, "store", function);
    BasicBlock *done = BasicBlock::Create(context, "done", function);
    body.CreateCondBr(function->getArg(0), done, store);
    body.SetInsertPoint(store);
    body.CreateAlignedStore(function->getArg(1), function->getArg(2), align);
    body.CreateBr(done);
    body.SetInsertPoint(done);
    body.CreateRetVoid();
    builder.CreateCall(function, {skips, value, pointer});
}

struct Atomic {
    enum Kind { Update, Load, Store, Initialise, CompareAndSwap, CompareAndReport };
    Kind kind;
    unsigned operands; ///< The arguments after the pointer and before the orders.
    AtomicRMWInst::BinOp operation = AtomicRMWInst::BAD_BINOP;
    int implied = 1; ///< The operand, if there is no argument for it.
};

std::optional<Atomic> atomicNamed(StringRef name, bool isUnsigned) {
    using Update = AtomicRMWInst;
    name.consume_front("fetch_");
    const auto update = [](Update::BinOp operation) { return Atomic{Atomic::Update, 1, operation}; };
    return StringSwitch<std::optional<Atomic>>(name)
        .Case("add", update(Update::Add))
        .Case("sub", update(Update::Sub))
        .Case("and", update(Update::And))
        .Case("or", update(Update::Or))
        .Case("xor", update(Update::Xor))
        .Case("min", update(isUnsigned ? Update::UMin : Update::Min))
        .Case("max", update(isUnsigned ? Update::UMax : Update::Max))
        .Cases({"xchg", "exchange"}, update(Update::Xchg))
        .Case("inc", Atomic{Atomic::Update, 0, Update::Add})
        .Case("dec", Atomic{Atomic::Update, 0, Update::Sub})
        .Case("flag_test_and_set", Atomic{Atomic::Update, 0, Update::Xchg})
        .Case("flag_clear", Atomic{.kind = Atomic::Store, .operands = 0, .implied = 0})
        .Case("load", Atomic{Atomic::Load, 0})
        .Case("store", Atomic{Atomic::Store, 1})
        .Case("init", Atomic{Atomic::Initialise, 1})
        .Case("cmpxchg", Atomic{Atomic::CompareAndSwap, 2})
        .Cases({"compare_exchange_strong", "compare_exchange_weak"}, Atomic{Atomic::CompareAndReport, 2})
        .Default(std::nullopt);
}

struct AtomicCall {
    Atomic atomic;
    bool isRelaxed; ///< True for OpenCL 1's functions, which order nothing.
    IntegerType *word;
    Type *result;

    Value *operator()(IRBuilder<> &builder, ArrayRef<Value *> x) const {
        const ArrayRef<Value *> options = x.drop_front(1 + atomic.operands);
        const AtomicOrdering ordering = isRelaxed ? AtomicOrdering::Monotonic : memoryOrderAt(options, 0);
        const spv::Scope asked =
            x[0]->getType()->getPointerAddressSpace() == space::workgroup
                ? spv::Scope::Workgroup
                : memoryScopeAt(options, atomic.kind == Atomic::CompareAndReport ? 2 : 1, spv::Scope::Device);
        const SyncScope::ID scope = asked == spv::Scope::CrossDevice
                                        ? SyncScope::ID{SyncScope::System}
                                        : builder.getContext().getOrInsertSyncScopeID(
                                              asked == spv::Scope::Device ? "device" : "workgroup");
        const Align align(word->getBitWidth() / 8);
        Value *operand = atomic.operands ? builder.CreateBitCast(x[atomic.operands], word)
                                         : ConstantInt::get(word, atomic.implied);
        const auto asResult = [&](Value *old) {
            return result->isIntegerTy(1) ? builder.CreateIsNotNull(old) : builder.CreateBitCast(old, result);
        };
        // A load cannot release and a store cannot acquire.
        const auto without = [&](AtomicOrdering half) {
            return ordering == half || ordering == AtomicOrdering::AcquireRelease
                       ? AtomicOrdering::SequentiallyConsistent
                       : ordering;
        };
        const auto exchange = [&](Value *expected, AtomicOrdering failure) {
            if (!AtomicCmpXchgInst::isValidFailureOrdering(failure))
                failure = AtomicOrdering::SequentiallyConsistent;
            return builder.CreateAtomicCmpXchg(x[0], expected, operand, align, ordering, failure, scope);
        };
        switch (atomic.kind) {
        case Atomic::Update:
            return asResult(builder.CreateAtomicRMW(atomic.operation, x[0], operand, align, ordering, scope));
        case Atomic::Load: {
            LoadInst *load = builder.CreateAlignedLoad(word, x[0], align);
            load->setAtomic(without(AtomicOrdering::Release), scope);
            return asResult(load);
        }
        case Atomic::Store:
        case Atomic::Initialise: {
            StoreInst *store = builder.CreateAlignedStore(operand, x[0], align);
            if (atomic.kind == Atomic::Store)
                store->setAtomic(without(AtomicOrdering::Acquire), scope);
            return store;
        }
        case Atomic::CompareAndSwap:
            return asResult(
                builder.CreateExtractValue(exchange(builder.CreateBitCast(x[1], word), ordering), 0));
        case Atomic::CompareAndReport:
            break;
        }
        Value *outcome = exchange(builder.CreateAlignedLoad(word, x[1], align), memoryOrderAt(options, 1));
        Value *succeeded = builder.CreateExtractValue(outcome, 1);
        storeUnless(builder, succeeded, builder.CreateExtractValue(outcome, 0), x[1], align);
        return succeeded;
    }
};

Lowering lowerAtomic(StringRef name, const BuiltinType &pointer, const FunctionType &type) {
    const bool isExplicit = name.consume_back("_explicit");
    const std::optional<Atomic> atomic = atomicNamed(name, pointer.isUnsigned());
    Type *value = pointer.valueType(type.getContext());
    if (!atomic || !pointer.isPointer || !value || value->isVectorTy() || value->getScalarSizeInBits() < 32 ||
        (!value->isIntegerTy() && atomic->kind == Atomic::Update && atomic->operation != AtomicRMWInst::Xchg))
        return {};
    const bool reports = atomic->kind == Atomic::CompareAndReport;
    Type *result = atomic->kind == Atomic::Store || atomic->kind == Atomic::Initialise
                       ? Type::getVoidTy(type.getContext())
                   : reports || name.starts_with("flag_") ? Type::getInt1Ty(type.getContext())
                                                          : value;
    const ArrayRef<Type *> types = type.params();
    if (type.getReturnType() != result || types.size() <= atomic->operands ||
        isExplicit == (types.size() == 1 + atomic->operands) || (reports && !types[1]->isPointerTy()) ||
        !all_of(types.take_front(1 + atomic->operands).drop_front(reports ? 2 : 1),
                [&](const Type *operand) { return operand == value; }))
        return {};
    const bool isRelaxed = atomic->kind == Atomic::CompareAndSwap ||
                           (atomic->kind == Atomic::Update && !name.contains('_') && name != "exchange");
    return AtomicCall{*atomic, isRelaxed, IntegerType::get(type.getContext(), value->getScalarSizeInBits()),
                      result};
}

} // namespace

Lowering lowerSynchronisation(const BuiltinSignature &builtin, const FunctionType &type) {
    StringRef name = builtin.name;
    if (type.getReturnType()->isVoidTy() && type.getParamType(0)->isIntegerTy(32)) {
        if (name == "barrier" || name == "work_group_barrier")
            return [=](IRBuilder<> &builder, ArrayRef<Value *> x) {
                return createBarrier(builder, x[0], forVulkan(memoryScopeAt(x, 1, spv::Scope::Workgroup)));
            };
        if (isFenceName(name))
            return [=](IRBuilder<> &builder, ArrayRef<Value *> x) {
                return createMemoryFence(builder, x[0], forVulkan(memoryScopeAt(x, 2, spv::Scope::Device)));
            };
    }
    return name.consume_front("atomic_") || name.consume_front("atom_")
               ? lowerAtomic(name, builtin.parameters.front(), type)
               : nullptr;
}

} // namespace irscope
