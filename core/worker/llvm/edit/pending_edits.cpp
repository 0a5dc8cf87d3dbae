#include "worker/llvm/edit/pending_edits.h"

#include "llvm_versions/ir.h"
#include "worker/llvm/edit/invalidation.h"
#include "worker/llvm/edit/metadata.h"
#include "worker/llvm/edit/value_matching.h"
#include "worker/llvm/record/instrumentation.h"
#include "worker/llvm/record/recorder.h"
#include "worker/llvm/record/verifying.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/IR/Module.h>

namespace irscope {
namespace {

/// The inliner leaves only `unreachable` in a dead function, and erases it when its walk of the call graph
/// ends.
bool isEmptied(const llvm::Function &function, const PipelineProgress &progress) {
    return progress.hasVisited(function) && function.isDiscardableIfUnused() && function.size() == 1 &&
           llvm::isa<llvm::UnreachableInst>(function.front().front()) && function.hasZeroLiveUses();
}

} // namespace

struct PendingEdits::PendingEdit {
    PendingEdit(const FunctionEdit &edit, llvm::Module &module, const InputNames &inputNames)
        : name(edit.function), parsed(edit.text, module, inputNames) {}

    std::string name;
    ParsedEdit parsed;
    llvm::Function *live = nullptr;
    ValueMatching matching;
    Difference difference;
    std::optional<Invalidation> invalidation;
};

PendingEdits::PendingEdits(llvm::Module &module, const std::vector<FunctionEdit> &edits,
                           RecordingInstrumentation &instrumentation, const StepWriter &steps,
                           Recorder *recorder, Channel &channel)
    : module_(module), instrumentation_(instrumentation), steps_(steps), recorder_(recorder),
      channel_(channel), hasEdits_(!edits.empty()) {
    if (edits.empty())
        return;
    inputNames_ = InputNames::of(module);
    for (const FunctionEdit &edit : edits)
        (edit.after.node == NodeId::None ? due_ : waiting_).push_back(edit);
}

PendingEdits::~PendingEdits() = default;

bool PendingEdits::startPass(const PassTag &tag, const llvm::Any &any) {
    if (!std::exchange(isBetweenSteps_, true)) {
        if (hasEdits_)
            progress.beforePass(tag, unitOf(any));
        betweenSteps();
        if (progress.stopped() != PipelineProgress::Adaptor::None)
            return false;
    }
    isBetweenSteps_ = false;
    if (!hasEdits_)
        return true;
    const Unit unit = unitOf(any);
    progress.passStarted(tag, unit);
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
    return true;
}

void PendingEdits::applyNext(llvm::ModuleAnalysisManager &analyses) {
    // LLVM parses no text into a context that discards names, as rustc's does.
    llvm::LLVMContext &context = module_.getContext();
    const versions::ScopeExit<std::function<void()>> restore(
        [&, discards = context.shouldDiscardValueNames()] { context.setDiscardValueNames(discards); });
    context.setDiscardValueNames(false);
    const FunctionEdit edit = std::move(due_.front());
    due_.erase(due_.begin());
    pending_ = std::make_unique<PendingEdit>(edit, module_, inputNames_);
    llvm::Function *live = pending_->live = pending_->parsed.findFunction(edit.function);
    if (!live || live->isDeclaration() || isEmptied(*live, progress)) {
        pending_.reset();
        return leaveOut(edit, "there is no such function " +
                                  (edit.after.node == NodeId::None
                                       ? "in the input"
                                       : "after step " + std::to_string(number(steps_.latest()))));
    }
    instrumentation_.beginEdit(*live);
    if (const std::optional<Failure> failure = prepare(*pending_))
        channel_.finish(*failure);
    const Invalidation &invalidation =
        pending_->invalidation.emplace(pending_->parsed, *live, pending_->difference, analyses);
    if (progress.walksCallGraph() && invalidation.rebuildsCallGraph())
        progress.stop(PipelineProgress::Adaptor::CallGraph);
    else if (invalidation.affects(progress.loopFunction()))
        progress.stop(PipelineProgress::Adaptor::Loops);
    else
        complete();
}

/// Parses and checks the text without changing the live function. After a failure the module is unusable.
std::optional<Failure> PendingEdits::prepare(PendingEdit &edit) {
    ParsedEdit &parsed = edit.parsed;
    llvm::Function &live = *edit.live;
    std::vector<const llvm::Function *> emptied;
    for (const llvm::Function &function : module_)
        if (isEmptied(function, progress))
            emptied.push_back(&function);
    const NamedMetadataSizes sizes = namedMetadataSizes(module_);
    if (std::optional<Failure> failure = parsed.parse(live))
        return failure;
    for (const llvm::Function *function : emptied)
        if (!function->hasZeroLiveUses())
            return parsed.errorAt(parsed.function(), "the inliner has deleted '@" + nameOf(*function) +
                                                         "' by this step. Define it under another name");
    edit.matching = matchValues(parsed, live);
    const AssignmentPairs assignments = reuseLiveMetadata(parsed, live, edit.matching, sizes);
    if (std::optional<Failure> failure = parsed.verify())
        return failure;
    reuseLiveAssignments(assignments);
    for (const llvm::BasicBlock *block : unmatchedBlocks(live, edit.matching))
        if (isAddressUsedOutside(*block))
            return parsed.errorAt(parsed.function(), "the block " + std::string(block->hasName() ? "%" : "") +
                                                         versions::nameOrOperandOf(*block) +
                                                         " must stay, because its address is used elsewhere");
    edit.difference = compare(parsed.function(), live, edit.matching);
    return std::nullopt;
}

void PendingEdits::complete() {
    const std::unique_ptr<PendingEdit> edit = std::move(pending_);
    const Failure invalid = edit->parsed.errorAt(edit->parsed.function(), "the module would not be valid");
    patchFunction(edit->parsed.function(), *edit->live, edit->matching, recorder_);
    if (!edit->live->getValueSymbolTable())
        discardNames(*edit->live);
    if (const std::optional<std::string> complaints = verify(module_))
        channel_.finish(Failure{invalid.message + '\n' + *complaints});
    edit->invalidation->apply();
    progress.checkLoopForm(*edit->live);
    instrumentation_.endEdit();
    for (const std::string &name : edit->parsed.ambiguousGlobals())
        channel_.send(record::Warning{"the edit of '" + edit->name + "' names @" + name +
                                      ", which a pass made: after a change to earlier steps, that number may "
                                      "mean another global"});
}

llvm::PreservedAnalyses PendingEdits::runAdaptor(const llvm::Function *loopsOf,
                                                 llvm::function_ref<llvm::PreservedAnalyses()> run) {
    progress.beginAdaptor(loopsOf);
    llvm::PreservedAnalyses preserved = run();
    while (progress.stopped() ==
           (loopsOf ? PipelineProgress::Adaptor::Loops : PipelineProgress::Adaptor::CallGraph)) {
        progress.resume();
        complete();
        betweenSteps(); // An export or another edit may follow.
        if (progress.stopped() == PipelineProgress::Adaptor::None)
            preserved.intersect(run());
    }
    progress.endAdaptor(loopsOf);
    return preserved;
}

void PendingEdits::warnAboutUnapplied() {
    for (const FunctionEdit &edit : std::exchange(waiting_, {}))
        leaveOut(edit, "the step that it follows, " + edit.after.pass + " on " + edit.after.unit +
                           ", no longer occurs");
}

void PendingEdits::dropUnapplied() {
    waiting_.clear();
    due_.clear();
}

void PendingEdits::leaveOut(const FunctionEdit &edit, const std::string &reason) {
    channel_.send(record::Warning{"the edit of '" + edit.function + "' is left out: " + reason});
}

} // namespace irscope
