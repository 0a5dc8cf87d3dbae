#include "worker/spirv/repairs.h"

#include "worker/spirv/binary.h"

#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace irscope::spirv {
namespace {

constexpr size_t versionWord = 1;
constexpr size_t boundWord = 3;

struct Instruction {
    std::uint32_t opcode;
    Words operands;
};

using Instructions = std::vector<Instruction>;

/// Splits a module into instructions. Returns none if the words are not a module.
Instructions decode(const Words &words) {
    Instructions all;
    if (words.size() < headerWords || words[0] != spv::MagicNumber)
        return all;
    for (auto at = words.begin() + headerWords; at != words.end();) {
        const std::ptrdiff_t size = *at >> spv::WordCountShift;
        if (size == 0 || size > words.end() - at)
            return {};
        all.push_back({*at & spv::OpCodeMask, Words(at + 1, at + size)});
        at += size;
    }
    return all;
}

template <void (*Edit)(Instructions &, Words &header, const RepairOptions &)>
void onInstructions(Words &words, const RepairOptions &options) {
    Instructions all = decode(words);
    if (all.empty())
        return;
    words.resize(headerWords);
    Edit(all, words, options);
    for (const auto &[opcode, operands] : all) {
        words.push_back(std::uint32_t(operands.size() + 1) << spv::WordCountShift | opcode);
        words.insert(words.end(), operands.begin(), operands.end());
    }
}

bool is(const Instruction &instruction, spv::Op opcode, size_t leastOperands) {
    return instruction.opcode == opcode && instruction.operands.size() >= leastOperands;
}

void repairNullIndex(Instructions &all, Words &, const RepairOptions &) {
    std::set<std::uint32_t> wordTypes;
    for (Instruction &each : all) {
        if (is(each, spv::OpTypeInt, 2) && each.operands[1] == 32)
            wordTypes.insert(each.operands[0]);
        if (is(each, spv::OpConstantNull, 2) && wordTypes.contains(each.operands[0]))
            each = {spv::OpConstant, {each.operands[0], each.operands[1], 0}};
    }
}

void repairBarriers(Instructions &all, Words &header, const RepairOptions &) {
    constexpr std::uint32_t ordersMemory = std::uint32_t(spv::MemorySemanticsAcquireReleaseMask) |
                                           spv::MemorySemanticsUniformMemoryMask |
                                           spv::MemorySemanticsWorkgroupMemoryMask;
    std::map<std::uint32_t, std::uint32_t> typeOfBareOrdering;
    std::uint32_t type = 0;
    for (Instruction &each : all) {
        if (is(each, spv::OpConstant, 3) &&
            each.operands[2] == spv::MemorySemanticsSequentiallyConsistentMask)
            typeOfBareOrdering[each.operands[1]] = each.operands[0];
        if (is(each, spv::OpControlBarrier, 3) && typeOfBareOrdering.contains(each.operands[2])) {
            type = typeOfBareOrdering[each.operands[2]];
            each.operands[2] = header[boundWord];
        }
    }
    if (type != 0)
        all.insert(std::ranges::find(all, spv::OpFunction, &Instruction::opcode),
                   {spv::OpConstant, {type, header[boundWord]++, ordersMemory}});
}

void writeStrings(Instructions &all, Words &header, const RepairOptions &options) {
    constexpr std::array preamble{spv::OpCapability,      spv::OpExtension,  spv::OpExtInstImport,
                                  spv::OpMemoryModel,     spv::OpEntryPoint, spv::OpExecutionMode,
                                  spv::OpExecutionModeId, spv::OpString};
    for (const std::string &text : options.strings) {
        Words operands(text.size() / 4 + 2);
        for (size_t at = 0; at < text.size(); ++at)
            operands[1 + at / 4] |= std::uint32_t(std::uint8_t(text[at])) << 8 * (at % 4);
        if (std::ranges::any_of(all, [&](const Instruction &each) {
                return is(each, spv::OpString, 1) &&
                       std::equal(operands.begin() + 1, operands.end(), each.operands.begin() + 1,
                                  each.operands.end());
            }))
            continue;
        operands[0] = header[boundWord]++;
        const auto position = std::ranges::find_if(
            all, [&](const Instruction &each) { return std::ranges::count(preamble, each.opcode) == 0; });
        all.insert(position, {spv::OpString, operands});
    }
}

/// The back end writes SPIR-V 1.4, which Vulkan 1.2 and 1.3 take as it is.
void setVersion(Instructions &all, Words &header, const RepairOptions &options) {
    const std::uint32_t newest = options.vulkanMinor <= 1   ? 0x10300
                                 : options.vulkanMinor == 2 ? 0x10500
                                                            : 0x10600;
    header[versionWord] = std::min(header[versionWord], newest);
    if (header[versionWord] >= 0x10400)
        return;
    std::set<std::uint32_t> inputs;
    for (const Instruction &each : all)
        if (is(each, spv::OpVariable, 3) && each.operands[2] == spv::StorageClassInput)
            inputs.insert(each.operands[1]);
    for (Instruction &each : all)
        if (is(each, spv::OpEntryPoint, 3)) {
            Words &operands = each.operands;
            const auto nameEnd = std::find_if(operands.begin() + 2, operands.end() - 1,
                                              [](std::uint32_t word) { return word >> 24 == 0; });
            operands.erase(std::remove_if(nameEnd + 1, operands.end(),
                                          [&](std::uint32_t id) { return !inputs.contains(id); }),
                           operands.end());
        }
}

constexpr std::array table{
    Repair{"repair-null-index", onInstructions<repairNullIndex>},
    Repair{"repair-barriers", onInstructions<repairBarriers>},
    Repair{"write-host-strings", onInstructions<writeStrings>},
    Repair{"set-vulkan-version", onInstructions<setVersion>},
};

} // namespace

std::span<const Repair> repairs() {
    return table;
}

std::string extraVulkanError(const Words &words) {
    int pushConstantBlocks = 0;
    for (const Instruction &each : decode(words)) {
        if (is(each, spv::OpCapability, 1) && each.operands[0] == spv::CapabilityLinkage)
            return "the module needs the Linkage capability, which Vulkan lacks: it exports or imports a "
                   "function or variable";
        if (is(each, spv::OpVariable, 3) && each.operands[2] == spv::StorageClassPushConstant &&
            ++pushConstantBlocks > 1)
            return "the module has several push-constant blocks, and an entry point may have only one: "
                   "export one kernel at a time";
    }
    return {};
}

} // namespace irscope::spirv
