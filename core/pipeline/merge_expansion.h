/// Keeps an opened pipeline in step with its source text, when that comes to mean other passes than it did.
#pragma once

#include "model/pass_tree.h"

namespace irscope {

/// A plugin or a target adds passes of its own to a preset. `fresh` is the text as it opens now. The passes
/// that it no longer has go, new ones are put beside their neighbours, and all others keep their ids and
/// edits.
void mergeExpansion(Pipeline &pipeline, const Pipeline &fresh);

} // namespace irscope
