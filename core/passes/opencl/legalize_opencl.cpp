#include "passes/opencl/legalize_opencl.h"

#include "passes/builtins/lowering.h"
#include "passes/opencl/atomics.h"
#include "passes/opencl/calls.h"
#include "passes/types/arithmetic.h"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace irscope {
namespace {

/// `any` and `all` test the sign bits of integers, which the back end takes for booleans.
Value *testSigns(IRBuilder<> &builder, CallInst &call, const BuiltinSignature &builtin) {
    Value *x = call.getArgOperand(0);
    if (!x->getType()->isIntOrIntVectorTy() || !call.getType()->isIntegerTy())
        return nullptr;
    const unsigned lanes = builtin.parameters.front().lanes;
    Value *joined = lanes > 1 ? builder.CreateExtractElement(x, builder.getInt32(0)) : x;
    for (unsigned lane = 1; lane < lanes; ++lane)
        joined = builder.CreateBinOp(builtin.name == "all" ? Instruction::And : Instruction::Or, joined,
                                     builder.CreateExtractElement(x, builder.getInt32(lane)));
    return builder.CreateZExt(builder.CreateIsNeg(joined), call.getType());
}

/// The back end gives a copy without a stride one of 32 bits, where SPIR-V wants a `size_t`.
Value *copyWithStride(IRBuilder<> &builder, CallInst &call) {
    StringRef types = call.getCalledFunction()->getName();
    if (!types.consume_front("_Z21async_work_group_copy") || !types.consume_back("m9ocl_event") ||
        call.arg_size() != 4 || !call.getArgOperand(2)->getType()->isIntegerTy(64))
        return nullptr;
    SmallVector<Value *> arguments(call.args());
    arguments.insert(arguments.begin() + 3, builder.getInt64(1));
    return callBuiltin(builder, ("_Z29async_work_group_strided_copy" + types + "mm9ocl_event").str(),
                       call.getType(), arguments);
}

/// SPIR-V counts channel data types from 0, and OpenCL C from CL_SNORM_INT8.
Value *offsetDataType(IRBuilder<> &builder, CallInst &call) {
    constexpr unsigned clSnormInt8 = 0x10D0;
    constexpr const char *isOffset = "irscope.offset-added";
    if (call.hasFnAttr(isOffset) || !call.getType()->isIntegerTy(32))
        return nullptr;
    CallInst *query = builder.Insert(cast<CallInst>(call.clone()));
    query->addFnAttr(Attribute::get(call.getContext(), isOffset));
    return builder.CreateAdd(query, builder.getInt32(clSnormInt8));
}

/// SPIR-V's `ldexp` of a vector takes a vector of exponents.
Value *splatExponent(IRBuilder<> &builder, CallInst &call, BuiltinSignature builtin) {
    const unsigned lanes = builtin.parameters.front().lanes;
    if (builtin.parameters.size() != 2 || builtin.parameters.back().lanes == lanes)
        return nullptr;
    builtin.parameters.back().lanes = lanes;
    return callBuiltin(builder, builtin.mangled(), call.getType(),
                       {call.getArgOperand(0), builder.CreateVectorSplat(lanes, call.getArgOperand(1))});
}

/// The back end would pass a variable's address with the variable's type, and not that of an element.
Value *accessVariableByLanes(IRBuilder<> &builder, CallInst &call, StringRef name) {
    const Lowering lowering = isa<GlobalVariable, AllocaInst>(call.getArgOperand(call.arg_size() - 1))
                                  ? lowerVectorAccess(name, *call.getFunctionType())
                                  : nullptr;
    return lowering ? lowering(builder, SmallVector<Value *>(call.args())) : nullptr;
}

Value *lowerBuiltin(IRBuilder<> &builder, CallInst &call, const BuiltinSignature &builtin) {
    if (builtin.name == "any" || builtin.name == "all")
        return testSigns(builder, call, builtin);
    if (builtin.name == "async_work_group_copy")
        return copyWithStride(builder, call);
    if (builtin.name == "get_image_channel_data_type")
        return offsetDataType(builder, call);
    if (builtin.name == "ldexp")
        return splatExponent(builder, call, builtin);
    if (builtin.name.starts_with("vload") || builtin.name.starts_with("vstore"))
        return accessVariableByLanes(builder, call, builtin.name);
    if (!builtin.name.starts_with("convert_"))
        return lowerSynchronisationForOpenCl(builder, call, builtin);
    // The back end knows no conversion that keeps the width, and none to `half` or `double`.
    Value *x = call.getArgOperand(0);
    if (x->getType() == call.getType() && call.getType()->isFPOrFPVectorTy())
        return x;
    const Type *to = call.getType()->getScalarType();
    if (to->isFloatTy() || (to->isIntegerTy() && !x->getType()->isIntOrIntVectorTy()))
        return nullptr;
    const Lowering lowering = lowerConversion(builtin, call.getType());
    return lowering ? lowering(builder, {x}) : nullptr;
}

/// Clang writes NULL as a cast from the generic address space, which OpenCL 1.2 does not have.
bool simplifyNullPointers(Function &function) {
    bool changed = false;
    for (Instruction &instruction : instructions(function))
        for (Use &operand : instruction.operands())
            if (const auto *cast = dyn_cast<ConstantExpr>(operand);
                cast && cast->getOpcode() == Instruction::AddrSpaceCast &&
                cast->getOperand(0)->isNullValue()) {
                operand = Constant::getNullValue(cast->getType());
                changed = true;
            }
    return changed;
}

/// Replaces each instruction for which `rewrite` builds a value. Returns true if there was any.
bool replaceAll(Function &function, function_ref<Value *(IRBuilder<> &, Instruction &)> rewrite) {
    std::vector<Instruction *> all;
    for (Instruction &instruction : instructions(function))
        all.push_back(&instruction);
    bool changed = false;
    for (Instruction *instruction : all) {
        IRBuilder<> builder(instruction);
        Value *value = rewrite(builder, *instruction);
        if (!value)
            continue;
        if (!instruction->getType()->isVoidTy())
            instruction->replaceAllUsesWith(value);
        instruction->eraseFromParent();
        changed = true;
    }
    return changed;
}

/// Takes the members of a compare-and-swap's result from where they are computed, so that no pair is built.
void foldPairs(Function &function) {
    SmallVector<WeakTrackingVH> unused;
    for (Instruction &instruction : instructions(function))
        if (isa<ExtractValueInst>(instruction))
            if (Value *member = simplifyInstruction(&instruction, function.getDataLayout())) {
                instruction.replaceAllUsesWith(member);
                unused.emplace_back(&instruction);
            }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
}

/// Every OpenCL environment that takes SPIR-V takes version 1.0. Subgroups need a later one.
bool chooseVersion(Module &module) {
    Triple triple = module.getTargetTriple();
    if (!triple.isSPIRV() || triple.isSPIRVLogical() || triple.getSubArch() != Triple::NoSubArch)
        return false;
    static const Regex nonUniform("GroupNonUniform|sub_group_(non_uniform|ballot|inverse|shuffle|elect|"
                                  "clustered|broadcast_first|rotate|[a-z]+_mask)");
    unsigned minor = 0;
    for (const Function &function : module)
        minor = std::max(minor, function.isDeclaration() && nonUniform.match(function.getName()) ? 3U
                                : function.hasMetadata("intel_reqd_sub_group_size")              ? 1U
                                                                                                 : 0U);
    triple.setArchName((triple.getArchName() + "v1." + Twine(minor)).str());
    module.setTargetTriple(triple);
    return true;
}

} // namespace

PreservedAnalyses LegalizeOpenClPass::run(Module &module, ModuleAnalysisManager &) {
    const Remarks remarks(pipelineName);
    SmallPtrSet<Function *, 8> replaced;
    bool changed = chooseVersion(module);
    for (Function &function : module) {
        changed |= replaceAll(function, [&](IRBuilder<> &builder, Instruction &instruction) -> Value * {
            auto *call = dyn_cast<CallInst>(&instruction);
            Function *callee = call ? call->getCalledFunction() : nullptr;
            const auto builtin = callee && callee->isDeclaration() ? signatureOf(*callee) : std::nullopt;
            Value *value =
                builtin ? lowerBuiltin(builder, *call, *builtin) : selectByLanes(builder, instruction);
            if (value && builtin && replaced.insert(callee).second)
                remarks.passed(instruction, "Builtin", "replaced the calls of " + ValueNames()(*callee));
            return value;
        });
        changed |= simplifyNullPointers(function);
        if (replaceAll(function, lowerAtomicInstruction)) {
            foldPairs(function);
            changed = true;
        }
    }
    for (Function *builtin : replaced)
        if (builtin->use_empty())
            builtin->eraseFromParent();
    return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace irscope
