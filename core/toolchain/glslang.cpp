#include "toolchain/glslang.h"

#include <algorithm>
#include <cctype>

namespace irscope {

std::string shaderStageOf(std::string name) {
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
    if (name.ends_with(".glsl"))
        name.resize(name.rfind('.'));
    for (const char *stage : {"vert", "tesc", "tese", "geom", "frag", "comp", "mesh", "task", "rgen", "rint",
                              "rahit", "rchit", "rmiss", "rcall"})
        if (name.ends_with(std::string(".") + stage))
            return stage;
    return {};
}

std::vector<std::string> glslangArguments(const Input &input, const Settings &settings) {
    std::vector<std::string> arguments = {"--quiet", "-V", "--target-env", "vulkan" + settings.vulkanVersion};
    // glslang wants this before the stage.
    if (input.path.empty())
        arguments.emplace_back("--stdin");
    if (const std::string stage = shaderStageOf(input.name); !stage.empty())
        arguments.insert(arguments.end(), {"-S", stage});
    arguments.insert(arguments.end(), settings.compilerFlags.begin(), settings.compilerFlags.end());
    if (!input.path.empty())
        arguments.push_back(input.path);
    return arguments;
}

} // namespace irscope
