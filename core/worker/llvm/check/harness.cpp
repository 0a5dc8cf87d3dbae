#include "worker/llvm/check/harness.h"

#include "passes/undefined/detect_undefined.h"
#include "passes/undefined/library.h"
#include "passes/undefined/shadows.h"
#include "worker/llvm/check/host_code.h"

#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace irscope::check {
namespace {

using undefined::LaneKind;

constexpr const char *callStubSymbol = "irscope.call";
constexpr const char *isGeneratedSymbol = "irscope.is_generated";
constexpr const char *calleeAttribute = "irscope.callee";
constexpr const char *functionTable = "irscope.functions";
constexpr const char *infoName = "irscope.info";
constexpr std::uint64_t blockAlignment = 64;

std::string entryName(const std::string &function) {
    return "irscope.entry." + function;
}

/// Appends a value to the block, and returns its lanes.
std::vector<Lane> addLanes(Type *type, const DataLayout &layout, Signature &signature) {
    std::vector<Lane> lanes;
    for (const undefined::LeafType &leaf : undefined::leavesOf(type, layout)) {
        const auto *vector = dyn_cast<FixedVectorType>(leaf.type);
        const bool isSplit = vector && vector->getScalarSizeInBits() % 8 == 0;
        Type *lane = isSplit ? vector->getElementType() : leaf.type;
        const auto width = std::uint32_t(layout.getTypeSizeInBits(lane));
        for (unsigned i = 0; i < (isSplit ? vector->getNumElements() : 1); ++i)
            lanes.push_back({std::uint32_t(signature.size + leaf.offset + i * width / 8), width,
                             lane->isPointerTy()         ? LaneKind::Pointer
                             : lane->isFloatingPointTy() ? LaneKind::Float
                                                         : LaneKind::Integer});
    }
    signature.size += alignTo(type->isSized() ? layout.getTypeAllocSize(type) : 0, 16);
    return lanes;
}

/// `offsets` receives the offset of each parameter, and then that of the result.
Signature signatureOf(FunctionType *type, const DataLayout &layout, SmallVectorImpl<std::uint64_t> &offsets) {
    Signature signature;
    for (Type *parameter : type->params()) {
        offsets.push_back(signature.size);
        signature.parameters.push_back({.lanes = addLanes(parameter, layout, signature)});
    }
    offsets.push_back(signature.size);
    signature.result = addLanes(type->getReturnType(), layout, signature);
    return signature;
}

bool canPass(FunctionType *type, const DataLayout &layout) {
    return all_of(type->subtypes(),
                  [&](Type *one) { return undefined::canHaveShadow(one, layout) && !one->isMetadataTy(); });
}

/// How vectors are passed depends on these attributes.
void copyProcessor(const Function &from, Function &to) {
    for (const char *name : {"target-cpu", "target-features", "min-legal-vector-width"})
        if (from.hasFnAttribute(name))
            to.addFnAttr(from.getFnAttribute(name));
}

void addConstant(const Value *value, Entry &entry) {
    const auto *constant = dyn_cast<Constant>(value);
    if (constant && constant->getType()->isVectorTy())
        constant = constant->getSplatValue();
    if (const auto *integer = dyn_cast_or_null<ConstantInt>(constant);
        integer && integer->getValue().isSignedIntN(64)) {
        entry.integers.push_back(integer->getSExtValue());
    } else if (const auto *real = dyn_cast_or_null<ConstantFP>(constant)) {
        APFloat number = real->getValue();
        bool isRounded = false;
        number.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven, &isRounded);
        entry.floats.push_back(number.convertToDouble());
    }
}

void collectConstants(const Function &root, Entry &entry) {
    constexpr std::size_t mostFunctions = 16;
    SetVector<const Function *> functions;
    functions.insert(&root);
    for (std::size_t i = 0; i < std::min(functions.size(), mostFunctions); ++i)
        for (const llvm::Instruction &instruction : instructions(functions[i])) {
            if (isa<CmpInst, MinMaxIntrinsic>(instruction))
                for (const Value *operand : instruction.operand_values()) {
                    addConstant(operand, entry);
                    entry.comparesWithNull |= isa<ConstantPointerNull>(operand);
                }
            if (const auto *choice = dyn_cast<SwitchInst>(&instruction))
                for (const auto &option : choice->cases())
                    addConstant(option.getCaseValue(), entry);
            if (const auto *call = dyn_cast<CallBase>(&instruction);
                call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration())
                functions.insert(call->getCalledFunction());
        }
}

