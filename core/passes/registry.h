/// The one table of the project's own passes, from which their names, help and the opt plugin all come.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace llvm {
class PassBuilder;
}

namespace irscope {

struct PassManagers;

struct PassInfo {
    std::string_view name;
    bool onModule = false;       ///< False for a function pass.
    std::string_view parameters; ///< What may stand between `<` and `>`; empty if nothing may.

    /// The name by which LLVM's instrumentation knows the pass.
    std::string_view (*className)() = nullptr;
    /// Adds the pass to a pipeline. Returns an error message if a parameter is bad, else "".
    std::string (*add)(const PassManagers &, std::string_view parameters) = nullptr;
};

[[nodiscard]] std::span<const PassInfo> registeredPasses();

/// Lets the builder parse and print the passes. LLVM's parser takes no message from a callback: for a bad
/// parameter it says "unknown pass", and the reason goes to the standard error stream.
void registerPasses(llvm::PassBuilder &builder);

/// Returns the parameter error in an element such as `name<a;b>`; "" if it has none or is not our pass.
[[nodiscard]] std::string parameterError(std::string_view element);

} // namespace irscope
