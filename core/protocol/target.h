/// The target that the user chose for a run.
#pragma once

#include <string>

namespace irscope {

struct Target {
    static constexpr const char *native = "native";
    static constexpr const char *openCl = "opencl";
    static constexpr const char *vulkan = "vulkan";

    std::string name; ///< One of the names above, a triple, or empty to keep the input's own target.

    [[nodiscard]] bool isSet() const { return !name.empty(); }
    [[nodiscard]] bool isNative() const { return name == native; }
    [[nodiscard]] bool isOpenCl() const { return name == openCl; }
    [[nodiscard]] bool isVulkan() const { return name == vulkan; }
    /// Returns true if the target's stages end in SPIR-V.
    [[nodiscard]] bool isGpu() const { return isOpenCl() || isVulkan(); }
    /// Returns true if the name must be read as a triple. Only the worker can tell whether it is a valid one.
    [[nodiscard]] bool isTriple() const { return isSet() && !isNative() && !isGpu(); }
    bool operator==(const Target &) const = default;
};

} // namespace irscope
