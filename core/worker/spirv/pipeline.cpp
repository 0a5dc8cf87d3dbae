#include "worker/spirv/pipeline.h"

#include "base/suggestion.h"
#include "worker/spirv/catalogue.h"
#include "worker/spirv/optimiser.h"

#include <algorithm>

namespace irscope::spirv {
namespace {

std::optional<Failure> check(const SpirvFlag &flag) {
    const std::optional<std::string> reason = flagError(flag);
    if (!reason)
        return std::nullopt;
    const std::string prefix =
        flag.column == 0 ? "pipeline: " : "pipeline, column " + std::to_string(flag.column) + ": ";
    if (!reason->starts_with("Unknown flag"))
        return Failure{prefix + *reason};
    std::vector<std::string> known = {"-O", "-Os", "--legalize-hlsl"};
    for (const std::vector<std::string> &names : {passNames(), optionNames()})
        for (const std::string &name : names)
            known.push_back("--" + name);
    return Failure{prefix + "'--" + flag.name + "' is not a pass or option of spirv-opt that irscope takes." +
                   suggestion("--" + flag.name, known)};
}

} // namespace

std::optional<Failure> appendPasses(Pipeline &pipeline, const std::string &flags) {
    const Result<std::vector<SpirvFlag>> typed = parseFlags(flags);
    if (!typed)
        return typed.failure();
    const std::vector<std::string> options = optionNames();
    pipeline.spirvOptions.clear();
    std::uint32_t count = 0;
    for (const SpirvFlag &flag : *typed) {
        // As in spirv-opt, since what HLSL compilers make is not valid until it is legalised.
        if (flag.name == "legalize-hlsl")
            pipeline.spirvOptions.emplace_back("--before-hlsl-legalization");
        const std::vector<SpirvFlag> preset = passesOfPreset(flag);
        for (const SpirvFlag &each : preset.empty() ? std::vector{flag} : preset) {
            if (std::optional<Failure> failure = check(each))
                return failure;
            if (std::ranges::find(options, each.name) != options.end())
                pipeline.spirvOptions.push_back(argumentFor(each));
            else
                pipeline.passes.push_back({.id = NodeId{++pipeline.lastId},
                                           .name = each.name,
                                           .parameters = each.value,
                                           .sourceIndex = ++count,
                                           .stage = Stage::OptimiseSpirv});
        }
    }
    return std::nullopt;
}

std::optional<Failure> checkPasses(const Pipeline &pipeline) {
    for (const SpirvFlag &flag : flagsOf(pipeline))
        if (std::optional<Failure> failure = check(flag))
            return failure;
    return std::nullopt;
}

std::vector<std::string> passNames() {
    std::vector<std::string> names;
    for (const CataloguedPass &pass : catalogue())
        names.push_back(pass.name);
    return names;
}

} // namespace irscope::spirv
