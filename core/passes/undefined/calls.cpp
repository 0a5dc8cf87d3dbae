// The shadows of arguments and results, and the checks of attributes, intrinsics and library calls.
//
// Shadows cross a call through the State, so that no signature changes. A function trusts them only if they
// are marked with its own token, since a library may be the caller.
#include "passes/undefined/function_instrumentation.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/ScopedPrinter.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace irscope::undefined {

Value *FunctionInstrumentation::tokenOf(Value *function, FunctionType *type) {
    constexpr unsigned addressBits = 48;
    return code_.CreatePtrAdd(function, code_.getInt64(xxh3_64bits(to_string(*type)) << addressBits));
}

void FunctionInstrumentation::pass(ArrayRef<Leaf> leaves) {
    std::size_t offset = 0;
    for (const Leaf &leaf : leaves)
        for (Value *part : {leaf.origin, leaf.bits}) {
            const std::size_t start =
                std::exchange(offset, offset + layout_.getTypeStoreSize(part->getType()));
            if (offset <= passedBytes)
                code_.write(part, offsetof(State, passed) + start);
        }
}

Shadow FunctionInstrumentation::receive(Type *type, std::size_t &offset, Value *isValid) {
    Shadow shadow;
    for (const LeafType &leaf : leavesOf(type, layout_)) {
        Leaf &received = shadow.emplace_back(ShadowBuilder::clean(leaf.type));
        for (Value **part : {&received.origin, &received.bits}) {
            const std::size_t start =
                std::exchange(offset, offset + layout_.getTypeStoreSize((*part)->getType()));
            if (offset <= passedBytes)
                *part = code_.select(isValid, code_.read((*part)->getType(), offsetof(State, passed) + start),
                                     *part);
        }
    }
    return shadow;
}

void FunctionInstrumentation::enter() {
    code_.SetInsertPoint(&function_.front().front());
    hasCheckedCaller_ = code_.CreateICmpEQ(code_.read(code_.getPtrTy(), offsetof(State, callee)),
                                           tokenOf(&function_, function_.getFunctionType()));
    code_.write(code_.getInt64(0), offsetof(State, callee));
    std::size_t offset = 0;
    for (Argument &argument : function_.args())
        shadows_[&argument] = receive(argument.getType(), offset, hasCheckedCaller_);
    frame_ = code_.hook(
        Hook::Enter, {site(), code_.getInt8(function_.onlyReadsMemory() + function_.doesNotAccessMemory())});
    for (Argument &argument : function_.args())
        if (argument.hasByValAttr()) {
            Value *&bits = shadows_[&argument].front().bits;
            Value *size = code_.getInt64(layout_.getTypeAllocSize(argument.getParamByValType()));
            // The caller has passed the original's address. Without it, the copy stands in for itself.
            Value *original =
                code_.select(hasCheckedCaller_, bits, code_.CreatePtrToInt(&argument, bits->getType()));
            bits = code_.hook(Hook::Alloca, {&argument, size, site(), original});
        } else if (argument.hasNoAliasAttr()) {
            Value *&bits = shadows_[&argument].front().bits;
            bits = code_.hook(Hook::NoAlias, {bits});
        }
}

