/// Replaces the metadata nodes parsed from an edit's text by the module's own equal nodes.
///
/// The text defines every node that it names, so its numbers mean nothing outside it. Parsing copies the
/// distinct nodes. A copy is replaced by a live node only if the two are equal, as are all nodes they reach.
#pragma once

#include "worker/llvm/edit/value_matching.h"

#include <llvm/IR/Module.h>

namespace llvm {
class DIAssignID;
} // namespace llvm

namespace irscope {

/// The operand count of each named metadata list, such as `!llvm.dbg.cu`. The parser appends to these lists.
using NamedMetadataSizes = llvm::DenseMap<const llvm::NamedMDNode *, unsigned>;
[[nodiscard]] NamedMetadataSizes namedMetadataSizes(const llvm::Module &module);

/// Each DIAssignID of an edit, and the one of the live function that it stands for.
using AssignmentPairs = std::vector<std::pair<llvm::DIAssignID *, llvm::DIAssignID *>>;

/// Remaps the edit's metadata to the live nodes. `sizes` must have been taken before the text was parsed.
/// The ids of assignments are only returned, since the verifier lets no two functions share one.
[[nodiscard]] AssignmentPairs reuseLiveMetadata(const ParsedEdit &edit, llvm::Function &live,
                                                const ValueMatching &matching,
                                                const NamedMetadataSizes &sizes);

/// Gives the edit those ids, once it has been verified.
void reuseLiveAssignments(const AssignmentPairs &assignments);

} // namespace irscope
