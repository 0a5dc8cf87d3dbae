/// Machine IR as `llc -print-after-all` spells it, a piece at a time.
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

    /// Its properties, stack frame, jump tables, constants and incoming registers.
    [[nodiscard]] static std::vector<std::string> head(const llvm::MachineFunction &function);
    /// Its label, predecessors, successors and live registers, as far as it has them.
    [[nodiscard]] std::vector<std::string> head(const llvm::MachineBasicBlock &block);
    /// With its indent, and the brace that opens a bundle.
    [[nodiscard]] std::string line(const llvm::MachineInstr &instruction);
    /// As the line that was printed last names it.
    [[nodiscard]] std::string operand(const llvm::MDNode &node);
    [[nodiscard]] std::string whole(const llvm::MachineFunction &function);

private:
    llvm::ModuleSlotTracker slots_;
};

} // namespace irscope
