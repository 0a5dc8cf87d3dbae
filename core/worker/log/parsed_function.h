/// Takes the text of a function, global or loop apart, knowing only how LLVM lays text out.
#pragma once

#include "worker/common/tables.h"
#include "worker/log/function_rows.h"
#include "worker/log/tokens.h"

#include <llvm/ADT/DenseMap.h>

#include <list>

namespace irscope::log {

/// A body that has no lasting ids yet. The id of each row, argument and local operand is an index into
/// `locals`, and that of each annotation an index into `tags`. Globals have their ids.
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

/// The id of the global that is printed with a name; none to leave the name as text.
using GlobalIds = llvm::function_ref<ValueId(llvm::StringRef)>;

[[nodiscard]] ParsedFunction parseIr(llvm::StringRef text, Version::Kind kind, Tables &tables,
                                     GlobalIds globals);

/// Only what is known of the function can tell the names of its values from those of types.
[[nodiscard]] ParsedFunction parseLoop(llvm::StringRef text, const FunctionRows &function, Tables &tables,
                                       GlobalIds globals);

[[nodiscard]] ParsedFunction parseMachineCode(llvm::StringRef text, Tables &tables);

} // namespace irscope::log
