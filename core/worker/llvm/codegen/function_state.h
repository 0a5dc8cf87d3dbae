/// Keeps stable ids for the blocks and instructions of one machine function. LLVM has no value handles for
/// them, and reuses the address of a deleted block or instruction for the next new one.
#pragma once

#include "model/code.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace llvm {
class BasicBlock;
class MachineBasicBlock;
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace irscope {

class Tables;

/// The state of a machine function at the previous step. Its pointers may dangle once a pass has run.
struct MachineFunctionState {
    struct InstructionState {
        Instruction line;
        InstructionIndex index{};
        std::uint64_t hash = 0;
        ValueId block{};
        unsigned branch = 0; ///< Its opcode, if it is a branch.
    };

    struct BlockState {
        ValueId id{};
        int number = 0;
        const llvm::BasicBlock *source = nullptr;
        llvm::SmallVector<const llvm::MachineBasicBlock *, 4> neighbours;
        std::uint64_t headerHash = 0;
        llvm::SmallVector<InstructionIndex, 4> head;
    };

    llvm::DenseMap<const llvm::MachineInstr *, InstructionState> instructions;
    llvm::DenseMap<const llvm::MachineBasicBlock *, BlockState> blocks;

    /// Returns the stable id, or None if the block or instruction is not in the function.
    [[nodiscard]] ValueId idOf(const llvm::MachineBasicBlock *block) const;
    [[nodiscard]] ValueId idOf(const llvm::MachineInstr *instruction) const;
};

/// Sets an AsmPrinter flag that LLVM does not use. A new or cloned instruction starts without the flag.
void markAsSeen(llvm::MachineInstr &instruction);
[[nodiscard]] bool wasSeen(const llvm::MachineInstr &instruction);

/// Returns the function's blocks with their ids. A block keeps its id from `old`; else the first block made
/// for an IR block takes that block's id from `sources`; else it gets a new id.
[[nodiscard]] decltype(MachineFunctionState::blocks)
matchBlocks(const llvm::MachineFunction &function, const MachineFunctionState &old,
            llvm::DenseMap<const llvm::BasicBlock *, ValueId> sources, Tables &tables);

/// Returns a control-flow edge for each successor of the block.
[[nodiscard]] std::vector<Edge> edgesOf(const llvm::MachineBasicBlock &block,
                                        const MachineFunctionState &state);

} // namespace irscope
