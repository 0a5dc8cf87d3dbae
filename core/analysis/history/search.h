/// Finds the steps at which a text appears in a function or global, or disappears from it.
#pragma once

#include "model/trace.h"

#include <functional>
#include <string>
#include <vector>

namespace irscope {

/// A step that changed how many lines of a function or global contain the text.
struct SearchMatch {
    StepIndex step{};
    ValueId global{};
    std::uint32_t before = 0;
    std::uint32_t after = 0;
    /// The first line that gained the text or, if there are fewer now, that lost it.
    std::string line;
    ValueId block{};
    ValueId value{};

    /// Returns true if the text occurs on only one side of the step.
    [[nodiscard]] bool appearsOrDisappears() const { return before == 0 || after == 0; }
    /// Returns "appears", "disappears", "more" or "fewer".
    [[nodiscard]] const char *kind() const {
        return before == 0 ? "appears" : after == 0 ? "disappears" : after > before ? "more" : "fewer";
    }
};

struct TextSearch {
    std::string
        text; ///< Matched within one line, ignoring ASCII case. It may use short names, as in `std::sort`.
    ValueId global{}; ///< None for the whole module.
    StepIndex last{};
};

/// Returns the matches in step order. The callback `goOn` gets the fraction done; false cancels the search.
[[nodiscard]] std::vector<SearchMatch> searchSteps(const Trace &trace, const TextSearch &search,
                                                   const std::function<bool(double)> &goOn = {});

} // namespace irscope
