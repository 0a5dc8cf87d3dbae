/// Dispatches one compute shader on lavapipe, or on a GPU if the variable IRSCOPE_TEST_GPU is set.
///
///     vulkan-runner [--time] MODULE ENTRY GROUPS_X GROUPS_Y GROUPS_Z CONSTANTS PUSH_CONSTANTS [BUFFER...]
///
/// CONSTANTS sets specialisation constants, as in `0=64,3=16`. The arguments after it are files. Buffer N is
/// binding N of set 0, and is written back after the run. `DESCRIPTION@FILE` makes it an image or a sampler.
/// A file that is named twice is one buffer. `--time` then dispatches 20 more times, and prints the best time
/// in milliseconds and the device's name.
///
/// Without arguments it dispatches once for each line of its input, and answers "done". A line has the
/// arguments with tabs between them.
#include "images.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <sstream>
#include <vector>

namespace {

std::vector<char> read(const std::string &path) {
    std::vector<char> bytes(std::filesystem::file_size(path));
    std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
    return bytes;
}

struct Buffer {
    std::string path;
    VkDescriptorBufferInfo range{};
    VkBuffer staging = nullptr;
    void *bytes = nullptr; ///< Those of `staging`.
    Descriptor descriptor;
};

Buffer load(const Device &device, const std::string &argument) {
    const size_t mark = argument.find('@');
    Buffer buffer{argument.substr(mark + 1)};
    const std::vector<char> content = read(buffer.path);
    buffer.range = {device.createBuffer(content.size()), 0, content.size()};
    buffer.staging = device.createBuffer(content.size(), &buffer.bytes);
    std::memcpy(buffer.bytes, content.data(), content.size());
    if (mark != std::string::npos)
        buffer.descriptor = makeDescriptor(device, buffer.range.buffer, argument.substr(0, mark));
    return buffer;
}

VkDescriptorSet bindAll(VkDevice device, const std::vector<Buffer> &buffers, VkDescriptorSetLayout &layout) {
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

VkPipeline compile(VkDevice device, const std::vector<char> &code, const std::string &entry,
                   const std::string &constants, VkPipelineLayout layout) {
    const VkShaderModuleCreateInfo moduleInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                              code.size(), reinterpret_cast<const uint32_t *>(code.data())};
    VkShaderModule module = nullptr;
    check(vkCreateShaderModule(device, &moduleInfo, nullptr, &module), "loading the module");
    std::vector<VkSpecializationMapEntry> entries;
    std::vector<uint32_t> values;
    std::istringstream settings(constants);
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
                  .pName = entry.c_str(),
                  .pSpecializationInfo = &specialization},
        .layout = layout};
    VkPipeline pipeline = nullptr;
    check(vkCreateComputePipelines(device, nullptr, 1, &info, nullptr, &pipeline), "compiling");
    return pipeline;
}

void waitForWrites(VkCommandBuffer commands) {
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT |
                                      VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                         nullptr, 0, nullptr);
}

void upload(VkCommandBuffer commands, const Buffer &buffer) {
    const VkBufferCopy whole{.size = buffer.range.range};
    vkCmdCopyBuffer(commands, buffer.staging, buffer.range.buffer, 1, &whole);
    waitForWrites(commands);
    copyToImage(commands, buffer.range.buffer, buffer.descriptor);
}

void download(VkCommandBuffer commands, const Buffer &buffer) {
    copyFromImage(commands, buffer.range.buffer, buffer.descriptor);
    waitForWrites(commands);
    const VkBufferCopy whole{.size = buffer.range.range};
    vkCmdCopyBuffer(commands, buffer.range.buffer, buffer.staging, 1, &whole);
    waitForWrites(commands);
}

