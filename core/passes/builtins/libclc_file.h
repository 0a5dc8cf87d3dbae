/// Finds the bitcode of libclc, LLVM's library of OpenCL builtins.
#pragma once

#include <string>
#include <string_view>

namespace irscope {

struct LibclcFile {
    std::string path;
    std::string_view bytes; ///< Empty if no file could be read.
};

/// Maps the file on the first call, so a process that will be confined must call this before. The environment
/// variable IRSCOPE_LIBCLC names the file if it is not in a usual place.
const LibclcFile &libclcFile();

} // namespace irscope
