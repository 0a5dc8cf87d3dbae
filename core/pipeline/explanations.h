/// Short descriptions of what each pass does, to show to the user.
#pragma once

#include "model/pass_tree.h"

#include <span>
#include <string_view>

namespace irscope {

struct PassDescription {
    enum class Source : std::uint8_t { Other, Own };

    std::string_view pass;
    std::string_view text;
    Source source = Source::Other;
};

/// Returns one of two tables: spirv-opt's, whose names overlap with LLVM's, or LLVM's for other languages.
[[nodiscard]] std::span<const PassDescription> passDescriptionsFor(Language language);

/// Returns the pass's description, or an empty string. Parameters in angle brackets are ignored.
[[nodiscard]] std::string_view explain(std::string_view pass, Language language = Language::Llvm);
/// `ofProgram` are the passes of MLIR, which come with their program's descriptions.
[[nodiscard]] std::string_view explain(const PassNode &node, std::span<const CataloguedPass> ofProgram = {});

/// Returns true for irscope's own passes, for which `opt` needs irscope's plugin.
[[nodiscard]] bool isOwnPass(std::string_view pass);

} // namespace irscope
