/// Parses the text of a function, global or loop into rows. It relies only on LLVM's layout, not its grammar.
#pragma once

#include "worker/log/function_rows.h"
#include "worker/log/tokens.h"
#include "worker/writer/tables.h"

#include <list>

namespace irscope::log {

/// A body without stable ids yet. The id of each row, argument and local operand is an index into `locals`,
/// and the id of each annotation is an index into `tags`. Globals already have stable ids.
struct ParsedFunction {
    struct Local {
        llvm::StringRef name;   ///< As printed; empty for a line that defines nothing.
        bool isOutside = false; ///< A loop uses it, but its dump does not define it.
        bool isBlock = false;
    };

    FunctionRows body;
    std::vector<Local> locals;
    /// The numbers that old versions of LLVM do not print, for `locals` to point at.
    std::list<std::string> implicitNumbers;
    std::vector<Tag> tags; ///< In the order in which they first appear.
};

/// A callback that returns the id of the global with a printed name, or None to leave the name as text.
using GlobalIds = llvm::function_ref<ValueId(llvm::StringRef)>;

[[nodiscard]] ParsedFunction parseIr(llvm::StringRef text, Version::Kind kind, Tables &tables,
                                     GlobalIds globals);

/// Parses the dump of a loop or region. `function` is needed to tell value names from type names.
[[nodiscard]] ParsedFunction parseLoop(llvm::StringRef text, const FunctionRows &function, Tables &tables,
                                       GlobalIds globals);

[[nodiscard]] ParsedFunction parseMachineCode(llvm::StringRef text, Tables &tables);

} // namespace irscope::log
