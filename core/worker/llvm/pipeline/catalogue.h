/// Lists the passes that can be put into a pipeline.
#pragma once

#include "model/pass_tree.h"

#include <string_view>

namespace irscope {

/// Returns LLVM's passes, parsed from the output of `opt -print-passes`, and irscope's own, sorted by name.
[[nodiscard]] std::vector<CataloguedPass> catalogueFrom(std::string_view passNames);

/// Returns true if the name, such as `default`, expands to a whole list of passes.
[[nodiscard]] bool isAlias(std::string_view name);

} // namespace irscope
