/// The images and samplers of vulkan-runner, made as docs/gpu.md tells a host to make them.
#pragma once

#include "device.h"

#include <string>

/// What one binding holds. An image is copied from its buffer before the dispatch, and back after it.
struct Descriptor {
    VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkDescriptorImageInfo imageOrSampler{};
    VkBufferView texels = nullptr;
    VkImage image = nullptr;
    VkBufferImageCopy region{};
};

/// `description` is as tests/cases/gpu/opencl_host.c has it.
Descriptor makeDescriptor(const Device &device, VkBuffer buffer, const std::string &description);

void copyToImage(VkCommandBuffer commands, VkBuffer buffer, const Descriptor &descriptor);
void copyFromImage(VkCommandBuffer commands, VkBuffer buffer, const Descriptor &descriptor);
