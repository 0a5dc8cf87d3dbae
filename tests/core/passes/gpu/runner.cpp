/// Dispatches one compute shader on a software Vulkan device.
///
///     vulkan-runner MODULE ENTRY GROUPS_X GROUPS_Y GROUPS_Z PUSH_CONSTANTS [BUFFER...]
///
/// The last arguments are files. Buffer N is binding N of set 0, and is written back after the run.
/// `DESCRIPTION@FILE` makes it an image or a sampler. The environment variable `SPECIALIZE=ID=VALUE,...` sets
/// specialisation constants.
///
/// Without arguments it dispatches once for each line of its input, and answers "done". A line has the value
/// of SPECIALIZE and then the arguments, with tabs between them.
#include "runner_images.h"

#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>
#include <vector>
#include <vulkan/vulkan.h>

namespace {

void check(VkResult result, const char *what) {
    if (result == VK_SUCCESS)
        return;
    std::cerr << "vulkan-runner: " << what << " failed with " << result << '\n';
    std::exit(1);
}

std::vector<char> read(const char *path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

/// With every feature that the device has. Lavapipe has one queue family and one memory type.
VkDevice openDevice() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instanceInfo{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                            .pApplicationInfo = &application};
    VkInstance instance = nullptr;
    check(vkCreateInstance(&instanceInfo, nullptr, &instance), "creating an instance");
    std::vector<VkPhysicalDevice> all(16);
    uint32_t count = all.size();
    check(vkEnumeratePhysicalDevices(instance, &count, all.data()), "listing devices");
    all.resize(count);
    VkDevice device = nullptr;
    for (VkPhysicalDevice physical : all) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(physical, &properties);
        if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
            continue;
        VkPhysicalDeviceVulkan11Features older{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
        VkPhysicalDeviceVulkan12Features newer{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &older};
        VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &newer};
        vkGetPhysicalDeviceFeatures2(physical, &features);
        const float priority = 1;
        const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                            .queueCount = 1,
                                            .pQueuePriorities = &priority};
        const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, 0, 1, &queue};
        check(vkCreateDevice(physical, &info, nullptr, &device), "opening the device");
        break;
    }
    check(device ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER, "finding lavapipe");
    return device;
}

struct Buffer {
    VkDescriptorBufferInfo range{};
    void *bytes = nullptr;
    Descriptor descriptor;
};

Buffer upload(VkDevice device, const std::vector<char> &content) {
    Buffer buffer{{.range = content.size()}};
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = content.size(),
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT};
    check(vkCreateBuffer(device, &info, nullptr, &buffer.range.buffer), "creating a buffer");
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer.range.buffer, &needs);
    const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size};
    VkDeviceMemory memory = nullptr;
    check(vkAllocateMemory(device, &allocation, nullptr, &memory), "allocating");
    check(vkBindBufferMemory(device, buffer.range.buffer, memory, 0), "binding memory");
    check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &buffer.bytes), "mapping");
    std::memcpy(buffer.bytes, content.data(), content.size());
    return buffer;
}

VkDescriptorSet bind(VkDevice device, const std::vector<Buffer> &buffers, VkDescriptorSetLayout &layout) {
    const uint32_t count = buffers.size();
    std::vector<VkDescriptorSetLayoutBinding> bindings(count);
    for (uint32_t index = 0; index < count; ++index)
        bindings[index] = {index, buffers[index].descriptor.type, 1, VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo layoutInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                     nullptr, 0, count, bindings.data()};
    check(vkCreateDescriptorSetLayout(device, &layoutInfo, nullptr, &layout), "laying out the set");
    std::vector<VkDescriptorPoolSize> sizes{{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}};
    for (const Buffer &buffer : buffers)
        sizes.push_back({buffer.descriptor.type, 1});
    const VkDescriptorPoolCreateInfo poolInfo{
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, count + 1, sizes.data()};
    VkDescriptorPool pool = nullptr;
    check(vkCreateDescriptorPool(device, &poolInfo, nullptr, &pool), "creating a pool");
    const VkDescriptorSetAllocateInfo setInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool,
                                              1, &layout};
    VkDescriptorSet set = nullptr;
    check(vkAllocateDescriptorSets(device, &setInfo, &set), "allocating the set");
    for (uint32_t index = 0; index < count; ++index) {
        const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         nullptr,
                                         set,
                                         index,
                                         0,
                                         1,
                                         buffers[index].descriptor.type,
                                         &buffers[index].descriptor.imageOrSampler,
                                         &buffers[index].range,
                                         &buffers[index].descriptor.texels};
        vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
    }
    return set;
}

