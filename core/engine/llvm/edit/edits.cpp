#include "engine/llvm/edit/edits.h"

#include "engine/llvm/edit/graft.h"
#include "engine/llvm/edit/metadata.h"
#include "engine/llvm/edit/pairing.h"
#include "engine/llvm/load.h"
#include "engine/llvm/record/recorder.h"
#include "engine/llvm/stepper.h"

#include <llvm/IR/Module.h>

namespace irscope {
namespace {

/// Gives whether anything has changed. After a failure the module is of no more use.
Result<bool> rewrite(llvm::Function &function, Draft &draft, Recorder *recorder) {
    if (std::optional<Failure> failure = draft.parse(function))
        return *failure;
    const Pairing pairing = pairValues(draft, function);
    adoptMetadata(draft, function, pairing);
    if (std::optional<Failure> failure = draft.verify())
        return *failure;
    for (const llvm::BasicBlock *block : lostBlocks(function, pairing))
        if (isAddressUsedOutside(*block))
            return draft.errorAt(draft.function(), "the block " + std::string(block->hasName() ? "%" : "") +
                                                       block->getNameOrAsOperand() +
                                                       " must stay, because its address is used elsewhere");
    const Failure invalid = draft.errorAt(draft.function(), "the module would not be valid");
    const bool changed = graft(draft.function(), function, pairing, recorder);
    if (const std::optional<std::string> complaints = verify(*function.getParent()))
        return Failure{invalid.message + '\n' + *complaints};
    return changed || !draft.additions().empty();
}

} // namespace

Edits::Edits(llvm::Module &module, const std::vector<FunctionEdit> &edits, Stepper &stepper,
             Recorder *recorder, Channel &channel)
    : module_(module), stepper_(stepper), recorder_(recorder), channel_(channel) {
    if (edits.empty())
        return;
    inputNames_ = InputNames::of(module);
    for (const FunctionEdit &edit : edits)
        (edit.after.node == NodeId::None ? due_ : waiting_).push_back(edit);
    stepper.stepStarted = [this](const PassTag &tag, const Unit &unit) {
        for (auto edit = waiting_.begin(); edit != waiting_.end();) {
            StepKey &key = edit->after;
            if (key.node != tag.node || key.pass != tag.name || key.unit != nameOf(unit) ||
                key.occurrence-- != 0) {
                ++edit;
                continue;
            }
            due_.push_back(std::move(*edit));
            edit = waiting_.erase(edit);
        }
    };
}

bool Edits::applyNext() {
    const FunctionEdit edit = std::move(due_.front());
    due_.erase(due_.begin());
    Draft draft(edit.text, module_, inputNames_);
    llvm::Function *function = draft.findFunction(edit.function);
    if (!function || function->isDeclaration()) {
        leaveOut(edit, "there is no such function " +
                           (edit.after.node == NodeId::None
                                ? "in the input"
                                : "after step " + std::to_string(number(stepper_.latest()))));
        return false;
    }
    bool changed = false;
    stepper_.runEdit(*function, [&] { changed = channel_.require(rewrite(*function, draft, recorder_)); });
    for (const std::string &name : draft.unsureGlobals())
        channel_.send(record::Warning{"the edit of '" + edit.function + "' names @" + name +
                                      ", which a pass made: after a change to earlier steps, that number may "
                                      "mean another global"});
    return changed;
}

void Edits::warnOfTheRest() {
    for (const FunctionEdit &edit : std::exchange(waiting_, {}))
        leaveOut(edit, "the step that it follows, " + edit.after.pass + " on " + edit.after.unit +
                           ", no longer occurs");
}

void Edits::dropTheRest() {
    waiting_.clear();
    due_.clear();
}

void Edits::leaveOut(const FunctionEdit &edit, const std::string &reason) {
    channel_.send(record::Warning{"the edit of '" + edit.function + "' is left out: " + reason});
}

} // namespace irscope
