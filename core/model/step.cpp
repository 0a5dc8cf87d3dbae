#include "model/step.h"

namespace irscope {

const char *nameOf(StepStatus status) {
    switch (status) {
    case StepStatus::Changed:
        return "changed";
    case StepStatus::Unchanged:
        return "unchanged";
    case StepStatus::Skipped:
        return "skipped";
    case StepStatus::Failed:
        break;
    }
    return "failed";
}

Failure noSuchStep(StepIndex wanted, StepIndex last) {
    return {"there is no step " + std::to_string(number(wanted)) + ": the run ends with step " +
            std::to_string(number(last))};
}

std::string whyNotSkippable(RunReason runReason, const std::string &pass) {
    if (runReason == RunReason::Required)
        return pass + " is a required pass, which LLVM never skips for a single unit; only one that runs "
                      "before code generation can be switched off as a whole";
    if (runReason == RunReason::LoopSetUp)
        return "this " + pass +
               " prepares loops for the loop passes after it, which crash or hang without it";
    if (runReason == RunReason::Logged)
        return "this is a log of another compiler's run, so no step can be run again";
    if (runReason == RunReason::Nested)
        return "MLIR cannot skip a nested pass for one operation; switch " + pass + " off as a whole";
    if (runReason == RunReason::Inner)
        return "another pass runs this " + pass + "; switch that pass off, or change its parameters";
    if (runReason == RunReason::Edit)
        return "this is your own edit; undo or remove it";
    if (runReason == RunReason::SkippedByOption)
        return "-opt-bisect-limit, -opt-bisect or -opt-disable skips it already; change the LLVM options to "
               "run it";
    return {};
}

} // namespace irscope
