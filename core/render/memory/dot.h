/// Memory charts in Graphviz's DOT language.
#pragma once

#include "analysis/memory/chart.h"

#include <span>

namespace irscope {

/// A frame for each function, a box for each buffer, and within a shared slot an arrow from each to the next.
[[nodiscard]] std::string dotOf(std::span<const MemoryChart> charts);

} // namespace irscope
