/// What generated code costs: bytes, stack, spills and registers by function, and cycles by innermost loop.
///
/// The code generator gives the assembly and what only it knows. A MeasureRequest then adds bytes and cycles.
#pragma once

#include "model/ids.h"

#include <string>
#include <vector>

namespace irscope {

constexpr const char *whyNoCosts = "SPIR-V is not machine code, so it has no bytes or cycles. For OpenCL C, "
                                   "choose a target such as amdgcn-amd-amdhsa";

struct LoopCost {
    std::string header;     ///< The label of its header in the assembly.
    std::string block;      ///< The name of the IR block that the header was made from, if it has one.
    std::uint32_t line = 0; ///< In the source; 0 without debug locations.
    std::string assembly;   ///< Its instructions, in the order of the output. Empty once it is measured.
    std::uint32_t instructions = 0;
    /// How many iterations of the source's loop one iteration does, after vectorising and unrolling.
    std::uint32_t sourceIterations = 1;
    bool isRemainder = false; ///< True if it only does what a vectorised or unrolled loop leaves over.
    double cycles = -1;       ///< For one iteration; -1 if there is no estimate.
    std::string bottleneck;   ///< What limits the loop, or else why there is no estimate.
};

struct FunctionCost {
    std::string name;
    std::string symbol; ///< The name in the object file.
    std::string processor;
    std::string features;
    std::int64_t bytes = -1; ///< -1 if it is not known.
    std::int64_t stackBytes = 0;
    bool hasDynamicStack = false; ///< True if it takes more stack at run time, with alloca.
    std::int64_t spills = 0;
    std::int64_t reloads = 0;
    std::int64_t registers = 0;
    /// These three are AMDGPU's, and -1 for other targets.
    std::int64_t vectorRegisters = -1;
    std::int64_t scalarRegisters = -1;
    std::int64_t occupancy = -1; ///< The waves that can share one SIMD unit.
    std::vector<LoopCost> loops;
};

struct Costs {
    StepIndex step =
        lastStep; ///< The step whose IR was compiled, if it is one of `RunRequest::measuredSteps`.
    std::string triple;
    std::string processor;
    std::string features;
    std::string abi;
    std::string assembly;   ///< Empty once it is measured.
    std::string whyNoBytes; ///< Set if the assembly could not be turned into an object file.
    std::vector<FunctionCost> functions;
};

} // namespace irscope
