/// Short, readable forms of C++ and Rust symbols, alone or inside other text.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace irscope {

/// Returns the text with each mangled name in it demangled and shortened, as in `std::map::operator[]`. The
/// text may be one symbol, a block named after an inlined function, or a whole message.
[[nodiscard]] std::string readableName(std::string_view text);

/// Like `readableName` for the items of one list: different symbols never get the same name. Overloads get
/// their parameters, and where those are long or equal, a short hash such as `#3fa`.
[[nodiscard]] std::vector<std::string> readableNames(std::span<const std::string> texts);

/// Like `readableName`, but keeps parameters, template arguments and return types.
[[nodiscard]] std::string fullName(std::string_view text);

/// Returns a tooltip for a symbol: its full name and, on a second line, the mangled name if it differs.
[[nodiscard]] std::string nameTooltip(std::string_view symbol);

/// Shortens the names in several texts that are shown together. Find all names first, then call
/// `distinguish`.
class NameShortener {
public:
    struct Match {
        std::size_t begin = 0;
        std::size_t end = 0;
        const std::string *name = nullptr; ///< Owned by the shortener; `distinguish` may lengthen it.
    };

    /// Returns the mangled names in the text, in order.
    [[nodiscard]] std::vector<Match> findSymbols(std::string_view text);
    /// Like `readableName`, but faster for many texts. It does not distinguish equal names.
    [[nodiscard]] std::string shortened(std::string_view text);
    /// Returns the short form of the name of an LLVM struct type, given without its sigil and quotes.
    [[nodiscard]] const std::string *addType(std::string_view name);
    /// Keeps symbols from being shortened to this name, which is in use already.
    void reserve(std::string_view name) { reserved_.emplace(name); }
    /// Lengthens the names that are equal though their symbols or types are not.
    void distinguish();

private:
    std::unordered_map<std::string, std::string> symbols_; ///< The name is empty if it is not mangled.
    std::unordered_map<std::string, std::string> types_;
    std::unordered_set<std::string> reserved_;
};

} // namespace irscope
