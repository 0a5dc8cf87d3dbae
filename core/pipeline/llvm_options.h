/// Filters LLVM's command-line options, for the opt and llc commands that reproduce a run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irscope {

/// Returns "mtriple" for "-mtriple=x" or "--mtriple"; empty for a word that is not an option.
[[nodiscard]] std::string_view optionName(std::string_view word);

[[nodiscard]] bool hasOption(const std::vector<std::string> &options, std::string_view name);

/// Returns true if the options skip passes by their opt-bisect numbers.
[[nodiscard]] bool bisects(const std::vector<std::string> &options);

/// Returns the options for running opt on an exported module. Omits options that have already changed the
/// module, and options that skip passes, since such a command chooses its passes with -opt-bisect.
[[nodiscard]] std::vector<std::string> optionsForOptOnExport(const std::vector<std::string> &options);

/// Returns the options for running llc on an exported module. Omits options that affect only opt.
[[nodiscard]] std::vector<std::string> optionsForLlcOnExport(const std::vector<std::string> &options);

} // namespace irscope
