/// Changes the pipeline text, the target or the module in the settings, together with what depends on them.
#pragma once

#include "protocol/request.h"

namespace irscope {

/// Sets the pipeline text and resets the stage that it describes. The target's stages keep their edits,
/// except after MLIR, whose passes decide which stages follow.
void changePipelineText(Settings &settings, const std::string &text);

/// Sets the target. Edits of the stage that the pipeline text describes are kept, as are spirv-opt's passes
/// between two GPU targets. If the pipeline is the old target's default, it becomes the new target's default.
void changeTarget(Settings &settings, const Target &target);

/// Sets the module, and drops the skips, edits and isolation, which name the functions of the old one.
void changeModule(Settings &settings, const std::string &name);

/// Adjusts `after` to a change of the compiler's command or flags. A preset on its own follows their level.
void followCommand(const Input &input, const Settings &before, Settings &after);

/// Returns the text that runs a preset with opt's passes, also for source: "module(default<O2>)".
[[nodiscard]] std::string asOptPipeline(const std::string &preset);

/// Appends a stage, unless its file is the input or one of the stages.
void addShader(std::vector<Input> &shaders, const Input &input, Input shader);
/// Sets the other stages of a shader's pipeline. With an HLSL stage, the default passes become `hlslPasses`.
void changeShaders(Settings &settings, std::vector<Input> shaders);

} // namespace irscope
