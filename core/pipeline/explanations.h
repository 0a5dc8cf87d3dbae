/// What each pass does, in a sentence or two of plain words.
#pragma once

#include "model/pass_tree.h"

#include <span>
#include <string_view>

namespace irscope {

struct Explanation {
    enum class Source : std::uint8_t { Other, Own };

    std::string_view pass;
    std::string_view text;
    Source source = Source::Other;
};

/// spirv-opt's passes have names of their own, some of which LLVM uses too. All others count as LLVM's.
[[nodiscard]] std::span<const Explanation> explanationsFor(Language language);

/// Empty for a pass that has none. Parameters in angle brackets are ignored.
[[nodiscard]] std::string_view explain(std::string_view pass, Language language = Language::Llvm);
[[nodiscard]] std::string_view explain(const PassNode &node);

/// Whether `opt` needs irscope's plugin for it.
[[nodiscard]] bool isOwnPass(std::string_view pass);

} // namespace irscope
