/// Lasting ids for the blocks and instructions of one machine function. LLVM has no value handles for them,
/// and gives the address of one that is deleted to the next that is made.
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

/// What is remembered of a machine function between steps. Its addresses may dangle once a pass has run.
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

    /// None for what is not in the function.
    [[nodiscard]] ValueId idOf(const llvm::MachineBasicBlock *block) const;
    [[nodiscard]] ValueId idOf(const llvm::MachineInstr *instruction) const;
};

/// Sets a bit of the instruction that LLVM gives no meaning, and that a new one or a clone starts without.
void markAsSeen(llvm::MachineInstr &instruction);
[[nodiscard]] bool wasSeen(const llvm::MachineInstr &instruction);

/// The function's blocks, each with the id that it had in `old`, or else that of its IR block in `sources`
/// if it is the first to be made for that, or else a new one.
[[nodiscard]] decltype(MachineFunctionState::blocks)
matchBlocks(const llvm::MachineFunction &function, const MachineFunctionState &old,
            llvm::DenseMap<const llvm::BasicBlock *, ValueId> sources, Tables &tables);

/// One for each successor.
[[nodiscard]] std::vector<Edge> edgesOf(const llvm::MachineBasicBlock &block,
                                        const MachineFunctionState &state);

} // namespace irscope