/// Submits the commands with more dispatches after them, and returns the shortest in milliseconds.
double bestTime(const Device &device, VkCommandBuffer commands, const std::function<void()> &dispatch) {
    constexpr uint32_t stampCount = 2 * 20;
    const VkQueryPoolCreateInfo info{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0,
                                     VK_QUERY_TYPE_TIMESTAMP, stampCount};
    VkQueryPool stamps = nullptr;
    check(vkCreateQueryPool(device, &info, nullptr, &stamps), "creating time stamps");
    vkCmdResetQueryPool(commands, stamps, 0, stampCount);
    for (uint32_t start = 0; start < stampCount; start += 2) {
        waitForWrites(commands);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, stamps, start);
        dispatch();
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, stamps, start + 1);
    }
    device.submitAndWait(commands);
    uint64_t ticks[stampCount];
    check(vkGetQueryPoolResults(device, stamps, 0, stampCount, sizeof ticks, ticks, sizeof ticks[0],
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "reading time stamps");
    uint64_t best = UINT64_MAX;
    for (uint32_t start = 0; start < stampCount; start += 2)
        best = std::min(best, ticks[start + 1] - ticks[start]);
    return double(best) * device.properties().limits.timestampPeriod / 1e6;
}

void run(const Device &device, std::vector<std::string> words) {
    enum Position : std::uint8_t { Module, Entry, X, Y, Z, Constants, PushConstants, FirstBuffer };
    const bool isTimed = std::erase(words, "--time") > 0;
    check(words.size() < FirstBuffer ? VK_ERROR_UNKNOWN : VK_SUCCESS, "reading the arguments");
    std::vector<Buffer> buffers;
    for (size_t index = FirstBuffer; index < words.size(); ++index) {
        const auto same = std::ranges::find(buffers, words[index], &Buffer::path);
        buffers.push_back(same == buffers.end() ? load(device, words[index]) : *same);
    }
    VkDescriptorSetLayout setLayout = nullptr;
    VkDescriptorSet set = bindAll(device, buffers, setLayout);
    std::vector<char> pushed = read(words[PushConstants]);
    pushed.resize(device.properties().limits.maxPushConstantsSize);
    const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, uint32_t(pushed.size())};
    const VkPipelineLayoutCreateInfo layoutInfo{
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &setLayout, 1, &range};
    VkPipelineLayout layout = nullptr;
    check(vkCreatePipelineLayout(device, &layoutInfo, nullptr, &layout), "laying out the pipeline");

    VkCommandBuffer commands = device.beginCommands();
    for (const Buffer &buffer : buffers)
        upload(commands, buffer);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      compile(device, read(words[Module]), words[Entry], words[Constants], layout));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
    vkCmdPushConstants(commands, layout, range.stageFlags, 0, range.size, pushed.data());
    const auto dispatch = [&] {
        vkCmdDispatch(commands, std::stoi(words[X]), std::stoi(words[Y]), std::stoi(words[Z]));
    };
    dispatch();
    for (const Buffer &buffer : buffers)
        download(commands, buffer);
    if (isTimed)
        std::cout << bestTime(device, commands, dispatch) << ' ' << device.properties().deviceName << '\n';
    else
        device.submitAndWait(commands);
    for (const Buffer &buffer : buffers)
        std::ofstream(buffer.path, std::ios::binary)
            .write(static_cast<const char *>(buffer.bytes), std::streamsize(buffer.range.range));
}

} // namespace

int main(int argc, char **argv) {
    const Device device(std::getenv("IRSCOPE_TEST_GPU") != nullptr);
    if (argc > 1)
        run(device, {argv + 1, argv + argc});
    for (std::string line; argc == 1 && std::getline(std::cin, line);) {
        std::vector<std::string> words;
        std::istringstream stream(line);
        for (std::string word; std::getline(stream, word, '\t');)
            words.push_back(word);
        run(device, words);
        std::cout << "done\n" << std::flush;
    }
    // Some drivers crash in their exit handlers while a device is open.
    std::cout.flush();
    std::_Exit(0);
}
