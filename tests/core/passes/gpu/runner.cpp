/// Dispatches one compute shader on a software Vulkan device.
///
///     vulkan-runner MODULE ENTRY GROUPS_X GROUPS_Y GROUPS_Z PUSH_CONSTANTS [BUFFER...]
///
/// The last arguments are files. Buffer N is binding N of set 0, and is written back after the run.
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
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
        VkPhysicalDeviceVulkan12Features newer{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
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
};

Buffer upload(VkDevice device, const std::vector<char> &content) {
    Buffer buffer{{.range = content.size()}};
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = content.size(),
                                  .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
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
    constexpr VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const uint32_t count = buffers.size();
    std::vector<VkDescriptorSetLayoutBinding> bindings(count);
    for (uint32_t index = 0; index < count; ++index)
        bindings[index] = {index, type, 1, VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo layoutInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                     nullptr, 0, count, bindings.data()};
    check(vkCreateDescriptorSetLayout(device, &layoutInfo, nullptr, &layout), "laying out the set");
    const VkDescriptorPoolSize size{type, count + 1};
    const VkDescriptorPoolCreateInfo poolInfo{
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size};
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
                                         type,
                                         nullptr,
                                         &buffers[index].range};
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
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = entry},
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

} // namespace

int main(int argc, char **argv) {
    constexpr int firstBuffer = 7;
    if (argc < firstBuffer)
        return 2;
    VkDevice device = openDevice();
    std::vector<Buffer> buffers;
    for (int index = firstBuffer; index < argc; ++index)
        buffers.push_back(upload(device, read(argv[index])));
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
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      compile(device, read(argv[1]), argv[2], layout));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
    vkCmdPushConstants(commands, layout, range.stageFlags, 0, range.size, pushed.data());
    vkCmdDispatch(commands, std::stoi(argv[3]), std::stoi(argv[4]), std::stoi(argv[5]));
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
