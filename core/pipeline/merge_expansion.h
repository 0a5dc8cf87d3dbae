/// Updates an expanded pipeline when its source text starts to expand to different passes.
#pragma once

#include "model/pass_tree.h"

namespace irscope {

/// Merges `fresh`, the new expansion, into the pipeline. This is needed when a plugin or a target adds passes
/// to a preset. Passes that `fresh` lacks are removed, new passes are inserted beside their neighbours, and
/// all others keep their ids and edits.
void mergeExpansion(Pipeline &pipeline, const Pipeline &fresh);

} // namespace irscope
