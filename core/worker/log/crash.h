/// What the last words of a log say about a crash.
#pragma once

#include "worker/log/banner.h"

namespace irscope::log {

struct Crash {
    std::string message;        ///< The assertion or error, if there is one.
    DumpBanner culprit;         ///< The innermost pass of the stack dump; without a name if there is none.
    bool namesPipeline = false; ///< That is a list of passes, any of which it may have been.
};

[[nodiscard]] bool isCrashMessage(llvm::StringRef line);

[[nodiscard]] std::optional<Crash> crashIn(llvm::StringRef text);

} // namespace irscope::log
