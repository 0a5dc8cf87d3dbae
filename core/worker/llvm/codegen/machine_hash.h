/// Hashes of all that machine IR prints of a thing, which are far quicker to get than the text.
#pragma once

#include <cstdint>

namespace llvm {
class MachineBasicBlock;
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace irscope {

// Blocks count by their addresses, not their numbers.

[[nodiscard]] std::uint64_t hashInstruction(const llvm::MachineInstr &instruction,
                                            const llvm::MachineFunction &function);
/// Of the lines before its instructions.
[[nodiscard]] std::uint64_t hashHeader(const llvm::MachineBasicBlock &block);
/// Of the lines before its blocks.
[[nodiscard]] std::uint64_t hashHeader(const llvm::MachineFunction &function);

} // namespace irscope
