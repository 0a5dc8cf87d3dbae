/// Turns a verdict of "miscompiled" into the test of a bug report.
#pragma once

#include "debugging/check/check.h"
#include "debugging/report/module_test.h"

namespace irscope {

/// The test compares a module with the one before the step. Returns nothing for a step of code generation.
Task<std::optional<ModuleTest>> moduleTestOfCheck(const Document &document, CheckOptions options,
                                                  CheckResult result);

} // namespace irscope
