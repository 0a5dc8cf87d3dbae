/// A step, which is one run of one pass on one unit, with its status and stable key.
#pragma once

#include "base/result.h"
#include "model/ids.h"
#include "model/pass_tree.h"

#include <string>
#include <vector>

namespace irscope {

enum class StepStatus : std::uint8_t { Changed, Unchanged, Skipped, Failed };

/// Why a step's pass runs or is skipped. This decides whether the user may skip it.
enum class RunReason : std::uint8_t {
    Optional,
    Required,  ///< LLVM never skips it.
    LoopSetUp, ///< The loop-simplify or lcssa of a loop adaptor, on which the loop passes depend.
    SkippedOptnone,
    SkippedByUser,
    Logged, ///< It ran in another compiler, whose log is being read.
    Edit,   ///< Not a pass: the user's edit of a function.
    /// By -opt-bisect-limit, -opt-bisect or -opt-disable.
    SkippedByOption,
    Nested, ///< An MLIR pass in a nested pipeline, which runs on all operations of its kind or on none.
    Inner,  ///< An MLIR pass that another pass runs, as the inliner does.
};

/// What is known of a step before it runs.
struct StepStart {
    NodeId node{}; ///< For RunReason::LoopSetUp, the loop adaptor.
    TextId pass{};
    Level level = Level::Module;
    TextId unit{};
    TextId loop{};                  ///< The name of the loop's header, if it has one.
    std::vector<ValueId> functions; ///< The unit's functions; empty for the module.
    RunReason runReason = RunReason::Optional;
    TextId kernel{}; ///< The step's kernel, if each kernel has a module of its own.
    /// The step's number for `opt -opt-bisect-limit`; 0 if it has none.
    std::uint32_t bisectNumber = 0;
    bool isFromPlugin = false;
};

/// A replaceAllUsesWith: all uses of a value were replaced by another value. In code generation, `old` is an
/// IR value that instruction selection turned into `by`, or a virtual register that `by` was split from,
/// spills or reloads.
struct Replacement {
    ValueId old{};
    ValueId by{};      ///< None for a constant.
    TextId constant{}; ///< The constant, printed as an operand with its type.
};

struct Step {
    StepStart start;
    bool ended = false;
    bool failed = false;
    bool changedWithoutDump = false; ///< A log says that the step changed the code, but has no dump.
    std::uint32_t microseconds = 0;
    std::uint32_t moduleSize = 0; ///< Instructions in the module after the step.
    TextId validationError{};     ///< Why the module is invalid after the step; empty if it is valid.
    std::vector<ValueId> changed; ///< Functions and globals made, changed or removed.

    [[nodiscard]] bool skipped() const {
        return start.runReason == RunReason::SkippedOptnone || start.runReason == RunReason::SkippedByUser ||
               start.runReason == RunReason::SkippedByOption;
    }

    [[nodiscard]] StepStatus status() const {
        if (failed)
            return StepStatus::Failed;
        if (skipped())
            return StepStatus::Skipped;
        return changed.empty() && !changedWithoutDump ? StepStatus::Unchanged : StepStatus::Changed;
    }
};

/// Identifies a step across edits of earlier passes: the n-th time, from 0, that a node ran on a unit.
struct StepKey {
    NodeId node{};
    std::string pass; ///< Tells apart the two set-up passes of one loop adaptor.
    std::string unit;
    std::uint32_t occurrence = 0;
    bool operator==(const StepKey &) const = default;
};

/// Returns "changed", "unchanged", "skipped" or "failed".
[[nodiscard]] const char *nameOf(StepStatus status);

[[nodiscard]] Failure noSuchStep(StepIndex wanted, StepIndex last);

/// Returns the reason why the user may not skip this step, or an empty string if it can be skipped.
[[nodiscard]] std::string whyNotSkippable(RunReason runReason, const std::string &pass);

} // namespace irscope
