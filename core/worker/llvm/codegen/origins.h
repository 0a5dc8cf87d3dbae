/// Finds where machine instructions and virtual registers come from. LLVM keeps no such links.
#pragma once

#include "model/ids.h"

#include <vector>

namespace llvm {
class MachineFunction;
class MachineInstr;
class Value;
class VirtRegMap;
} // namespace llvm

namespace irscope {

/// Returns, right after instruction selection, the IR instruction or argument that each machine instruction
/// was made for. One that several IR instructions fit equally well is left out.
[[nodiscard]] std::vector<std::pair<const llvm::MachineInstr *, const llvm::Value *>>
originsOfSelectedCode(const llvm::MachineFunction &function);

/// What the register allocator has made of the virtual registers that it was given.
struct RegisterAllocation {
    std::vector<std::pair<ValueId, ValueId>> splits; ///< An original, and a register that was split from it.
    /// An original, and an instruction that spills or reloads it.
    std::vector<std::pair<ValueId, const llvm::MachineInstr *>> spills;
};

[[nodiscard]] RegisterAllocation allocationOf(const llvm::MachineFunction &function,
                                              const llvm::VirtRegMap &map);

} // namespace irscope
