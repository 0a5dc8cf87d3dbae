#include "engine/spirv/binary.h"

#include <spirv-tools/libspirv.hpp>

#include <cstring>

namespace irscope::spirv {
namespace {

spvtools::MessageConsumer collectInto(std::string &messages) {
    return [&messages](spv_message_level_t, const char *, const spv_position_t &, const char *message) {
        messages.append(messages.empty() ? "" : "\n").append(message);
        messages.erase(messages.find_last_not_of('\n') + 1);
    };
}

} // namespace

Words wordsOf(const std::string &bytes) {
    Words words(bytes.size() / sizeof(Words::value_type));
    std::memcpy(words.data(), bytes.data(), words.size() * sizeof(Words::value_type));
    return words;
}

std::string bytesOf(const Words &words) {
    return {reinterpret_cast<const char *>(words.data()), words.size() * sizeof(Words::value_type)};
}

std::optional<std::string> validate(const Words &words, bool forVulkan) {
    std::string messages;
    spvtools::SpirvTools tools(forVulkan ? SPV_ENV_VULKAN_1_3 : SPV_ENV_UNIVERSAL_1_6);
    tools.SetMessageConsumer(collectInto(messages));
    return tools.Validate(words) ? std::nullopt : std::optional(messages);
}

Result<std::string> disassemble(const Words &words) {
    std::string messages;
    std::string text;
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    tools.SetMessageConsumer(collectInto(messages));
    if (!tools.Disassemble(words, &text,
                           SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT))
        return Failure{messages};
    return text;
}

} // namespace irscope::spirv
