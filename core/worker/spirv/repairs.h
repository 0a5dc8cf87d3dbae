/// Fixes errors of LLVM's back end in a Vulkan binary. Each repair is a step that can be disabled.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscope::spirv {

struct RepairOptions {
    unsigned vulkanMinor = 3;         ///< 1, 2 or 3, for Vulkan 1.1 to 1.3.
    std::vector<std::string> strings; ///< The result of `hostStrings`, to add as `OpString`s.
};

struct Repair {
    std::string_view name;
    /// Edits the module. It keeps all ids, is idempotent, and ignores words that are not a module.
    void (*apply)(std::vector<std::uint32_t> &words, const RepairOptions &options);
};

/// Returns all repairs, in the order in which to run them.
[[nodiscard]] std::span<const Repair> repairs();

/// Returns a Vulkan error that spirv-val 2023.1 does not detect, or "" if there is none.
[[nodiscard]] std::string extraVulkanError(const std::vector<std::uint32_t> &words);

} // namespace irscope::spirv