Entry addEntry(Function &function) {
    Module &module = *function.getParent();
    SmallVector<std::uint64_t> offsets;
    Entry entry{signatureOf(function.getFunctionType(), module.getDataLayout(), offsets)};
    collectConstants(function, entry);
    IRBuilder<> code(module.getContext());
    Function *wrapper =
        Function::Create(FunctionType::get(code.getVoidTy(), {code.getPtrTy()}, false),
                         GlobalValue::ExternalLinkage, entryName(function.getName().str()), module);
    copyProcessor(function, *wrapper);
    code.SetInsertPoint(BasicBlock::Create(module.getContext(), "", wrapper));
    const auto addressOf = [&](std::size_t index) {
        return code.CreatePtrAdd(wrapper->getArg(0), code.getInt64(offsets[index]));
    };
    SmallVector<Value *> arguments;
    for (const auto [argument, parameter] : zip(function.args(), entry.signature.parameters)) {
        parameter.name = argument.hasName() ? '%' + argument.getName().str() : argument.getNameOrAsOperand();
        parameter.isUninitialised =
            argument.hasStructRetAttr() || argument.hasAttribute(Attribute::DeadOnUnwind);
        parameter.isDeadOnReturn = argument.hasAttribute(Attribute::DeadOnReturn);
        parameter.isNoAlias =
            argument.hasNoAliasAttr() || parameter.isUninitialised || parameter.isDeadOnReturn;
        arguments.push_back(
            code.CreateAlignedLoad(argument.getType(), addressOf(argument.getArgNo()), Align(1)));
    }
    CallInst *call = code.CreateCall(&function, arguments);
    call->setCallingConv(function.getCallingConv());
    call->setAttributes(function.getAttributes().removeFnAttributes(module.getContext()));
    if (!call->getType()->isVoidTy())
        code.CreateAlignedStore(call, addressOf(arguments.size()), Align(1));
    code.CreateRetVoid();
    return entry;
}

/// Returns true for a declared function that gets no stub.
bool isReallyCalled(const Function &function) {
    return function.isIntrinsic() || undefined::libraryFunctionOf(function) ||
           undefined::isArithmetic(function);
}

/// `call` is null for a function whose address is taken.
Function *addStub(Function &callee, FunctionType *type, const CallBase *call, std::vector<Stub> &stubs) {
    Module &module = *callee.getParent();
    LLVMContext &context = module.getContext();
    const AttributeList attributes = call ? call->getAttributes() : callee.getAttributes();
    const MemoryEffects effects = call ? call->getMemoryEffects() : callee.getMemoryEffects();
    SmallVector<std::uint64_t> offsets;
    Stub &stub = stubs.emplace_back(
        Stub{.callee = callee.getName().str(),
             .signature = signatureOf(type, module.getDataLayout(), offsets),
             .isPure = effects.onlyReadsMemory(),
             .returns = !callee.doesNotReturn() && !attributes.hasFnAttr(Attribute::NoReturn),
             .isBuiltin = undefined::isKnownToLlvm(callee),
             .isPrintf = is_contained({"printf", "fprintf"}, callee.getName()),
             .allocates = callee.returnDoesNotAlias() || attributes.hasRetAttr(Attribute::NoAlias)});
    stub.isRemovable =
        stub.isBuiltin || effects != MemoryEffects::unknown() || callee.hasFnAttribute(Attribute::AllocKind);
    for (const auto [index, parameter] : enumerate(stub.signature.parameters)) {
        parameter.isWritten = !attributes.hasParamAttr(index, Attribute::ReadOnly) &&
                              !attributes.hasParamAttr(index, Attribute::ReadNone) &&
                              !(call && call->onlyReadsMemory(index));
        parameter.isRead = call && (!stub.isBuiltin || stub.isPrintf) && !effects.onlyWritesMemory() &&
                           !call->onlyWritesMemory(index) &&
                           !call->paramHasAttr(index, Attribute::StructRet) &&
                           !call->paramHasAttr(index, Attribute::Initializes);
    }

    Function *function = Function::Create(type, GlobalValue::InternalLinkage, "irscope.stub", module);
    function->setCallingConv(call ? call->getCallingConv() : callee.getCallingConv());
    function->setAttributes(attributes.removeFnAttributes(context));
    function->addRetAttrs(AttrBuilder(context, callee.getReturnType() == type->getReturnType()
                                                   ? callee.getAttributes().getRetAttrs()
                                                   : AttributeSet()));
    function->addFnAttr(calleeAttribute, callee.getName());
    if (call)
        copyProcessor(*call->getFunction(), *function);
    IRBuilder<> code(BasicBlock::Create(context, "", function));
    AllocaInst *block = code.CreateAlloca(code.getInt8Ty(), code.getInt64(stub.signature.size + 1));
    block->setAlignment(Align(blockAlignment));
    const auto addressOf = [&](std::size_t index) {
        return code.CreatePtrAdd(block, code.getInt64(offsets[index]));
    };
    for (llvm::Argument &argument : function->args())
        code.CreateAlignedStore(&argument, addressOf(argument.getArgNo()), Align(1));
    FunctionCallee callStub =
        module.getOrInsertFunction(callStubSymbol, code.getVoidTy(), code.getInt64Ty(), code.getPtrTy());
    cast<Function>(callStub.getCallee())->addFnAttr(undefined::hostAttribute);
    code.CreateCall(callStub, {code.getInt64(stubs.size() - 1), block});
    if (type->getReturnType()->isVoidTy())
        code.CreateRetVoid();
    else
        code.CreateRet(
            code.CreateAlignedLoad(type->getReturnType(), addressOf(type->getNumParams()), Align(1)));
    return function;
}

