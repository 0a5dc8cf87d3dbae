/// Prints machine IR as `llc -print-after-all` does, one header or instruction at a time.
#pragma once

#include <llvm/IR/ModuleSlotTracker.h>

#include <string>
#include <vector>

namespace llvm {
class MachineBasicBlock;
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace irscope {

/// LLVM's own printing of a function numbers all the module's metadata each time. This numbers it once.
class MachinePrinter {
public:
    explicit MachinePrinter(const llvm::Module &module)
        : slots_(&module, /*ShouldInitializeAllMetadata=*/false) {}

    /// Prints the function's properties, stack frame, jump tables, constants and live-in registers.
    [[nodiscard]] static std::vector<std::string> head(const llvm::MachineFunction &function);
    /// Prints the block's label, and any predecessors, successors and live-in registers.
    [[nodiscard]] std::vector<std::string> head(const llvm::MachineBasicBlock &block);
    /// Prints the instruction with its indent, and with the brace if it opens a bundle.
    [[nodiscard]] std::string line(const llvm::MachineInstr &instruction);
    /// Prints a reference to the node, as it appears in the line that was printed last.
    [[nodiscard]] std::string operand(const llvm::MDNode &node);
    [[nodiscard]] std::string whole(const llvm::MachineFunction &function);

private:
    llvm::ModuleSlotTracker slots_;
};

} // namespace irscope
