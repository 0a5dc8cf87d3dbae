#include "device.h"

#include <iostream>
#include <vector>

void check(VkResult result, const char *what) {
    if (result == VK_SUCCESS)
        return;
    std::cerr << "vulkan-runner: " << what << " failed with " << result << '\n';
    std::_Exit(1);
}

Device::Device(bool wantsGpu) {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instanceInfo{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                            .pApplicationInfo = &application};
    VkInstance instance = nullptr;
    check(vkCreateInstance(&instanceInfo, nullptr, &instance), "creating an instance");
    std::vector<VkPhysicalDevice> all(16);
    uint32_t count = all.size();
    check(vkEnumeratePhysicalDevices(instance, &count, all.data()), "listing devices");
    for (uint32_t index = 0; index < count && !physical_; ++index) {
        vkGetPhysicalDeviceProperties(all[index], &properties_);
        if ((properties_.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) == wantsGpu)
            physical_ = all[index];
    }
    check(physical_ ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER,
          wantsGpu ? "finding a GPU" : "finding lavapipe");

    VkPhysicalDeviceVulkan11Features older{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
    VkPhysicalDeviceVulkan12Features newer{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &older};
    VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &newer};
    vkGetPhysicalDeviceFeatures2(physical_, &features);
    features.features.robustBufferAccess = VK_FALSE;
    // The first queue family of every known driver can compute.
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, 0, 1, &queue};
    check(vkCreateDevice(physical_, &info, nullptr, &device_), "opening the device");
}

VkDeviceMemory Device::allocate(const VkMemoryRequirements &needs, VkMemoryPropertyFlags flags) const {
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(physical_, &offered);
    VkDeviceMemory memory = nullptr;
    for (uint32_t type = 0; type < offered.memoryTypeCount && !memory; ++type)
        if (needs.memoryTypeBits >> type & 1 && (offered.memoryTypes[type].propertyFlags & flags) == flags) {
            const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                            type};
            check(vkAllocateMemory(device_, &info, nullptr, &memory), "allocating");
        }
    check(memory ? VK_SUCCESS : VK_ERROR_FEATURE_NOT_PRESENT, "finding a type of memory");
    return memory;
}

VkBuffer Device::createBuffer(VkDeviceSize size, void **mapped) const {
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT};
    VkBuffer buffer = nullptr;
    check(vkCreateBuffer(device_, &info, nullptr, &buffer), "creating a buffer");
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device_, buffer, &needs);
    VkDeviceMemory memory =
        allocate(needs, mapped ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                               : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(vkBindBufferMemory(device_, buffer, memory, 0), "binding memory");
    if (mapped)
        check(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, mapped), "mapping");
    return buffer;
}

VkCommandBuffer Device::beginCommands() const {
    const VkCommandPoolCreateInfo poolInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandPool pool = nullptr;
    check(vkCreateCommandPool(device_, &poolInfo, nullptr, &pool), "creating a command pool");
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands = nullptr;
    check(vkAllocateCommandBuffers(device_, &info, &commands), "allocating commands");
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin), "recording");
    return commands;
}

void Device::submitAndWait(VkCommandBuffer commands) const {
    check(vkEndCommandBuffer(commands), "recording");
    VkQueue queue = nullptr;
    vkGetDeviceQueue(device_, 0, 0, &queue);
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue, 1, &submit, nullptr), "submitting");
    check(vkQueueWaitIdle(queue), "running");
}
