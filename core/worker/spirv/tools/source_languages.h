/// Hides the language of OpSource from a SPIRV-Tools that is too old to know it, as Debian 12's is for Slang.
/// No pass reads that word, so it is taken out before each call of the library, and put back into the result.
#pragma once

#include "worker/spirv/words.h"

namespace irscope::spirv {

class HiddenLanguages {
public:
    explicit HiddenLanguages(const Words &module);

    /// Returns the module with the language Unknown in place of each newer one.
    [[nodiscard]] const Words &words() const { return languages_.empty() ? original_ : hidden_; }
    /// These put the languages back into what a pass or the disassembler has made of `words()`.
    void restore(Words &module) const;
    void restore(std::string &disassembly) const;

private:
    const Words &original_;
    Words hidden_;
    std::vector<std::uint32_t> languages_; ///< Of each OpSource; empty if none is hidden.
};

/// Returns SPIR-V text in which newer languages are written as numbers. Lines and columns stay as they are.
[[nodiscard]] std::string withNumberedLanguages(std::string text);

} // namespace irscope::spirv
