/// The user's edits of functions, each waiting for the step that it follows.
#pragma once

#include "engine/channel.h"
#include "engine/llvm/edit/draft.h"

namespace irscope {

class Recorder;
class Stepper;

class Edits {
public:
    /// The module must still be the input.
    Edits(llvm::Module &module, const std::vector<FunctionEdit> &edits, Stepper &stepper, Recorder *recorder,
          Channel &channel);

    /// Whether one follows the latest step.
    [[nodiscard]] bool isOneDue() const { return !due_.empty(); }
    /// Makes a step of it, and gives whether the module has changed. Text that is not valid ends the run.
    bool applyNext();

    /// Of those whose step has not come.
    void warnOfTheRest();
    void dropTheRest();

private:
    void leaveOut(const FunctionEdit &edit, const std::string &reason);

    llvm::Module &module_;
    Stepper &stepper_;
    Recorder *recorder_;
    Channel &channel_;
    InputNames inputNames_;
    std::vector<FunctionEdit> waiting_; ///< Their occurrences count down.
    std::vector<FunctionEdit> due_;
};

} // namespace irscope