VkPipeline compile(VkDevice device, const std::vector<char> &code, const char *entry,
                   VkPipelineLayout layout) {
    const VkShaderModuleCreateInfo moduleInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                              code.size(), reinterpret_cast<const uint32_t *>(code.data())};
    VkShaderModule module = nullptr;
    check(vkCreateShaderModule(device, &moduleInfo, nullptr, &module), "loading the module");
    std::vector<VkSpecializationMapEntry> entries;
    std::vector<uint32_t> values;
    std::istringstream settings(std::getenv("SPECIALIZE") ? std::getenv("SPECIALIZE") : "");
    char separator = 0;
    for (uint32_t id = 0, value = 0; settings >> id >> separator >> value; settings >> separator) {
        entries.push_back({id, uint32_t(sizeof value * values.size()), sizeof value});
        values.push_back(value);
    }
    const VkSpecializationInfo specialization{uint32_t(entries.size()), entries.data(),
                                              sizeof(uint32_t) * values.size(), values.data()};
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = entry,
                  .pSpecializationInfo = &specialization},
        .layout = layout};
    VkPipeline pipeline = nullptr;
    check(vkCreateComputePipelines(device, nullptr, 1, &info, nullptr, &pipeline), "compiling");
    return pipeline;
}

VkCommandBuffer beginCommands(VkDevice device) {
    const VkCommandPoolCreateInfo poolInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandPool pool = nullptr;
    check(vkCreateCommandPool(device, &poolInfo, nullptr, &pool), "creating a command pool");
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands = nullptr;
    check(vkAllocateCommandBuffers(device, &info, &commands), "allocating commands");
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin), "recording");
    return commands;
}

void dispatch(VkDevice device, int argc, char **argv) {
    constexpr int firstBuffer = 7;
    check(argc < firstBuffer ? VK_ERROR_UNKNOWN : VK_SUCCESS, "reading the arguments");
    std::vector<Buffer> buffers;
    for (int index = firstBuffer; index < argc; ++index) {
        char *mark = std::strchr(argv[index], '@');
        const std::string description(argv[index], mark ? mark : argv[index]);
        argv[index] = mark ? mark + 1 : argv[index];
        Buffer &buffer = buffers.emplace_back(upload(device, read(argv[index])));
        buffer.descriptor = makeDescriptor(device, buffer.range.buffer, description);
    }
    VkDescriptorSetLayout setLayout = nullptr;
    VkDescriptorSet set = bind(device, buffers, setLayout);
    std::vector<char> pushed = read(argv[6]);
    pushed.resize(128);
    const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, uint32_t(pushed.size())};
    const VkPipelineLayoutCreateInfo layoutInfo{
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &setLayout, 1, &range};
    VkPipelineLayout layout = nullptr;
    check(vkCreatePipelineLayout(device, &layoutInfo, nullptr, &layout), "laying out the pipeline");

    VkCommandBuffer commands = beginCommands(device);
    for (const Buffer &buffer : buffers)
        copyToImage(commands, buffer.range.buffer, buffer.descriptor);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      compile(device, read(argv[1]), argv[2], layout));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
    vkCmdPushConstants(commands, layout, range.stageFlags, 0, range.size, pushed.data());
    vkCmdDispatch(commands, std::stoi(argv[3]), std::stoi(argv[4]), std::stoi(argv[5]));
    for (const Buffer &buffer : buffers)
        copyFromImage(commands, buffer.range.buffer, buffer.descriptor);
    check(vkEndCommandBuffer(commands), "recording");
    VkQueue queue = nullptr;
    vkGetDeviceQueue(device, 0, 0, &queue);
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue, 1, &submit, nullptr), "submitting");
    check(vkQueueWaitIdle(queue), "running");
    for (int index = firstBuffer; const Buffer &buffer : buffers)
        std::ofstream(argv[index++], std::ios::binary)
            .write(static_cast<const char *>(buffer.bytes), std::streamsize(buffer.range.range));
}

} // namespace

int main(int argc, char **argv) {
    VkDevice device = openDevice();
    if (argc > 1)
        dispatch(device, argc, argv);
    for (std::string line; argc == 1 && std::getline(std::cin, line);) {
        std::vector<char *> words{line.data()};
        for (char &each : line)
            if (each == '\t')
                words.push_back(&(each = '\0') + 1);
        setenv("SPECIALIZE", words.front(), 1);
        dispatch(device, int(words.size()), words.data());
        std::cout << "done\n" << std::flush;
    }
}
