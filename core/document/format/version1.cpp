#include "document/format/version1.h"

#include "document/changes.h"
#include "toolchain/compiler_command.h"

namespace irscope {

constexpr std::uint8_t llcLevel = 2;

void upgradeFromVersion1(const Input &input, Settings &settings) {
    if (!input.isSource() || input.language() != Language::Llvm)
        return;
    if (settings.codegenLevel == Settings::defaultLevel)
        settings.codegenLevel = llcLevel;
    if (usesCompilersPipeline(input, settings))
        settings.pipeline.source = asOptPipeline(settings.pipeline.source);
}

Settings asInVersion1(const Input &input, Settings settings) {
    if (settings.codegenLevel == Settings::defaultLevel)
        settings.codegenLevel = llcLevel;
    std::string &source = settings.pipeline.source;
    if (const std::size_t open = source.find('('); input.isSource() && open != std::string::npos)
        if (const std::string inner = source.substr(open + 1, source.size() - open - 2);
            source == asOptPipeline(inner) && levelOfPreset(inner))
            source = inner;
    return settings;
}

} // namespace irscope
