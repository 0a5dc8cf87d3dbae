/// Records the versions of one function from instruction selection on, as machine IR and then as assembly.
#pragma once

#include "worker/llvm/codegen/function_state.h"
#include "worker/llvm/codegen/placeholders.h"

namespace llvm {
class VirtRegMap;
}

namespace irscope {

class BackEnd;
class MachinePrinter;
struct PrintedFunction;
class Recorder;

class MachineRecorder {
public:
    /// Takes the function over from the recorder of the IR.
    MachineRecorder(llvm::MachineFunction &function, Recorder &ir, MachinePrinter &printer, Tables &tables);

    /// Records what has changed. Only instructions that are new or differ are printed.
    void check();
    void recordAssembly(const BackEnd &backEnd, const PrintedFunction &printed);
    /// These send Replacement records, which say where the instructions and registers came from.
    void sendSelection();
    void sendAllocation(const llvm::VirtRegMap &map);
    [[nodiscard]] ValueId idOf(const llvm::MachineBasicBlock *block) const { return state_.idOf(block); }

private:
    [[nodiscard]] std::uint64_t hashFunction();
    void readInstructions(MachineFunctionState &now);
    [[nodiscard]] Instruction print(const llvm::MachineInstr &instruction, const MachineFunctionState &now);
    void assignStableIds(MachineFunctionState &now, const std::vector<const llvm::MachineInstr *> &made);
    [[nodiscard]] NameReference findBlock(llvm::StringRef text, const MachineFunctionState &now) const;
    void readHead(const llvm::MachineBasicBlock &block, MachineFunctionState &now);
    [[nodiscard]] Block readBlock(const llvm::MachineBasicBlock &block, MachineFunctionState &now);
    [[nodiscard]] std::vector<InstructionIndex> readHead(const MachineFunctionState &now);
    /// Returns the stable id of a line that is not an instruction, keyed by its owner and its topic.
    [[nodiscard]] ValueId idOfComment(ValueId owner, std::string_view topic, std::uint32_t repeat = 0);
    /// Sends a line or block, unless an equal one was sent before, and returns its index.
    [[nodiscard]] InstructionIndex send(const Instruction &line);
    [[nodiscard]] BlockIndex send(Block block);

    llvm::MachineFunction &function_;
    Recorder &ir_;
    MachinePrinter &printer_;
    Tables &tables_;
    llvm::DenseMap<const llvm::BasicBlock *, ValueId> sources_; ///< IR block ids, until the first check.
    Version version_;
    MachineFunctionState state_;
    std::uint64_t hash_ = 0;
    std::vector<std::uint64_t> hashes_; ///< The hash of each instruction, in order.
    llvm::DenseMap<std::uint64_t, ValueId> comments_;
    llvm::DenseMap<std::uint64_t, InstructionIndex> sentLines_;
    llvm::DenseMap<std::uint64_t, BlockIndex> sentBlocks_;
};

} // namespace irscope
