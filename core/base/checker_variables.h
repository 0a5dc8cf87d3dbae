/// The environment variables that steer a program from the pass `detect-undefined`.
#pragma once

namespace irscope::undefined {

/// Names the checker's library, which the program loads.
constexpr const char *libraryVariable = "IRSCOPE_CHECKER";
/// Names a file for the findings. Each has four fields, which end with a null character: "undefined" or
/// "doubt", the cause, the function, and the LocalIndex.
constexpr const char *reportVariable = "IRSCOPE_CHECKER_REPORT";
/// If this is set, only the undefined behaviour that no correct pass adds is reported.
constexpr const char *lenientVariable = "IRSCOPE_CHECKER_LENIENT";

} // namespace irscope::undefined
