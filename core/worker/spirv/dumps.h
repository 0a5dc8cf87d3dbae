/// Reads what `spirv-opt --print-all` prints, with or without --time-report.
#pragma once

#include "worker/spirv/statements.h"
#include "worker/spirv/tools/tools.h"

#include <map>

namespace irscope::spirv {

/// Gives the ids of each dump the numbers that they had in the one before. A dump has friendly names, which
/// hide the numbers, and which move: "%i_0" becomes "%i" when the first "%i" is removed.
class DumpNumbering {
public:
    /// Starts from a module whose numbers are known.
    void start(const std::vector<Statement> &module);
    /// Returns the dump's text with a number for each id. Its lines stay as they are.
    [[nodiscard]] std::string numbered(std::string_view dump);

private:
    /// An id that has an OpName.
    struct Named {
        std::string friendlyName;
        std::uint32_t id = 0;
        std::vector<std::string> neighbours; ///< The numeric ids on the lines that mention it.
    };
    using IdsByName = std::map<std::string, std::vector<Named>>;

    /// Returns true if the dump shows a number that a name had, as it does after --compact-ids.
    [[nodiscard]] bool isRenumbered(const std::vector<Statement> &dump) const;
    [[nodiscard]] static IdsByName idsByNameIn(const std::vector<Statement> &statements);
    static void match(const std::vector<Named> &before, std::vector<Named> &after);

    IdsByName idsByName_;
    std::map<std::string, std::uint32_t, std::less<>> others_; ///< Types, constants and built-in variables.
    /// New names count down from the usual limit, since passes count up.
    std::uint32_t lastId_ = 0x3FFFFF;
};

/// Takes a dump off the front of the text. It ends with an empty line.
[[nodiscard]] std::string_view takeDump(std::string_view &text);

struct Replayed {
    std::optional<Failure> failure;
    std::string lastMessages; ///< What was printed after the last dump.
};

/// Tells the observer of each pass that `printed` has a dump after. `input` is what the first pass ran on.
[[nodiscard]] Replayed replayDumps(std::string_view printed, const Words &input,
                                   const PassObserver &observer);

} // namespace irscope::spirv
