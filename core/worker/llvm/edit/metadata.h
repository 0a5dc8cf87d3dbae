/// Makes an edit's text use the module's own metadata nodes where it describes them.
///
/// The text defines every node that it names, so its numbers mean nothing outside it. Parsing makes copies of
/// the distinct ones. A copy gives way to a live node only if the two, and all that they lead to, say the
/// same.
#pragma once

#include "worker/llvm/edit/value_matching.h"

namespace llvm {
class Module;
class NamedMDNode;
} // namespace llvm

namespace irscope {

/// How many operands each list such as `!llvm.dbg.cu` has. The parser appends to these lists.
using NamedMetadataSizes = llvm::DenseMap<const llvm::NamedMDNode *, unsigned>;
[[nodiscard]] NamedMetadataSizes namedMetadataSizes(const llvm::Module &module);

/// `sizes` are from before the text was parsed.
void reuseLiveMetadata(const ParsedEdit &draft, llvm::Function &live, const ValueMatching &pairing,
                       const NamedMetadataSizes &sizes);

} // namespace irscope
