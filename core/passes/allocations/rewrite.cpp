#include "passes/allocations/frame.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include <array>

using namespace llvm;

namespace irscope::allocations {
namespace {

constexpr const char *beginsKind = "irscope.begins";
constexpr const char *endsKind = "irscope.ends";

MDNode *describe(const Buffer &buffer) {
    static constexpr std::array placements{"register", "stack", "pseudostack", "heap"};
    LLVMContext &context = buffer.marker->getContext();
    const auto number = [&](unsigned bits, int64_t value) {
        return ConstantAsMetadata::get(ConstantInt::getSigned(IntegerType::get(context, bits), value));
    };
    std::string reason = buffer.reason + ".";
    reason.front() = toUpper(reason.front());
    const int64_t bytes = buffer.isConstant ? std::min<uint64_t>(buffer.constantBytes, INT64_MAX) : -1;
    return MDNode::getDistinct(context,
                               {MDString::get(context, buffer.name),
                                MDString::get(context, placements[static_cast<unsigned>(buffer.placement)]),
                                number(64, bytes), number(64, buffer.padding), number(32, buffer.slot),
                                MDString::get(context, reason)});
}

bool needsBranches(const Buffer &buffer) {
    return buffer.placement == Placement::Pseudostack ||
           (buffer.placement == Placement::Heap && !buffer.hasOriginalCalls);
}

void replace(Instruction &marker, Value *pointer) {
    marker.replaceAllUsesWith(pointer);
    marker.eraseFromParent();
}

/// Turns an `invoke` of a marker into a `call`, since no marker throws.
void makePlainCall(CallBase *&marker) {
    if (auto *invoke = dyn_cast<InvokeInst>(marker))
        marker = changeToCall(invoke);
}

/// Lowers one buffer. If it needs branches, its marker must open a block that was split off for it.
class BufferWriter {
public:
    BufferWriter(const Plan &plan, unsigned number, const Limits &limits, Frame &frame, Runtime &runtime)
        : plan_(plan), buffer_(plan.buffers[number]), number_(number), marker_(*buffer_.marker),
          owner_(frame.ownerOf(number)), limits_(limits), frame_(frame), runtime_(runtime),
          description_(describe(buffer_)), builder_(marker_.getContext()),
          sizeType_(builder_.getIntPtrTy(marker_.getDataLayout())) {}

    void run() {
        for (CallBase *free : buffer_.frees) {
            insertAt(builder_, *free);
            end(*free)->setMetadata(endsKind, description_);
            free->eraseFromParent();
        }
        insertAt(builder_, marker_);
        // Buffers of different types may share a slot, and type-based alias analysis would let their accesses
        // pass each other. This fence forbids that, and is no machine instruction.
        if (buffer_.slot >= 0 && plan_.slots[buffer_.slot].isShared &&
            !marker_.getModule()->getTargetTriple().isGPU())
            builder_.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
        if (needsBranches(buffer_))
            beginWithBranches();
        else
            replace(marker_, buffer_.placement == Placement::Heap ? callOriginal() : beginInFrame());
    }

private:
    Instruction *doNothing() { return builder_.CreateIntrinsic(Intrinsic::donothing, {}); }

    Instruction *end(CallBase &free) {
        if (buffer_.placement == Placement::Stack)
            return builder_.CreateLifetimeEnd(frame_.storageOf(number_));
        if (buffer_.placement != Placement::Heap)
            return doNothing();
        if (!buffer_.hasOriginalCalls)
            return frame_.release(builder_, owner_);

        OriginalCalls calls = *originalCallsOf(marker_);
        if (calls.context) {
            // The context of the allocation may not be known here, but `halide_free` had one of its own.
            Type *type = calls.context->getType();
            calls.context = Constant::getNullValue(type);
            for (unsigned i = 0; i < free.getNumOperandBundles(); ++i)
                if (const OperandBundleUse bundle = free.getOperandBundleAt(i);
                    bundle.getTagName() == originalBundle && bundle.Inputs.size() == 1 &&
                    bundle.Inputs[0]->getType() == type)
                    calls.context = bundle.Inputs[0];
        }
        if (owner_.block)
            builder_.CreateStore(null(), owner_.block);
        return callAgain(free, *calls.free, calls.context, 0);
    }

