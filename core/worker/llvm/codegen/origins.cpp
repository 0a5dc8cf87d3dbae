#include "worker/llvm/codegen/origins.h"

#include "llvm_versions/ir.h"

#include <llvm/CodeGen/Analysis.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/CodeGen/VirtRegMap.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Target/TargetMachine.h>

namespace irscope {
namespace {

using Origins = llvm::MapVector<const llvm::MachineInstr *, const llvm::Value *>;

unsigned registersFor(const llvm::Value &value, const llvm::MachineFunction &function) {
    const llvm::TargetLowering &lowering = *function.getSubtarget().getTargetLowering();
    llvm::SmallVector<llvm::EVT, 4> parts;
    llvm::ComputeValueVTs(lowering, function.getDataLayout(), value.getType(), parts);
    unsigned count = 0;
    for (const llvm::EVT part : parts)
        count += lowering.getNumRegisters(value.getContext(), part);
    return count;
}

bool getsRegisterFirst(const llvm::Instruction &instruction) {
    const auto *slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (instruction.use_empty() || instruction.getType()->isTokenTy() || (slot && slot->isStaticAlloca()))
        return false;
    return llvm::isa<llvm::PHINode>(instruction) ||
           llvm::any_of(instruction.users(), [&](const llvm::User *user) {
               return llvm::isa<llvm::PHINode>(user) ||
                      llvm::cast<llvm::Instruction>(user)->getParent() != instruction.getParent();
           });
}

/// SelectionDAG numbers the first virtual registers before it selects anything: those of the values that
/// other blocks use, in order, and then those of the arguments. Returns nothing if the phis disagree with
/// that.
Origins originsByNumber(const llvm::MachineFunction &function) {
    const llvm::MachineRegisterInfo &registers = function.getRegInfo();
    Origins origins;
    unsigned next = 0;
    const auto takeDefinition = [&]() -> const llvm::MachineInstr * {
        return next++ < registers.getNumVirtRegs()
                   ? registers.getUniqueVRegDef(llvm::Register::index2VirtReg(next - 1))
                   : nullptr;
    };
    for (const llvm::Instruction &instruction : llvm::instructions(function.getFunction()))
        for (unsigned n = getsRegisterFirst(instruction) ? registersFor(instruction, function) : 0; n > 0;
             --n) {
            const llvm::MachineInstr *definition = takeDefinition();
            if (definition && llvm::isa<llvm::PHINode>(instruction) && !definition->isPHI())
                return {};
            if (definition)
                origins[definition] = &instruction;
        }
    // An argument on the stack takes no register, and every CPU's convention passes the first few in them.
    constexpr unsigned alwaysInRegisters = 4;
    const unsigned first = next;
    for (const llvm::Argument &argument : function.getFunction().args())
        for (unsigned n = registersFor(argument, function); n > 0; --n) {
            if (versions::isGpu(function.getTarget().getTargetTriple()) ||
                argument.hasPassPointeeByValueCopyAttr() ||
                (next - first == alwaysInRegisters && function.getFrameInfo().getNumFixedObjects() > 0))
                return origins;
            if (const llvm::MachineInstr *copy = takeDefinition();
                copy && copy->isCopy() && registers.isLiveIn(copy->getOperand(0).getReg()))
                origins[copy] = &argument;
        }
    return origins;
}

bool accesses(const llvm::MachineInstr &instruction, const llvm::Instruction &source) {
    const llvm::Value *pointer = llvm::getLoadStorePointerOperand(&source);
    return pointer && llvm::any_of(instruction.memoperands(), [&](const llvm::MachineMemOperand *access) {
               return access->getValue() == pointer &&
                      access->isStore() == llvm::isa<llvm::StoreInst>(source);
           });
}

bool isSameKind(const llvm::MachineInstr &instruction, const llvm::Instruction &source) {
    if (instruction.isCall())
        return llvm::isa<llvm::CallBase>(source) && !llvm::isa<llvm::IntrinsicInst>(source);
    if (instruction.isTerminator())
        return source.isTerminator();
    if (instruction.isCompare())
        return llvm::isa<llvm::CmpInst>(source);
    return accesses(instruction, source);
}

bool computes(const llvm::Instruction *source) {
    return !llvm::isa<llvm::CastInst, llvm::GetElementPtrInst, llvm::PHINode, llvm::LoadInst,
                      llvm::StoreInst>(source) &&
           !source->isTerminator();
}

using Candidates = llvm::SmallVector<const llvm::Instruction *, 2>;

/// Returns those of the instructions with the same debug location that fit best.
Candidates bestFits(const llvm::MachineInstr &instruction, const Candidates &located) {
    Candidates fits(llvm::make_filter_range(
        located, [&](const llvm::Instruction *source) { return isSameKind(instruction, *source); }));
    if (!fits.empty() || !instruction.getDebugLoc())
        return fits;
    return located.size() == 1 ? located : Candidates(llvm::make_filter_range(located, computes));
}

void addOriginsByLocation(const llvm::MachineBasicBlock &block, Origins &origins) {
    constexpr std::size_t mostCandidates = 256; // More would take quadratic time.
    llvm::DenseMap<const llvm::DILocation *, Candidates> located;
    for (const llvm::Instruction &source : *block.getBasicBlock())
        located[source.getDebugLoc().get()].push_back(&source);
    // An unrolled loop has several copies of an instruction. If each was selected alike, they match in order.
    using Kind = std::pair<const llvm::Instruction *, unsigned>;
    llvm::MapVector<Kind, std::pair<Candidates, llvm::SmallVector<const llvm::MachineInstr *, 2>>> repeated;
    for (const llvm::MachineInstr &instruction : block.instrs()) {
        const Candidates &alike = located[instruction.getDebugLoc().get()];
        if (instruction.isDebugInstr() || origins.contains(&instruction) || alike.size() > mostCandidates)
            continue;
        const Candidates fits = bestFits(instruction, alike);
        if (fits.size() == 1) {
            origins[&instruction] = fits.front();
        } else if (!fits.empty()) {
            auto &[sources, made] = repeated[{fits.front(), instruction.getOpcode()}];
            sources = fits;
            made.push_back(&instruction);
        }
    }
    for (const auto &[sources, made] : llvm::make_second_range(repeated))
        if (sources.size() == made.size() &&
            llvm::all_equal(llvm::map_range(sources, std::mem_fn(&llvm::Instruction::getOpcode))))
            for (const auto [source, instruction] : llvm::zip(sources, made))
                origins[instruction] = source;
}

} // namespace

std::vector<std::pair<const llvm::MachineInstr *, const llvm::Value *>>
originsOfSelectedCode(const llvm::MachineFunction &function) {
    const llvm::TargetOptions &options = function.getTarget().Options;
    Origins origins = options.EnableGlobalISel ? Origins() : originsByNumber(function);
    for (const llvm::MachineBasicBlock &block : function)
        if (block.getBasicBlock())
            addOriginsByLocation(block, origins);
    // A value's history follows the first machine instruction that is listed for it, so copies come last.
    std::vector<std::pair<const llvm::MachineInstr *, const llvm::Value *>> ordered;
    for (const bool isCopy : {false, true})
        llvm::copy_if(origins, std::back_inserter(ordered),
                      [&](const auto &origin) { return origin.first->isCopy() == isCopy; });
    return ordered;
}

RegisterAllocation allocationOf(const llvm::MachineFunction &function, const llvm::VirtRegMap &map) {
    RegisterAllocation allocation;
    const llvm::MachineRegisterInfo &registers = function.getRegInfo();
    llvm::DenseMap<int, ValueId> bySlot;
    for (unsigned index = 0; index < registers.getNumVirtRegs(); ++index) {
        const llvm::Register own = llvm::Register::index2VirtReg(index);
        const ValueId original = idOfRegister(map.getOriginal(own).virtRegIndex());
        if (original != idOfRegister(index) && !registers.reg_nodbg_empty(own))
            allocation.splits.emplace_back(original, idOfRegister(index));
        if (const int slot = map.getStackSlot(own); slot != llvm::VirtRegMap::NO_STACK_SLOT)
            bySlot[slot] = original;
    }
    for (const llvm::MachineBasicBlock &block : function)
        for (const llvm::MachineInstr &instruction : block.instrs())
            for (const llvm::MachineOperand &operand : instruction.operands())
                if (operand.isFI() && !instruction.isDebugInstr() && bySlot.contains(operand.getIndex()))
                    allocation.spills.emplace_back(bySlot[operand.getIndex()], &instruction);
    return allocation;
}

} // namespace irscope
