#include "passes/builtins/lowering.h"
#include "passes/builtins/soft_float.h"
#include "passes/scalar_types.h"
#include "passes/types/arithmetic.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace irscope {
namespace {

/// Returns the builtin that must compute the instruction, or an empty name if Vulkan's form will do.
StringRef builtinFor(const Instruction &instruction) {
    if (instruction.getOpcode() == Instruction::FRem)
        return "fmod";
    using enum Intrinsic::IndependentIntrinsics;
    constexpr Intrinsic::ID coarse[] = {sin,  cos, tan,  asin,  acos, atan, atan2, sinh, cosh,
                                        tanh, exp, exp2, exp10, log,  log2, log10, pow,  powi};
    const auto *call = dyn_cast<IntrinsicInst>(&instruction);
    // Vulkan has no fast forms in double precision.
    if (!call || !is_contained(coarse, call->getIntrinsicID()) ||
        (call->hasApproxFunc() && widthOf(call) <= 32))
        return {};
    return call->getIntrinsicID() == powi ? "pown"
                                          : Intrinsic::getBaseName(call->getIntrinsicID()).split('.').second;
}

/// Builds a test of whether the device's Fma rounds only once. Vulkan leaves that open, but has all Fma
/// instructions with NoContraction agree. The operand depends on the workgroup's id, so that the driver's
/// constant folder, which may differ from the device, cannot answer.
Value *deviceFuses(IRBuilder<> &builder, Type *type) {
    Type *integer = builder.getIntNTy(type->getScalarSizeInBits());
    Value *id = builder.CreateIntrinsic(builder.getInt32Ty(), Intrinsic::spv_group_id, {builder.getInt32(0)});
    Value *bits = builder.CreateZExtOrTrunc(builder.CreateOr(builder.CreateAnd(id, 2), 1), integer);
    Value *x = builder.CreateBitCast(
        builder.CreateOr(bits, builder.CreateBitCast(ConstantFP::get(type, 16), integer)), type);
    Value *error = builder.CreateIntrinsic(type, Intrinsic::fmuladd,
                                           {x, x, builder.CreateFNeg(builder.CreateFMul(x, x))});
    return builder.CreateFCmpONE(error, ConstantFP::get(type, 0), "device.fuses");
}

class PreciseMaths {
public:
    PreciseMaths(Module &module, const Remarks &remarks)
        : module_(module), remarks_(remarks), library_(module) {}

    void rewrite(Instruction &instruction) {
        IRBuilder<> builder(&instruction);
        const auto *call = dyn_cast<IntrinsicInst>(&instruction);
        const Intrinsic::ID id = call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
        if (const StringRef name = builtinFor(instruction); !name.empty())
            link(builder, instruction, name);
        else if (id == Intrinsic::fma && !call->hasApproxFunc() && widthOf(call) <= 64 &&
                 !call->getType()->isScalableTy())
            fuse(builder, instruction);
        else if (id == Intrinsic::sqrt && !call->hasApproxFunc() && !call->hasNoNaNs())
            guardRoot(builder, instruction);
    }

private:
    void link(IRBuilder<> &builder, Instruction &instruction, StringRef name) {
        SmallVector<Value *> x(drop_end(instruction.operand_values(), isa<CallInst>(instruction) ? 1 : 0));
        const auto signature =
            signatureOf(name, map_to_vector(x, [](Value *value) { return value->getType(); }));
        const Lowering lowering =
            signature ? lowerWithLibclc(*signature, instruction.getType(), library_) : nullptr;
        if (!lowering)
            return remarks_.refuse(
                instruction,
                formatv("Vulkan's own {0} is not precise enough, and {1}", name,
                        library_.problem().empty() ? "libclc has none for this type" : library_.problem()));
        remarks_.passed(instruction, "Libclc",
                        formatv("calls libclc's {0}: Vulkan's own is not as precise as OpenCL asks", name));
        replaceInstruction(instruction, lowering(builder, x));
    }

    /// Vulkan's square root of a negative number is undefined.
    static void guardRoot(IRBuilder<> &builder, Instruction &root) {
        Value *x = root.getOperand(0);
        Instruction *unguarded = builder.Insert(root.clone());
        unguarded->setHasApproxFunc(true);
        replaceInstruction(root,
                           builder.CreateSelect(builder.CreateFCmpOLT(x, ConstantFP::get(x->getType(), 0)),
                                                ConstantFP::getQNaN(x->getType()), unguarded));
    }

    void fuse(IRBuilder<> &builder, Instruction &call) {
        // libclc's error bounds do not depend on the last bit of a near tie, and it has hundreds of these.
        const bool isExact = !Libclc::isCopy(*call.getFunction());
        Type *type = call.getType();
        Function *&helper = fmaFunctions_[{type->getScalarType(), isExact}];
        helper = helper ? helper : defineFma(type->getScalarType(), isExact);
        if (isExact)
            remarks_.passed(call, "Fused",
                            "calls " + ValueNames()(*helper) + ": Vulkan's own fma may round twice");
        Value *result = PoisonValue::get(type);
        for (unsigned lane = 0; lane < lanesOf(type); ++lane) {
            const auto x = map_to_vector(cast<CallInst>(call).args(),
                                         [&](Value *operand) { return laneOf(builder, operand, lane); });
            result = withLane(builder, result, builder.CreateCall(helper, x), lane);
        }
        replaceInstruction(call, result);
    }

    Function *defineFma(Type *type, bool isExact) {
        Function *helper = Function::Create(
            FunctionType::get(type, {type, type, type}, false), GlobalValue::InternalLinkage,
            formatv("fma.{0}.f{1}", isExact ? "exact" : "compensated", type->getScalarSizeInBits()), module_);
        LLVMContext &context = module_.getContext();
        IRBuilder<> builder(BasicBlock::Create(context, "entry", helper));
        BasicBlock *fused = BasicBlock::Create(context, "fused", helper);
        BasicBlock *emulated = BasicBlock::Create(context, "emulated", helper);
        BasicBlock *done = BasicBlock::Create(context, "done", helper);
        builder.CreateCondBr(deviceFuses(builder, type), fused, emulated);
        builder.SetInsertPoint(done);
        PHINode *result = builder.CreatePHI(type, 2);
        builder.CreateRet(result);

        const SmallVector<Value *> x(make_pointer_range(helper->args()));
        builder.SetInsertPoint(fused);
        result->addIncoming(builder.CreateIntrinsic(type, Intrinsic::fmuladd, x), fused);
        builder.CreateBr(done);
        builder.SetInsertPoint(emulated);
        result->addIncoming((isExact ? exactFma : compensatedFma)(builder, x[0], x[1], x[2]), emulated);
        builder.CreateBr(done);
        return helper;
    }

    Module &module_;
    const Remarks &remarks_;
    Libclc library_;
    std::map<std::pair<Type *, bool>, Function *> fmaFunctions_;
};

} // namespace

void makeMathsPrecise(Module &module, const Remarks &remarks) {
    PreciseMaths maths(module, remarks);
    // Linked functions are appended to the module, so this loop visits them too.
    for (Function &function : module)
        for (Instruction &instruction : make_early_inc_range(instructions(function)))
            maths.rewrite(instruction);
}

} // namespace irscope
