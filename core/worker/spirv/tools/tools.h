/// SPIRV-Tools: the library that irscope is linked with, or the programs of another installation.
#pragma once

#include "base/result.h"
#include "pipeline/spirv_flags.h"
#include "worker/spirv/words.h"

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

namespace irscope::spirv {

/// The options of the SPIR-V validator.
struct ValidationRules {
    std::string environment;              ///< As `--target-env` names it; empty for the newest plain SPIR-V.
    std::vector<std::string> relaxations; ///< Names of the validator's flags, such as "scalar-block-layout".
};

/// The style of a disassembly. `Bare` has no header and no indent.
enum class Layout : bool { AsSpirvDis, Bare };

/// Says if "%12" in text is the id 12, or any id.
enum class NumericIds : bool { Renumbered, Preserved };

struct Assembled {
    Words words;
    std::string error; ///< Empty on success.
    int line = 0;      ///< From 1.
    int column = 0;
};

struct Optimised {
    std::optional<Words> words; ///< Nothing if a pass failed.
    std::string messages;
    std::chrono::steady_clock::duration time{}; ///< Set for one pass only.
};

/// A callback that gets the module and the pass's messages after each pass that succeeds.
using PassObserver = std::function<void(Optimised)>;

class Tools {
public:
    virtual ~Tools() = default;

    /// Returns text such as "SPIRV-Tools v2023.1 (built in)".
    [[nodiscard]] virtual std::string description() const = 0;
    /// Returns the folder of the programs; empty for the linked library.
    [[nodiscard]] virtual std::string folder() const { return {}; }
    /// Returns true if the value of `--target-env`, such as "spv1.3" or "vulkan1.2", is known.
    [[nodiscard]] virtual bool hasEnvironment(const std::string &name) const = 0;
    /// `version` is as "1.3", or empty for the newest.
    [[nodiscard]] virtual Assembled assemble(const std::string &text, const std::string &version,
                                             NumericIds ids) const = 0;
    [[nodiscard]] virtual Result<std::string> disassemble(const Words &words, Layout layout) const = 0;
    /// Returns the validator's error message, or nothing if the module is valid.
    [[nodiscard]] virtual std::optional<std::string> validate(const Words &words,
                                                              const ValidationRules &rules) const = 0;
    /// Returns the passes of -O, -Os or --legalize-hlsl.
    [[nodiscard]] virtual std::vector<SpirvFlag> passesOfPreset(const SpirvFlag &preset) const = 0;
    /// Returns an error message if the flag has a bad value, or one that starts with `unknownFlag` if the
    /// flag is unknown.
    [[nodiscard]] virtual std::optional<std::string> flagError(const SpirvFlag &flag) const = 0;
    /// Runs spirv-opt once, without validating. After a failure, the messages are those of the failed pass if
    /// there is an observer.
    [[nodiscard]] virtual Optimised optimise(const Words &words, const std::vector<SpirvFlag> &flags,
                                             const PassObserver &observer) const = 0;
};

constexpr const char *unknownFlag = "Unknown flag";

/// Returns the tools that this process uses: the linked ones, until `useTools` is called.
[[nodiscard]] const Tools &tools();
/// Chooses the tools that this process uses. Null stands for the linked ones.
void useTools(std::unique_ptr<const Tools> installed);

[[nodiscard]] const Tools &linkedTools();
/// `folder` holds the programs, itself or in "bin". It may also be the path of one of them.
[[nodiscard]] Result<std::unique_ptr<const Tools>> toolsIn(const std::string &folder);
/// Returns the newest tools in $VULKAN_SDK, in $CONDA_PREFIX or on the PATH; null if none is newer than the
/// linked ones.
[[nodiscard]] std::unique_ptr<const Tools> findNewerTools();

} // namespace irscope::spirv
