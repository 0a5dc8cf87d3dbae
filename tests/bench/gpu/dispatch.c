// Runs and times one compute shader on the first Vulkan device, with its buffers in the device's own memory.
//
//     dispatch MODULE ENTRY GROUPS_X GROUPS_Y CONSTANTS PUSH_CONSTANTS BUFFER...
//
// CONSTANTS is a file of 32-bit words: word N is specialisation constant N. Buffer N is binding N, and a file
// that is named twice is one buffer. After one dispatch each buffer is written to its name plus ".out". Then
// the best time of 20 more dispatches, in milliseconds, and the device's name are printed.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define CHECK(call) check(call, #call)
#define INFO(Type, NAME, ...) (&(Vk##Type){.sType = VK_STRUCTURE_TYPE_##NAME, __VA_ARGS__})

enum { firstBuffer = 7, maxBuffers = 16, maxConstants = 16, pushBytes = 128, repeats = 20 };

typedef struct {
    void *bytes;
    size_t size;
} File;

typedef struct {
    VkBuffer host, device;
    File mapped;
} Buffer;

static VkPhysicalDevice physical;
static VkDevice device;

static void check(VkResult result, const char *what) {
    if (result >= 0)
        return;
    fprintf(stderr, "dispatch: %s failed with %d\n", what, result);
    exit(1);
}

static File readFile(const char *path) {
    FILE *stream = fopen(path, "rb");
    check(stream && fseek(stream, 0, SEEK_END) == 0 ? VK_SUCCESS : VK_ERROR_UNKNOWN, path);
    File file = {.size = ftell(stream)};
    file.bytes = calloc(file.size + pushBytes, 1);
    rewind(stream);
    check(fread(file.bytes, 1, file.size, stream) == file.size ? VK_SUCCESS : VK_ERROR_UNKNOWN, path);
    fclose(stream);
    return file;
}

// Enables every feature but the checking of bounds, which CUDA does without.
static void openDevice(void) {
    VkInstance instance;
    CHECK(vkCreateInstance(INFO(InstanceCreateInfo, INSTANCE_CREATE_INFO,
        .pApplicationInfo = INFO(ApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3)), NULL, &instance));
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    VkPhysicalDeviceFeatures2 *features = INFO(PhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2,
        .pNext = INFO(PhysicalDeviceVulkan11Features, PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
        .pNext = INFO(PhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)));
    vkGetPhysicalDeviceFeatures2(physical, features);
    features->features.robustBufferAccess = VK_FALSE;
    CHECK(vkCreateDevice(physical, INFO(DeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = features, .queueCreateInfoCount = 1,
        .pQueueCreateInfos = INFO(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1})),
        NULL, &device));
}

// With `mapped`, the memory is the host's.
static VkBuffer allocate(size_t size, void **mapped) {
    VkBuffer buffer;
    CHECK(vkCreateBuffer(device, INFO(BufferCreateInfo, BUFFER_CREATE_INFO, .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT), NULL, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(physical, &offered);
    const uint32_t wanted = mapped ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                                   : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (offered.memoryTypes[type].propertyFlags & wanted) != wanted)
        ++type;
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(device, INFO(MemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type), NULL, &memory));
    CHECK(vkBindBufferMemory(device, buffer, memory, 0));
    if (mapped)
        CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, mapped));
    return buffer;
}

static Buffer upload(File file) {
    Buffer buffer = {.device = allocate(file.size, NULL), .mapped.size = file.size};
    buffer.host = allocate(file.size, &buffer.mapped.bytes);
    memcpy(buffer.mapped.bytes, file.bytes, file.size);
    return buffer;
}

static VkDescriptorSet bind(const Buffer *buffers, uint32_t count, VkPipelineLayout *layout) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkDescriptorSetLayoutBinding bindings[maxBuffers];
    for (uint32_t i = 0; i < count; ++i)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayout setLayout;
    CHECK(vkCreateDescriptorSetLayout(device, INFO(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count, .pBindings = bindings), NULL, &setLayout));
    const VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, pushBytes};
    CHECK(vkCreatePipelineLayout(device, INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &setLayout,
        .pushConstantRangeCount = 1, .pPushConstantRanges = &range), NULL, layout));
    const VkDescriptorPoolSize size = {type, maxBuffers};
    VkDescriptorPool pool;
    CHECK(vkCreateDescriptorPool(device, INFO(DescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size), NULL, &pool));
    VkDescriptorSet set;
    CHECK(vkAllocateDescriptorSets(device, INFO(DescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool, .descriptorSetCount = 1, .pSetLayouts = &setLayout), &set));
    for (uint32_t i = 0; i < count; ++i) {
        const VkDescriptorBufferInfo whole = {buffers[i].device, 0, VK_WHOLE_SIZE};
        vkUpdateDescriptorSets(device, 1, INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = i, .descriptorCount = 1, .descriptorType = type, .pBufferInfo = &whole), 0, NULL);
    }
    return set;
}

