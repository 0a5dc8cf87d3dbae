/// Finds the steps at which a text appears in a function or global, or disappears from it.
#pragma once

#include "model/trace.h"

#include <functional>
#include <string>
#include <vector>

namespace irscope {

/// A step after which another number of a part's lines hold the text.
struct SearchMatch {
    StepIndex step{};
    ValueId global{};
    std::uint32_t before = 0;
    std::uint32_t after = 0;
    /// The first line that gained the text or, if there are fewer now, that lost it.
    std::string line;
    ValueId block{};
    ValueId value{};

    /// Whether the text is there on only one side of the step.
    [[nodiscard]] bool appearsOrDisappears() const { return before == 0 || after == 0; }
    /// "appears", "disappears", "more" or "fewer".
    [[nodiscard]] const char *kind() const {
        return before == 0 ? "appears" : after == 0 ? "disappears" : after > before ? "more" : "fewer";
    }
};

struct TextSearch {
    std::string text; ///< Found within one line, whatever the case of its ASCII letters.
    ValueId global{}; ///< None for the whole module.
    StepIndex last{};
};

/// In the order of the steps. `goOn` is told now and then what share is done, and ends the search with false.
[[nodiscard]] std::vector<SearchMatch> searchSteps(const Trace &trace, const TextSearch &search,
                                                   const std::function<bool(double)> &goOn = {});

} // namespace irscope
