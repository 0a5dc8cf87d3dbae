#include "worker/llvm/vulkan/opcodes.h"

#include <llvm/IR/IntrinsicsSPIRV.h>

using namespace llvm;

namespace irscope::vulkan {
namespace {

using enum spv::Op;

template <class Code>
struct Row {
    unsigned from;
    Code to;
};

constexpr Row<spv::Op> onNumbers[] = {{Instruction::Add, OpIAdd},
                                      {Instruction::Sub, OpISub},
                                      {Instruction::Mul, OpIMul},
                                      {Instruction::UDiv, OpUDiv},
                                      {Instruction::SDiv, OpSDiv},
                                      {Instruction::URem, OpUMod},
                                      {Instruction::Shl, OpShiftLeftLogical},
                                      {Instruction::LShr, OpShiftRightLogical},
                                      {Instruction::AShr, OpShiftRightArithmetic},
                                      {Instruction::And, OpBitwiseAnd},
                                      {Instruction::Or, OpBitwiseOr},
                                      {Instruction::Xor, OpBitwiseXor},
                                      {Instruction::FNeg, OpFNegate},
                                      {Instruction::FAdd, OpFAdd},
                                      {Instruction::FSub, OpFSub},
                                      {Instruction::FMul, OpFMul},
                                      {Instruction::FDiv, OpFDiv},
                                      {Instruction::FRem, OpFRem},
                                      {Instruction::Trunc, OpUConvert},
                                      {Instruction::ZExt, OpUConvert},
                                      {Instruction::SExt, OpSConvert},
                                      {Instruction::FPTrunc, OpFConvert},
                                      {Instruction::FPExt, OpFConvert},
                                      {Instruction::FPToUI, OpConvertFToU},
                                      {Instruction::FPToSI, OpConvertFToS},
                                      {Instruction::UIToFP, OpConvertUToF},
                                      {Instruction::SIToFP, OpConvertSToF},
                                      {Instruction::BitCast, OpBitcast},
                                      {Instruction::Select, OpSelect},
                                      {Instruction::Freeze, OpCopyObject}};

constexpr Row<spv::Op> onBooleans[] = {{Instruction::And, OpLogicalAnd},
                                       {Instruction::Or, OpLogicalOr},
                                       {Instruction::Xor, OpLogicalNotEqual},
                                       {Instruction::Select, OpSelect},
                                       {Instruction::Freeze, OpCopyObject}};

constexpr Row<spv::Op> comparisons[] = {{CmpInst::ICMP_EQ, OpIEqual},
                                        {CmpInst::ICMP_NE, OpINotEqual},
                                        {CmpInst::ICMP_UGT, OpUGreaterThan},
                                        {CmpInst::ICMP_UGE, OpUGreaterThanEqual},
                                        {CmpInst::ICMP_ULT, OpULessThan},
                                        {CmpInst::ICMP_ULE, OpULessThanEqual},
                                        {CmpInst::ICMP_SGT, OpSGreaterThan},
                                        {CmpInst::ICMP_SGE, OpSGreaterThanEqual},
                                        {CmpInst::ICMP_SLT, OpSLessThan},
                                        {CmpInst::ICMP_SLE, OpSLessThanEqual},
                                        {CmpInst::FCMP_OEQ, OpFOrdEqual},
                                        {CmpInst::FCMP_ONE, OpFOrdNotEqual},
                                        {CmpInst::FCMP_OGT, OpFOrdGreaterThan},
                                        {CmpInst::FCMP_OGE, OpFOrdGreaterThanEqual},
                                        {CmpInst::FCMP_OLT, OpFOrdLessThan},
                                        {CmpInst::FCMP_OLE, OpFOrdLessThanEqual},
                                        {CmpInst::FCMP_UEQ, OpFUnordEqual},
                                        {CmpInst::FCMP_UNE, OpFUnordNotEqual},
                                        {CmpInst::FCMP_UGT, OpFUnordGreaterThan},
                                        {CmpInst::FCMP_UGE, OpFUnordGreaterThanEqual},
                                        {CmpInst::FCMP_ULT, OpFUnordLessThan},
                                        {CmpInst::FCMP_ULE, OpFUnordLessThanEqual}};

constexpr Row<spv::Op> atomics[] = {
    {AtomicRMWInst::Xchg, OpAtomicExchange}, {AtomicRMWInst::Add, OpAtomicIAdd},
    {AtomicRMWInst::Sub, OpAtomicISub},      {AtomicRMWInst::And, OpAtomicAnd},
    {AtomicRMWInst::Or, OpAtomicOr},         {AtomicRMWInst::Xor, OpAtomicXor},
    {AtomicRMWInst::Min, OpAtomicSMin},      {AtomicRMWInst::Max, OpAtomicSMax},
    {AtomicRMWInst::UMin, OpAtomicUMin},     {AtomicRMWInst::UMax, OpAtomicUMax}};

constexpr Row<spv::Op> coreIntrinsics[] = {{Intrinsic::ctpop, OpBitCount},  {Intrinsic::spv_isnan, OpIsNan},
                                           {Intrinsic::spv_isinf, OpIsInf}, {Intrinsic::spv_fdot, OpDot},
                                           {Intrinsic::spv_any, OpAny},     {Intrinsic::spv_all, OpAll}};

constexpr Row<GLSLstd450> glslIntrinsics[] = {{Intrinsic::sin, GLSLstd450Sin},
                                              {Intrinsic::cos, GLSLstd450Cos},
                                              {Intrinsic::tan, GLSLstd450Tan},
                                              {Intrinsic::asin, GLSLstd450Asin},
                                              {Intrinsic::acos, GLSLstd450Acos},
                                              {Intrinsic::atan, GLSLstd450Atan},
                                              {Intrinsic::atan2, GLSLstd450Atan2},
                                              {Intrinsic::sinh, GLSLstd450Sinh},
                                              {Intrinsic::cosh, GLSLstd450Cosh},
                                              {Intrinsic::tanh, GLSLstd450Tanh},
                                              {Intrinsic::exp, GLSLstd450Exp},
                                              {Intrinsic::exp2, GLSLstd450Exp2},
                                              {Intrinsic::log, GLSLstd450Log},
                                              {Intrinsic::log2, GLSLstd450Log2},
                                              {Intrinsic::pow, GLSLstd450Pow},
                                              {Intrinsic::sqrt, GLSLstd450Sqrt},
                                              {Intrinsic::fabs, GLSLstd450FAbs},
                                              {Intrinsic::floor, GLSLstd450Floor},
                                              {Intrinsic::ceil, GLSLstd450Ceil},
                                              {Intrinsic::trunc, GLSLstd450Trunc},
                                              {Intrinsic::rint, GLSLstd450RoundEven},
                                              {Intrinsic::fma, GLSLstd450Fma},
                                              {Intrinsic::fmuladd, GLSLstd450Fma},
                                              {Intrinsic::minnum, GLSLstd450NMin},
                                              {Intrinsic::maxnum, GLSLstd450NMax},
                                              {Intrinsic::smin, GLSLstd450SMin},
                                              {Intrinsic::smax, GLSLstd450SMax},
                                              {Intrinsic::umin, GLSLstd450UMin},
                                              {Intrinsic::umax, GLSLstd450UMax},
                                              {Intrinsic::abs, GLSLstd450SAbs},
                                              {Intrinsic::spv_firstbituhigh, GLSLstd450FindUMsb},
                                              {Intrinsic::spv_firstbitlow, GLSLstd450FindILsb},
                                              {Intrinsic::spv_rsqrt, GLSLstd450InverseSqrt},
                                              {Intrinsic::spv_normalize, GLSLstd450Normalize},
                                              {Intrinsic::spv_length, GLSLstd450Length},
                                              {Intrinsic::spv_distance, GLSLstd450Distance},
                                              {Intrinsic::spv_lerp, GLSLstd450FMix},
                                              {Intrinsic::spv_nclamp, GLSLstd450NClamp},
                                              {Intrinsic::spv_sclamp, GLSLstd450SClamp},
                                              {Intrinsic::spv_uclamp, GLSLstd450UClamp},
                                              {Intrinsic::spv_step, GLSLstd450Step},
                                              {Intrinsic::spv_smoothstep, GLSLstd450SmoothStep}};

template <class Code, size_t Size>
Code lookUp(const Row<Code> (&table)[Size], unsigned from) {
    const auto *row = std::ranges::find(table, from, &Row<Code>::from);
    return row == std::end(table) ? Code{} : row->to;
}

} // namespace

spv::Op opcodeOf(const Instruction &instruction) {
    if (const auto *atomic = dyn_cast<AtomicRMWInst>(&instruction))
        return lookUp(atomics, atomic->getOperation());
    if (const auto *comparison = dyn_cast<CmpInst>(&instruction))
        return lookUp(comparisons, comparison->getPredicate());
    if (isa<BitCastInst>(instruction) && instruction.getType() == instruction.getOperand(0)->getType())
        return OpCopyObject;
    return instruction.getType()->isIntOrIntVectorTy(1) ? lookUp(onBooleans, instruction.getOpcode())
                                                        : lookUp(onNumbers, instruction.getOpcode());
}

SpirvCall instructionOf(Intrinsic::ID id) {
    if (const GLSLstd450 code = lookUp(glslIntrinsics, id))
        return {code, true};
    return {unsigned(lookUp(coreIntrinsics, id))};
}

} // namespace irscope::vulkan
