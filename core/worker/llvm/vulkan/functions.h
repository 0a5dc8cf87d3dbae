/// Translates the functions of a legalised module, instruction by instruction.
#pragma once

#include "passes/vulkan/instructions.h"
#include "worker/llvm/vulkan/variables.h"

namespace irscope::vulkan {

/// The widths of floating-point type for which the device must follow IEEE 754.
struct FloatControls {
    std::set<unsigned> rounding;
    std::set<unsigned> specialValues;
};

class FunctionEmitter {
public:
    FunctionEmitter(Writer &writer, Variables &variables) : writer_(writer), variables_(variables) {}

    /// Rearranges the function's control flow, and writes the function.
    void emit(llvm::Function &function);
    /// Returns the id of a constant, function, block, parameter or instruction, which may come later.
    Id idOf(const llvm::Value *value);
    [[nodiscard]] const FloatControls &floatControls() const { return floatControls_; }

private:
    void write(spv::Op opcode, const Operands &operands) {
        writer_.write(Section::Functions, opcode, operands);
    }
    /// Writes an instruction whose result has no counterpart in LLVM.
    Id compute(spv::Op opcode, Id type, const Operands &operands);
    /// Writes the instruction that computes an LLVM instruction's value.
    void define(const llvm::Instruction &instruction, spv::Op opcode, const Operands &operands);
    Id refuse(const llvm::Value &value);

    void emitInstruction(const llvm::Instruction &instruction);
    void emitTerminator(const llvm::Instruction &terminator);
    void emitVectorOperation(const llvm::Instruction &instruction);
    void noteFloats(const llvm::Instruction &instruction);

    // In calls.cpp.
    void emitCall(const llvm::CallInst &call);
    void emitSpirvCall(const llvm::CallInst &call, SpirvCall instruction, unsigned operandCount);
    Id handleOf(const llvm::Value *value, llvm::ModRefInfo effect);

    // In memory.cpp.
    Pointer pointerOf(const llvm::Value *value);
    void emitAccessChain(const llvm::Instruction &instruction, Pointer base, llvm::Type *pointee,
                         const Words &indices);
    void emitAddress(const llvm::Instruction &instruction);
    void emitAccess(const llvm::Instruction &access);
    void emitAtomic(const llvm::Instruction &access, Pointer pointer);
    void emitFence(llvm::SyncScope::ID scope, llvm::AtomicOrdering ordering, llvm::LLVMContext &context);
    /// Returns true for a value that only goes between a buffer and a conversion. Its type may be narrow
    /// without the capability for arithmetic on it.
    static bool isOnlyStored(const llvm::Instruction &instruction);

    Writer &writer_;
    Variables &variables_;
    FloatControls floatControls_;
    llvm::DenseMap<const llvm::Value *, Id> ids_;
    llvm::DenseMap<const llvm::Value *, Pointer> pointers_;
};

} // namespace irscope::vulkan
