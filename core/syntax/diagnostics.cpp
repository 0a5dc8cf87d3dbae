#include "syntax/diagnostics.h"

#include "base/text.h"

#include <charconv>
#include <optional>
#include <utility>

namespace irscope {
namespace {

struct Place {
    std::string_view file;
    int line = 0;
    int column = 0;
};

/// Removes a final ":NUMBER" from the text, and returns the number; 0 if there is none.
int takeLastNumber(std::string_view &text) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos || !isAllDigits(text.substr(colon + 1)))
        return 0;
    int value = 0;
    std::from_chars(text.data() + colon + 1, text.data() + text.size(), value);
    text = text.substr(0, colon);
    return value;
}

/// Parses "FILE:LINE" or "FILE:LINE:COLUMN".
Place placeOf(std::string_view text) {
    const int last = takeLastNumber(text);
    const int first = takeLastNumber(text);
    return first == 0 ? Place{text, last} : Place{text, first, last};
}

std::string_view withoutFolder(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

bool takePrefix(std::string_view &text, std::string_view prefix) {
    const bool matches = text.starts_with(prefix);
    text.remove_prefix(matches ? prefix.size() : 0);
    return matches;
}

class Parser {
public:
    explicit Parser(std::string_view name) : name_(withoutFolder(name)) {}

    void parse(std::string_view line) {
        if (takePrefix(line, "In file included from ")) {
            if (const Place place = placeOf(line.substr(0, line.rfind(':'))); isOwn(place))
                includeLine_ = place.line;
        } else if (!parseRustc(line) && !parseGlslang(line)) {
            parseClang(line);
        }
    }

    std::vector<Diagnostic> found;

private:
    /// The compilers have their own names for text that is piped to them.
    [[nodiscard]] bool isOwn(const Place &place) const {
        return place.line > 0 && (withoutFolder(place.file) == name_ || place.file == "<stdin>" ||
                                  place.file == "stdin" || place.file == "<anon>");
    }

    /// rustc prints the message, the place on the next line, and then the source with a label under it.
    bool parseRustc(std::string_view line) {
        const std::optional<Diagnostic> header = std::exchange(header_, std::nullopt);
        std::string_view text = withoutLeading(line, " ");
        if (header && takePrefix(text, "--> ")) {
            const Place place = placeOf(text);
            wantsLabel_ = isOwn(place);
            if (wantsLabel_)
                found.push_back({header->isError, place.line, place.column, header->message, false});
            return true;
        }
        if (wantsLabel_ && takePrefix(text, "|")) {
            if (text = withoutLeading(text, " |_-"); text.starts_with('^')) {
                wantsLabel_ = false;
                if (text = withoutLeading(text, "^- "); !text.empty() && !text.starts_with("help: "))
                    found.back().message.append(": ").append(text);
            }
            return true;
        }
        const bool isError = line.starts_with("error: ") || line.starts_with("error[");
        const std::size_t colon = line.find(": ");
        if ((!isError && !line.starts_with("warning: ")) || colon == std::string_view::npos)
            return false;
        header_ = {.isError = isError, .message = std::string(line.substr(colon + 2))};
        wantsLabel_ = false;
        return true;
    }

    bool parseGlslang(std::string_view line) {
        const bool isError = takePrefix(line, "ERROR: ");
        if (!isError && !takePrefix(line, "WARNING: "))
            return false;
        const std::size_t colon = line.find(": ");
        if (const Place place = placeOf(line.substr(0, colon));
            colon != std::string_view::npos && isOwn(place) &&
            line.find("compilation terminated") == std::string_view::npos) {
            std::string_view message = line.substr(colon + 2);
            takePrefix(message, "'' : ");
            message = withoutLeading(message.substr(0, message.find_last_not_of(' ') + 1), " ");
            found.push_back({isError, place.line, place.column, std::string(message)});
        }
        return true;
    }

    /// LLVM's parser and irscope's own messages have the same form as clang's.
    void parseClang(std::string_view line) {
        if (line.starts_with(' ')) // The line quotes the source.
            return;
        std::size_t at = std::string_view::npos;
        std::string_view level;
        for (const std::string_view word : {": error: ", ": fatal error: ", ": warning: ", ": note: "})
            if (const std::size_t position = line.find(word); position < at) {
                at = position;
                level = word;
            }
        if (level.empty())
            return;
        const Place place = placeOf(line.substr(0, at));
        if (level == ": note: ") {
            // For an error in a header's template or macro, a note names the line that used it.
            if (isOwn(place) && std::exchange(wantsNote_, false))
                found.back() = {found.back().isError, place.line, place.column, found.back().message};
            return;
        }
        Diagnostic diagnostic{level != ": warning: ", place.line, place.column,
                              std::string(line.substr(at + level.size()))};
        wantsNote_ = !isOwn(place) && place.line > 0 && includeLine_ > 0;
        if (wantsNote_)
            diagnostic = {diagnostic.isError, includeLine_, 0,
                          std::string(withoutFolder(place.file)) + ':' + std::to_string(place.line) + ": " +
                              diagnostic.message};
        if (wantsNote_ || isOwn(place))
            found.push_back(std::move(diagnostic));
    }

    std::string_view name_;
    int includeLine_ = 0;
    std::optional<Diagnostic> header_;
    bool wantsLabel_ = false;
    bool wantsNote_ = false;
};

} // namespace

std::vector<Diagnostic> diagnosticsIn(std::string_view output, std::string_view name) {
    constexpr std::size_t maxDiagnostics = 200;
    Parser parser(name);
    while (!output.empty() && parser.found.size() < maxDiagnostics)
        parser.parse(takeThrough(output, '\n'));
    return std::move(parser.found);
}

} // namespace irscope
