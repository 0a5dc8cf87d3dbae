#include "passes/resources/access.h"

#include "passes/resources/builtins.h"
#include "passes/resources/dxil.h"

#include <llvm/IR/GlobalAlias.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

using namespace llvm;

namespace irscope {
namespace {

enum Effect : unsigned { None = 0, Read = 1, Write = 2, Atomic = 4, Escape = 8 };

bool isPointerOrHandle(const Type &type) {
    return type.isPtrOrPtrVectorTy() || isa<TargetExtType>(type) || dxil::isLoweredHandle(type);
}

const GlobalVariable *globalUnder(const Value *value) {
    while (isa<ConstantExpr, GlobalAlias>(value) && value->getType()->isPtrOrPtrVectorTy())
        value = cast<Constant>(value)->getOperand(0);
    return dyn_cast<GlobalVariable>(value);
}

/// Returns the alloca that a pointer is. AMDGPU's are used through a cast to the generic address space.
const AllocaInst *allocaUnder(const Value *pointer) {
    const auto *cast = dyn_cast<AddrSpaceCastInst>(pointer);
    return dyn_cast<AllocaInst>(cast ? cast->getPointerOperand() : pointer);
}

bool isOnlyLoadedAndStored(const Value &pointer) {
    return all_of(pointer.uses(), [&](const Use &use) {
        const auto *user = cast<Instruction>(use.getUser());
        return isa<LoadInst>(user) || user->isLifetimeStartOrEnd() ||
               (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex()) ||
               (isa<AddrSpaceCastInst>(user) && isa<AllocaInst>(pointer) && isOnlyLoadedAndStored(*user));
    });
}

unsigned effectOfDxil(StringRef operation) {
    if (operation.starts_with("atomic") || operation.contains_insensitive("updatecounter"))
        return Atomic;
    if (operation.contains_insensitive("store") || operation.starts_with("write"))
        return Write;
    return operation.starts_with_insensitive("getdimensions") ? None : Read;
}

/// Returns the effects of a call through an argument, if the callee is an intrinsic or a known builtin.
std::optional<unsigned> effectOfCall(const CallBase &call, unsigned argument) {
    const Function *callee = call.getCalledFunction();
    if (!callee || !callee->isDeclaration())
        return std::nullopt;
    if (const StringRef operation = dxil::operationOf(call); !operation.empty())
        return effectOfDxil(operation);
    if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&call)) {
        if (callee->getName().starts_with("llvm.spv.resource.load.typedbuffer"))
            return Read;
        if (callee->getName().starts_with("llvm.spv.resource.store.typedbuffer"))
            return Write;
        if (callee->getName().starts_with("llvm.nvvm.atomic."))
            return Atomic;
        if (intrinsic->isAssumeLikeIntrinsic() || call.doesNotAccessMemory() || argument >= call.arg_size())
            return None;
        const bool reads = !call.onlyWritesMemory() && !call.onlyWritesMemory(argument);
        const bool writes = !call.onlyReadsMemory() && !call.onlyReadsMemory(argument);
        return (reads ? Read : None) | (writes ? Write : None);
    }
    const StringRef name = builtinName(callee->getName());
    // OpenCL's builtins are overloaded, hence mangled; a plain `atomic_add` is a user's function.
    if (name == callee->getName())
        return std::nullopt;
    if (name.starts_with("atomic_") || name.starts_with("atom_") || name.starts_with("__spirv_Atomic"))
        return argument == 0 ? Atomic : Read | Write;
    if (name.starts_with("vload") || name.starts_with("read_image"))
        return Read;
    if (name.starts_with("vstore") || name.starts_with("write_image"))
        return Write;
    if (name.starts_with("get_image_"))
        return None;
    return std::nullopt;
}

class Analysis {
public:
    explicit Analysis(const Function &function) {
        for (const Argument &argument : function.args())
            if (isPointerOrHandle(*argument.getType())) {
                starts_.push_back({&argument});
                result_.parameters.push_back({&argument});
            }
        for (const Instruction &instruction : instructions(function))
            findStarts(instruction);
        for (unsigned origin = 0; origin < starts_.size(); ++origin)
            spread(origin);
        for (const Instruction &instruction : instructions(function))
            record(instruction);
    }

    FunctionAccesses take() { return std::move(result_); }

private:
    /// Returns the origin number of a resource. Parameters are numbered first, then resources.
    unsigned originOf(const Value &globalOrFetch) {
        const auto [known, isNew] = roots_.try_emplace(&globalOrFetch);
        if (isNew)
            known->second = originOf(*resourceOf(globalOrFetch));
        return known->second;
    }

    unsigned originOf(IrResource resource) {
        const auto [entry, isFirst] = identities_.try_emplace(resource.identity, starts_.size());
        if (isFirst) {
            starts_.emplace_back();
            result_.resources.push_back({std::move(resource)});
        }
        return entry->second;
    }

