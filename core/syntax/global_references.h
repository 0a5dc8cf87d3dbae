/// Finds the globals, metadata nodes and attribute groups that a text of LLVM IR names, without parsing it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace irscope {

struct GlobalReference {
    enum class Role : std::uint8_t {
        Use,
        Definition,  ///< The name after "define".
        Declaration, ///< The name after "declare", or before "=".
    };

    char sigil = '@';      ///< Or '!' or '#', of which only numbers count.
    std::string name;      ///< Without sigil, quotes or escapes.
    bool numbered = false; ///< As in `@0`, and not `@"0"`.
    Role role = Role::Use;
    std::size_t offset = 0; ///< Of the sigil.
};

/// In the order of the text. Strings and comments hold none.
[[nodiscard]] std::vector<GlobalReference> globalReferencesIn(std::string_view text);

/// Passes renumber unnamed globals. This comment says which one an edit means by a number.
[[nodiscard]] std::string originNote(const std::string &number, const std::string &numberInInput);
/// The second number of each such comment, by the first.
[[nodiscard]] std::map<std::string, std::string> originNotesIn(std::string_view text);

} // namespace irscope
