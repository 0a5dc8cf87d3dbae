/// Parses one function's assembly into blocks and lines that keep the stable ids of its machine IR.
#pragma once

#include "model/code.h"

#include <functional>

namespace llvm {
class AsmPrinter;
class MachineBasicBlock;
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace irscope {

class BackEnd;
struct MachineFunctionState;
class Tables;

/// Where the text of one function, and of each of its instructions, lies in the AsmPrinter's output.
struct PrintedFunction {
    struct InstructionText {
        const llvm::MachineInstr *instruction = nullptr;
        std::size_t begin = 0;
        std::size_t end = 0;
    };

    std::size_t begin = 0; ///< An offset in the back end's output, like the offsets above.
    std::vector<InstructionText> instructionTexts;
};

/// Adds an AsmPrinter handler that records in `printed` the text range of each instruction. It calls `ended`
/// after each function.
void recordInstructionRanges(const BackEnd &backEnd, PrintedFunction &printed,
                             std::function<void(const llvm::MachineFunction &)> ended = {});

/// Returns the block's label, such as ".LBB0_3". Asking the block for its symbol would create one.
[[nodiscard]] std::string labelOf(const llvm::MachineBasicBlock &block, const llvm::AsmPrinter &printer);

/// Fills in the version's header lines, blocks and size. Tabs become spaces, and empty lines are left out.
void readAssembly(const BackEnd &backEnd, const PrintedFunction &printed,
                  const llvm::MachineFunction &function, const MachineFunctionState &state, Tables &tables,
                  Version &version);

} // namespace irscope