    CallInst *callAgain(const CallBase &marker, Function &callee, Value *context, unsigned operand) {
        SmallVector<Value *, 2> arguments{marker.getArgOperand(operand)};
        SmallVector<AttributeSet, 2> parameters{marker.getParamAttributes(operand)};
        if (context) {
            arguments.insert(arguments.begin(), context);
            parameters.insert(parameters.begin(), AttributeSet());
        }
        CallInst *call = builder_.CreateCall(&callee, arguments);
        call->setCallingConv(callee.getCallingConv());
        call->setAttributes(AttributeList::get(call->getContext(), marker.getAttributes().getFnAttrs(),
                                               marker.getRetAttributes(), parameters));
        return call;
    }

    Value *callOriginal() {
        const OriginalCalls calls = *originalCallsOf(marker_);
        CallInst *block = callAgain(marker_, *calls.allocate, calls.context, Operand::FirstExtent);
        block->takeName(&marker_);
        block->setMetadata(beginsKind, description_);
        if (owner_.block)
            builder_.CreateStore(block, owner_.block);
        if (owner_.context)
            builder_.CreateStore(calls.context, owner_.context);
        return block;
    }

    Value *beginInFrame() {
        AllocaInst *storage = frame_.storageOf(number_);
        Instruction *beginning = storage;
        if (buffer_.placement == Placement::Stack)
            beginning = builder_.CreateLifetimeStart(storage);
        beginning->setMetadata(beginsKind, description_);
        return builder_.CreatePointerBitCastOrAddrSpaceCast(storage, marker_.getType());
    }

    void beginWithBranches() {
        rest_ = marker_.getParent();
        BasicBlock *head = rest_->getSinglePredecessor();
        head->getTerminator()->eraseFromParent();
        builder_.SetInsertPoint(head);
        Value *pointer = buffer_.adopted ? adopt() : allocateIfWanted();
        if (rest_->getSinglePredecessor())
            MergeBlockIntoPredecessor(rest_);
        replace(marker_, pointer);
    }

    Value *adopt() {
        Value *memory = marker_.getArgOperand(Operand::Memory);
        doNothing()->setMetadata(beginsKind, description_);
        builder_.CreateStore(memory, owner_.block);
        if (isa<AllocaInst>(owner_.deleter))
            builder_.CreateStore(marker_.getArgOperand(Operand::Deleter), owner_.deleter);
        failIf(both(marker_.getArgOperand(Operand::AdoptCondition), builder_.CreateIsNull(memory)),
               Failure::OutOfMemory);
        builder_.CreateBr(rest_);
        return memory;
    }

    Value *allocateIfWanted() {
        Value *condition = marker_.getArgOperand(Operand::Condition);
        if (condition != builder_.getTrue()) {
            BasicBlock *wanted = addBlock("wanted");
            results_.emplace_back(null(), builder_.GetInsertBlock());
            builder_.CreateCondBr(condition, wanted, rest_);
            builder_.SetInsertPoint(wanted);
        }
        Value *bytes = computeBytes();
        if (buffer_.request == Request::Raised) {
            // A size that no pointer can span becomes one that `malloc` refuses.
            if (sizeType_->getBitWidth() < 64)
                bytes = builder_.CreateBinaryIntrinsic(Intrinsic::umin, bytes,
                                                       builder_.getInt64(sizeType_->getBitMask()));
            yield(aligned(
                takeFromHeap(runtime_.library(Hook::Malloc), builder_.CreateZExtOrTrunc(bytes, sizeType_))));
        } else {
            failIf(builder_.CreateICmpUGT(bytes, builder_.getInt64(limits_.size)), Failure::TooLarge);
            Value *padded = builder_.CreateNUWAdd(builder_.CreateZExtOrTrunc(bytes, sizeType_),
                                                  size(buffer_.padding), buffer_.name + ".padded");
            if (buffer_.placement == Placement::Heap)
                yield(takeOrFail(bytes, padded));
            else
                takeFromSlot(bytes, padded);
        }

        auto *pointer = dyn_cast<Instruction>(results_.front().first);
        if (results_.size() > 1) {
            builder_.SetInsertPoint(rest_, rest_->begin());
            builder_.SetCurrentDebugLocation(marker_.getDebugLoc());
            PHINode *phi = builder_.CreatePHI(marker_.getType(), results_.size());
            for (const auto &[value, block] : results_)
                phi->addIncoming(value, block);
            pointer = phi;
        }
        pointer->setName(buffer_.name);
        pointer->setMetadata("irscope.internal", nullptr);
        pointer->setMetadata(beginsKind, description_);
        return pointer;
    }

