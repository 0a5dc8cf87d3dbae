/// Prints memory charts in Graphviz's DOT language.
#pragma once

#include "analysis/memory/chart.h"

#include <span>

namespace irscope {

/// Prints a cluster per function and a box per buffer. Arrows link the buffers that share a stack slot.
[[nodiscard]] std::string dotOf(std::span<const MemoryChart> charts);

} // namespace irscope
