#include "passes/allocations/frame.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace irscope::allocations {
namespace {

/// Hoists static allocas, which a split of the entry block would make dynamic. Returns the point after them.
BasicBlock::iterator gatherStaticAllocas(BasicBlock &entry) {
    const auto isStatic = [](const Instruction &instruction) {
        const auto *variable = dyn_cast<AllocaInst>(&instruction);
        return variable && variable->isStaticAlloca();
    };
    const BasicBlock::iterator end = find_if_not(entry, isStatic);
    for (Instruction &instruction : make_early_inc_range(make_range(end, entry.end())))
        if (isStatic(instruction))
            instruction.moveBefore(end);
    return end;
}

/// Returns a line-0 location for generated code. A call without any location would keep its callee from being
/// inlined.
DebugLoc noLineOf(const Function &function) {
    DISubprogram *scope = function.getSubprogram();
    return scope ? DILocation::get(function.getContext(), 0, 0, scope) : nullptr;
}

AllocaInst *addBytes(IRBuilder<> &builder, uint64_t bytes, Align alignment, const Twine &name) {
    AllocaInst *variable = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes), nullptr, name);
    variable->setAlignment(alignment);
    return variable;
}

AllocaInst *addInternal(IRBuilder<> &builder, Type *type, const Twine &name) {
    AllocaInst *variable = builder.CreateAlloca(type, nullptr, name);
    markInternal(*variable);
    return variable;
}

/// Drops inferred attributes of the return value, which do not allow for the new error codes.
void dropReturnAttributes(Function &function) {
    const auto forget = [&](auto &holder) {
        holder.removeRetAttr(Attribute::Range);
        for (unsigned i = 0; i < function.arg_size(); ++i)
            holder.removeParamAttr(i, Attribute::Returned);
    };
    forget(function);
    for (User *user : function.users()) {
        if (auto *call = dyn_cast<CallBase>(user); call && call->getCalledFunction() == &function) {
            forget(*call);
            call->setMetadata(LLVMContext::MD_range, nullptr);
        }
    }
}

/// Turns each `ret` or `resume` into a branch to the builder's block. Returns a phi of their operands.
PHINode *redirect(IRBuilder<> &builder, ArrayRef<Instruction *> exits, const char *name) {
    PHINode *phi = exits.front()->getNumOperands() == 0
                       ? nullptr
                       : builder.CreatePHI(exits.front()->getOperand(0)->getType(), exits.size(), name);
    for (Instruction *exit : exits) {
        if (phi)
            phi->addIncoming(exit->getOperand(0), exit->getParent());
        IRBuilder<>(exit).CreateBr(builder.GetInsertBlock());
        exit->eraseFromParent();
    }
    return phi;
}

} // namespace

void markInternal(Instruction &instruction) {
    instruction.setMetadata("irscope.internal", MDNode::get(instruction.getContext(), {}));
}

void insertAt(IRBuilder<> &builder, Instruction &where) {
    builder.SetInsertPoint(&where);
    builder.SetCurrentDebugLocation(where.getDebugLoc() ? where.getDebugLoc()
                                                        : noLineOf(*where.getFunction()));
}

Frame::Frame(const Plan &plan, Align vectorAlignment, Runtime &runtime)
    : plan_(plan), function_(*plan.function), vectorAlignment_(vectorAlignment), runtime_(runtime),
      registers_(plan.buffers.size()), slotOwners_(plan.slots.size()), bufferOwners_(plan.buffers.size()) {
    BasicBlock &entry = function_.getEntryBlock();
    IRBuilder<> builder(&entry, gatherStaticAllocas(entry));
    builder.SetCurrentDebugLocation({});
    Type *size = function_.getDataLayout().getIntPtrType(builder.getContext());
    std::vector<AllocaInst *> zeroed;
    for (const auto &[number, slot] : enumerate(plan.slots)) {
        if (slot.placement == Placement::Stack) {
            slots_.push_back(addBytes(builder, slot.bytes, alignmentOf(number), "slot" + Twine(number)));
            continue;
        }
        slots_.push_back(
            addInternal(builder, StructType::get(builder.getPtrTy(), size, size), "slot" + Twine(number)));
        slotOwners_[number] = {addInternal(builder, builder.getPtrTy(), "slot" + Twine(number) + ".owner"),
                               runtime.hook(Hook::Free)};
        zeroed.insert(zeroed.end(), {slots_.back(), slotOwners_[number].block});
    }
    for (const auto &[number, buffer] : enumerate(plan.buffers)) {
        if (buffer.placement == Placement::Register) {
            registers_[number] = addBytes(builder, buffer.constantBytes, buffer.alignment, buffer.name);
        } else if (buffer.placement == Placement::Heap && (!buffer.hasOriginalCalls || plan.canFail)) {
            addOwner(builder, buffer, bufferOwners_[number]);
            zeroed.push_back(bufferOwners_[number].block);
        }
    }
    for (AllocaInst *variable : zeroed)
        builder.CreateStore(Constant::getNullValue(variable->getAllocatedType()), variable);
}

