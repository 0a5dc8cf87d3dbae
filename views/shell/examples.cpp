/// The examples that come with the program.
#include "views/shell/opener.h"

namespace irscope {

const std::vector<Opener::Example> &Opener::examples() {
    static const std::vector<Example> all = {
        {tr("C through -O2"), "tour.c", "default<O2>"},
        {tr("A spin lock, laid out"), "spin-lock.ll", "function(block-layout)", "cfg", "block-layout"},
        {tr("An OpenCL filter's buffers"), "shared-buffer.cl",
         "function(sroa),map-resources,direct-resource-access,deadargelim", "resources",
         "direct-resource-access"},
        {tr("An image pipeline's memory"), "image-pipeline.c", "function(sroa),lower-allocations", "memory",
         "lower-allocations"},
        {tr("Vectors that SPIR-V lacks"), "illegal-vectors.ll", "", "text", "legalize-vectors", "opencl"},
        {tr("A C function as a Vulkan kernel"), "invert.c", "wrap-kernels<kernel=invert>", "text",
         "wrap-kernels", "vulkan"},
    };
    return all;
}

} // namespace irscope
