/// The lines between stars with which LLVM announces a dump, or says why there is none.
#pragma once

#include "model/pass_tree.h"

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace irscope::log {

struct DumpBanner {
    enum class Kind : std::uint8_t {
        Start, ///< The module as it came.
        Before,
        After,
        Omitted,     ///< The pass changed nothing.
        Invalidated, ///< The pass deleted its loop or SCC. The module follows, or nothing.
        Deleted,     ///< The pass deleted its function.
        Filtered,    ///< The pass ran, and the log was told not to say what it did.
        Ignored,     ///< Not a pass, but what runs passes.
        Crash,       ///< The unit as the pass that crashed found it.
        Unannounced, ///< No banner: the compiler's result, written into the same file.
    };

    Kind kind = Kind::Unannounced;
    std::string pass;     ///< As logged: a class, or the old pass manager's description.
    std::string argument; ///< The pass's name on a command line, where the log gives it.
    /// What it ran on, as far as the banner says. Some versions name a loop just as they name a function.
    std::optional<Level> level;
    std::vector<std::string> functions;
    std::string loop;
    std::string moduleName;   ///< Old versions start the dump of a module on the banner's line.
    bool isCommented = false; ///< It starts with ";" or "#", which those of -print-changed never do.
};

constexpr llvm::StringLiteral moduleOpening = "; ModuleID = ";

[[nodiscard]] std::optional<DumpBanner> parseBanner(llvm::StringRef line);

} // namespace irscope::log
