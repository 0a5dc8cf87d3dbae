/// The comments at the end of a front end's module, which hold the facts that IR text cannot express.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace irscope {

struct ModuleNotes {
    std::string name; ///< Its name among the modules of its command.
    bool hasAddedLocations =
        false; ///< True if it has debug locations only because the request asked for them.
    bool isIsolated = false;
    /// The number that was last appended to a clashing name: in the module, and then in each function.
    /// Without them, the values that passes make would get other names than in the compiler's own run.
    std::vector<std::uint32_t> suffixes;
};

/// Returns the lines to append to the module's text.
[[nodiscard]] std::string print(const ModuleNotes &notes);
/// Returns the defaults for a text that has no such lines.
[[nodiscard]] ModuleNotes notesOf(std::string_view module);

} // namespace irscope
