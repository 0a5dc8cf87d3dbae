#include "images.h"

#include <cstdint>
#include <sstream>

namespace {

enum Shape : std::uint8_t { Line, Plane, Volume, Lines, Planes, Texels };

VkFormat formatOf(unsigned order, unsigned dataType) {
    constexpr unsigned orderR = 0x10B0;
    switch (dataType) {
    case 0x10D2:
        return order == orderR ? VK_FORMAT_R8_UNORM : VK_FORMAT_R8G8B8A8_UNORM;
    case 0x10D7:
        return order == orderR ? VK_FORMAT_R8_SINT : VK_FORMAT_R8G8B8A8_SINT;
    case 0x10D8:
        return order == orderR ? VK_FORMAT_R16_SINT : VK_FORMAT_R16G16B16A16_SINT;
    case 0x10DA:
        return order == orderR ? VK_FORMAT_R8_UINT : VK_FORMAT_R8G8B8A8_UINT;
    default:
        return order == orderR ? VK_FORMAT_R32_SFLOAT : VK_FORMAT_R32G32B32A32_SFLOAT;
    }
}

Descriptor makeSampler(VkDevice device, unsigned bits) {
    constexpr VkSamplerAddressMode modes[] = {
        VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, VK_SAMPLER_ADDRESS_MODE_REPEAT,
        VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
    const VkSamplerAddressMode mode = modes[bits / 2 % 8];
    const VkFilter filter = bits & 0x20 ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = filter,
                                   .minFilter = filter,
                                   .addressModeU = mode,
                                   .addressModeV = mode,
                                   .addressModeW = mode,
                                   .borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
                                   .unnormalizedCoordinates = bits % 2 == 0};
    Descriptor made{VK_DESCRIPTOR_TYPE_SAMPLER};
    check(vkCreateSampler(device, &info, nullptr, &made.imageOrSampler.sampler), "creating a sampler");
    return made;
}

Descriptor makeImage(const Device &device, unsigned shape, VkFormat format, VkExtent3D extent,
                     bool isWritable) {
    constexpr VkImageViewType views[] = {VK_IMAGE_VIEW_TYPE_1D, VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_3D,
                                         VK_IMAGE_VIEW_TYPE_1D_ARRAY, VK_IMAGE_VIEW_TYPE_2D_ARRAY};
    const uint32_t layers = shape == Volume ? 1 : extent.depth;
    extent.depth /= layers;
    Descriptor made{isWritable ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE};
    const VkImageCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VkImageType(shape % Lines),
        .format = format,
        .extent = extent,
        .mipLevels = 1,
        .arrayLayers = layers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VkImageUsageFlags(isWritable ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT) |
                 VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    check(vkCreateImage(device, &info, nullptr, &made.image), "creating an image");
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, made.image, &needs);
    check(
        vkBindImageMemory(device, made.image, device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0),
        "binding an image");
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = made.image,
                                     .viewType = views[shape],
                                     .format = format,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, layers}};
    check(vkCreateImageView(device, &view, nullptr, &made.imageOrSampler.imageView), "creating a view");
    made.imageOrSampler.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
    made.region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, layers}, .imageExtent = extent};
    return made;
}

void awaitImage(VkCommandBuffer commands, const Descriptor &descriptor, VkImageLayout before) {
    const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       nullptr,
                                       VK_ACCESS_MEMORY_WRITE_BIT,
                                       VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                       before,
                                       VK_IMAGE_LAYOUT_GENERAL,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       descriptor.image,
                                       {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &barrier);
}

} // namespace

Descriptor makeDescriptor(const Device &device, VkBuffer buffer, const std::string &description) {
    std::istringstream words(description);
    std::string kind;
    unsigned first = 0, order = 0, dataType = 0, isWritable = 0;
    VkExtent3D extent{};
    words >> kind >> first >> order >> dataType >> extent.width >> extent.height >> extent.depth >>
        isWritable;
    if (kind == "sampler")
        return makeSampler(device, first);
    if (first != Texels)
        return makeImage(device, first, formatOf(order, dataType), extent, isWritable);
    Descriptor made{isWritable ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                               : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER};
    const VkBufferViewCreateInfo view{VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                      nullptr,
                                      0,
                                      buffer,
                                      formatOf(order, dataType),
                                      0,
                                      VK_WHOLE_SIZE};
    check(vkCreateBufferView(device, &view, nullptr, &made.texels), "creating a buffer view");
    return made;
}

void copyToImage(VkCommandBuffer commands, VkBuffer buffer, const Descriptor &descriptor) {
    if (!descriptor.image)
        return;
    awaitImage(commands, descriptor, VK_IMAGE_LAYOUT_UNDEFINED);
    vkCmdCopyBufferToImage(commands, buffer, descriptor.image, VK_IMAGE_LAYOUT_GENERAL, 1,
                           &descriptor.region);
    awaitImage(commands, descriptor, VK_IMAGE_LAYOUT_GENERAL);
}

void copyFromImage(VkCommandBuffer commands, VkBuffer buffer, const Descriptor &descriptor) {
    if (!descriptor.image)
        return;
    awaitImage(commands, descriptor, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdCopyImageToBuffer(commands, descriptor.image, VK_IMAGE_LAYOUT_GENERAL, buffer, 1,
                           &descriptor.region);
}
