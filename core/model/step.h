/// One execution of one pass on one unit.
#pragma once

#include "base/result.h"
#include "model/ids.h"
#include "model/pass_tree.h"

#include <string>
#include <vector>

namespace irscope {

enum class StepStatus : std::uint8_t { Changed, Unchanged, Skipped, Failed };

/// Whether a step's pass runs, and whether the user has a say in it.
enum class RunReason : std::uint8_t {
    Optional,
    Required,  ///< LLVM runs it whatever anyone asks.
    LoopSetUp, ///< The loop-simplify or lcssa of a loop adaptor, on which the loop passes depend.
    SkippedOptnone,
    SkippedByUser,
    Logged, ///< It ran in another compiler, whose log is being read.
    Edit,   ///< No pass: the user's own text for a function.
    /// By -opt-bisect-limit, -opt-bisect or -opt-disable.
    SkippedByOption,
};

/// What is known of a step before it runs.
struct StepStart {
    NodeId node{}; ///< For a loop's set-up, the adaptor.
    TextId pass{};
    Level level = Level::Module;
    TextId unit{};
    TextId loop{};                  ///< The name of the loop's header, if it has one.
    std::vector<ValueId> functions; ///< Those of the unit; none for the module.
    RunReason runReason = RunReason::Optional;
    TextId kernel{}; ///< Where each kernel has a module of its own, the one that the step works on.
    /// The number that `opt -opt-bisect-limit` gives the step; 0 if it gives none.
    std::uint32_t bisectNumber = 0;
};

struct Remark {
    enum class Kind : std::uint8_t { Passed, Missed, Analysis };

    Kind kind = Kind::Passed;
    std::string function;
    std::string message;
    std::string name; ///< What its pass calls this kind of remark, such as "NotInlined".
    ValueId functionId{};
    ValueId block{};        ///< None if it is not known.
    ValueId instruction{};  ///< None if it is about a whole block or function. The step may have deleted it.
    std::uint32_t line = 0; ///< In the source; 0 without debug locations.
    std::uint32_t column = 0;
    bool fromLlvm = false; ///< From a pass that is not irscope's own. Those say far more than anyone reads.
};

/// All uses of a value were given to another.
struct Replacement {
    ValueId old{};
    ValueId by{};      ///< None for a constant.
    TextId constant{}; ///< As an operand is printed, with its type.
};

struct Step {
    StepStart start;
    bool ended = false;
    bool failed = false;
    bool changedWithoutDump = false; ///< A log says that it changed the code, but does not show how.
    std::uint32_t microseconds = 0;
    std::uint32_t moduleSize = 0; ///< Instructions in the module after the step.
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

/// Names a step in a way that survives edits upstream: the n-th time, from 0, that a node ran on a unit.
struct StepKey {
    NodeId node{};
    std::string pass; ///< Tells apart the two set-up passes of one loop adaptor.
    std::string unit;
    std::uint32_t occurrence = 0;
    bool operator==(const StepKey &) const = default;
};

/// "changed", "unchanged", "skipped" or "failed".
[[nodiscard]] const char *nameOf(StepStatus status);

[[nodiscard]] Failure noSuchStep(StepIndex wanted, StepIndex last);

/// Why the user may not skip this step; empty if they may.
[[nodiscard]] std::string whyNotSkippable(RunReason runReason, const std::string &pass);

} // namespace irscope
