#include "passes/allocations/runtime.h"

#include <llvm/IR/EHPersonalities.h>
#include <llvm/IR/IRBuilder.h>

#include <array>

using namespace llvm;

namespace irscope::allocations {
namespace {

void printFailure(IRBuilder<> &builder, Function &function) {
    Module &module = *function.getParent();
    Value *name = function.getArg(0);
    Value *code = function.getArg(1);
    name->setName("name");
    code->setName("code");
    Value *tooLarge = builder.CreateGlobalString("buffer '%s' is too large (%d)\n", "too_large", 0);
    Value *noMemory = builder.CreateGlobalString("out of memory for buffer '%s' (%d)\n", "out_of_memory", 0);
    Value *isTooLarge = builder.CreateICmpEQ(
        code, ConstantInt::getSigned(code->getType(), static_cast<int>(Failure::TooLarge)));
    SmallVector<Value *, 4> arguments{builder.CreateSelect(isTooLarge, tooLarge, noMemory), name, code};
    SmallVector<Type *, 2> parameters{builder.getPtrTy()};
    // Unlike `stderr`, descriptor 2 is the same in all C libraries, and has no buffer for a trap to lose.
    const bool hasDprintf = !module.getTargetTriple().isOSWindows();
    if (hasDprintf) {
        arguments.insert(arguments.begin(), builder.getInt32(2));
        parameters.insert(parameters.begin(), builder.getInt32Ty());
    }
    builder.CreateCall(module.getOrInsertFunction(hasDprintf ? "dprintf" : "printf",
                                                  FunctionType::get(builder.getInt32Ty(), parameters, true)),
                       arguments);
}

} // namespace

StringRef nameOf(Hook hook) {
    static constexpr std::array names{"irscope_malloc", "irscope_free", "irscope_allocation_error"};
    return names[static_cast<unsigned>(hook)];
}

FunctionType *typeOf(Hook hook, const Module &module) {
    LLVMContext &context = module.getContext();
    Type *pointer = PointerType::getUnqual(context);
    if (hook == Hook::Malloc)
        return FunctionType::get(pointer, {module.getDataLayout().getIntPtrType(context)}, false);
    if (hook == Hook::Free)
        return FunctionType::get(Type::getVoidTy(context), {pointer}, false);
    return FunctionType::get(Type::getVoidTy(context), {pointer, Type::getInt32Ty(context)}, false);
}

Function *Runtime::hook(Hook hook) {
    auto *function =
        cast<Function>(module_.getOrInsertFunction(nameOf(hook), typeOf(hook, module_)).getCallee());
    if (!function->isDeclaration())
        return function;
    function->setLinkage(GlobalValue::WeakAnyLinkage);
    function->setDLLStorageClass(GlobalValue::DefaultStorageClass);
    function->setSubprogram(nullptr); // A declaration's debug info is invalid on a definition.
    function->setDoesNotThrow();
    IRBuilder<> builder(BasicBlock::Create(module_.getContext(), "entry", function));
    if (hook == Hook::Error) {
        function->addFnAttr(Attribute::Cold);
        printFailure(builder, *function);
        builder.CreateRetVoid();
        return function;
    }
    function->getArg(0)->setName(hook == Hook::Malloc ? "size" : "block");
    Value *result = builder.CreateCall(library(hook), function->getArg(0));
    if (hook == Hook::Malloc)
        builder.CreateRet(result);
    else
        builder.CreateRetVoid();
    return function;
}

FunctionCallee Runtime::library(Hook hook) {
    return module_.getOrInsertFunction(hook == Hook::Malloc ? "malloc" : "free", typeOf(hook, module_));
}

Function *Runtime::release() {
    if (release_)
        return release_;
    IRBuilder<> builder(module_.getContext());
    PointerType *pointer = builder.getPtrTy();
    release_ = Function::Create(FunctionType::get(builder.getVoidTy(), {pointer, pointer}, false),
                                GlobalValue::InternalLinkage, "irscope_release", module_);
    release_->setDoesNotThrow();
    Value *owner = release_->getArg(0);
    Value *free = release_->getArg(1);
    owner->setName("owner");
    free->setName("free");
    BasicBlock *entry = BasicBlock::Create(module_.getContext(), "entry", release_);
    BasicBlock *held = BasicBlock::Create(module_.getContext(), "held", release_);
    BasicBlock *done = BasicBlock::Create(module_.getContext(), "done", release_);
    builder.SetInsertPoint(entry);
    Value *block = builder.CreateLoad(pointer, owner, "block");
    builder.CreateCondBr(builder.CreateIsNull(block), done, held);
    builder.SetInsertPoint(held);
    builder.CreateStore(ConstantPointerNull::get(pointer), owner);
    builder.CreateCall(typeOf(Hook::Free, module_), free, block);
    builder.CreateBr(done);
    builder.SetInsertPoint(done);
    builder.CreateRetVoid();
    return release_;
}

Constant *Runtime::personality() {
    // Functions with different personalities are not inlined into each other.
    if (Function *ofCxx = module_.getFunction(getEHPersonalityName(EHPersonality::GNU_CXX)))
        return ofCxx;
    const StringRef name = getEHPersonalityName(getDefaultEHPersonality(module_.getTargetTriple()));
    FunctionType *type = FunctionType::get(Type::getInt32Ty(module_.getContext()), true);
    return cast<Constant>(module_.getOrInsertFunction(name, type).getCallee());
}

} // namespace irscope::allocations