void Frame::addOwner(IRBuilder<> &builder, const Buffer &buffer, Owner &owner) {
    owner.block = addInternal(builder, builder.getPtrTy(), buffer.name + ".owner");
    if (buffer.adopted) {
        owner.deleter = buffer.marker->getArgOperand(Operand::Deleter);
        if (!isa<Constant, Argument>(owner.deleter))
            owner.deleter = addInternal(builder, builder.getPtrTy(), buffer.name + ".deleter");
    } else if (buffer.hasOriginalCalls) {
        const OriginalCalls calls = *originalCallsOf(*buffer.marker);
        owner.deleter = calls.free;
        if (calls.context)
            owner.context = addInternal(builder, calls.context->getType(), buffer.name + ".context");
    } else if (buffer.request == Request::Raised) {
        owner.deleter = runtime_.library(Hook::Free).getCallee();
    } else {
        owner.deleter = runtime_.hook(Hook::Free);
    }
}

AllocaInst *Frame::storageOf(unsigned buffer) const {
    return registers_[buffer] ? registers_[buffer] : slots_[plan_.buffers[buffer].slot];
}

Align Frame::alignmentOf(int slot) const {
    return std::max(vectorAlignment_, plan_.slots[slot].alignment);
}

const Owner &Frame::ownerOf(unsigned buffer) const {
    const int slot = plan_.buffers[buffer].slot;
    return slot < 0 ? bufferOwners_[buffer] : slotOwners_[slot];
}

CallInst *Frame::release(IRBuilder<> &builder, const Owner &owner) {
    PointerType *pointer = builder.getPtrTy();
    if (owner.context) {
        // Only the failure path gets here, and it inserts at the end of a block.
        BasicBlock *held = BasicBlock::Create(builder.getContext(), "buffers.held", &function_);
        BasicBlock *next = BasicBlock::Create(builder.getContext(), "buffers.next", &function_);
        Value *block = builder.CreateLoad(pointer, owner.block);
        builder.CreateCondBr(builder.CreateIsNull(block), next, held);
        builder.SetInsertPoint(held);
        Value *context = builder.CreateLoad(owner.context->getAllocatedType(), owner.context);
        auto *free = cast<Function>(owner.deleter);
        CallInst *call = builder.CreateCall(free, {context, block});
        call->setCallingConv(free->getCallingConv());
        builder.CreateBr(next);
        builder.SetInsertPoint(next);
        return call;
    }
    Value *deleter = isa<AllocaInst>(owner.deleter)
                         ? builder.CreateLoad(pointer, owner.deleter)
                         : builder.CreatePointerBitCastOrAddrSpaceCast(owner.deleter, pointer);
    return builder.CreateCall(runtime_.release(),
                              {builder.CreatePointerBitCastOrAddrSpaceCast(owner.block, pointer), deleter});
}

void Frame::releaseAll(IRBuilder<> &builder, const BufferSet &held) {
    std::vector<unsigned> buffers;
    for (const unsigned buffer : held)
        buffers.push_back(buffer);
    for (const unsigned buffer : reverse(buffers))
        release(builder, bufferOwners_[buffer]);
    for (const Owner &owner : reverse(slotOwners_))
        if (owner.block)
            release(builder, owner);
}

void Frame::fail(IRBuilder<> &builder, Value *name, Failure failure) {
    Value *code = ConstantInt::getSigned(builder.getInt32Ty(), static_cast<int>(failure));
    Function *report = runtime_.hook(Hook::Error);
    CallInst *call = builder.CreateCall(report, {name, code});
    call->setCallingConv(report->getCallingConv());
    call->addParamAttr(1, Attribute::SExt);
    failures_.emplace_back(call, code);
}

