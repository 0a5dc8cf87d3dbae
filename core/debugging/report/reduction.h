/// Shrinks a bug report's module with llvm-reduce, keeping the same failure.
#pragma once

#include "debugging/report/bug_report.h"

namespace irscope {

inline constexpr const char *mayBeUndefinedNote =
    "The smaller module may have undefined behaviour, since the first one has some or could not be checked.";

/// Returns the reason why the report cannot be reduced, as a clause, or an empty string if it can.
[[nodiscard]] std::string whyNotReducible(const BugReport &report);

/// Adds the smaller module to the report's folder. `stop` ends it early, with the smallest so far.
Task<Result<BugReport>> reduce(BugReport report, ProgressCallback progress, std::stop_token stop);

} // namespace irscope
