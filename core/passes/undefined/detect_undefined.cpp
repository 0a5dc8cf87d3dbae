#include "passes/undefined/detect_undefined.h"

#include "base/checker_variables.h"
#include "passes/undefined/function_instrumentation.h"
#include "passes/undefined/library.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/ScalarizeMaskedMemIntrin.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <dlfcn.h>

using namespace llvm;

namespace irscope {
namespace undefined {
namespace {

/// Turns masked loads and stores into plain ones, which are checked.
void scalariseMaskedAccesses(Function &function) {
    FunctionAnalysisManager analyses;
    analyses.registerPass([] { return PassInstrumentationAnalysis(); });
    analyses.registerPass([] { return TargetIRAnalysis(); });
    analyses.registerPass([] { return DominatorTreeAnalysis(); });
    ScalarizeMaskedMemIntrinPass().run(function, analyses);
}

/// Visits each pointer and each undef, with its offset.
void forEachInitialPart(const Constant &value, std::uint64_t offset, const DataLayout &layout,
                        function_ref<void(const Constant &, std::uint64_t)> visit) {
    if (isa<UndefValue>(value) || value.getType()->isPointerTy())
        return visit(value, offset);
    auto *structure = dyn_cast<StructType>(value.getType());
    for (unsigned i = 0; isa<ConstantStruct, ConstantArray>(value) && i < value.getNumOperands(); ++i) {
        const auto &element = cast<Constant>(*value.getOperand(i));
        forEachInitialPart(element,
                           offset + (structure ? layout.getStructLayout(structure)->getElementOffset(i)
                                               : i * layout.getTypeAllocSize(element.getType())),
                           layout, visit);
    }
}

/// Turns a thread-local global into a plain one, which has a fixed address. Only one thread is checked.
void makeShared(GlobalVariable &global) {
    for (User *user : to_vector(global.users()))
        if (auto *address = dyn_cast<IntrinsicInst>(user);
            address && address->getIntrinsicID() == Intrinsic::threadlocal_address) {
            address->replaceAllUsesWith(&global);
            address->eraseFromParent();
        }
    global.setThreadLocal(false);
}

bool hasKnownSize(const GlobalVariable &global) {
    return global.hasInitializer() && !global.isInterposable() && !global.hasAvailableExternallyLinkage() &&
           !global.hasSection() && global.getAddressSpace() == 0 && !global.getName().starts_with("llvm.");
}

void addConstructor(Module &module, GlobalVariable *info) {
    LLVMContext &context = module.getContext();
    IRBuilder<> builder(context);
    Type *pointer = builder.getPtrTy();
    Function *constructor = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                             GlobalValue::InternalLinkage, "irscope.start", module);
    builder.SetInsertPoint(BasicBlock::Create(context, "", constructor));
    const auto call = [&](const char *name, ArrayRef<Value *> arguments) {
        const auto types = to_vector(map_range(arguments, std::mem_fn(&Value::getType)));
        return builder.CreateCall(module.getOrInsertFunction(name, FunctionType::get(pointer, types, false)),
                                  arguments);
    };
    Value *library = call("dlopen", {call("getenv", {builder.CreateGlobalString(libraryVariable)}),
                                     builder.getInt32(RTLD_NOW)});
    Value *start = call("dlsym", {library, builder.CreateGlobalString(startFunction)});
    BasicBlock *found = BasicBlock::Create(context, "", constructor);
    BasicBlock *missing = BasicBlock::Create(context, "", constructor);
    builder.CreateCondBr(builder.CreateIsNull(start), missing, found);
    builder.SetInsertPoint(found);
    builder.CreateCall(FunctionType::get(builder.getVoidTy(), {pointer}, false), start, {info});
    builder.CreateRetVoid();
    builder.SetInsertPoint(missing);
    const std::string message = std::string(libraryVariable) + " must be the path of libirscope-checker.so\n";
    call("write",
         {builder.getInt32(2), builder.CreateGlobalString(message), builder.getInt64(message.size())});
    call("_exit", {builder.getInt32(127)});
    builder.CreateUnreachable();
    appendToGlobalCtors(module, constructor, 0);
}

} // namespace

ModuleInstrumentation::ModuleInstrumentation(Module &module) : module_(module) {
    Site next = 1;
    for (Function &function : module) {
        if (function.isDeclaration())
            continue;
        functions_.emplace_back(
            function.hasName() ? function.getName().str() : function.getNameOrAsOperand().substr(1), next);
        next += function.arg_size();
        for (const BasicBlock &block : function) {
            ++next;
            for (const Instruction &instruction : block)
                sites_[&instruction] = next <= lastSite ? next++ : 0;
        }
    }
    StripDebugInfo(module);
    inferLibraryAttributes(module);
}

std::uint16_t ModuleInstrumentation::tagOf(const Instruction &access) {
    constexpr std::size_t mostTags = 8000;
    MDNode *tag = access.getMetadata(LLVMContext::MD_tbaa);
    return !tag                      ? 0
           : tags_.size() < mostTags ? tags_.try_emplace(tag, tags_.size() + 1).first->second
                                     : tags_.lookup(tag);
}

Constant *ModuleInstrumentation::tableOf(ArrayRef<Constant *> rows) const {
    Constant *table = ConstantStruct::getAnon(module_.getContext(), rows);
    return new GlobalVariable(module_, table->getType(), true, GlobalValue::PrivateLinkage, table,
                              "irscope.table");
}

Constant *ModuleInstrumentation::disjointTags() const {
    const std::size_t count = tags_.size() + 1;
    std::vector<std::uint8_t> bits(count * count / 8 + 1);
    TypeBasedAAResult analysis(/*UsingTypeSanitizer=*/false);
    const TargetLibraryInfoImpl names(module_.getTargetTriple());
    const TargetLibraryInfo library(names);
    AAResults none(library);
    SimpleAAQueryInfo query(none);
    const auto locationOf = [](MDNode *tag) {
        MemoryLocation location;
        location.AATags.TBAA = tag;
        return location;
    };
    for (const auto &[first, a] : tags_)
        for (const auto &[second, b] : tags_.getArrayRef().take_front(a - 1))
            if (analysis.alias(locationOf(first), locationOf(second), query, nullptr) == AliasResult::NoAlias)
                for (const std::size_t bit : {a * count + b, b * count + a})
                    bits[bit / 8] |= 1U << bit % 8;
    return tableOf(ConstantDataArray::get(module_.getContext(), bits));
}

GlobalVariable *ModuleInstrumentation::run() {
    LLVMContext &context = module_.getContext();
    const DataLayout &layout = module_.getDataLayout();
    const auto number = [&](std::uint64_t value) {
        return ConstantInt::get(Type::getInt64Ty(context), value);
    };
    const auto text = [&](StringRef value) { return tableOf(ConstantDataArray::getString(context, value)); };

    SmallVector<Constant *> globals;
    SmallVector<Constant *> parts;
    for (GlobalVariable *global : to_vector(make_pointer_range(module_.globals()))) {
        if (global->isThreadLocal() && !global->isDeclaration())
            makeShared(*global);
        if (!hasKnownSize(*global))
            continue;
        globals_.try_emplace(global, globals_.size() + 1);
        // The linker must not let it overlap another.
        global->setUnnamedAddr(GlobalValue::UnnamedAddr::None);
        append_values(globals, global, number(layout.getTypeAllocSize(global->getValueType())),
                      number(global->isConstant()), text(global->getName()));
    }
    for (const GlobalVariable &global : module_.globals())
        if (const Provenance provenance = provenanceOf(&global))
            forEachInitialPart(
                *global.getInitializer(), 0, layout, [&](const Constant &part, std::uint64_t offset) {
                    if (const Provenance target = provenanceOf(getUnderlyingObject(&part));
                        target != 0 || isa<UndefValue>(part))
                        append_values(parts, number(provenance), number(offset),
                                      number(layout.getTypeStoreSize(part.getType())), number(target));
                });
    ArrayType *stateType = ArrayType::get(Type::getInt64Ty(context), sizeof(State) / 8);
    state_ = new GlobalVariable(module_, stateType, false, GlobalValue::InternalLinkage,
                                Constant::getNullValue(stateType), "irscope.state");

    for (Function *function : to_vector(make_pointer_range(module_)))
        if (!function->isDeclaration()) {
            scalariseMaskedAccesses(*function);
            FunctionInstrumentation(*this, *function).run();
        }
    // The code generator would drop a call whose function is said to have no effect.
    for (Function &function : module_)
        if (!function.isDeclaration())
            function.removeFnAttr(Attribute::Memory);

    SmallVector<Constant *> functions;
    for (const auto &[name, firstSite] : functions_)
        append_values(functions, text(name), number(firstSite));
    return cast<GlobalVariable>(
        tableOf({state_, tableOf(globals), number(globals_.size()), tableOf(parts), number(parts.size() / 4),
                 tableOf(functions), number(functions_.size()), disjointTags(), number(tags_.size() + 1)}));
}

} // namespace undefined

PreservedAnalyses DetectUndefinedPass::run(Module &module, ModuleAnalysisManager &) {
    // The checker itself allocates, and would call back into checked code.
    if (const Function *own = module.getFunction("malloc");
        (own && !own->isDeclaration()) || module.getDataLayout().getPointerSize() != 8) {
        module.getContext().emitError("detect-undefined needs a 64-bit target, and the C library's malloc");
        return PreservedAnalyses::all();
    }
    undefined::ModuleInstrumentation instrumentation(module);
    for (Function &function : module)
        if (function.hasAvailableExternallyLinkage() && function.hasFnAttribute(Attribute::AlwaysInline))
            function.setLinkage(GlobalValue::InternalLinkage);
        else if (function.hasAvailableExternallyLinkage())
            function.deleteBody();
    undefined::addConstructor(module, instrumentation.run());
    return PreservedAnalyses::none();
}

} // namespace irscope
