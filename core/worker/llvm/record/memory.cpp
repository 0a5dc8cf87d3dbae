#include "model/memory.h"

#include "base/encoding.h"
#include "llvm_versions/ir.h"
#include "passes/allocations/extent.h"
#include "passes/allocations/markers.h"
#include "worker/llvm/record/facts.h"
#include "worker/llvm/record/halide_names.h"
#include "worker/llvm/record/memory_allocators.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <set>

namespace irscope {
namespace {

using Source = Allocation::Source;
using Instructions = llvm::SmallVector<const llvm::Instruction *, 2>;

/// The metadata that lower-allocations attaches.
class Marks {
public:
    /// Asking the context for a kind's number would add the kind to it, and so to exported bitcode.
    explicit Marks(const llvm::LLVMContext &context) {
        llvm::SmallVector<llvm::StringRef, 64> names;
        context.getMDKindNames(names);
        for (unsigned kind = 0; kind < names.size(); ++kind)
            if (names[kind] == "irscope.begins")
                begins_ = kind;
            else if (names[kind] == "irscope.ends")
                ends_ = kind;
            else if (names[kind] == "irscope.internal")
                internal_ = kind;
    }

    [[nodiscard]] bool mayExist() const { return begins_ || ends_; }
    [[nodiscard]] const llvm::MDNode *begun(const llvm::Instruction &at) const { return buffer(at, begins_); }
    [[nodiscard]] const llvm::MDNode *ended(const llvm::Instruction &at) const { return buffer(at, ends_); }
    [[nodiscard]] bool isInternal(const llvm::Instruction &instruction) const {
        return internal_ && instruction.getMetadata(*internal_);
    }

    [[nodiscard]] static llvm::StringRef text(const llvm::MDNode &node, unsigned field) {
        const auto *string = llvm::dyn_cast_or_null<llvm::MDString>(node.getOperand(field));
        return string ? string->getString() : "";
    }
    /// Returns the field as a non-negative integer, or -1 if it is anything else.
    [[nodiscard]] static std::int64_t count(const llvm::MDNode &node, unsigned field) {
        const auto *value = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node.getOperand(field));
        return value && !value->isNegative() ? timesConstant(1, value) : Allocation::none;
    }
    [[nodiscard]] static std::optional<Placement> placement(const llvm::MDNode &node) {
        return llvm::StringSwitch<std::optional<Placement>>(text(node, 1))
            .Case("register", Placement::Register)
            .Case("stack", Placement::Stack)
            .Case("pseudostack", Placement::Pseudostack)
            .Case("heap", Placement::Heap)
            .Default(std::nullopt);
    }

private:
    /// Returns the attached node that describes a buffer, or null if it is missing or malformed.
    static const llvm::MDNode *buffer(const llvm::Instruction &at, std::optional<unsigned> kind) {
        const llvm::MDNode *node = kind ? at.getMetadata(*kind) : nullptr;
        return node && node->getNumOperands() >= 6 && placement(*node) ? node : nullptr;
    }

    std::optional<unsigned> begins_, ends_, internal_;
};

std::int64_t bytesOf(const llvm::AllocaInst &alloca) {
    if (!alloca.getAllocatedType()->isSized())
        return Allocation::none;
    const llvm::TypeSize element = alloca.getDataLayout().getTypeAllocSize(alloca.getAllocatedType());
    return element.isScalable()
               ? Allocation::none
               : timesConstant(static_cast<std::int64_t>(element.getFixedValue()), alloca.getArraySize());
}

/// Returns the instruction if it is an alloca, or else the alloca whose lifetime it marks.
const llvm::AllocaInst *storageOf(const llvm::Instruction &instruction) {
    return llvm::dyn_cast_or_null<llvm::AllocaInst>(
        instruction.isLifetimeStartOrEnd() ? instruction.getOperand(0) : &instruction);
}

/// Returns the name of the source variable that a value represents, if there is debug information.
llvm::StringRef variableOf(const llvm::Value &value) {
    if (!value.isUsedByMetadata())
        return {};
    for (llvm::DbgVariableRecord *record : versions::debugRecordsOf(value))
        if (record->isDbgValue() != llvm::isa<llvm::AllocaInst>(value) && record->getVariable())
            return record->getVariable()->getName();
    return {};
}

class AllocationFinder {
public:
    AllocationFinder(const llvm::Function &function, ValueIds &ids, Tables &tables)
        : function_(function), ids_(ids), tables_(tables), marks_(function.getContext()) {}

