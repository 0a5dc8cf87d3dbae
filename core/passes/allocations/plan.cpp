#include "passes/allocations/plan.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/EHPersonalities.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace irscope::allocations {
namespace {

bool mayUnwindToCaller(const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (!call)
        return isa<ResumeInst>(instruction);
    if (call->doesNotThrow() || call->getFunction()->doesNotThrow() || call->isMustTailCall() ||
        markerCalledBy(*call) || isa<IntrinsicInst, CallBrInst>(call))
        return false;
    const auto *assembly = dyn_cast<InlineAsm>(call->getCalledOperand());
    return !assembly || assembly->canThrow();
}

class Planner {
public:
    Planner(Function &function, const Limits &limits, StackBudget &budget, const Remarks &remarks)
        : function_(function), limits_(limits), budget_(budget), remarks_(remarks), paths_(function) {
        plan_.function = &function;
    }

    std::optional<Plan> run() {
        if (function_.isPresplitCoroutine())
            error(function_, "a coroutine cannot hold buffers, since its returns are not its end");
        readMarkers();
        if (!failed_)
            checkLiveness();
        if (!failed_)
            findExits();
        if (failed_)
            return std::nullopt;
        // A second return from setjmp takes a path that the control-flow graph does not show.
        const bool share = !function_.callsFunctionThatReturnsTwice();
        plan_.slots = assignSlots(plan_.buffers, interference_, share, budget_.bytes);
        if (!share && plan_.slots.size() > 1)
            remarks_.missed(function_, "NoSharing",
                            "shared no slots in " + names_(function_) +
                                ": it calls a function that can return twice, such as setjmp");
        return std::move(plan_);
    }

private:
    void error(const Value &where, const std::string &message) {
        remarks_.error(where, message);
        failed_ = true;
    }

    bool hasItsType(const CallBase &call, Marker marker) {
        FunctionType *type = typeOf(marker, call.getContext());
        if (call.getFunctionType() != type)
            error(call, formatv("@{0} must be called with the type {1}", nameOf(marker), *type));
        else if (call.isMustTailCall())
            error(call, "a call of @" + nameOf(marker).str() + " cannot be musttail");
        return call.getFunctionType() == type && !call.isMustTailCall();
    }

    void readMarkers() {
        std::vector<CallBase *> frees;
        for (BasicBlock *block : paths_.blocks()) {
            for (Instruction &instruction : *block) {
                const std::optional<Marker> marker = markerCalledBy(instruction);
                if (!marker || !hasItsType(cast<CallBase>(instruction), *marker))
                    continue;
                if (marker == Marker::Free)
                    frees.push_back(cast<CallBase>(&instruction));
                else
                    readAllocation(cast<CallBase>(instruction));
            }
        }
        for (CallBase *free : frees)
            readFree(*free);
        for (Instruction &instruction : instructions(function_)) {
            if (markerCalledBy(instruction) && !events_.contains(&instruction))
                plan_.unreachableMarkers.push_back(cast<CallBase>(&instruction));
            if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
                plan_.restoresStack |= intrinsic->getIntrinsicID() == Intrinsic::stackrestore;
        }
    }

    void readAllocation(CallBase &marker) {
        events_[&marker] = {static_cast<unsigned>(plan_.buffers.size()), true};
        Buffer &buffer = plan_.buffers.emplace_back(Buffer{.marker = &marker});
        if (const std::string problem = readBuffer(buffer, limits_); !problem.empty())
            error(marker, problem);
        if (buffer.hasOriginalCalls && buffer.placement == Placement::Stack && budget_.obstacle) {
            buffer.placement = Placement::Heap;
            buffer.reason = budget_.obstacle;
        }
        plan_.canFail |= buffer.canFail();
    }

