/// The tables behind `explainToken`.
#pragma once

#include <span>
#include <string_view>

namespace irscope {

struct GlossaryTerm {
    /// The words that share the sentence, separated by spaces. `fcmp/ult` is `ult` within an `fcmp`.
    std::string_view words;
    std::string_view sentence;
};

[[nodiscard]] std::span<const GlossaryTerm> llvmTerms();
[[nodiscard]] std::span<const GlossaryTerm> spirvTerms();

} // namespace irscope
