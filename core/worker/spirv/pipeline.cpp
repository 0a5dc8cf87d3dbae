#include "worker/spirv/pipeline.h"

#include "base/suggestion.h"
#include "pipeline/explanations.h"
#include "worker/spirv/tools/options.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <map>

namespace irscope::spirv {
namespace {

std::optional<Failure> check(const SpirvFlag &flag) {
    const std::optional<std::string> reason = tools().flagError(flag);
    if (!reason)
        return std::nullopt;
    const std::string prefix =
        flag.column == 0 ? "pipeline: " : "pipeline, column " + std::to_string(flag.column) + ": ";
    if (!reason->starts_with(unknownFlag))
        return Failure{prefix + *reason};
    std::vector<std::string> known = {"-O", "-Os", "--legalize-hlsl"};
    for (const std::vector<std::string> &names : {passNames(), optionNames()})
        for (const std::string &name : names)
            known.push_back("--" + name);
    return Failure{prefix + "'--" + flag.name + "' is not a pass or option of spirv-opt that irscope takes." +
                   suggestion("--" + flag.name, known)};
}

/// The library has no list of its passes. A flag that is missing here can still be typed.
constexpr llvm::StringLiteral withoutParameters =
    "amd-ext-to-khr ccp cfg-cleanup code-sink combine-access-chains compact-ids convert-local-access-chains "
    "convert-relaxed-to-half copy-propagate-arrays descriptor-scalar-replacement eliminate-dead-branches "
    "eliminate-dead-code-aggressive eliminate-dead-const eliminate-dead-functions "
    "eliminate-dead-input-components eliminate-dead-inserts eliminate-dead-members eliminate-dead-variables "
    "eliminate-insert-extract eliminate-local-multi-store eliminate-local-single-block "
    "eliminate-local-single-store fix-func-call-param fix-storage-class flatten-decorations "
    "fold-spec-const-op-composite freeze-spec-const graphics-robust-access if-conversion "
    "inline-entry-points-exhaustive inline-entry-points-opaque interp-fixup local-redundancy-elimination "
    "loop-invariant-code-motion loop-peeling loop-unroll loop-unswitch merge-blocks merge-return "
    "private-to-local redundancy-elimination relax-float-ops remove-dont-inline remove-duplicates "
    "remove-unused-interface-variables replace-desc-array-access-using-var-index replace-invalid-opcode "
    "simplify-instructions spread-volatile-semantics ssa-rewrite strength-reduction strip-debug "
    "strip-nonsemantic unify-const upgrade-memory-model vector-dce workaround-1209 wrap-opkill";

} // namespace

std::optional<Failure> appendPasses(Pipeline &pipeline, const std::string &flags) {
    const Result<std::vector<SpirvFlag>> typed = parseFlags(flags);
    if (!typed)
        return typed.failure();
    pipeline.spirvOptions.clear();
    std::uint32_t count = 0;
    for (const SpirvFlag &flag : *typed) {
        // As in spirv-opt, since what HLSL compilers make is not valid until it is legalised.
        if (flag.name == "legalize-hlsl")
            pipeline.spirvOptions.emplace_back("--before-hlsl-legalization");
        for (const SpirvFlag &each : isPreset(flag) ? tools().passesOfPreset(flag) : std::vector{flag}) {
            if (std::optional<Failure> failure = check(each))
                return failure;
            if (isOption(each))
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

std::vector<CataloguedPass> catalogue() {
    std::map<std::string, const char *> parametersOf = {
        {"convert-to-sampled-image", "SET:BINDING ..."},
        {"loop-fission", "REGISTERS"},
        {"loop-fusion", "REGISTERS"},
        {"loop-unroll-partial", "FACTOR"},
        {"reduce-load-size", "THRESHOLD"},
        {"scalar-replacement", "LIMIT"},
        {"set-spec-const-default-value", "ID:VALUE ..."},
    };
    for (const llvm::StringRef name : llvm::split(withoutParameters, ' '))
        if (!linkedTools().flagError({name.str()}))
            parametersOf.emplace(name.str(), "");
    std::vector<CataloguedPass> passes;
    passes.reserve(parametersOf.size());
    for (const auto &[name, parameters] : parametersOf)
        passes.push_back(
            {name, parameters, Level::Module, std::string(explain(name, Language::Spirv)), Language::Spirv});
    return passes;
}

} // namespace irscope::spirv
