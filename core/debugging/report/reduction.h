/// Shrinks a bug report's module with llvm-reduce, keeping the same failure.
#pragma once

#include "debugging/report/bug_report.h"

namespace irscope {

/// As a clause; empty if it can be.
[[nodiscard]] std::string whyNotReducible(const BugReport &report);

/// Adds the smaller module to the report's folder. `stop` ends it early, with the smallest so far.
Task<Result<BugReport>> reduce(BugReport report, ProgressCallback activity, std::stop_token stop);

} // namespace irscope
