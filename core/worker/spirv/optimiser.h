/// Runs the optimiser of SPIRV-Tools with the flags of spirv-opt.
#pragma once

#include "pipeline/spirv_flags.h"
#include "worker/spirv/binary.h"

namespace irscope::spirv {

/// Returns the passes of -O, -Os or --legalize-hlsl, and none for any other flag.
[[nodiscard]] std::vector<SpirvFlag> passesOfPreset(const SpirvFlag &flag);

/// Returns the names of the flags that are not passes, but options of the optimiser or the validator.
[[nodiscard]] std::vector<std::string> optionNames();

/// Returns an error message if the flag is unknown or has a bad value.
[[nodiscard]] std::optional<std::string> flagError(const SpirvFlag &flag);

/// Returns `rules` with the validator options among `flags` applied.
[[nodiscard]] ValidationRules validationRulesFor(const std::vector<SpirvFlag> &flags,
                                                 ValidationRules rules = {});

struct Optimised {
    std::optional<Words> words; ///< Nothing if a pass failed.
    std::string messages;
};

/// Runs the passes in `flags` with the options in `flags`. It does not validate.
[[nodiscard]] Optimised optimise(const Words &words, const std::vector<SpirvFlag> &flags,
                                 const ValidationRules &rules);

} // namespace irscope::spirv
