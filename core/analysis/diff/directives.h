/// Reduces a function's assembly to its code.
#pragma once

#include "model/listing.h"

namespace irscope {

/// Removes directives, comments and unused labels. Instructions, inline assembly, and the constants and
/// jump tables that the code refers to are kept. The data comes last.
void removeDirectives(std::vector<Line> &lines);

/// Narrows the indent of a line of assembly, and the spaces before its operands and its comment.
void removePadding(Line &line);

} // namespace irscope