/// Makes each indirect call go to a stub if its callee is a generated pointer.
void addCallbackStubs(Module &module, Harness &harness) {
    SmallVector<CallBase *> calls;
    for (Function &function : module)
        for (llvm::Instruction &instruction : instructions(function))
            if (auto *call = dyn_cast<CallBase>(&instruction);
                call && call->isIndirectCall() && canPass(call->getFunctionType(), module.getDataLayout()))
                calls.push_back(call);
    IRBuilder<> code(module.getContext());
    FunctionCallee isGenerated =
        module.getOrInsertFunction(isGeneratedSymbol, code.getInt1Ty(), code.getPtrTy());
    cast<Function>(isGenerated.getCallee())->addFnAttr(undefined::hostAttribute);
    Function *callback = Function::Create(FunctionType::get(code.getVoidTy(), false),
                                          GlobalValue::ExternalLinkage, "", module);
    for (CallBase *call : calls) {
        code.SetInsertPoint(call);
        Value *callee = call->getCalledOperand();
        call->setCalledOperand(
            code.CreateSelect(code.CreateCall(isGenerated, callee),
                              addStub(*callback, call->getFunctionType(), call, harness.stubs), callee));
    }
    callback->eraseFromParent();
}

void addStubs(Module &module, Harness &harness) {
    for (Function *callee : to_vector(make_pointer_range(module))) {
        if (!callee->isDeclaration() || isReallyCalled(*callee))
            continue;
        for (Use *use : to_vector(make_pointer_range(callee->uses())))
            if (auto *call = dyn_cast<CallBase>(use->getUser()); call && call->isCallee(use)) {
                // A stub has a parameter for each variable argument.
                const auto types =
                    to_vector(map_range(call->args(), [](const Use &one) { return one->getType(); }));
                FunctionType *type = FunctionType::get(call->getType(), types, false);
                if (canPass(type, module.getDataLayout()))
                    call->setCalledFunction(addStub(*callee, type, call, harness.stubs));
            }
        FunctionType *type = callee->getFunctionType();
        if (!canPass(type, module.getDataLayout()))
            type = FunctionType::get(Type::getVoidTy(module.getContext()), false);
        if (!callee->use_empty())
            callee->replaceAllUsesWith(addStub(*callee, type, nullptr, harness.stubs));
        callee->eraseFromParent();
    }
}

/// Removes what the entries do not need, and what the JIT cannot link.
void prune(Module &module, Harness &harness) {
    module.setModuleInlineAsm("");
    for (GlobalVariable &global : make_early_inc_range(module.globals()))
        if (global.hasAppendingLinkage())
            global.eraseFromParent();
    for (GlobalIFunc &chosen : make_early_inc_range(module.ifuncs())) {
        Function *declared = Function::Create(cast<FunctionType>(chosen.getValueType()),
                                              GlobalValue::ExternalLinkage, "", module);
        declared->takeName(&chosen);
        chosen.replaceAllUsesWith(declared);
        chosen.eraseFromParent();
    }
    for (GlobalValue &global : module.global_values()) {
        if (auto *object = dyn_cast<GlobalObject>(&global)) {
            object->setComdat(nullptr);
            object->setSection("");
        }
        if (!global.isDeclaration() && !global.hasLocalLinkage() &&
            !global.getName().starts_with(entryName("")))
            global.setLinkage(GlobalValue::LinkOnceODRLinkage);
    }
    for (Function &function : module) {
        if (!function.isDeclaration())
            harness.definedFunctions.insert(function.getName());
        // Nothing throws, since the functions that would are not called.
        for (BasicBlock &block : function)
            if (auto *invoke = dyn_cast<InvokeInst>(block.getTerminator()))
                changeToCall(invoke);
        if (function.hasPersonalityFn()) {
            EliminateUnreachableBlocks(function);
            function.setPersonalityFn(nullptr);
        }
    }
    ModuleAnalysisManager none;
    GlobalDCEPass().run(module, none);

    for (GlobalVariable *global : to_vector(make_pointer_range(module.globals()))) {
        if (global->isDeclaration()) {
            harness.declaredGlobals.insert(global->getName());
            global->replaceInitializer(
                Constant::getNullValue(ArrayType::get(Type::getInt8Ty(module.getContext()), bufferSize)));
            global->setConstant(false);
            global->setLinkage(GlobalValue::ExternalLinkage);
            global->setAlignment(Align(blockAlignment));
        }
    }
}

