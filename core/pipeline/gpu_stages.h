/// The `opt -passes` text of the stages that lower a module for the SPIR-V back end.
///
/// A stage runs once, on the whole module. It handles OpenCL C kernels, RenderScript-style modules, and
/// modules on which `wrap-kernels<kernel=...>` has already run.
#pragma once

#include <string>
#include <string_view>

namespace irscope::gpu_stages {

/// The parameter of legalize-vulkan for Vulkan 1.1.
constexpr const char *withoutByteStorage = "storage-bits=16";

/// `keepsHelpers` leaves helper functions, specialised for their resources, instead of inlining them. Vulkan
/// 1.1 has no `byteStorage`.
[[nodiscard]] inline std::string vulkan(bool keepsHelpers, bool byteStorage = true) {
    // On SSA form fix-irreducible miscompiles some loops, hence reg2mem. Nothing after legalize-vulkan may
    // rewrite addresses or make new types, hence mem2reg and not sroa.
    return std::string("function(sroa),wrap-kernels,map-resources,") +
           (keepsHelpers ? "direct-resource-access<specialize>" : "cgscc(inline)") +
           ",deadargelim,function(sroa,simplifycfg),legalize-vectors<vulkan>,legalize-vulkan" +
           (byteStorage ? "" : '<' + std::string(withoutByteStorage) + '>') +
           ",function(lower-switch,reg2mem,fix-irreducible,mem2reg)";
}

constexpr std::string_view openCl = "legalize-vectors,legalize-opencl";

} // namespace irscope::gpu_stages
