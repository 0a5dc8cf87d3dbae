#include "document/languages.h"

#include "protocol/input_detection.h"

#include <QRegularExpression>

#include <algorithm>

namespace irscope {
namespace {

/// The number of characters to inspect, which is enough for a licence in comments.
constexpr qsizetype openingSize = 1 << 16;

/// Returns the start of the text, with comments and the insides of string literals blanked.
QString codeOf(const QString &text) {
    QString code;
    int state = 0;
    for (QString line : text.left(openingSize).split('\n')) {
        for (const Token &token : tokenizeSource(line.toLatin1().toStdString(), SourceLanguage::Cxx, state))
            if (token.kind == Token::Kind::Comment ||
                (token.kind == Token::Kind::String && line[token.begin] == '"'))
                line.replace(token.begin, token.length, QString(token.length, ' '));
        code.append(line).append('\n');
    }
    return code;
}

bool matches(const QString &text, const char *pattern) {
    return text.contains(QRegularExpression(pattern, QRegularExpression::MultilineOption));
}

const char *stageOfShader(const QString &text) {
    const QString code = codeOf(text);
    for (const auto &[stage, pattern] :
         {std::pair("mesh", R"(\bSetMeshOutputsEXT\b)"),
          {"task", R"(\bEmitMeshTasksEXT\b)"},
          {"comp", R"(\b(local_size_[xyz]|gl_(Global|Local)Invocation|gl_WorkGroup))"},
          {"geom", R"(\bEmitVertex\b)"},
          {"tese", R"(\bgl_TessCoord\b)"},
          {"tesc", R"(\bgl_TessLevel)"},
          {"vert", R"(\bgl_(Position|VertexIndex)\b)"},
          {"frag", R"(\bgl_Frag|\bdiscard\b|(^|\)|flat)\s*out\s)"}})
        if (matches(code, pattern))
            return stage;
    return "comp";
}

} // namespace

SourceLanguage sourceLanguageOf(const Input &input) {
    if (!input.isSource() && input.language() == Language::Spirv)
        return SourceLanguage::Spirv;
    if (input.format == Input::Format::Slang || input.format == Input::Format::Hip)
        return input.format == Input::Format::Hip ? SourceLanguage::Cuda : SourceLanguage::Hlsl;
    const auto *const found = std::ranges::find(inputLanguages, input.format, &InputLanguage::format);
    return found == inputLanguages.end() ? SourceLanguage::Plain : found->language;
}

const InputLanguage *guessLanguage(const QString &text) {
    using enum SourceLanguage;
    if (isMlir(text.left(openingSize).toStdString()))
        return std::ranges::find(inputLanguages, Mlir, &InputLanguage::language);
    const QString code = codeOf(text);
    // The first match decides, so each language comes before those whose signs it may also have.
    for (const auto &[language, pattern] :
         {std::pair(Llvm, R"(^[\h\x{FEFF}]*((define|declare)\h.*@.*\(|target\h(triple|datalayout)\h*=|)"
                          R"(source_filename\h*=|; ModuleID|@\S+\h=\h))"),
          {Glsl, R"(^\h*#\h*version\h+\d|\bgl_[A-Z]|^\h*layout\h*\(.*\)\s*(in|out|uniform|buffer)\b)"},
          {Hlsl, R"(\[\s*numthreads\s*\(|:\s*(SV_[A-Z]|register\s*\())"},
          {Cuda, R"(\b__(global|device)__\b)"},
          {Rust, R"(\bfn\s+\w+\s*[(<])"},
          {OpenCl, R"(\b(__kernel|kernel\s+void|get_(global|local)_id)\b)"},
          {Cxx, R"(\w::\w|\btemplate\s*<|\b(class|namespace)\s+\w+\s*[{:]|\busing\s+\w+\s*[=\w]|)"
                R"(^\h*#\h*include\h*<\w+>|\b(noexcept|static_cast|virtual)\b|\b(public|private):|)"
                R"(\bauto\s*&|^\w[\w *]*\(([^()]*,)?\s*(const\s+)?\w+\s*&\s*\w+\s*[,)])"},
          {C, R"(^\h*#\h*(include|define)\b|^\h*(\w+[\s*]+)*(void|char|short|int|long|float|double|unsigned|)"
              R"(bool|\w+_t|struct\s+\w+)[\s*]+\w+\s*\([^;{]*\)\s*\{)"}})
        if (matches(code, pattern))
            return std::ranges::find(inputLanguages, language, &InputLanguage::language);
    return nullptr;
}

Input inputFromText(const QString &stem, const QString &text, const InputLanguage &language) {
    const char *suffix = language.format == Input::Format::Glsl ? stageOfShader(text) : language.suffix;
    return {stem.toStdString() + '.' + suffix, "", language.format, text.toStdString()};
}

} // namespace irscope
