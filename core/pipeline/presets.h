/// The predefined pipelines, such as O2, that the user can choose from.
#pragma once

#include "model/code.h"

#include <span>
#include <string_view>

namespace irscope {

struct Preset {
    std::string_view title;
    std::string_view text;
};

[[nodiscard]] inline std::span<const Preset> presetsFor(Language language) {
    static constexpr Preset forLlvm[] = {
        {"O0", "default<O0>"},
        {"O1", "default<O1>"},
        {"O2", "default<O2>"},
        {"O3", "default<O3>"},
        {"Os", "default<Os>"},
        {"Oz", "default<Oz>"},
        {"Block layout", "function(block-layout)"},
        {"Direct resource access", "function(sroa),map-resources,direct-resource-access,deadargelim"},
        {"Lower allocations", "function(sroa),lower-allocations"},
        // Attributes tell raise-allocations which callees neither keep nor free a pointer.
        {"Raise and lower allocations",
         "function(sroa),inferattrs,cgscc(function-attrs),raise-allocations,lower-allocations"},
        {"No passes", ""},
    };
    static constexpr Preset forSpirv[] = {
        {"-O", "-O"}, {"-Os", "-Os"}, {"Legalize HLSL", "--legalize-hlsl"}, {"No passes", ""}};
    static constexpr Preset forMlir[] = {
        {"Simplify", "builtin.module(canonicalize,cse)"},
        {"Lower to LLVM",
         "builtin.module(one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,"
         "convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-scf-to-cf,canonicalize,cse,"
         "convert-to-llvm,reconcile-unrealized-casts)"},
        {"No passes", "builtin.module()"}};
    if (language == Language::Mlir)
        return forMlir;
    if (language == Language::Spirv)
        return forSpirv;
    return forLlvm;
}

} // namespace irscope
