/// Reads one function's assembly into blocks and lines that carry on from its machine IR.
#pragma once

#include "model/code.h"

namespace llvm {
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace irscope {

class BackEnd;
struct MachineFunctionState;
class Tables;

/// What the assembly printer has written for one function.
struct PrintedFunction {
    struct InstructionText {
        const llvm::MachineInstr *instruction = nullptr;
        std::size_t begin = 0;
        std::size_t end = 0;
    };

    std::size_t begin = 0; ///< In the back end's output, like the stretches.
    std::vector<InstructionText> instructionTexts;
};

/// From now on the back end's printer notes in `printed` which text comes of which instruction.
void followPrinter(const BackEnd &backEnd, PrintedFunction &printed);

/// Fills in the version's head, blocks and size. Tabs become spaces, and empty lines are left out.
void readAssembly(const BackEnd &backEnd, const PrintedFunction &printed,
                  const llvm::MachineFunction &function, const MachineFunctionState &state, Tables &tables,
                  Version &version);

} // namespace irscope