    MemoryFacts find(const BodyState &body) {
        for (const BodyState::Entry &block : body.blocks)
            if (block.affectsMemoryFacts || marks_.mayExist())
                for (const llvm::Instruction &instruction : llvm::cast<llvm::BasicBlock>(*block.address))
                    visit(instruction);
        endLowered();
        recoverLowered();
        for (Found &found : found_)
            if (found.storage)
                addLifetimeMarkers(found);
        endDynamicAllocas();
        std::erase_if(found_, [](const Found &found) { return found.isOnlyASlot; });
        numberSlots();
        MemoryFacts facts;
        facts.allocations.reserve(found_.size());
        for (Found &found : found_) {
            std::vector<ValueId> &ends = found.allocation.lifetimeEnds;
            std::ranges::sort(ends);
            ends.erase(llvm::unique(ends), ends.end());
            facts.allocations.push_back(std::move(found.allocation));
        }
        return facts;
    }

private:
    struct Found {
        Allocation allocation;
        const llvm::AllocaInst *storage = nullptr;
        const llvm::MDNode *node = nullptr;
        bool isOnlyASlot = false; ///< True for an alloca that holds only marked buffers.
    };

    /// The lifetime markers of an alloca that name no buffer.
    struct Markers {
        std::vector<ValueId> starts, ends;
        bool holdsBuffers = false;
    };

    ValueId idOf(const llvm::Value &value) { return ids_.local(&value); }

    Allocation &add(const llvm::Instruction &at, Source source, Placement placement, llvm::StringRef name,
                    const llvm::AllocaInst *storage = nullptr) {
        Allocation &allocation = found_.emplace_back(Found{.storage = storage}).allocation;
        allocation.id = idOf(at);
        allocation.source = source;
        allocation.placement = placement;
        allocation.name = tables_.intern(name);
        if (storage) {
            allocation.storage = idOf(*storage);
            allocation.slotBytes = bytesOf(*storage);
        }
        return allocation;
    }

    void visit(const llvm::Instruction &instruction) {
        const llvm::MDNode *ended = marks_.ended(instruction);
        if (ended)
            markedEnds_[ended].push_back(&instruction);
        if (const llvm::MDNode *node = marks_.begun(instruction))
            beginLowered(*node, instruction);
        else if (const auto *alloca = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
            visitAlloca(*alloca);
        else if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction); call && !ended)
            visitCall(*call);
    }

    void visitAlloca(const llvm::AllocaInst &alloca) {
        if (marks_.isInternal(alloca) || !alloca.getArraySize())
            return;
        const Source source = alloca.isStaticAlloca() ? Source::Alloca : Source::DynamicAlloca;
        Allocation &allocation = add(alloca, source, Placement::Stack, alloca.getName(), &alloca);
        allocation.bytes = allocation.slotBytes;
        allocation.variable = tables_.intern(variableOf(alloca));
    }

    void visitCall(const llvm::CallBase &call) {
        switch (call.getIntrinsicID()) {
        case llvm::Intrinsic::lifetime_start:
            return markers_[storageOf(call)].starts.push_back(idOf(call));
        case llvm::Intrinsic::lifetime_end:
            return markers_[storageOf(call)].ends.push_back(idOf(call));
        case llvm::Intrinsic::stacksave:
            return stackSaves_.push_back(&call);
        case llvm::Intrinsic::not_intrinsic:
            break;
        default:
            return;
        }
        const llvm::StringRef callee = call.getType()->isPointerTy() ? calleeOf(call) : "";
        if (callee == "irscope.allocate" && call.arg_size() >= 5)
            addRequest(call);
        else if (callee == "irscope.adopt" && call.arg_size() >= 4)
            addMarker(call, "adopted");
        else if (const std::optional<HeapRequest> request = heapRequestOf(call); !request)
            return;
        else if (marks_.isInternal(call))
            internalCalls_.push_back(&call);
        else
            addHeap(call, *request);
    }

    void follow(Allocation &allocation, const llvm::Instruction &source, const PointerFlow &flow) {
        allocation.lifetimeStarts.push_back(idOf(source));
        for (const llvm::Instruction *release : flow.releases)
            allocation.lifetimeEnds.push_back(idOf(*release));
        allocation.escape = flow.escape;
        llvm::StringRef variable = variableOf(flow.variable ? *flow.variable : source);
        if (variable.empty() && flow.variable)
            variable = flow.variable->getName();
        allocation.variable = tables_.intern(variable);
    }

    void addHeap(const llvm::CallBase &call, const HeapRequest &request) {
        Allocation &allocation = add(call, Source::Call, Placement::Heap, call.getName());
        allocation.bytes = request.bytes;
        allocation.detail = tables_.intern(calleeOf(call));
        const PointerFlow flow = followPointer(call, request.destination);
        follow(allocation, call, flow);
        if (const llvm::StringRef name = calleeOf(call) == "halide_malloc" ? halideNameOf(call) : "";
            !name.empty())
            allocation.name = tables_.intern(name);
        for (const auto &[block, successor] : flow.nullExits)
            allocation.nullEdges.push_back({idOf(*block), successor});
    }

