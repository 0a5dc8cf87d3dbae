/// Estimates a loop's cycles with llvm-mca's library, set up as that program sets it up by default.
#pragma once

#include "model/costs.h"

namespace irscope {

class Assembler;

/// Fills in the loop's instructions, cycles and bottleneck. `directives` go before its assembly.
void estimateCycles(const Assembler &assembler, const std::string &directives, LoopCost &loop);

} // namespace irscope
