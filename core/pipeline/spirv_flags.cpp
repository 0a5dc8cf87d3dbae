#include "pipeline/spirv_flags.h"

#include <algorithm>

namespace irscope {
namespace {

constexpr std::string_view space = " \t\r\n";

Failure failAt(std::size_t offset, const std::string &cause) {
    return {"pipeline, column " + std::to_string(offset + 1) + ": " + cause};
}

/// Takes the word that starts at `at`, without its quotes.
Result<std::string> takeWord(std::string_view text, std::size_t &at) {
    std::string word;
    for (; at < text.size() && space.find(text[at]) == space.npos; ++at) {
        if (text[at] != '"' && text[at] != '\'') {
            word += text[at];
            continue;
        }
        const std::size_t close = text.find(text[at], at + 1);
        if (close == text.npos)
            return failAt(at, "this quote is never closed");
        word += text.substr(at + 1, close - at - 1);
        at = close;
    }
    return word;
}

bool isValue(const std::string &word) {
    return word.find_first_of("0123456789") == 0 || word.starts_with("vulkan") || word.starts_with("spv") ||
           word.starts_with("open");
}

} // namespace

SpirvFlag flagFrom(const std::string &argument) {
    const std::size_t equals = std::min(argument.find('='), argument.size());
    return {argument.substr(2, equals - 2), argument.substr(std::min(equals + 1, argument.size()))};
}

Result<std::vector<SpirvFlag>> parseFlags(std::string_view text) {
    std::vector<SpirvFlag> flags;
    for (std::size_t at = 0; (at = text.find_first_not_of(space, at)) != text.npos;) {
        const std::size_t begin = at;
        const Result<std::string> word = takeWord(text, at);
        if (!word)
            return word.failure();
        if (*word == "-O" || *word == "-Os")
            flags.push_back({word->substr(1), "", begin + 1});
        else if (word->starts_with("--"))
            flags.emplace_back(flagFrom(*word)).column = begin + 1;
        else if (isValue(*word) && !flags.empty() && flags.back().value.empty())
            flags.back().value = *word;
        else
            return failAt(begin, "'" + *word +
                                     "' is not a flag of spirv-opt. SPIR-V takes -O, -Os and flags "
                                     "with two dashes, such as --merge-blocks, with spaces between them");
    }
    return flags;
}

std::string argumentFor(const SpirvFlag &flag) {
    // This is the only pass of a preset whose flag differs from its name.
    const std::string name = flag.name == "interp-fixup" ? "interpolate-fixup" : flag.name;
    return (name == "O" || name == "Os" ? "-" : "--") + name + (flag.value.empty() ? "" : '=' + flag.value);
}

std::string printFlags(const std::vector<SpirvFlag> &flags) {
    std::string text;
    for (SpirvFlag flag : flags) {
        if (flag.value.find_first_of(space) != std::string::npos)
            flag.value = '"' + flag.value + '"';
        text += (text.empty() ? "" : " ") + argumentFor(flag);
    }
    return text;
}

std::vector<SpirvFlag> flagsOf(const Pipeline &pipeline) {
    std::vector<SpirvFlag> flags;
    std::ranges::transform(pipeline.spirvOptions, std::back_inserter(flags), flagFrom);
    for (const PassNode &node : pipeline.passes)
        if (node.enabled && node.stage == Stage::OptimiseSpirv)
            flags.push_back({node.name, node.parameters});
    return flags;
}

} // namespace irscope
