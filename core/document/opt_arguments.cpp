#include "document/opt_arguments.h"

#include "document/changes.h"
#include "io/installation.h"
#include "io/paths.h"
#include "io/shell.h"
#include "pipeline/llvm_options.h"

#include <QRegularExpression>

namespace irscope {
namespace {

using Words = std::vector<std::string>;

bool matches(std::string_view word, const QString &pattern) {
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern))
        .match(QString::fromUtf8(word))
        .hasMatch();
}

struct Command {
    Words arguments;
    bool namesOpt = false;
};

/// Returns the first opt command in a shell pipeline, or the arguments if `text` starts with an option.
std::optional<Command> findCommand(const std::string &text) {
    static const QRegularExpression runPrefix(R"((^|\\)\s*(;+|//|#)?\s*RUN:|\\\r?\n)");
    Words words;
    for (const QString &word : shellSplit(QString::fromStdString(text).replace(runPrefix, " ")))
        words.push_back(word.toStdString());
    const auto opt = std::ranges::find_if(
        words, [](const std::string &word) { return matches(word, R"((.*/)?opt(-\d+)?)"); });
    const bool isBare = !words.empty() && words.front().starts_with('-');
    if (!isBare && (opt == words.end() || words.size() == 1))
        return std::nullopt;
    const auto first = isBare ? words.begin() : std::next(opt);
    const auto last = std::find_if(first, words.end(),
                                   [](const std::string &word) { return matches(word, R"(\|.*|&&|;)"); });
    return Command{{first, last}, !isBare};
}

} // namespace

OptArgument takeOptArgument(std::span<const std::string> &words) {
    using enum OptArgument::Kind;
    std::string word = words.front();
    words = words.subspan(1);
    const std::string name(optionName(word));
    // Only the worker knows which LLVM options take a value, but a number is unlikely to be a file name.
    if (word.find('=') == std::string::npos && !words.empty() &&
        (matches(name, "passes|p|o|load-pass-plugin|mtriple|data-layout|aa-pipeline|mcpu|mattr") ||
         matches(words.front(), R"(-?\d+)"))) {
        word += '=' + words.front();
        words = words.subspan(1);
    }
    const std::size_t equals = word.find('=');
    const std::string value = equals == std::string::npos ? "" : word.substr(equals + 1);
    if (name == "passes" || name == "p")
        return {Passes, value};
    if (matches(name, "O[0-3sz]"))
        return {Passes, "default<" + name + '>'};
    if (name == "load-pass-plugin")
        return {Plugin, value};
    if (name == "verify-each")
        return {matches(value, "0|false") ? Output : VerifyEach};
    if (matches(name, "S|f|o|disable-output"))
        return {Output};
    return {LlvmOption, word};
}

bool applyOptCommand(Settings &settings, const std::string &text) {
    const std::optional<Command> command = findCommand(text);
    if (!command)
        return false;
    // A full command replaces the passes and LLVM options. Bare arguments replace only what they mention.
    std::optional<std::string> passes;
    if (command->namesOpt) {
        passes = "";
        settings.llvmOptions.clear();
    }
    Words options;
    for (std::span words = command->arguments; !words.empty();) {
        if (optionName(words.front()).empty()) { // A file or a redirection.
            words = words.subspan(1);
            continue;
        }
        const auto [kind, value] = takeOptArgument(words);
        if (kind == OptArgument::Kind::Passes)
            passes = value;
        if (kind == OptArgument::Kind::LlvmOption)
            options.push_back(value);
        settings.verifyEach |= kind == OptArgument::Kind::VerifyEach;
        // The worker has irscope's own passes built in.
        if (kind == OptArgument::Kind::Plugin && "-load-pass-plugin=" + value != ownPluginFlag()) {
            const std::string path = absolutePath(QString::fromStdString(value)).toStdString();
            if (std::ranges::count(settings.plugins, path) == 0)
                settings.plugins.push_back(path);
        }
    }
    if (!options.empty())
        settings.llvmOptions = options;
    if (passes)
        changePipelineText(settings, *passes);
    return true;
}

} // namespace irscope
