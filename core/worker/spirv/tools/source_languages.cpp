#include "worker/spirv/tools/source_languages.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <array>

namespace irscope::spirv {
namespace {

constexpr std::uint32_t firstNewLanguage = 8;
constexpr std::array<llvm::StringRef, 6> newLanguages = {"HERO_C", "NZSL", "WGSL", "Slang", "Zig", "Rust"};

/// Returns the position of the language of each OpSource.
std::vector<std::size_t> languageWordsOf(const Words &module) {
    std::vector<std::size_t> positions;
    for (std::size_t at = headerWords; at + 1 < module.size();) {
        const spv::Op opcode = opcodeOf({&module[at], 1});
        if (opcode == spv::Op::OpFunction)
            break;
        if (opcode == spv::Op::OpSource)
            positions.push_back(at + 1);
        at += std::max(module[at] >> spv::WordCountShift, 1U);
    }
    return positions;
}

/// Replaces the language of each OpSource that is not in a string or a comment.
void replaceLanguages(std::string &text, const auto &replacementOf) {
    constexpr llvm::StringRef opcode = "OpSource";
    const std::size_t last = text.rfind(opcode);
    std::size_t grown = 0;
    for (std::size_t at = 0; last != std::string::npos && at <= last + grown && at < text.size(); ++at) {
        llvm::StringRef rest = llvm::StringRef(text).substr(at);
        if (text[at] == ';') {
            at = std::min(text.find('\n', at), text.size());
        } else if (text[at] == '"') {
            for (++at; at < text.size() && text[at] != '"'; ++at)
                at += text[at] == '\\';
        } else if (rest.consume_front(opcode) && rest.ltrim(" \t").size() < rest.size()) {
            const llvm::StringRef old = rest.ltrim(" \t").take_until([](char c) { return c <= ' '; });
            const std::string replacement = replacementOf(old);
            grown += replacement.size();
            text.replace(old.data() - text.data(), old.size(), replacement);
        }
    }
}

} // namespace

HiddenLanguages::HiddenLanguages(const Words &module) : original_(module) {
    const std::vector<std::size_t> positions = languageWordsOf(module);
    if (std::ranges::all_of(positions, [&](std::size_t at) { return module[at] < firstNewLanguage; }))
        return;
    hidden_ = module;
    for (const std::size_t at : positions) {
        languages_.push_back(module[at]);
        if (module[at] >= firstNewLanguage)
            hidden_[at] = 0;
    }
}

// Passes keep every OpSource in its order, or remove them all.
void HiddenLanguages::restore(Words &module) const {
    const std::vector<std::size_t> positions = languageWordsOf(module);
    for (std::size_t i = 0; i < std::min(positions.size(), languages_.size()); ++i)
        module[positions[i]] = languages_[i];
}

void HiddenLanguages::restore(std::string &disassembly) const {
    if (languages_.empty())
        return;
    std::size_t next = 0;
    replaceLanguages(disassembly, [&](llvm::StringRef printed) {
        const std::uint32_t language = next < languages_.size() ? languages_[next++] : 0;
        if (language < firstNewLanguage)
            return printed.str();
        const std::size_t index = language - firstNewLanguage;
        return index < newLanguages.size() ? newLanguages.at(index).str() : '!' + std::to_string(language);
    });
}

std::string withNumberedLanguages(std::string text) {
    replaceLanguages(text, [](llvm::StringRef name) {
        const auto *const known = std::ranges::find(newLanguages, name);
        if (known == newLanguages.end())
            return name.str();
        std::string number = '!' + std::to_string(firstNewLanguage + (known - newLanguages.begin()));
        number.resize(name.size(), ' ');
        return number;
    });
    return text;
}

} // namespace irscope::spirv