    Allocation &addMarker(const llvm::CallBase &call, llvm::StringRef request) {
        llvm::StringRef name;
        if (const llvm::Value *text = call.getArgOperand(0);
            !text || !text->getType()->isPointerTy() || !llvm::getConstantStringInfo(text, name))
            name = call.getName();
        Allocation &allocation = add(call, Source::Marker, Placement::Requested, name);
        allocation.detail = tables_.intern(request);
        follow(allocation, call, followPointer(call));
        return allocation;
    }

    void addRequest(const llvm::CallBase &call) {
        constexpr std::array requests{"auto", "heap", "stack", "register", "raised"};
        const auto request = static_cast<std::size_t>(timesConstant(1, call.getArgOperand(1)));
        std::int64_t bytes = timesConstant(1, call.getArgOperand(2));
        for (const llvm::Value *extent : llvm::drop_begin(call.args(), 5)) {
            const llvm::ConstantInt *constant = extent ? allocations::constantExtent(*extent) : nullptr;
            // A raised allocation has an operand bundle, and the unsigned size that `malloc` was given.
            bytes = constant && constant->isNegative() && !call.hasOperandBundles()
                        ? std::min<std::int64_t>(bytes, 0)
                        : timesConstant(bytes, constant);
        }
        addMarker(call, request < requests.size() ? requests[request] : "unknown").bytes = bytes;
    }

    /// Finds or adds a marked buffer. Unrolling copies its marks; inlining twice also copies its alloca.
    Allocation &lowered(const llvm::MDNode &node, const llvm::Instruction &at) {
        const Placement placement = *Marks::placement(node);
        const llvm::AllocaInst *storage = placement >= Placement::Stack ? storageOf(at) : nullptr;
        const auto [known, isNew] = lowered_.try_emplace({&node, storage}, found_.size());
        if (!isNew)
            return found_[known->second].allocation;
        Allocation &allocation = add(at, Source::Lowered, placement, Marks::text(node, 0), storage);
        found_.back().node = &node;
        allocation.bytes = Marks::count(node, 2);
        allocation.padding = std::max<std::int64_t>(Marks::count(node, 3), 0);
        if (const std::int64_t slot = Marks::count(node, 4); slot <= std::numeric_limits<int>::max() / 2)
            allocation.slot = static_cast<std::int32_t>(slot);
        allocation.detail = tables_.intern(Marks::text(node, 5));
        if (storage)
            markers_[storage].holdsBuffers = true;
        return allocation;
    }

    void beginLowered(const llvm::MDNode &node, const llvm::Instruction &at) {
        Allocation &allocation = lowered(node, at);
        allocation.lifetimeStarts.push_back(idOf(at));
        // A call that frees the buffer ends its lifetime, even if a pass has dropped the call's mark.
        if (allocation.placement == Placement::Heap && at.getType()->isPointerTy())
            for (const llvm::Instruction *release : followPointer(at).releases)
                allocation.lifetimeEnds.push_back(idOf(*release));
    }

    void endLowered() {
        for (Found &found : found_)
            if (const auto *ends = markedEnds_.find(found.node); ends != markedEnds_.end())
                for (const llvm::Instruction *end : ends->second)
                    if (const llvm::AllocaInst *storage = storageOf(*end);
                        !storage || !found.storage || storage == found.storage)
                        found.allocation.lifetimeEnds.push_back(idOf(*end));
        for (const Found &found : found_)
            markedEnds_.erase(found.node);
    }

    /// Recovers, as far as possible, the buffers whose first instruction has lost its mark.
    void recoverLowered() {
        for (const auto &[node, ends] : markedEnds_) {
            if (Marks::placement(*node) >= Placement::Stack) {
                // Its alloca is gone, or shows under its own name.
                for (const llvm::Instruction *end : ends)
                    if (end->isLifetimeStartOrEnd())
                        markers_[storageOf(*end)].ends.push_back(idOf(*end));
                continue;
            }
            Instructions begins;
            llvm::erase_if(internalCalls_, [&](const llvm::CallBase *call) {
                const PointerFlow flow = followPointer(*call);
                const auto isEnd = [&](const llvm::Instruction *at) { return marks_.ended(*at) == node; };
                if (llvm::none_of(flow.releases, isEnd))
                    return false;
                begins.push_back(call);
                return true;
            });
            Allocation &allocation = lowered(*node, begins.empty() ? *ends.front() : *begins.front());
            for (const llvm::Instruction *begin : begins)
                allocation.lifetimeStarts.push_back(idOf(*begin));
            for (const llvm::Instruction *end : ends)
                allocation.lifetimeEnds.push_back(idOf(*end));
        }
        // An internal allocator call is hidden only while there is a buffer that it may serve.
        if (llvm::none_of(found_, [](const Found &found) {
                return found.node && found.allocation.placement < Placement::Stack;
            }))
            for (const llvm::CallBase *call : internalCalls_)
                addHeap(*call, *heapRequestOf(*call));
    }

