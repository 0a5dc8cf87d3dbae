/// Finds the entry points of shader source, and their stages.
#pragma once

#include "base/result.h"
#include "protocol/settings.h"

namespace irscope {

struct ShaderEntry {
    std::string name;  ///< Empty to leave it to the compiler.
    std::string stage; ///< As glslang names it, such as "frag". Empty to leave it to the compiler.
    bool operator==(const ShaderEntry &) const = default;
};

struct ShaderStage {
    std::string_view name;      ///< glslang's, which is also the extension of a file.
    std::string_view attribute; ///< As in `[shader("vertex")]`, and for slangc.
    std::string_view profile;   ///< The start of dxc's profile.
};

/// Finds a stage by any of its three names, or by "pixel". Returns null if there is none.
[[nodiscard]] const ShaderStage *findShaderStage(std::string_view name);

/// Returns "comp" for a.comp, a.comp.glsl and a.cs.hlsl, ignoring case; empty if the name has no stage.
[[nodiscard]] std::string shaderStageOf(std::string name);

/// Returns true for text that has HLSL's own syntax and no `#version`.
[[nodiscard]] bool looksLikeHlsl(std::string_view text);

/// Returns the entry point that `Settings::entry` or the flags name, or else all that the source has.
[[nodiscard]] Result<std::vector<ShaderEntry>> entryPointsOf(const Input &input, const Settings &settings);

} // namespace irscope
