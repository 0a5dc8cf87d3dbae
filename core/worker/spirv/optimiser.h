/// The optimiser of SPIRV-Tools, set up as spirv-opt sets it up.
#pragma once

#include "pipeline/spirv_flags.h"
#include "worker/spirv/binary.h"

namespace irscope::spirv {

/// The passes of -O, -Os or --legalize-hlsl; none for any other flag.
[[nodiscard]] std::vector<SpirvFlag> passesOfPreset(const SpirvFlag &flag);

/// The flags that are no passes, but say how passes run or how modules are judged.
[[nodiscard]] std::vector<std::string> optionNames();

/// What is wrong with the flag of a pass or an option, if anything is.
[[nodiscard]] std::optional<std::string> flagError(const SpirvFlag &flag);

/// `rules`, as far as the options among the flags do not say otherwise.
[[nodiscard]] ValidationRules validationRulesFor(const std::vector<SpirvFlag> &flags,
                                                 ValidationRules rules = {});

struct Optimised {
    std::optional<Words> words; ///< Nothing if a pass failed.
    std::string messages;
};

/// Runs the passes among the flags, under the options among them. Validates nothing.
[[nodiscard]] Optimised optimise(const Words &words, const std::vector<SpirvFlag> &flags,
                                 const ValidationRules &rules);

} // namespace irscope::spirv