    void addLifetimeMarkers(Found &found) {
        Allocation &allocation = found.allocation;
        if (const auto markers = markers_.find(found.storage); markers != markers_.end()) {
            llvm::append_range(allocation.lifetimeEnds, markers->second.ends);
            if (found.node)
                return;
            allocation.lifetimeStarts = markers->second.starts;
            found.isOnlyASlot = markers->second.holdsBuffers && allocation.lifetimeStarts.empty();
        }
        if (allocation.source == Source::DynamicAlloca && allocation.lifetimeStarts.empty())
            allocation.lifetimeStarts.push_back(allocation.id);
    }

    /// Ends, at each llvm.stackrestore, the lifetimes of the allocas made since its llvm.stacksave.
    void endDynamicAllocas() {
        const auto isSound = [](const llvm::BasicBlock &block) {
            return block.getTerminator() && !llvm::is_contained(llvm::successors(&block), nullptr);
        };
        if (stackSaves_.empty() || !llvm::all_of(function_, isSound))
            return;
        const llvm::DominatorTree dominators(const_cast<llvm::Function &>(function_));
        for (const llvm::Instruction *save : stackSaves_) {
            const PointerFlow flow = followPointer(*save);
            for (Found &found : found_)
                if (found.allocation.source == Source::DynamicAlloca &&
                    dominators.dominates(save, found.storage))
                    for (const llvm::Instruction *restore : flow.releases)
                        found.allocation.lifetimeEnds.push_back(idOf(*restore));
        }
    }

    /// Marked slots keep their numbers, unless inlining has brought two of one number together. Every other
    /// alloca of the entry block is a slot of its own.
    void numberSlots() {
        int next = 0;
        for (const Found &found : found_)
            next = std::max(next, found.allocation.slot + 1);
        llvm::DenseMap<const llvm::AllocaInst *, int> ofAllocas;
        std::map<std::pair<Placement, int>, int> ofOthers;
        std::set<int> taken;
        for (Found &found : found_) {
            int &slot = found.allocation.slot;
            if (slot == Allocation::none)
                continue;
            int &given = found.storage
                             ? ofAllocas.try_emplace(found.storage, Allocation::none).first->second
                             : ofOthers.try_emplace({found.allocation.placement, slot}, Allocation::none)
                                   .first->second;
            if (given == Allocation::none)
                given = taken.insert(slot).second ? slot : next++;
            slot = given;
        }
        for (Found &found : found_)
            if (found.allocation.source == Source::Alloca) {
                const auto shared = ofAllocas.find(found.storage);
                found.allocation.slot = shared == ofAllocas.end() ? next++ : shared->second;
            }
    }

    const llvm::Function &function_;
    ValueIds &ids_;
    Tables &tables_;
    const Marks marks_;
    std::vector<Found> found_;
    llvm::DenseMap<const llvm::AllocaInst *, Markers> markers_;
    llvm::DenseMap<std::pair<const llvm::MDNode *, const llvm::AllocaInst *>, std::size_t> lowered_;
    llvm::MapVector<const llvm::MDNode *, Instructions> markedEnds_;
    llvm::SmallVector<const llvm::CallBase *> internalCalls_;
    Instructions stackSaves_;
};

} // namespace

bool affectsMemoryFacts(const llvm::Instruction &instruction) {
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (!call)
        return llvm::isa<llvm::AllocaInst>(instruction);
    // Only a call's form counts: its callee can be renamed while the block stays as it is.
    return call->isLifetimeStartOrEnd() || call->getType()->isPointerTy() || hasFormOfPosixMemalign(*call);
}

TextId memoryFactsOf(const llvm::Function &function, ValueIds &ids, Tables &tables) {
    // The facts also depend on what no listing of the function shows, such as its callees' attributes and the
    // order of uses. They are kept while its text is, so that they never make a step read as a change.
    const GlobalState &state = ids.globalState(function);
    if (std::ranges::equal(state.body.blocks, state.version.blocks, {}, &BodyState::Entry::index))
        return state.version.memory;
    // The allocator that lower-allocations defines has no buffers of its own.
    if (function.isWeakForLinker() && function.getName() == "irscope_malloc")
        return TextId::Empty;
    const MemoryFacts facts = AllocationFinder(function, ids, tables).find(state.body);
    return facts.allocations.empty() ? TextId::Empty : tables.intern(encoding::encode(facts));
}

} // namespace irscope
