#include "worker/llvm/codegen/function_state.h"

#include "worker/writer/tables.h"

#include <llvm/CodeGen/MachineFunction.h>

namespace irscope {
namespace {

/// The highest of the flags for comments in assembly. LLVM and its targets use the lowest five.
constexpr std::uint8_t seenFlag = 0x80;

/// A block has no spare flag, so a block at a known address must also share something else with the old one.
bool isSameBlock(const llvm::MachineBasicBlock &block, const MachineFunctionState::BlockState &was,
                 const MachineFunctionState &old) {
    const auto stayed = [&](const llvm::MachineInstr &instruction) {
        const auto known = old.instructions.find(&instruction);
        return wasSeen(instruction) && known != old.instructions.end() && known->second.block == was.id;
    };
    const auto wasNeighbour = [&](const llvm::MachineBasicBlock *other) {
        return llvm::is_contained(was.neighbours, other);
    };
    return block.getBasicBlock() == was.source &&
           (block.getNumber() == was.number || llvm::any_of(block.instrs(), stayed) ||
            llvm::any_of(block.successors(), wasNeighbour) ||
            llvm::any_of(block.predecessors(), wasNeighbour));
}

} // namespace

ValueId MachineFunctionState::idOf(const llvm::MachineBasicBlock *block) const {
    const auto known = blocks.find(block);
    return known == blocks.end() ? ValueId::None : known->second.id;
}

ValueId MachineFunctionState::idOf(const llvm::MachineInstr *instruction) const {
    const auto known = instructions.find(instruction);
    return known == instructions.end() || !wasSeen(*instruction) ? ValueId::None : known->second.line.id;
}

void markAsSeen(llvm::MachineInstr &instruction) {
    instruction.setAsmPrinterFlag(seenFlag);
}

bool wasSeen(const llvm::MachineInstr &instruction) {
    return (instruction.getAsmPrinterFlags() & seenFlag) != 0;
}

decltype(MachineFunctionState::blocks) matchBlocks(const llvm::MachineFunction &function,
                                                   const MachineFunctionState &old,
                                                   llvm::DenseMap<const llvm::BasicBlock *, ValueId> sources,
                                                   Tables &tables) {
    decltype(MachineFunctionState::blocks) blocks(function.size());
    // By number, which after instruction selection is the order in which they were made.
    for (unsigned number = 0; number < function.getNumBlockIDs(); ++number) {
        const llvm::MachineBasicBlock *block = function.getBlockNumbered(number);
        if (!block)
            continue;
        MachineFunctionState::BlockState &is = blocks[block];
        if (const auto was = old.blocks.find(block);
            was != old.blocks.end() && isSameBlock(*block, was->second, old))
            is = was->second;
        else if (const auto source = sources.find(block->getBasicBlock()); source != sources.end())
            is.id = std::exchange(source->second, ValueId::None);
        if (is.id == ValueId::None)
            is.id = tables.newId();
        is.number = block->getNumber();
        is.source = block->getBasicBlock();
        is.neighbours.assign(block->pred_begin(), block->pred_end());
        is.neighbours.append(block->succ_begin(), block->succ_end());
    }
    return blocks;
}

std::vector<Edge> edgesOf(const llvm::MachineBasicBlock &block, const MachineFunctionState &state) {
    std::vector<Edge> edges;
    for (auto successor = block.succ_begin(); successor != block.succ_end(); ++successor) {
        Edge &edge = edges.emplace_back(
            Edge{state.idOf(*successor), (*successor)->isEHPad() ? Edge::Kind::Unwind : Edge::Kind::Plain});
        if (block.hasSuccessorProbabilities())
            edge.probability = float(block.getSuccProbability(successor).getNumerator()) /
                               float(llvm::BranchProbability::getDenominator());
    }
    return edges;
}

} // namespace irscope
