/// Tells which values of the live function those of an edit's text stand for.
///
/// A wrong guess makes the diff longer, never the result another.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <vector>

namespace llvm {
class BasicBlock;
class Function;
class Value;
} // namespace llvm

namespace irscope {

class ParsedEdit;

/// From the draft's function, arguments, blocks and instructions to the live ones. No two share a partner.
using ValueMatching = llvm::DenseMap<const llvm::Value *, llvm::Value *>;

/// By name or number. What has neither is paired within its block, by its operands and else by its opcode.
[[nodiscard]] ValueMatching matchValues(const ParsedEdit &draft, llvm::Function &live);

/// Those that no block of the draft stands for.
[[nodiscard]] std::vector<llvm::BasicBlock *> unmatchedBlocks(llvm::Function &live,
                                                              const ValueMatching &pairing);

} // namespace irscope
