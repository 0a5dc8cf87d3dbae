/// Shared set-up for calls into SPIRV-Tools: the target environment, and a callback that collects messages.
#pragma once

#include <spirv-tools/libspirv.hpp>

#include <optional>
#include <string>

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

} // namespace irscope::spirv
