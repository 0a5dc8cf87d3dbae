/// The Vulkan device of vulkan-runner, and its memory. Nothing is ever freed.
#pragma once

#include <vulkan/vulkan.h>

/// Ends the program with a message, unless the result is VK_SUCCESS.
void check(VkResult result, const char *what);

class Device {
public:
    /// Opens a GPU or else a software device, with every feature but the checking of bounds.
    explicit Device(bool wantsGpu);

    operator VkDevice() const { return device_; }
    [[nodiscard]] const VkPhysicalDeviceProperties &properties() const { return properties_; }

    [[nodiscard]] VkDeviceMemory allocate(const VkMemoryRequirements &needs,
                                          VkMemoryPropertyFlags flags) const;
    /// With `mapped`, the buffer is in the host's memory, and otherwise in the device's.
    [[nodiscard]] VkBuffer createBuffer(VkDeviceSize size, void **mapped = nullptr) const;

    [[nodiscard]] VkCommandBuffer beginCommands() const;
    void submitAndWait(VkCommandBuffer commands) const;

private:
    VkPhysicalDevice physical_ = nullptr;
    VkPhysicalDeviceProperties properties_{};
    VkDevice device_ = nullptr;
};