/// Adds a table of the functions whose addresses the code can store, and returns their names.
std::vector<std::string> addFunctionTable(Module &module) {
    std::vector<std::string> names;
    SmallVector<Constant *> addresses;
    for (Function &function : module)
        if (!function.isIntrinsic() && function.hasAddressTaken()) {
            names.emplace_back(function.hasLocalLinkage()
                                   ? function.getFnAttribute(calleeAttribute).getValueAsString()
                                   : function.getName());
            addresses.push_back(&function);
        }
    addresses.push_back(ConstantPointerNull::get(PointerType::getUnqual(module.getContext())));
    Constant *table = ConstantStruct::getAnon(addresses);
    new GlobalVariable(module, table->getType(), true, GlobalValue::ExternalLinkage, table, functionTable);
    return names;
}

Error link(const Module &module, const std::string &object, const Callbacks &callbacks, orc::LLJIT &jit) {
    orc::SymbolMap symbols;
    const auto bind = [&](StringRef name, auto *function) {
        symbols[jit.mangleAndIntern(name)] = {orc::ExecutorAddr::fromPtr(function), JITSymbolFlags::Exported};
    };
    bind(callStubSymbol, callbacks.callStub);
    bind(isGeneratedSymbol, callbacks.isGenerated);
    for (const Function &function : module)
        if (const auto library =
                function.isDeclaration() ? undefined::libraryFunctionOf(function) : std::nullopt) {
            if (library->allocates())
                bind(function.getName(), callbacks.allocate);
            else if (library->effect == undefined::Library::Free)
                bind(function.getName(), callbacks.free);
        }
    if (Error error = jit.getMainJITDylib().define(orc::absoluteSymbols(std::move(symbols))))
        return error;
    return jit.addObjectFile(MemoryBuffer::getMemBufferCopy(object));
}

Failure failureOf(Error error) {
    return {"the code cannot be loaded: " + toString(std::move(error)), Failure::Kind::CompilerCrash};
}

} // namespace

Harness::Harness() = default;
Harness::Harness(Harness &&) noexcept = default;
Harness::~Harness() = default;

Result<Harness> loadHarness(Module &module, std::span<const std::string> functions,
                            const Callbacks &callbacks) {
    Harness harness;
    undefined::ModuleInstrumentation instrumentation(module);
    for (const std::string &name : functions)
        if (Function *function = module.getFunction(name);
            function && !function->isDeclaration() && !function->isVarArg() &&
            canPass(function->getFunctionType(), module.getDataLayout()))
            harness.entries.emplace(name, addEntry(*function));
    prune(module, harness);
    addStubs(module, harness);
    addCallbackStubs(module, harness);
    const std::vector<std::string> addressed = addFunctionTable(module);
    GlobalVariable *info = instrumentation.run();
    info->setName(infoName);
    info->setLinkage(GlobalValue::ExternalLinkage);
    const Result<std::string> object = objectForHost(module);
    if (!object)
        return object.failure();

    Expected<std::unique_ptr<orc::LLJIT>> jit =
        orc::LLJITBuilder().setPlatformSetUp(orc::setUpInactivePlatform).create();
    if (!jit)
        return failureOf(jit.takeError());
    harness.jit = std::move(*jit);
    if (Error error = link(module, *object, callbacks, *harness.jit))
        return failureOf(std::move(error));
    // The lookup's own error does not name the missing symbol.
    const auto cause = std::make_shared<std::string>();
    harness.jit->getExecutionSession().setErrorReporter(
        [cause](Error error) { *cause = toString(std::move(error)); });
    Expected<orc::ExecutorAddr> address = harness.jit->lookup(infoName);
    if (!address) {
        const Failure failure = failureOf(address.takeError());
        return cause->empty() ? failure : failureOf(createStringError(*cause));
    }
    harness.info = address->toPtr<const undefined::ModuleInfo *>();
    const auto *table = cantFail(harness.jit->lookup(functionTable)).toPtr<const std::uint64_t *>();
    for (const auto [index, name] : enumerate(addressed))
        harness.functionsByAddress[table[index]] = name;
    for (auto &[name, entry] : harness.entries)
        entry.call = cantFail(harness.jit->lookup(entryName(name))).toPtr<void (*)(std::uint8_t *)>();
    return harness;
}

} // namespace irscope::check