    /// Builds the size. Products saturate, so an overflow exceeds any limit unless a later extent is 0.
    Value *computeBytes() {
        Value *bytes = builder_.getInt64(buffer_.constantBytes);
        const auto multiply = [&](Value *factor) {
            if (bytes == builder_.getInt64(1)) {
                bytes = factor;
                return;
            }
            Value *product = builder_.CreateBinaryIntrinsic(Intrinsic::umul_with_overflow, bytes, factor);
            Value *overflows = builder_.CreateExtractValue(product, 1);
            bytes = builder_.CreateSelect(overflows, builder_.getInt64(UINT64_MAX),
                                          builder_.CreateExtractValue(product, 0), buffer_.name + ".bytes");
        };
        if (Value *element = marker_.getArgOperand(Operand::ElementBytes); !isa<ConstantInt>(element))
            multiply(element);
        for (Value *extent : drop_begin(marker_.args(), Operand::FirstExtent))
            if (!constantExtent(*extent))
                multiply(builder_.CreateBinaryIntrinsic(Intrinsic::smax,
                                                        builder_.CreateSExt(extent, builder_.getInt64Ty()),
                                                        builder_.getInt64(0)));
        return bytes;
    }

    /// Returns the bytes that aligning a block may waste. A slot's block must suit all of the slot's buffers.
    [[nodiscard]] uint64_t slack() const {
        const Align alignment = buffer_.slot < 0 ? buffer_.alignment : plan_.slots[buffer_.slot].alignment;
        return alignment > limits_.heapAlignment ? (alignment.value() - 1) & sizeType_->getBitMask() : 0;
    }

    Value *withSlack(Value *bytes) {
        return slack() ? builder_.CreateBinaryIntrinsic(Intrinsic::uadd_sat, bytes, size(slack())) : bytes;
    }

    /// Builds the first aligned address in a block. Null stays null.
    Value *aligned(Value *block) {
        if (!slack())
            return block;
        Value *skipped =
            builder_.CreateAnd(builder_.CreateNeg(builder_.CreatePtrToInt(block, sizeType_)), size(slack()));
        return builder_.CreatePtrAdd(block, skipped, buffer_.name + ".aligned");
    }

    Value *takeFromHeap(FunctionCallee allocator, Value *bytes) {
        CallInst *block = builder_.CreateCall(allocator, withSlack(bytes), buffer_.name + ".block");
        if (const auto *function = dyn_cast<Function>(allocator.getCallee()))
            block->setCallingConv(function->getCallingConv());
        markInternal(*block);
        builder_.CreateStore(block, owner_.block);
        return block;
    }

    Value *takeOrFail(Value *bytes, Value *padded) {
        Value *block = takeFromHeap(runtime_.hook(Hook::Malloc), padded);
        Value *needed = builder_.CreateIsNotNull(bytes);
        if (needed != builder_.getFalse())
            failIf(both(needed, builder_.CreateIsNull(block)), Failure::OutOfMemory);
        return aligned(block);
    }

    void takeFromSlot(Value *bytes, Value *padded) {
        AllocaInst *slot = frame_.storageOf(number_);
        const auto field = [&](Frame::Field index, const char *name) {
            return builder_.CreateStructGEP(slot->getAllocatedType(), slot, index, slot->getName() + name);
        };
        Value *sizeField = field(Frame::Size, ".size");
        const auto keep = [&](Value *block, Value *capacity) {
            builder_.CreateStore(block, slot);
            builder_.CreateStore(capacity, sizeField);
            yield(block);
        };
        BasicBlock *grow = addBlock("grow");
        results_.emplace_back(builder_.CreateLoad(builder_.getPtrTy(), slot, buffer_.name + ".reused"),
                              builder_.GetInsertBlock());
        builder_.CreateCondBr(builder_.CreateICmpULE(padded, builder_.CreateLoad(sizeType_, sizeField)),
                              rest_, grow);
        builder_.SetInsertPoint(grow);

        // Requests only grow, so a slot that has gone to the heap never comes back here.
        if (!plan_.restoresStack && (!buffer_.isConstant || buffer_.constantBytes <= limits_.stack)) {
            BasicBlock *stack = addBlock("stack");
            BasicBlock *heap = addBlock("heap");
            Value *takenField = field(Frame::Taken, ".taken");
            Value *taken = builder_.CreateLoad(sizeType_, takenField);
            Value *left = builder_.CreateNUWSub(size(limits_.stack), taken, buffer_.name + ".room");
            Value *needed = withSlack(padded);
            builder_.CreateCondBr(builder_.CreateICmpULE(needed, left), stack, heap);
            builder_.SetInsertPoint(stack);
            AllocaInst *storage =
                builder_.CreateAlloca(builder_.getInt8Ty(), padded, buffer_.name + ".storage");
            storage->setAlignment(frame_.alignmentOf(buffer_.slot));
            markInternal(*storage);
            builder_.CreateStore(builder_.CreateNUWAdd(taken, needed), takenField);
            keep(builder_.CreatePointerBitCastOrAddrSpaceCast(storage, builder_.getPtrTy()), padded);
            builder_.SetInsertPoint(heap);
        }
        frame_.release(builder_, owner_);
        Value *block = takeOrFail(bytes, padded);
        // An empty buffer may have got null, and then the slot has no capacity.
        keep(block, builder_.CreateSelect(builder_.CreateIsNull(block), size(0), padded));
    }

