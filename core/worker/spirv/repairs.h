/// Mends what LLVM's back end gets wrong in a Vulkan module's binary, in steps that can be switched off
/// singly.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscope::spirv {

struct RepairOptions {
    unsigned vulkanMinor = 3;         ///< 1, 2 or 3, for Vulkan 1.1 to 1.3.
    std::vector<std::string> strings; ///< From `hostStrings`.
};

struct Repair {
    std::string_view name;
    /// Keeps all ids, changes nothing when run again, and leaves alone words that are no module.
    void (*apply)(std::vector<std::uint32_t> &words, const RepairOptions &options);
};

/// In the order in which to run them.
[[nodiscard]] std::span<const Repair> repairs();

/// What makes the module invalid for Vulkan although spirv-val 2023.1 accepts it. Empty if nothing does.
[[nodiscard]] std::string extraVulkanError(const std::vector<std::uint32_t> &words);

} // namespace irscope::spirv