Shadow FunctionInstrumentation::withAttributes(Value *value, Shadow shadow, ArrayRef<AttributeSet> sets) {
    const auto find = [&](Attribute::AttrKind kind) {
        const auto *set = find_if(sets, [&](const AttributeSet &one) { return one.hasAttribute(kind); });
        return set == sets.end() ? Attribute() : set->getAttribute(kind);
    };
    const auto require = [&](Value *fails) {
        shadow.front() = poisonIf(shadow.front(), fails, Cause::Attribute);
    };
    if (const Attribute range = find(Attribute::Range); range.isValid())
        require(code_.isOutside(value, range.getRange()));
    if (const Attribute excluded = find(Attribute::NoFPClass);
        excluded.isValid() && value->getType()->isFPOrFPVectorTy())
        require(code_.createIsFPClass(value, excluded.getNoFPClass()));
    if (find(Attribute::NonNull).isValid())
        require(code_.CreateIsNull(value));
    if (const Attribute alignment = find(Attribute::Alignment);
        alignment.isValid() && !find(Attribute::ByVal).isValid())
        require(code_.isMisaligned(value, alignment.getValueAsInt()));
    if (const Attribute size = find(Attribute::Dereferenceable); size.isValid())
        code_.hook(Hook::Dereferenceable,
                   {value, shadow.front().bits, code_.getInt64(size.getValueAsInt()), site()});
    for (const Leaf &leaf : find(Attribute::NoUndef).isValid() ? shadow : Shadow())
        useOrigins(leaf.origin, Severity::Unspecified);
    return shadow;
}

void FunctionInstrumentation::visitReturnInst(ReturnInst &exit) {
    if (Value *result = exit.getReturnValue()) {
        const Shadow shadow =
            withAttributes(result, shadowOf(result), {function_.getAttributes().getRetAttrs()});
        // A library uses the result. It may ignore some bits, such as the padding of a structure.
        Value *forLibrary = code_.select(hasCheckedCaller_, code_.getInt32(0), worstOf(result));
        useOrigins(forLibrary, result->getType()->isIntegerTy(32) ? Severity::None : Severity::Undef);
        pass(shadow);
    }
    code_.write(tokenOf(&function_, function_.getFunctionType()), offsetof(State, returner));
    code_.hook(Hook::Leave, {frame_});
}

void FunctionInstrumentation::escape(CallBase &call, Value *isExternal) {
    for (const Use &argument : call.args()) {
        const unsigned index = argument.getOperandNo();
        useOrigins(code_.select(isExternal, worstOf(argument), code_.getInt32(0)), Severity::Undef);
        if (argument->getType()->isPointerTy() && !isZero(leafOf(argument).bits))
            code_.hook(Hook::Escape,
                       {code_.select(isExternal, leafOf(argument).bits, code_.getInt64(0)), site(),
                        code_.getInt1(!call.onlyReadsMemory() && !call.onlyReadsMemory(index))});
    }
}

void FunctionInstrumentation::replaceByTruth(Instruction &result) {
    Value *isTrue = code_.CreateIsNotNull(&result);
    Value *truth = code_.CreateZExt(isTrue, result.getType());
    const Shadow shadow = shadowOf(&result);
    shadows_[truth] = shadow;
    for (Use *use : to_vector(make_pointer_range(result.uses())))
        if (module_.siteOf(*use->getUser()) != 0)
            use->set(truth);
}

void FunctionInstrumentation::visitLibraryCall(CallBase &call, const LibraryFunction &library) {
    const SmallVector<Value *> arguments(call.args());
    const auto number = [&](int index) {
        return code_.CreateZExtOrTrunc(arguments[index], code_.getInt64Ty());
    };
    Value *size = library.size == LibraryFunction::none ? code_.getInt64(UINT64_MAX) : number(library.size);
    if (library.count != LibraryFunction::none) {
        Value *product =
            code_.CreateBinaryIntrinsic(Intrinsic::umul_with_overflow, size, number(library.count));
        size = code_.select(code_.CreateExtractValue(product, 1), code_.getInt64(UINT64_MAX),
                            code_.CreateExtractValue(product, 0));
    }
    if (library.size != LibraryFunction::none)
        use(arguments[library.size]);
    if (library.effect == Library::Set || library.effect == Library::FindByte) {
        code_.write(number(1), offsetof(State, value));
        code_.write(worstOf(arguments[1]), offsetof(State, origins));
    }
    Value *origin = callLibraryHook(library.effect, ArrayRef(arguments).take_front(library.pointers), size);
    moveAfter();
    // The sign of a comparison is fixed, but a pass may change its size.
    if (call.getType()->isIntegerTy() && call.getCalledFunction()->getName().ends_with("cmp")) {
        Value *sign = code_.CreateIntrinsic(call.getType(), Intrinsic::scmp,
                                            {&call, ConstantInt::get(call.getType(), 0)});
        Value *isUnequal = code_.CreateIsNotNull(sign);
        call.replaceUsesWithIf(sign, [&](const Use &use) { return use.getUser() != sign; });
        shadows_[sign] = {code_.whole(code_.worst(origin, code_.when(isUnequal, here(Cause::ComparisonSize))),
                                      call.getType())};
        if (call.getCalledFunction()->getName() == "bcmp")
            replaceByTruth(*cast<Instruction>(sign));
    }
    if (!call.getType()->isPointerTy())
        return setWhole(origin);
    set({Leaf{origin, library.allocates() ? code_.hook(Hook::Allocated, {&call, site()})
                                          : code_.select(code_.CreateIsNull(&call), code_.getInt64(0),
                                                         leafOf(arguments.front()).bits)}});
}

