#include "worker/llvm/codegen/machine_hash.h"

#include "base/hash.h"
#include "llvm_versions/codegen.h"

#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineJumpTableInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/PseudoSourceValue.h>

namespace irscope {
namespace {

std::uint64_t bitsOf(auto... flags) {
    std::uint64_t bits = 0;
    ((bits = bits << 1 | std::uint64_t{flags}), ...);
    return bits;
}

/// A slot is printed with its variable's name, and a fixed one is numbered from the lowest.
void addSlot(Hash &hash, int slot, const llvm::MachineFrameInfo &frame) {
    hash.add(slot);
    if (slot < 0)
        hash.add(frame.getNumFixedObjects());
    else if (slot < frame.getObjectIndexEnd())
        hash.add(frame.getObjectAllocation(slot));
}

void addRegister(Hash &hash, const llvm::MachineOperand &operand,
                 const llvm::MachineRegisterInfo &registers) {
    const llvm::Register reg = operand.getReg();
    const std::uint64_t flags =
        bitsOf(operand.isDef(), operand.isImplicit(), operand.isDead(), operand.isKill(), operand.isUndef(),
               operand.isInternalRead(), operand.isEarlyClobber(), operand.isTied(), operand.isDebug(),
               reg.isPhysical() && operand.isRenamable());
    hash.add(flags << 48 | std::uint64_t{operand.getSubReg()} << 32 | reg.id());
    if (reg.isVirtual() && reg.virtRegIndex() < registers.getNumVirtRegs())
        hash.add(registers.getRegClassOrRegBank(reg).getOpaqueValue())
            .add(registers.getType(reg).getUniqueRAWLLTData());
}

void addOperand(Hash &hash, const llvm::MachineOperand &operand, const llvm::MachineFunction &function) {
    if (operand.isReg()) {
        addRegister(hash, operand, function.getRegInfo());
        return;
    }
    hash.add(operand.getType() << 16 | operand.getTargetFlags());
    if (operand.isImm())
        hash.add(operand.getImm());
    else if (operand.isMBB())
        hash.add(operand.getMBB());
    else if (operand.isRegMask())
        hash.add(operand.getRegMask());
    else if (operand.isFI())
        addSlot(hash, operand.getIndex(), function.getFrameInfo());
    else
        hash.add(std::size_t{hash_value(operand)});
}

/// Passes edit memory operands in place, so the address alone is not enough.
void addAccess(Hash &hash, const llvm::MachineMemOperand &access, const llvm::MachineFrameInfo &frame) {
    const llvm::AAMDNodes aliasing = access.getAAInfo();
    hash.add(&access)
        .add(access.getOpaqueValue())
        .add(access.getOffset())
        .add(access.getFlags())
        .add(access.getBaseAlign().value())
        .add(access.getMemoryType().getUniqueRAWLLTData())
        .add(aliasing.TBAA)
        .add(aliasing.Scope)
        .add(aliasing.NoAlias)
        .add(access.getRanges());
    if (const auto *slot = llvm::dyn_cast_or_null<llvm::FixedStackPseudoSourceValue>(access.getPseudoValue()))
        addSlot(hash, slot->getFrameIndex(), frame);
}

void addFrame(Hash &hash, const llvm::MachineFrameInfo &frame) {
    for (int slot = frame.getObjectIndexBegin(); slot < frame.getObjectIndexEnd(); ++slot) {
        hash.add(frame.getObjectSize(slot)).add(frame.getStackID(slot));
        if (!frame.isDeadObjectIndex(slot))
            hash.add(frame.getObjectAlign(slot).value()).add(frame.getObjectOffset(slot));
    }
    for (const llvm::MachineBasicBlock *block : versions::savePointsOf(frame))
        hash.add(block);
}

} // namespace

std::uint64_t hashInstruction(const llvm::MachineInstr &instruction, const llvm::MachineFunction &function) {
    Hash hash;
    hash.add(std::uint64_t{instruction.getFlags()} << 32 | instruction.getOpcode())
        .add(instruction.getDebugLoc().get())
        .add(std::uint64_t{instruction.peekDebugInstrNum()} << 32 | instruction.getCFIType())
        .add(instruction.getPreInstrSymbol())
        .add(instruction.getPostInstrSymbol())
        .add(instruction.getHeapAllocMarker())
        .add(instruction.getPCSections())
        .add(instruction.getMMRAMetadata());
    for (const llvm::MachineOperand &operand : instruction.operands())
        addOperand(hash, operand, function);
    for (const llvm::MachineMemOperand *access : instruction.memoperands())
        addAccess(hash, *access, function.getFrameInfo());
    return hash.value();
}

std::uint64_t hashHeader(const llvm::MachineBasicBlock &block) {
    Hash hash;
    hash.add(block.getBasicBlock())
        .add(block.getAlignment().value())
        .add(block.getCallFrameSize())
        .add(block.getSectionID().Type)
        .add(block.getSectionID().Number)
        .add(bitsOf(block.isEHPad(), block.isEHFuncletEntry(), block.isMachineBlockAddressTaken(),
                    block.isIRBlockAddressTaken(), block.isInlineAsmBrIndirectTarget(),
                    block.getBBID().has_value(), block.hasSuccessorProbabilities(),
                    block.getParent()->getRegInfo().tracksLiveness()))
        .add(block.pred_size());
    for (const llvm::MachineBasicBlock *predecessor : block.predecessors())
        hash.add(predecessor);
    for (auto successor = block.succ_begin(); successor != block.succ_end(); ++successor)
        hash.add(*successor).add(block.getSuccProbability(successor).getNumerator());
    for (const auto &live : block.liveins_dbg())
        hash.add(llvm::MCRegister(live.PhysReg).id()).add(live.LaneMask.getAsInteger());
    return hash.value();
}

std::uint64_t hashHeader(const llvm::MachineFunction &function) {
    using Property = llvm::MachineFunctionProperties::Property;
    Hash hash;
    for (unsigned property = 0; property <= unsigned(Property::LastProperty); ++property)
        hash.add(function.getProperties().hasProperty(Property(property)));
    addFrame(hash, function.getFrameInfo());
    if (const llvm::MachineJumpTableInfo *tables = function.getJumpTableInfo())
        for (const llvm::MachineJumpTableEntry &table : tables->getJumpTables()) {
            hash.add(table.MBBs.size());
            for (const llvm::MachineBasicBlock *target : table.MBBs)
                hash.add(target);
        }
    for (const llvm::MachineConstantPoolEntry &constant : function.getConstantPool()->getConstants())
        hash.add(constant.getAlign().value());
    for (const auto &[physical, copy] : function.getRegInfo().liveins())
        hash.add(physical.id()).add(copy.id());
    return hash.value();
}

} // namespace irscope
