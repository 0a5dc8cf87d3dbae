/// The `opt -passes` text of the stages that lower a module for the SPIR-V back end.
///
/// A stage runs once, on the whole module. It handles OpenCL C kernels, RenderScript-style modules, and
/// modules on which `wrap-kernels<kernel=...>` has already run.
#pragma once

#include <string_view>

namespace irscope::gpu_stages {

// On SSA form fix-irreducible miscompiles some loops, hence reg2mem. Nothing after legalize-vulkan may
// rewrite addresses or make new types, hence mem2reg and not sroa.

constexpr std::string_view vulkanInlined =
    "function(sroa),wrap-kernels,map-resources,cgscc(inline),deadargelim,function(sroa,simplifycfg),"
    "legalize-vectors<vulkan>,legalize-vulkan,"
    "function(lower-switch,mergereturn,reg2mem,fix-irreducible,mem2reg,loop-simplify,unify-loop-exits,"
    "structurizecfg)";

constexpr std::string_view vulkanWithHelpers =
    "function(sroa),wrap-kernels,map-resources,direct-resource-access<specialize>,deadargelim,"
    "function(sroa,simplifycfg),legalize-vectors<vulkan>,legalize-vulkan,"
    "function(lower-switch,mergereturn,reg2mem,fix-irreducible,mem2reg,loop-simplify,unify-loop-exits,"
    "structurizecfg)";

constexpr std::string_view openCl = "legalize-vectors";

} // namespace irscope::gpu_stages
