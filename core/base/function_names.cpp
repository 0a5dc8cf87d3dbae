#include "base/function_names.h"

#include "base/text.h"

#include <charconv>

namespace irscope {
namespace {

/// Removes all that is in brackets, the qualifiers of a method, and Rust's hash.
std::string qualifiedName(std::string_view text) {
    constexpr std::string_view operatorWord = "operator";
    std::string name;
    // Rust writes a method as <Type>::f or <Type as Trait>::f.
    int depth = 0;
    bool isInType = text.starts_with('<');
    for (std::size_t at = isInType; at < text.size(); ++at) {
        const char c = text[at];
        if (depth == 0 && name.ends_with(operatorWord) && !isLetter(c) && c != '_' && c != ' ') {
            const std::size_t end = std::min(text.find_first_of("( ", at + 1), text.size());
            name += text.substr(at, end - at);
            at = end - 1;
        } else if (isInType && depth == 0 && (c == '>' || c == ' ')) {
            isInType = false;
            depth = c == ' ';
        } else if (c == '(' || c == '<' || c == '[') {
            ++depth;
        } else if (depth > 0) {
            depth -= c == ')' || c == '>' || c == ']';
        } else {
            name += c;
        }
    }
    for (const std::string_view end : {" ", " &&", " &", " volatile", " const", "::"})
        if (name.ends_with(end))
            name.resize(name.size() - end.size());
    if (const std::size_t last = name.rfind("::");
        last != std::string::npos && isRustHash(name.substr(last + 2)))
        name.resize(last);
    return name;
}

bool endsWithName(std::string_view text, std::string_view name) {
    if (!text.ends_with(name))
        return false;
    text.remove_suffix(name.size());
    return text.empty() || text.ends_with("::") || (text.ends_with(' ') && !text.ends_with(") "));
}

/// Returns the last of the identifiers that directly follow the first, each after its length.
std::string_view lastMangledIdentifier(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_of("123456789"), text.size()));
    std::string_view last;
    for (std::size_t length = 0; !text.empty() && isDigit(text.front());) {
        text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), length).ptr - text.data());
        const std::string_view part = text.substr(0, length);
        text.remove_prefix(part.size());
        last = isRustHash(part) ? last : part;
    }
    return last;
}

} // namespace

bool isRustHash(std::string_view segment) {
    constexpr std::size_t length = 17;
    return segment.size() == length && segment.front() == 'h' &&
           segment.find_first_not_of("0123456789abcdef", 1) == std::string_view::npos;
}

bool isShortNameOf(std::string_view typed, std::string_view demangled) {
    return !typed.empty() && demangled.find(typed.substr(typed.rfind(':') + 1)) != std::string_view::npos &&
           (endsWithName(qualifiedName(demangled), typed) ||
            (typed.find('(') != std::string_view::npos && endsWithName(demangled, typed)));
}

std::string identifierOf(std::string_view name) {
    if (name.starts_with("_Z"))
        return std::string(lastMangledIdentifier(name));
    const std::string qualified = qualifiedName(name);
    return qualified.substr(qualified.find_last_of(": ") + 1);
}

} // namespace irscope