    void yield(Value *pointer) {
        results_.emplace_back(pointer, builder_.GetInsertBlock());
        builder_.CreateBr(rest_);
    }

    void failIf(Value *condition, Failure failure) {
        if (condition == builder_.getFalse())
            return;
        const bool tooLarge = failure == Failure::TooLarge;
        BasicBlock *failed = BasicBlock::Create(
            builder_.getContext(), buffer_.name + (tooLarge ? ".too_large" : ".no_memory"), plan_.function);
        BasicBlock *next =
            BasicBlock::Create(builder_.getContext(), buffer_.name + (tooLarge ? ".sized" : ".ok"),
                               plan_.function, builder_.GetInsertBlock()->getNextNode());
        builder_.CreateCondBr(condition, failed, next,
                              MDBuilder(builder_.getContext()).createUnlikelyBranchWeights());
        builder_.SetInsertPoint(failed);
        frame_.fail(builder_, marker_.getArgOperand(Operand::Name), failure);
        builder_.SetInsertPoint(next);
    }

    /// Builds a logical and. `second` may be poison if `first` is false.
    Value *both(Value *first, Value *second) {
        return first == builder_.getTrue() ? second : builder_.CreateLogicalAnd(first, second);
    }

    BasicBlock *addBlock(const char *suffix) {
        return BasicBlock::Create(builder_.getContext(), buffer_.name + "." + suffix, plan_.function, rest_);
    }
    Constant *size(uint64_t bytes) { return ConstantInt::get(sizeType_, bytes); }
    Constant *null() { return ConstantPointerNull::get(builder_.getPtrTy()); }

    const Plan &plan_;
    const Buffer &buffer_;
    unsigned number_;
    CallBase &marker_;
    const Owner &owner_;
    const Limits &limits_;
    Frame &frame_;
    Runtime &runtime_;
    MDNode *description_;
    IRBuilder<> builder_;
    IntegerType *sizeType_;
    BasicBlock *rest_ = nullptr;
    SmallVector<std::pair<Value *, BasicBlock *>, 4> results_; ///< The pointer on each edge to `rest_`.
};

/// Removes `tail` from calls: it promises that the callee does not touch this frame, which now has buffers.
void dropTailMarks(Function &function) {
    for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallInst>(&instruction);
            call && call->getTailCallKind() == CallInst::TCK_Tail)
            call->setTailCallKind(CallInst::TCK_None);
}

} // namespace

void rewrite(Plan &plan, const Limits &limits, Align vectorAlignment, Runtime &runtime) {
    for (CallBase *&marker : plan.unreachableMarkers) {
        makePlainCall(marker);
        if (!marker->use_empty())
            marker->replaceAllUsesWith(PoisonValue::get(marker->getType()));
        marker->eraseFromParent();
    }
    for (Buffer &buffer : plan.buffers) {
        makePlainCall(buffer.marker);
        for_each(buffer.frees, makePlainCall);
    }
    if (any_of(plan.buffers, [](const Buffer &buffer) { return buffer.placement != Placement::Heap; }))
        dropTailMarks(*plan.function);

    Frame frame(plan, vectorAlignment, runtime);
    // From the last to the first, so that no instruction is moved to a new block twice.
    for (const Buffer &buffer : reverse(plan.buffers))
        if (needsBranches(buffer))
            buffer.marker->getParent()->splitBasicBlock(buffer.marker, buffer.name + ".ready");
    for (unsigned number = 0; number < plan.buffers.size(); ++number)
        BufferWriter(plan, number, limits, frame, runtime).run();
    frame.finish();
}

} // namespace irscope::allocations
