#include "worker/spirv/words.h"

#include <algorithm>
#include <cstring>

namespace irscope::spirv {

Words wordsOf(const std::string &bytes) {
    Words words(bytes.size() / sizeof(Words::value_type));
    std::memcpy(words.data(), bytes.data(), words.size() * sizeof(Words::value_type));
    return words;
}

std::string bytesOf(const Words &words) {
    return {reinterpret_cast<const char *>(words.data()), words.size() * sizeof(Words::value_type)};
}

std::string stringIn(std::span<const std::uint32_t> words, std::size_t first) {
    const auto rest = words.subspan(std::min(first, words.size()));
    const std::string_view bytes(reinterpret_cast<const char *>(rest.data()), rest.size_bytes());
    return std::string(bytes.substr(0, bytes.find('\0')));
}

std::string versionOf(const Words &words) {
    return std::to_string(words.at(1) >> 16 & 0xFF) + '.' + std::to_string(words.at(1) >> 8 & 0xFF);
}

std::vector<std::span<const std::uint32_t>> instructionsOf(const Words &words) {
    std::vector<std::span<const std::uint32_t>> instructions;
    for (std::size_t at = headerWords; at < words.size(); at += instructions.back().size()) {
        const std::size_t count = words[at] >> spv::WordCountShift;
        if (count == 0 || count > words.size() - at)
            break;
        instructions.emplace_back(&words[at], count);
    }
    return instructions;
}

Words emptyModule() {
    const auto start = [](std::uint32_t count, spv::Op opcode) {
        return count << spv::WordCountShift | std::uint32_t(opcode);
    };
    constexpr std::uint32_t version = 0x10000;
    Words words = {spv::MagicNumber, version, 0, 1, 0};
    words.insert(words.end(), {start(2, spv::Op::OpCapability), std::uint32_t(spv::Capability::Shader)});
    words.insert(words.end(), {start(3, spv::Op::OpMemoryModel), std::uint32_t(spv::AddressingModel::Logical),
                               std::uint32_t(spv::MemoryModel::GLSL450)});
    return words;
}

std::vector<Words> modulesIn(const Words &words) {
    std::vector<Words> modules;
    for (std::size_t start = 0, end = 0; start < words.size(); start = end) {
        end = start + headerWords;
        while (end < words.size() && words[end] != spv::MagicNumber)
            end += std::max(words[end] >> spv::WordCountShift, 1U);
        end = std::min(end, words.size());
        modules.emplace_back(words.data() + start, words.data() + end);
    }
    return modules;
}

} // namespace irscope::spirv
