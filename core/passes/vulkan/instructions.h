/// Represents the SPIR-V instructions that LLVM has no form for as calls. The Vulkan emitter translates them.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/ModRef.h>
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp11>

#include <optional>

namespace irscope {

struct SpirvOperation {
    unsigned code = 0;
    llvm::StringRef name;
};

#define IRSCOPE_SPIRV_OP(name) (::irscope::SpirvOperation{unsigned(spv::Op::Op##name), "Op" #name})

/// Builds a call that stands for one instruction. If bit N of `literals` is set, operand N is an `i32`
/// constant that is written as a literal word.
llvm::CallInst *callSpirv(llvm::IRBuilder<> &builder, SpirvOperation operation, llvm::Type *result,
                          llvm::ArrayRef<llvm::Value *> operands,
                          llvm::MemoryEffects effects = llvm::MemoryEffects::none(), unsigned literals = 0);

struct SpirvCall {
    unsigned code = 0;
    bool isGlsl = false; ///< True if `code` is an instruction of GLSL.std.450, and not an opcode.
    unsigned literals = 0;

    [[nodiscard]] bool is(spv::Op opcode) const { return !isGlsl && code == unsigned(opcode); }
};

/// Returns the instruction that the value stands for, if `callSpirv` built it.
[[nodiscard]] std::optional<SpirvCall> spirvCallOf(const llvm::Value &value);

/// Builds the 32-bit specialisation constant with this id. `otherwise` is its default.
llvm::CallInst *createSpecConstant(llvm::IRBuilder<> &builder, unsigned id, unsigned otherwise);

/// Builds a workgroup barrier. `flags` are OpenCL's `CLK_*_MEM_FENCE`; if they are not constant, all memory
/// is ordered. `scope` is that of the ordering.
llvm::CallInst *createBarrier(llvm::IRBuilder<> &builder, llvm::Value *flags,
                              spv::Scope scope = spv::Scope::Workgroup);

/// Like `createBarrier`, but no invocation waits for another.
llvm::CallInst *createMemoryFence(llvm::IRBuilder<> &builder, llvm::Value *flags,
                                  spv::Scope scope = spv::Scope::Device);

} // namespace irscope
