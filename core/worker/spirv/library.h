/// Shared set-up for calls into SPIRV-Tools: the target environment, collecting messages, and parsing.
#pragma once

#include "worker/spirv/binary.h"

#include <spirv-tools/libspirv.hpp>

#include <optional>
#include <string>
#include <utility>

namespace irscope::spirv {

/// The default of spirv-as, spirv-opt and spirv-val.
constexpr spv_target_env newestEnvironment = SPV_ENV_UNIVERSAL_1_6;

/// Parses a value of `--target-env`, such as "spv1.3" or "vulkan1.2".
[[nodiscard]] inline std::optional<spv_target_env> environmentNamed(const std::string &name) {
    spv_target_env environment{};
    return spvParseTargetEnv(name.c_str(), &environment) ? std::optional(environment) : std::nullopt;
}

[[nodiscard]] inline spvtools::MessageConsumer collectInto(std::string &messages) {
    return [&messages](spv_message_level_t, const char *, const spv_position_t &, const char *message) {
        messages.append(messages.empty() ? "" : "\n").append(message);
        messages.erase(messages.find_last_not_of('\n') + 1);
    };
}

/// Calls `visit` with each parsed instruction and its words in `module`, up to the first that does not parse.
template <class Visit>
void forEachInstruction(std::span<const std::uint32_t> module, const Visit &visit) {
    auto take = [&visit, rest = module.subspan(headerWords)](const spv_parsed_instruction_t *parsed) mutable {
        visit(parsed, std::exchange(rest, rest.subspan(parsed->num_words)).first(parsed->num_words));
        return SPV_SUCCESS;
    };
    const auto callback = [](void *state, const spv_parsed_instruction_t *parsed) {
        return (*static_cast<decltype(take) *>(state))(parsed);
    };
    const spvtools::Context context(newestEnvironment);
    spvBinaryParse(context.CContext(), &take, module.data(), module.size(), nullptr, callback, nullptr);
}

} // namespace irscope::spirv
