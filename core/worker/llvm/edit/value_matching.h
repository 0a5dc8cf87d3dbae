/// Matches the values parsed from an edit's text with the values of the live function.
///
/// A wrong match makes the diff longer, but never changes the resulting IR.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

#include <vector>

namespace irscope {

class ParsedEdit;

/// Maps the edited function and its arguments, blocks and instructions to the live values, one to one.
using ValueMatching = llvm::DenseMap<const llvm::Value *, llvm::Value *>;

/// Matches by name or number. Other instructions are matched within their block, by operands, then by opcode.
[[nodiscard]] ValueMatching matchValues(const ParsedEdit &edit, llvm::Function &live);

/// Returns the live blocks that match no block of the edited function.
[[nodiscard]] std::vector<llvm::BasicBlock *> unmatchedBlocks(llvm::Function &live,
                                                              const ValueMatching &matching);

} // namespace irscope
