/// Hashes everything that machine IR prints, to detect changes far more quickly than by printing.
#pragma once

#include <cstdint>

namespace llvm {
class MachineBasicBlock;
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace irscope {

// Blocks are hashed by address, not by number.

[[nodiscard]] std::uint64_t hashInstruction(const llvm::MachineInstr &instruction,
                                            const llvm::MachineFunction &function);
/// Hashes the lines that are printed before the block's instructions.
[[nodiscard]] std::uint64_t hashHeader(const llvm::MachineBasicBlock &block);
/// Hashes the lines that are printed before the function's blocks.
[[nodiscard]] std::uint64_t hashHeader(const llvm::MachineFunction &function);

} // namespace irscope