    void findStarts(const Instruction &instruction) {
        if (isResourceFetch(instruction)) {
            const unsigned origin = originOf(instruction);
            starts_[origin].push_back(&instruction);
            return;
        }
        if (std::optional<IrResource> buffer = bufferInArgument(instruction)) {
            const unsigned origin = originOf(std::move(*buffer));
            starts_[origin].push_back(&instruction);
        }
        for (const Use &use : instruction.operands())
            if (const GlobalVariable *global = globalUnder(use)) {
                const unsigned origin = originOf(*global);
                if (const Value *next = flowsInto(use))
                    starts_[origin].push_back(next);
            }
    }

    bool isSlot(const Value *pointer) {
        const auto *slot = allocaUnder(pointer);
        if (!slot)
            return false;
        const auto [entry, isNew] = slots_.try_emplace(slot);
        if (isNew)
            entry->second = isOnlyLoadedAndStored(*slot);
        return entry->second;
    }

    /// Returns the value that this operand's pointer flows into. A stack slot stands for its contents.
    const Value *flowsInto(const Use &use) {
        const User *user = use.getUser();
        if (const auto *store = dyn_cast<StoreInst>(user))
            return use.getOperandNo() == 0 && isSlot(store->getPointerOperand())
                       ? allocaUnder(store->getPointerOperand())
                       : nullptr;
        const bool forwards = isa<GetElementPtrInst, CastInst, FreezeInst, PHINode, SelectInst>(user) ||
                              isGetPointer(*user) || dxil::forwardsHandle(*user) ||
                              (isa<LoadInst>(user) && allocaUnder(use));
        return forwards && isPointerOrHandle(*user->getType()) ? user : nullptr;
    }

    void spread(unsigned origin) {
        for (auto &worklist = starts_[origin]; !worklist.empty();) {
            const Value *value = worklist.pop_back_val();
            auto &origins = carried_[value];
            if (!origins.empty() && origins.back() == origin)
                continue;
            origins.push_back(origin);
            for (const Use &use : value->uses())
                if (const Value *next = flowsInto(use))
                    worklist.push_back(next);
        }
    }

    SmallVector<unsigned, 1> originsOf(const Value *value) {
        if (const GlobalVariable *global = globalUnder(value))
            return {originOf(*global)};
        return allocaUnder(value) ? SmallVector<unsigned, 1>() : carried_.lookup(value);
    }

    unsigned effectOf(const Use &use) {
        const auto *user = cast<Instruction>(use.getUser());
        if (flowsInto(use) || isa<ICmpInst>(user))
            return None;
        if (const auto *call = dyn_cast<CallBase>(user))
            return effectOfCall(*call, use.getOperandNo()).value_or(None);
        const bool isAddress =
            isa<StoreInst>(user)
                ? use.getOperandNo() == StoreInst::getPointerOperandIndex()
                : isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(user) && use.getOperandNo() == 0;
        if (!isAddress)
            return Escape;
        if (user->isAtomic())
            return Atomic;
        return isa<LoadInst>(user) ? Read : Write;
    }

    void note(unsigned origin, unsigned effect, const Instruction &instruction) {
        const size_t parameters = result_.parameters.size();
        Accesses &accesses = origin < parameters ? result_.parameters[origin].accesses
                                                 : result_.resources[origin - parameters].accesses;
        for (const auto &[bit, list] :
             {std::pair(Read, &accesses.reads), std::pair(Write, &accesses.writes),
              std::pair(Atomic, &accesses.atomics), std::pair(Escape, &accesses.escapes)})
            if ((effect & bit) && (list->empty() || list->back() != &instruction))
                list->push_back(&instruction);
    }

    void record(const Instruction &instruction) {
        if (isResourceFetch(instruction))
            return;
        if (const auto *call = dyn_cast<CallBase>(&instruction); call && !effectOfCall(*call, 0)) {
            recordCall(*call);
            return;
        }
        for (const Use &use : instruction.operands())
            if (isPointerOrHandle(*use->getType()))
                for (const unsigned origin : originsOf(use))
                    note(origin, effectOf(use), instruction);
    }

    void recordCall(const CallBase &call) {
        FunctionAccesses::Call found{
            &call, dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases())};
        const unsigned parameters = result_.parameters.size();
        for (const Use &argument : call.args())
            for (const unsigned origin : originsOf(argument))
                found.pointerArguments.push_back({argument.getOperandNo(), origin < parameters,
                                                  origin < parameters ? origin : origin - parameters});
        result_.calls.push_back(std::move(found));
    }

    FunctionAccesses result_;
    std::vector<SmallVector<const Value *, 2>> starts_; ///< The worklist of values for each origin.
    DenseMap<const Value *, unsigned> roots_;
    std::map<ResourceIdentity, unsigned> identities_;
    DenseMap<const Value *, SmallVector<unsigned, 1>> carried_;
    DenseMap<const AllocaInst *, bool> slots_;
};

} // namespace

FunctionAccesses findAccesses(const Function &function) {
    return Analysis(function).take();
}

} // namespace irscope
