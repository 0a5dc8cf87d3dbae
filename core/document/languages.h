/// The languages in which a user can start typing, and finding the language of an input or of pasted text.
#pragma once

#include "protocol/settings.h"
#include "syntax/source_tokens.h"

#include <QString>

#include <array>
#include <optional>

namespace irscope {

struct InputLanguage {
    SourceLanguage language;
    Input::Format format;
    const char *key; ///< Names the language's menu items and buttons.
    const char *title;
    const char *suffix;
};

inline constexpr std::array<InputLanguage, 9> inputLanguages = {{
    {SourceLanguage::C, Input::Format::C, "C", "C", "c"},
    {SourceLanguage::Cxx, Input::Format::Cxx, "Cxx", "C++", "cpp"},
    {SourceLanguage::Rust, Input::Format::Rust, "Rust", "Rust", "rs"},
    {SourceLanguage::OpenCl, Input::Format::OpenCl, "OpenCl", "OpenCL C", "cl"},
    {SourceLanguage::Glsl, Input::Format::Glsl, "Glsl", "GLSL", "comp"},
    {SourceLanguage::Hlsl, Input::Format::Hlsl, "Hlsl", "HLSL", "hlsl"},
    {SourceLanguage::Cuda, Input::Format::Cuda, "Cuda", "CUDA", "cu"},
    {SourceLanguage::Llvm, Input::Format::Ir, "Llvm", "LLVM IR", "ll"},
    {SourceLanguage::Mlir, Input::Format::Mlir, "Mlir", "MLIR", "mlir"},
}};

/// Returns the language of the input's own text; Plain for a log or a command.
[[nodiscard]] SourceLanguage sourceLanguageOf(const Input &input);

/// Returns the language that the text is written in; null if the text does not tell.
[[nodiscard]] const InputLanguage *guessLanguage(const QString &text);

/// Returns text that has no file as an input. Its name is `stem` and a suffix, which gives a shader's stage.
[[nodiscard]] Input inputFromText(const QString &stem, const QString &text, const InputLanguage &language);

} // namespace irscope
