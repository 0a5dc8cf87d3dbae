#include "pipeline/llvm_options.h"

#include <algorithm>

namespace irscope {
namespace {

using Options = std::vector<std::string>;

/// A word without a dash is the value of the option before it, and is left out with that option.
Options without(const Options &options, std::initializer_list<std::string_view> names) {
    Options rest;
    bool keeps = true;
    for (const std::string &word : options) {
        if (const std::string_view name = optionName(word); !name.empty())
            keeps = std::ranges::count(names, name) == 0;
        if (keeps)
            rest.push_back(word);
    }
    return rest;
}

Options withoutInputOptions(const Options &options) {
    return without(options, {"mtriple", "data-layout", "strip-debug", "strip-named-metadata"});
}

} // namespace

std::string_view optionName(std::string_view word) {
    if (!word.starts_with('-'))
        return {};
    word.remove_prefix(word.starts_with("--") ? 2 : 1);
    return word.substr(0, word.find('='));
}

bool hasOption(const Options &options, std::string_view name) {
    return std::ranges::count(options, name, optionName) > 0;
}

bool bisects(const Options &options) {
    return hasOption(options, "opt-bisect-limit") || hasOption(options, "opt-bisect");
}

Options optionsForOptOnExport(const Options &options) {
    // opt would append the features to each function's a second time.
    return without(withoutInputOptions(options),
                   {"mattr", "opt-bisect", "opt-bisect-limit", "opt-bisect-verbose",
                    "opt-bisect-print-ir-path", "opt-disable"});
}

Options optionsForLlcOnExport(const Options &options) {
    return without(withoutInputOptions(options),
                   {"aa-pipeline", "codegen-opt-level", "disable-builtin", "disable-loop-unrolling",
                    "enable-builtin", "enable-loopfusion"});
}

} // namespace irscope