static VkPipeline compile(File code, const char *entry, File constants, VkPipelineLayout layout) {
    VkShaderModule module;
    CHECK(vkCreateShaderModule(device, INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = code.size, .pCode = code.bytes), NULL, &module));
    VkSpecializationMapEntry entries[maxConstants];
    VkSpecializationInfo values = {0, entries, constants.size, constants.bytes};
    for (uint32_t id = 0; id < maxConstants && id < constants.size / 4; ++id)
        entries[values.mapEntryCount++] = (VkSpecializationMapEntry){id, 4 * id, 4};
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(device, NULL, 1, INFO(ComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
        .stage = *INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = entry, .pSpecializationInfo = &values)),
        NULL, &pipeline));
    return pipeline;
}

static VkCommandBuffer beginCommands(void) {
    VkCommandPool pool;
    CHECK(vkCreateCommandPool(device, INFO(CommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO), NULL, &pool));
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(device, INFO(CommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1), &commands));
    CHECK(vkBeginCommandBuffer(commands, INFO(CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
    return commands;
}

static void waitForWrites(VkCommandBuffer commands) {
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
        INFO(MemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT), 0, NULL, 0, NULL);
}

static void printBestTime(VkQueryPool stamps) {
    uint64_t ticks[repeats][2], best = UINT64_MAX;
    CHECK(vkGetQueryPoolResults(device, stamps, 0, 2 * repeats, sizeof ticks, ticks, sizeof best, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    for (int i = 0; i < repeats; ++i)
        if (ticks[i][1] - ticks[i][0] < best)
            best = ticks[i][1] - ticks[i][0];
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(physical, &properties);
    printf("%f %s\n", (double)best * properties.limits.timestampPeriod / 1e6, properties.deviceName);
}

int main(int argc, char **argv) {
    const int count = argc - firstBuffer;
    if (count < 1 || count > maxBuffers)
        return 2;
    char **names = argv + firstBuffer;
    const uint32_t groupsX = strtoul(argv[3], NULL, 10), groupsY = strtoul(argv[4], NULL, 10);
    openDevice();
    Buffer buffers[maxBuffers];
    for (int i = 0; i < count; ++i) {
        int first = 0;
        while (strcmp(names[first], names[i]) != 0)
            ++first;
        buffers[i] = first < i ? buffers[first] : upload(readFile(names[i]));
    }
    VkPipelineLayout layout;
    const VkDescriptorSet set = bind(buffers, count, &layout);
    VkQueryPool stamps;
    CHECK(vkCreateQueryPool(device, INFO(QueryPoolCreateInfo, QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2 * repeats), NULL, &stamps));

    const VkCommandBuffer commands = beginCommands();
    vkCmdResetQueryPool(commands, stamps, 0, 2 * repeats);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compile(readFile(argv[1]), argv[2], readFile(argv[5]), layout));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, pushBytes, readFile(argv[6]).bytes);
    for (int i = 0; i < count; ++i)
        vkCmdCopyBuffer(commands, buffers[i].host, buffers[i].device, 1, &(VkBufferCopy){.size = buffers[i].mapped.size});
    waitForWrites(commands);
    vkCmdDispatch(commands, groupsX, groupsY, 1);
    waitForWrites(commands);
    for (int i = 0; i < count; ++i)
        vkCmdCopyBuffer(commands, buffers[i].device, buffers[i].host, 1, &(VkBufferCopy){.size = buffers[i].mapped.size});
    for (int i = 0; i < repeats; ++i) {
        waitForWrites(commands);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, stamps, 2 * i);
        vkCmdDispatch(commands, groupsX, groupsY, 1);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, stamps, 2 * i + 1);
    }
    CHECK(vkEndCommandBuffer(commands));
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    CHECK(vkQueueSubmit(queue, 1, INFO(SubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands), NULL));
    CHECK(vkQueueWaitIdle(queue));

    for (int i = 0; i < count; ++i) {
        char path[FILENAME_MAX];
        snprintf(path, sizeof path, "%s.out", names[i]);
        FILE *stream = fopen(path, "wb");
        check(stream && fwrite(buffers[i].mapped.bytes, buffers[i].mapped.size, 1, stream) == 1 && fclose(stream) == 0 ? VK_SUCCESS : VK_ERROR_UNKNOWN, path);
    }
    printBestTime(stamps);
    // Some drivers crash in their exit handlers if the device is still open.
    fflush(stdout);
    _Exit(0);
}