BasicBlock *Frame::addBlock(IRBuilder<> &builder, const char *name) {
    BasicBlock *block = BasicBlock::Create(builder.getContext(), name, &function_);
    builder.SetInsertPoint(block);
    builder.SetCurrentDebugLocation(noLineOf(function_));
    return block;
}

void Frame::finish() {
    if (!failures_.empty())
        finishFailures();
    finishReturns();
    if (!plan_.unwinds.instructions.empty())
        finishUnwinding();
}

void Frame::finishFailures() {
    IRBuilder<> builder(function_.getContext());
    BasicBlock *failed = addBlock(builder, "buffers.failed");
    const bool returnsCode = function_.getReturnType()->isIntegerTy(32) && !function_.doesNotReturn();
    PHINode *result =
        returnsCode ? builder.CreatePHI(builder.getInt32Ty(), failures_.size(), "code") : nullptr;
    for (const auto &[report, code] : failures_) {
        BranchInst::Create(failed, report->getParent())->setDebugLoc(report->getDebugLoc());
        if (result)
            result->addIncoming(code, report->getParent());
    }
    BufferSet all;
    for (const auto &[number, owner] : enumerate(bufferOwners_))
        if (owner.block)
            all.set(number);
    releaseAll(builder, all);
    if (result) {
        builder.CreateRet(result);
        dropReturnAttributes(function_);
    } else {
        builder.CreateIntrinsic(Intrinsic::trap, {});
        builder.CreateUnreachable();
    }
}

void Frame::finishReturns() {
    IRBuilder<> builder(function_.getContext());
    std::vector<Instruction *> plain;
    for (Instruction *exit : plan_.returns.instructions) {
        // Nothing may stand between these calls and their `ret`.
        CallInst *last = exit->getParent()->getTerminatingMustTailCall();
        if (!last)
            last = exit->getParent()->getTerminatingDeoptimizeCall();
        if (last) {
            insertAt(builder, *last);
            releaseAll(builder, plan_.returns.held);
        } else {
            plain.push_back(exit);
        }
    }
    if (plain.empty())
        return;
    if (plain.size() > 1) {
        addBlock(builder, "buffers.return");
        PHINode *result = redirect(builder, plain, "result");
        builder.SetInsertPoint(result ? builder.CreateRet(result) : builder.CreateRetVoid());
    } else {
        insertAt(builder, *plain.front());
    }
    releaseAll(builder, plan_.returns.held);
}

void Frame::finishUnwinding() {
    IRBuilder<> builder(function_.getContext());
    std::vector<Instruction *> resumes;
    std::vector<CallInst *> calls;
    for (Instruction *exit : plan_.unwinds.instructions) {
        if (auto *call = dyn_cast<CallInst>(exit))
            calls.push_back(call);
        else if (auto *invoke = dyn_cast<InvokeInst>(exit))
            invoke->getLandingPadInst()->setCleanup(true); // Otherwise uncaught exceptions skip the pad.
        else
            resumes.push_back(exit);
    }
    if (!calls.empty()) {
        Type *exception = StructType::get(builder.getPtrTy(), builder.getInt32Ty());
        for (const BasicBlock &block : function_)
            if (block.isLandingPad())
                exception = block.getLandingPadInst()->getType();
        if (!function_.hasPersonalityFn())
            function_.setPersonalityFn(runtime_.personality());
        BasicBlock *pad = addBlock(builder, "buffers.unwind");
        LandingPadInst *caught = builder.CreateLandingPad(exception, 0);
        caught->setCleanup(true);
        resumes.push_back(builder.CreateResume(caught));
        // From the last to the first, so that no instruction is moved to a new block twice.
        for (CallInst *call : reverse(calls))
            changeToInvokeAndSplitBasicBlock(call, pad);
    }
    if (resumes.empty())
        return;
    if (resumes.size() == 1 && !calls.empty()) {
        builder.SetInsertPoint(resumes.front());
    } else {
        addBlock(builder, "buffers.resume");
        builder.SetInsertPoint(builder.CreateResume(redirect(builder, resumes, "exception")));
    }
    releaseAll(builder, plan_.unwinds.held);
}

} // namespace irscope::allocations