    void readFree(CallBase &free) {
        Value &pointer = *free.getArgOperand(0);
        const auto *origin = dyn_cast_or_null<Instruction>(originOf(pointer));
        const auto event = origin ? events_.find(origin) : events_.end();
        if (event == events_.end()) {
            const char *hint = !isa_and_nonnull<LoadInst>(origin) ? ""
                               : function_.hasOptNone()
                                   ? "; it is loaded from memory, and optnone keeps sroa from changing that"
                                   : "; it is loaded from memory, so run sroa first";
            error(free, names_(pointer) + " is freed, but is not the result of one irscope.allocate or " +
                            "irscope.adopt in this function" + hint);
            return;
        }
        const unsigned number = event->second.buffer;
        plan_.buffers[number].frees.push_back(&free);
        events_[&free] = {number, false};
    }

    void checkLiveness() {
        // Raised buffers have names that nobody chose, and inlining may bring equal ones together.
        StringMap<BufferSet> named;
        for (const auto &[number, buffer] : enumerate(plan_.buffers))
            if (!buffer.hasOriginalCalls)
                named[buffer.name].set(number);
        interference_.resize(plan_.buffers.size());
        paths_.visit(events_, [&](Instruction &instruction, const BufferSet &live) {
            const auto event = events_.find(&instruction);
            if (event == events_.end())
                return;
            const auto [number, isStart] = event->second;
            Buffer &buffer = plan_.buffers[number];
            if (buffer.placement == Placement::Stack || buffer.placement == Placement::Pseudostack)
                (isStart ? interference_[number].atStart : interference_[number].atEnds) |= live;
            if (buffer.hasOriginalCalls) {
                if (isStart && live.test(number)) {
                    buffer.placement = Placement::Heap;
                    buffer.reason = "it can be allocated again before it is freed";
                }
            } else if (!isStart) {
                if (!live.test(number))
                    error(instruction, "buffer '" + buffer.name + "' is freed twice");
            } else if (live.test(number)) {
                error(instruction, "two live buffers are named '" + buffer.name +
                                       "': this allocation can run again before its free");
            } else if (live.intersects(named[buffer.name])) {
                error(instruction, "two live buffers are named '" + buffer.name + "'");
            }
        });
    }

    void findExits() {
        // Raised buffers are left out, so a leak in the original program stays a leak.
        BufferSet owned;
        bool hasPseudostack = false;
        for (const auto &[number, buffer] : enumerate(plan_.buffers)) {
            if (buffer.placement == Placement::Heap && !buffer.hasOriginalCalls)
                owned.set(number);
            hasPseudostack |= buffer.placement == Placement::Pseudostack;
        }
        const bool hasFunclets = function_.hasPersonalityFn() &&
                                 isScopedEHPersonality(classifyEHPersonality(function_.getPersonalityFn()));
        if (hasPseudostack || !owned.empty()) {
            paths_.visit(events_, [&](Instruction &instruction, const BufferSet &live) {
                Exits *exits = isa<ReturnInst>(instruction)     ? &plan_.returns
                               : mayUnwindToCaller(instruction) ? &plan_.unwinds
                                                                : nullptr;
                if (exits && (hasPseudostack || live.intersects(owned))) {
                    exits->instructions.push_back(&instruction);
                    exits->held |= live;
                }
            });
            plan_.returns.held &= owned;
            plan_.unwinds.held &= owned;
        }
        const bool wantsFunclets = function_.getParent()->getTargetTriple().isWindowsMSVCEnvironment();
        if ((hasFunclets && (hasPseudostack || !owned.empty())) ||
            (wantsFunclets && !plan_.unwinds.instructions.empty()))
            error(function_, "heap and pseudostack buffers cannot be freed during unwinding by funclets, as "
                             "on Windows; only landing pads are supported");
    }

    Function &function_;
    const Limits &limits_;
    StackBudget &budget_;
    const Remarks &remarks_;
    PathGraph paths_;
    ValueNames names_;
    Events events_;
    std::vector<Interference> interference_;
    Plan plan_;
    bool failed_ = false;
};

} // namespace

std::optional<Plan> planAllocations(Function &function, const Limits &limits, StackBudget &budget,
                                    const Remarks &remarks) {
    return Planner(function, limits, budget, remarks).run();
}

} // namespace irscope::allocations
