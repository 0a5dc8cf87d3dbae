/// The passes that can be put into a pipeline.
#pragma once

#include "model/pass_tree.h"

#include <string_view>

namespace irscope {

/// LLVM's passes, read from what `opt -print-passes` prints, and irscope's own. Sorted by name.
[[nodiscard]] std::vector<CataloguedPass> catalogueFrom(std::string_view passNames);

/// Whether a name stands for a whole list of passes.
[[nodiscard]] bool isAlias(std::string_view name);

} // namespace irscope
