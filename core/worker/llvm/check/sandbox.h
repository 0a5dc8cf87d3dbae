/// Runs one call of a loaded function on an input, in memory of its own, and observes the outcome.
#pragma once

#include "model/check.h"
#include "worker/llvm/check/harness.h"
#include "worker/llvm/check/outcome.h"

namespace irscope::check {

/// What the two versions of a module agree on about a global.
struct SharedGlobal {
    bool isNamed = false;   ///< It is the same object in both, so it is compared afterwards.
    bool isInput = false;   ///< Callers can set it.
    bool isInDoubt = false; ///< Its value at the start may not be the same in both.
};

using SharedGlobals = std::map<std::string, SharedGlobal, std::less<>>;

/// One version of the code, with the values that its globals start from.
struct LoadedVersion {
    LoadedVersion(Harness loaded, const SharedGlobals &shared);

    Harness harness;
    std::vector<std::vector<std::uint8_t>> initialGlobals; ///< Empty for a constant.
    std::vector<SharedGlobal> sharedGlobals;
};

struct CallSetUp {
    const LoadedVersion &version;
    const Entry &entry;
    const Entry &generator; ///< The entry whose constants and parameter names the input uses.
    bool isStrict = true;
    /// True for the first version. The input then lists exactly the values that this call has read.
    bool extendsInput = true;
    std::int64_t fuel = 0;
};

/// Only one may exist at a time. While it exists, it handles the signals of a crash.
class Sandbox {
public:
    Sandbox();
    Sandbox(const Sandbox &) = delete;
    ~Sandbox();

    [[nodiscard]] static Callbacks callbacks();
    [[nodiscard]] Outcome call(const CallSetUp &setUp, CallInput &input);

private:
    class Call;
    struct Memory;

    std::unique_ptr<Memory> memory_;
};

} // namespace irscope::check
