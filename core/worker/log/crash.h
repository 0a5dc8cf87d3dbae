/// Finds a compiler crash at the end of a log, with its message and the pass that was running.
#pragma once

#include "worker/log/banner.h"

namespace irscope::log {

struct Crash {
    std::string message;        ///< The assertion or error, if there is one.
    DumpBanner culprit;         ///< The innermost pass of the stack dump; unnamed if there is none.
    bool namesPipeline = false; ///< `culprit` is a list of passes, any of which may have crashed.
};

[[nodiscard]] bool isCrashMessage(llvm::StringRef line);

[[nodiscard]] std::optional<Crash> crashIn(llvm::StringRef text);

} // namespace irscope::log
