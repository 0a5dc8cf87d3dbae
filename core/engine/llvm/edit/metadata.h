/// Makes an edit's text use the module's own metadata nodes where it describes them.
///
/// The text defines every node that it names, so its numbers mean nothing outside it. Parsing makes copies of
/// the distinct ones. A copy gives way to a live node only if the two, and all that they lead to, say the
/// same.
#pragma once

#include "engine/llvm/edit/pairing.h"

namespace irscope {

void adoptMetadata(const Draft &draft, const llvm::Function &live, const Pairing &pairing);

} // namespace irscope
