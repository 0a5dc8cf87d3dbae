/// Picks from a list of LLVM's command-line options, for the opt and llc commands that repeat a run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irscope {

/// "mtriple" for "-mtriple=x" or "--mtriple". Empty for a word that is no option.
[[nodiscard]] std::string_view optionName(std::string_view word);

[[nodiscard]] bool hasOption(const std::vector<std::string> &options, std::string_view name);

/// Whether the options skip passes by their opt-bisect numbers.
[[nodiscard]] bool bisects(const std::vector<std::string> &options);

/// The options for opt on a module exported from the run. Left out are those that have already changed the
/// module, and those that skip passes, since such a command chooses its passes with -opt-bisect.
[[nodiscard]] std::vector<std::string> optionsForOptOnExport(const std::vector<std::string> &options);

/// The options for llc on a module exported from the run: all but those that act only on opt's part of it.
[[nodiscard]] std::vector<std::string> optionsForLlcOnExport(const std::vector<std::string> &options);

} // namespace irscope
