#include "worker/spirv/tools/options.h"

#include <llvm/ADT/STLExtras.h>

namespace irscope::spirv {

bool isPreset(const SpirvFlag &flag) {
    return (flag.name == "O" || flag.name == "Os" || flag.name == "legalize-hlsl") && flag.value.empty();
}

const std::vector<std::string> &optionNames() {
    static const std::vector<std::string> all = [] {
        std::vector<std::string> names(relaxationNames.begin(), relaxationNames.end());
        llvm::append_values(names, "loop-peeling-threshold", "max-id-bound", "preserve-bindings",
                            "preserve-spec-constants", "skip-validation", "target-env", "validate-after-all");
        return names;
    }();
    return all;
}

bool isOption(const SpirvFlag &flag) {
    return llvm::is_contained(optionNames(), flag.name);
}

ValidationRules validationRulesFor(const std::vector<SpirvFlag> &flags) {
    ValidationRules rules;
    for (const SpirvFlag &flag : flags) {
        if (flag.name == "target-env")
            rules.environment = flag.value;
        else if (llvm::is_contained(relaxationNames, flag.name))
            rules.relaxations.push_back(flag.name);
        else if (flag.name == "legalize-hlsl")
            rules.relaxations.emplace_back("before-hlsl-legalization");
    }
    return rules;
}

} // namespace irscope::spirv