void FunctionInstrumentation::visitIntrinsicCall(IntrinsicInst &call) {
    Value *first = call.arg_empty() ? nullptr : call.getArgOperand(0);
    switch (call.getIntrinsicID()) {
    case Intrinsic::lifetime_start:
    case Intrinsic::lifetime_end:
        return startLifetime(first, call.getIntrinsicID() == Intrinsic::lifetime_start);
    case Intrinsic::assume:
        use(first, Severity::Unspecified);
        useOrigins(code_.when(code_.CreateNot(first), here(Cause::Assumption)));
        if (const auto bundle = call.getOperandBundle("align"); bundle && bundle->Inputs.size() == 2)
            if (const auto *alignment = dyn_cast<ConstantInt>(bundle->Inputs[1]))
                useOrigins(code_.when(code_.isMisaligned(bundle->Inputs[0], alignment->getZExtValue()),
                                      here(Cause::Assumption)));
        return;
    case Intrinsic::expect:
    case Intrinsic::expect_with_probability:
    case Intrinsic::launder_invariant_group:
    case Intrinsic::strip_invariant_group:
    case Intrinsic::ptrmask:
    case Intrinsic::ptr_annotation:
    case Intrinsic::threadlocal_address:
        return set(shadowOf(first));
    case Intrinsic::is_constant:
    case Intrinsic::objectsize:
    case Intrinsic::returnaddress:
    case Intrinsic::frameaddress:
        return setWhole(code_.getInt32(here(Cause::KnownToOptimiser)));
    case Intrinsic::vastart:
    case Intrinsic::vacopy:
        return escape(call, code_.getTrue());
    case Intrinsic::vaend:
    case Intrinsic::stacksave:
    case Intrinsic::stackrestore:
    case Intrinsic::prefetch:
    case Intrinsic::trap:
    case Intrinsic::ubsantrap:
    case Intrinsic::load_relative:
    case Intrinsic::eh_typeid_for:
        return;
    default:
        if (call.isAssumeLikeIntrinsic())
            return;
        return call.doesNotAccessMemory() ? visitArithmeticCall(call) : visitInstruction(call);
    }
}

