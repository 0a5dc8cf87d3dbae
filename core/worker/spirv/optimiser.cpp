#include "worker/spirv/optimiser.h"

#include "worker/spirv/library.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <spirv-tools/optimizer.hpp>

namespace irscope::spirv {
namespace {

/// Registers a pass or sets an option. Returns false if the flag is invalid.
bool apply(const SpirvFlag &flag, spvtools::Optimizer &optimizer, spvtools::OptimizerOptions &options) {
    if (flag.name == "target-env")
        return environmentNamed(flag.value).has_value();
    if (flag.name == "max-id-bound") {
        std::uint32_t bound = 0;
        const bool isBound = llvm::to_integer(flag.value, bound, 10) && bound >= kDefaultMaxIdBound;
        options.set_max_id_bound(bound);
        return isBound;
    }
    if (flag.name == "preserve-bindings")
        options.set_preserve_bindings(true);
    if (flag.name == "preserve-spec-constants")
        options.set_preserve_spec_constants(true);
    if (flag.name != "loop-peeling-threshold" && llvm::is_contained(optionNames(), flag.name))
        return flag.value.empty();
    return optimizer.RegisterPassFromFlag(argumentFor(flag));
}

} // namespace

std::vector<SpirvFlag> passesOfPreset(const SpirvFlag &flag) {
    if ((flag.name != "O" && flag.name != "Os" && flag.name != "legalize-hlsl") || !flag.value.empty())
        return {};
    spvtools::Optimizer optimizer(newestEnvironment);
    optimizer.RegisterPassFromFlag(argumentFor(flag));
    std::vector<SpirvFlag> passes;
    for (const char *name : optimizer.GetPassNames())
        passes.emplace_back(flagFrom(std::string("--") + name)).column = flag.column;
    return passes;
}

std::vector<std::string> optionNames() {
    std::vector<std::string> names = relaxationNames();
    names.insert(names.end(),
                 {"loop-peeling-threshold", "max-id-bound", "preserve-bindings", "preserve-spec-constants",
                  "skip-validation", "target-env", "validate-after-all"});
    return names;
}

std::optional<std::string> flagError(const SpirvFlag &flag) {
    std::string messages;
    spvtools::Optimizer optimizer(newestEnvironment);
    optimizer.SetMessageConsumer(collectInto(messages));
    spvtools::OptimizerOptions options;
    if (apply(flag, optimizer, options))
        return std::nullopt;
    return messages.empty() ? "--" + flag.name + " does not take the value '" + flag.value + "'" : messages;
}

ValidationRules validationRulesFor(const std::vector<SpirvFlag> &flags, ValidationRules rules) {
    for (const SpirvFlag &flag : flags) {
        if (flag.name == "target-env")
            rules.environment = flag.value;
        else if (llvm::is_contained(relaxationNames(), flag.name))
            rules.relaxations.push_back(flag.name);
    }
    return rules;
}

Optimised optimise(const Words &words, const std::vector<SpirvFlag> &flags, const ValidationRules &rules) {
    Optimised result;
    spvtools::Optimizer optimizer(environmentNamed(rules.environment).value_or(newestEnvironment));
    optimizer.SetMessageConsumer(collectInto(result.messages));
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    Words output;
    if (llvm::all_of(flags, [&](const SpirvFlag &flag) { return apply(flag, optimizer, options); }) &&
        optimizer.Run(words.data(), words.size(), &output, options))
        result.words = std::move(output);
    return result;
}

} // namespace irscope::spirv
