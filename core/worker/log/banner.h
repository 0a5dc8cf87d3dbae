/// Parses the lines of a log that name a pass: the "*** IR Dump After ... ***" banners, which start a dump or
/// say why there is none, and the stack dump of a crash.
#pragma once

#include "model/pass_tree.h"

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace irscope::log {

struct DumpBanner {
    enum class Kind : std::uint8_t {
        Start, ///< The input module, before any pass.
        Before,
        After,
        Omitted,     ///< The pass changed nothing.
        Invalidated, ///< The pass deleted its loop or SCC. The module follows, or nothing.
        Deleted,     ///< The pass deleted its function.
        Filtered,    ///< The pass ran, but a print filter suppressed its dump.
        Ignored,     ///< A pass manager or adaptor, not a real pass.
        Crash,       ///< The unit before the pass that crashed.
        Unannounced, ///< No banner: the compiler's result, written into the same file.
    };

    Kind kind = Kind::Unannounced;
    std::string pass;     ///< A class name, or the legacy pass manager's description.
    std::string argument; ///< The pass's name on a command line, where the log gives it.
    /// The kind of unit, if the banner names it. Some LLVM versions print a loop's name like a function's.
    std::optional<Level> level;
    std::vector<std::string> functions;
    std::string loop;
    std::string moduleName;   ///< Old LLVM versions print it on the banner's line.
    bool isCommented = false; ///< The line starts with ";" or "#". Never true for -print-changed.
};

constexpr llvm::StringLiteral modulePrefix = "; ModuleID = ";

[[nodiscard]] std::optional<DumpBanner> parseBanner(llvm::StringRef line);

struct Crash {
    std::string message;        ///< The assertion or error, if there is one.
    DumpBanner culprit;         ///< The innermost pass of the stack dump; unnamed if there is none.
    bool namesPipeline = false; ///< `culprit` is a list of passes, any of which may have crashed.
};

[[nodiscard]] bool isCrashMessage(llvm::StringRef line);

/// Finds a compiler crash at the end of a log, with its message and the pass that was running.
[[nodiscard]] std::optional<Crash> crashIn(llvm::StringRef text);

} // namespace irscope::log
