/// Adds shadows and checks to one function. Its methods are in the files that the comments below name.
#pragma once

#include "passes/undefined/detect_undefined.h"
#include "passes/undefined/library.h"
#include "passes/undefined/shadows.h"

#include <llvm/IR/InstVisitor.h>

namespace irscope::undefined {

class FunctionInstrumentation : public llvm::InstVisitor<FunctionInstrumentation> {
public:
    FunctionInstrumentation(ModuleInstrumentation &module, llvm::Function &function)
        : module_(module), function_(function), layout_(function.getDataLayout()), code_(*module.state()) {}

    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): InstVisitor calls them
    // function_instrumentation.cpp. Each visit starts with the builder before its instruction.
    void run();
    void visitInstruction(llvm::Instruction &instruction);
    void visitPHINode(llvm::PHINode &phi);
    void visitBranchInst(llvm::BranchInst &branch);
    void visitSwitchInst(llvm::SwitchInst &choice) { use(choice.getCondition()); }
    void visitIndirectBrInst(llvm::IndirectBrInst &jump) { use(jump.getAddress()); }
    void visitUnreachableInst(llvm::UnreachableInst &);
    void visitLandingPadInst(llvm::LandingPadInst &);
    void visitResumeInst(llvm::ResumeInst &) { code_.hook(Hook::Leave, {frame_}); }
    void visitFenceInst(llvm::FenceInst &) {}

    // arithmetic.cpp
    void visitBinaryOperator(llvm::BinaryOperator &operation);
    void visitUnaryOperator(llvm::UnaryOperator &negation);
    void visitCastInst(llvm::CastInst &cast);
    void visitCmpInst(llvm::CmpInst &comparison);

    // data_movement.cpp
    void visitSelectInst(llvm::SelectInst &select);
    void visitFreezeInst(llvm::FreezeInst &freeze);
    void visitExtractValueInst(llvm::ExtractValueInst &extract);
    void visitInsertValueInst(llvm::InsertValueInst &insert);
    void visitExtractElementInst(llvm::ExtractElementInst &extract);
    void visitInsertElementInst(llvm::InsertElementInst &insert);
    void visitShuffleVectorInst(llvm::ShuffleVectorInst &shuffle);

    // memory.cpp
    void visitAllocaInst(llvm::AllocaInst &alloca);
    void visitGetElementPtrInst(llvm::GetElementPtrInst &address);
    void visitLoadInst(llvm::LoadInst &load);
    void visitStoreInst(llvm::StoreInst &store);
    void visitAtomicRMWInst(llvm::AtomicRMWInst &update) { updateAtomically(update.getValOperand()); }
    void visitAtomicCmpXchgInst(llvm::AtomicCmpXchgInst &swap) { updateAtomically(swap.getNewValOperand()); }

    // calls.cpp
    void visitCallBase(llvm::CallBase &call);
    void visitReturnInst(llvm::ReturnInst &exit);
    // NOLINTEND(bugprone-derived-method-shadowing-base-method)

private:
    // function_instrumentation.cpp
    [[nodiscard]] bool canBeChecked() const;
    void replaceUndefinedOperands();
    void finishPhis();
    [[nodiscard]] Shadow shadowOfConstant(llvm::Constant &constant);
    [[nodiscard]] Shadow shadowOf(llvm::Value *value);
    [[nodiscard]] Leaf leafOf(llvm::Value *value) { return shadowOf(value).front(); }
    [[nodiscard]] llvm::Value *worstOf(llvm::Value *value);
    void set(Shadow shadow) { shadows_[current_] = std::move(shadow); }
    /// Gives every leaf of the current instruction these origins.
    void setWhole(llvm::Value *origins);
    void moveAfter();
    [[nodiscard]] Origin here(Cause cause) const { return originOf(cause, site_); }
    [[nodiscard]] llvm::Value *site() { return code_.getInt32(site_); }
    /// Reports origins, other than those of the severity `allowed`.
    void useOrigins(llvm::Value *origins, Severity allowed = Severity::None);
    void use(llvm::Value *value, Severity allowed = Severity::None) { useOrigins(worstOf(value), allowed); }
    void report(Cause cause) { useOrigins(code_.getInt32(here(cause))); }

    // arithmetic.cpp
    /// Makes the lanes in which the condition holds poison, unless they are not well defined already.
    [[nodiscard]] Leaf poisonIf(const Leaf &leaf, llvm::Value *condition, Cause cause);
    [[nodiscard]] Leaf leafOfBitwise(llvm::BinaryOperator &operation);
    [[nodiscard]] Leaf withFlags(Leaf leaf, llvm::BinaryOperator &operation);
    [[nodiscard]] llvm::Value *comparePointers(llvm::Value *first, llvm::Value *second, bool needsOrder);
    /// Returns the worst origins of operands, in the lanes of `type`. The bits of a NaN do not count.
    [[nodiscard]] llvm::Value *originsOfNumbers(llvm::ArrayRef<llvm::Value *> operands, llvm::Type *type);
    /// Adds the effects of the current instruction's fast-math flags. The builder must be after it.
    [[nodiscard]] Leaf withFastMath(Leaf leaf, llvm::ArrayRef<llvm::Value *> operands);
    /// Sets the shadow of an operation on floating-point numbers, with further origins for its result.
    void setFloatResult(llvm::ArrayRef<llvm::Value *> operands, llvm::Value *more = nullptr);
    void visitArithmeticCall(llvm::CallBase &call);

    // memory.cpp
    [[nodiscard]] Access accessOf(llvm::Type *leaf, llvm::Align alignment);
    void callAccessHook(Hook hook, llvm::Value *pointer, const LeafType &leaf, llvm::Align alignment);
    [[nodiscard]] Leaf withMetadata(Leaf leaf, llvm::LoadInst &load);
    void startLifetime(llvm::Value *pointer, bool starts);
    void updateAtomically(llvm::Value *value);
    llvm::Value *callLibraryHook(Library effect, llvm::ArrayRef<llvm::Value *> pointers, llvm::Value *size);

    // calls.cpp
    void enter();
    [[nodiscard]] llvm::Value *tokenOf(llvm::Value *function, llvm::FunctionType *type);
    void pass(llvm::ArrayRef<Leaf> leaves);
    /// Reads the next shadow that was passed, and moves `offset` past it.
    [[nodiscard]] Shadow receive(llvm::Type *type, std::size_t &offset, llvm::Value *isValid);
    [[nodiscard]] Shadow withAttributes(llvm::Value *value, Shadow shadow,
                                        llvm::ArrayRef<llvm::AttributeSet> sets);
    void escape(llvm::CallBase &call, llvm::Value *isExternal);
    /// Gives the users of a result 1 in place of any other value than 0, since passes may change that value.
    void replaceByTruth(llvm::Instruction &result);
    void visitLibraryCall(llvm::CallBase &call, const LibraryFunction &library);
    void visitIntrinsicCall(llvm::IntrinsicInst &call);

    ModuleInstrumentation &module_;
    llvm::Function &function_;
    const llvm::DataLayout &layout_;
    ShadowBuilder code_;
    llvm::Instruction *current_ = nullptr;
    Site site_ = 0;
    llvm::Value *frame_ = nullptr;
    llvm::Value *hasCheckedCaller_ = nullptr;
    llvm::DenseMap<const llvm::Value *, Shadow> shadows_;
    llvm::SmallVector<llvm::PHINode *> phis_;
    /// The allocas that are only loaded and stored whole. Their shadows are in allocas too, which is faster.
    llvm::DenseMap<const llvm::Value *, Leaf> variables_;
};

} // namespace irscope::undefined
