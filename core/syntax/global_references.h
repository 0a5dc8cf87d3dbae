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

    char sigil = '@';      ///< '@', '!' or '#'. For the last two, only numbers are reported.
    std::string name;      ///< Without sigil, quotes or escapes.
    bool numbered = false; ///< As in `@0`, and not `@"0"`.
    Role role = Role::Use;
    std::size_t offset = 0; ///< The position of the sigil in the text.
};

/// Returns the references in text order. Strings and comments are skipped.
[[nodiscard]] std::vector<GlobalReference> globalReferencesIn(std::string_view text);

/// Returns a comment that maps an unnamed global in an edit to its number in the input. Passes renumber them.
[[nodiscard]] std::string originNote(const std::string &number, const std::string &numberInInput);
/// Parses all `originNote` comments into a map from `number` to `numberInInput`.
[[nodiscard]] std::map<std::string, std::string> originNotesIn(std::string_view text);

} // namespace irscope