void FunctionInstrumentation::visitCallBase(CallBase &call) {
    const Function *callee = call.getCalledFunction();
    if (auto *plain = dyn_cast<CallInst>(&call))
        plain->setTailCallKind(CallInst::TCK_None);
    if (const auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand()))
        return assembly->getAsmString().empty() && call.arg_empty() ? void() : visitInstruction(call);
    if (callee && callee->hasFnAttribute(hostAttribute))
        return;
    if (call.hasFnAttr(Attribute::ReturnsTwice))
        visitInstruction(call);
    const bool isDeclared = callee && callee->isDeclaration();
    const std::optional<LibraryFunction> library = isDeclared ? libraryFunctionOf(*callee) : std::nullopt;
    if (library && callee->isIntrinsic()) {
        visitLibraryCall(call, *library);
        call.setAttributes({});
        return;
    }
    if (auto *intrinsic = dyn_cast<IntrinsicInst>(&call)) {
        visitIntrinsicCall(*intrinsic);
        if (const AttributeSet attributes = call.getRetAttributes();
            attributes.hasAttribute(Attribute::Range))
            set(withAttributes(&call, shadowOf(&call), {attributes}));
        return;
    }

    const AttributeList declared = callee ? callee->getAttributes() : AttributeList();
    Shadow passed;
    for (const Use &argument : call.args()) {
        const unsigned index = argument.getOperandNo();
        Shadow shadow = withAttributes(argument, shadowOf(argument),
                                       {call.getParamAttributes(index), declared.getParamAttrs(index)});
        if (call.isByValArgument(index)) {
            callLibraryHook(Library::Read, {argument},
                            code_.getInt64(layout_.getTypeAllocSize(call.getParamByValType(index))));
            shadow.front().bits = code_.CreatePtrToInt(argument, code_.getInt64Ty());
        }
        passed.append(shadow);
    }
    if (library)
        return visitLibraryCall(call, *library);
    if (isDeclared && isArithmetic(*callee)) {
        if (!call.doesNotAccessMemory() && function_.getParent()->getFunction("__errno_location"))
            report(Cause::Environment);
        visitArithmeticCall(call);
        if (is_contained({"isdigit", "isascii"}, callee->getName()))
            replaceByTruth(call);
        return;
    }
    if (isDeclared) {
        if (is_contained({"fesetround", "fesetenv", "fegetenv", "fetestexcept", "feenableexcept"},
                         callee->getName()) &&
            !call.isStrictFP())
            report(Cause::Environment);
        // The checker knows only one stack.
        if (is_contained({"swapcontext", "setcontext"}, callee->getName()))
            code_.hook(Hook::Stop, {code_.getInt32(here(Cause::Unchecked))});
        const FormatCheck format = checkFormat(call);
        if (!format.fits)
            report(Cause::Format);
        for (const unsigned index : format.strings)
            useOrigins(callLibraryHook(Library::ReadStrings, {call.getArgOperand(index)},
                                       code_.getInt64(UINT64_MAX)));
        escape(call, code_.getTrue());
        return;
    }

    if (callee && isKnownToLlvm(*callee) && !call.isNoBuiltin() && !callee->hasAvailableExternallyLinkage())
        report(Cause::Builtin);
    if (!callee && isa<Function>(call.getCalledOperand()))
        report(Cause::Signature);
    use(call.getCalledOperand());
    if (!callee)
        code_.hook(Hook::Stop, {code_.when(code_.CreateIsNull(call.getCalledOperand()), here(Cause::Null))});
    // Variable arguments lose their provenance, and often go on to a library.
    for (const Use &argument : drop_begin(
             call.args(), std::min<std::size_t>(call.arg_size(), call.getFunctionType()->getNumParams())))
        if (argument->getType()->isPointerTy())
            code_.hook(Hook::Escape, {leafOf(argument).bits, site(), code_.getTrue()});
    Value *token = tokenOf(call.getCalledOperand(), call.getFunctionType());
    pass(passed);
    code_.write(token, offsetof(State, callee));
    code_.write(code_.getInt64(0), offsetof(State, returner));
    moveAfter();
    Value *isChecked = code_.CreateICmpEQ(code_.read(code_.getPtrTy(), offsetof(State, returner)), token);
    std::size_t offset = 0;
    set(withAttributes(&call, receive(call.getType(), offset, isChecked), {call.getRetAttributes()}));
    if (!callee)
        escape(call, code_.CreateNot(isChecked));
    call.removeFnAttr(Attribute::Memory);
}

} // namespace irscope::undefined
