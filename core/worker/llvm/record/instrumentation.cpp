#include "worker/llvm/record/instrumentation.h"

#include "passes/registry.h"
#include "worker/llvm/driver/load.h"
#include "worker/llvm/record/diagnostics.h"
#include "worker/llvm/record/recorder.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

namespace irscope {

RecordingInstrumentation::RecordingInstrumentation(llvm::Module &module, const Settings &settings,
                                                   const PassTags &tags, Tables &tables,
                                                   Diagnostics &diagnostics, Recorder *recorder)
    : passGate(module.getContext()), module_(module), tags_(tags), tables_(tables), diagnostics_(diagnostics),
      recorder_(recorder), skips_(settings.skips), verifyEach_(settings.verifyEach),
      hasEdits_(!settings.edits.empty()) {}

void RecordingInstrumentation::registerCallbacks(llvm::PassInstrumentationCallbacks &callbacks) {
    passGate.start(callbacks);
    callbacks.registerShouldRunOptionalPassCallback(
        [this](llvm::StringRef name, const llvm::Any &unit) { return mayRun(name, unit); });
    callbacks.registerBeforeNonSkippedPassCallback(
        [this](llvm::StringRef name, const llvm::Any &unit) { begin(name, unit); });
    callbacks.registerBeforeSkippedPassCallback([this](llvm::StringRef name, const llvm::Any &unit) {
        if (begin(name, unit))
            end(std::nullopt);
    });
    callbacks.registerAfterPassCallback(
        [this](llvm::StringRef name, const llvm::Any &unit, const llvm::PreservedAnalyses &preserved) {
            after(name, preserved, unit);
        });
    // This is the only callback after a pass that deletes its loop or SCC.
    callbacks.registerAfterPassInvalidatedCallback(
        [this](llvm::StringRef name, const llvm::PreservedAnalyses &preserved) {
            after(name, preserved, {});
        });
}

const PassTag *RecordingInstrumentation::tagOf(llvm::StringRef className) const {
    const auto found = tags_.find(className.begin());
    return found == tags_.end() ? nullptr : &found->second;
}

bool RecordingInstrumentation::shouldBypass(const PassTag &tag, const llvm::Any &unit) const {
    return std::ranges::count(disabledPasses_, tag.node) > 0 || progress.bypasses(tag, unit);
}

void RecordingInstrumentation::resume(std::vector<StepKey> skips, std::vector<NodeId> disabledPasses) {
    skips_ = std::move(skips);
    disabledPasses_ = std::move(disabledPasses);
}

bool RecordingInstrumentation::mayRun(llvm::StringRef className, const llvm::Any &any) {
    const Unit unit = unitOf(any);
    const auto isOptnone = [&] {
        return unit.level >= Level::Function && unit.functions.front()->hasOptNone();
    };
    const PassTag *tag = tagOf(className);
    if (!tag)
        return passGate.decide(className, any).runs && !isOptnone();
    if (shouldBypass(*tag, any) || !beforePass(*tag, unit))
        return true;
    const bool optnone = isOptnone();
    runReason_ = optnone            ? RunReason::SkippedOptnone
                 : tag->setsUpLoops ? RunReason::LoopSetUp
                                    : RunReason::Optional;
    for (StepKey &skip : skips_)
        if (skip.node == tag->node && skip.unit == nameOf(unit) && skip.occurrence-- == 0 &&
            runReason_ == RunReason::Optional)
            runReason_ = RunReason::SkippedByUser;
    // opt-bisect also counts the passes that are skipped for another reason.
    const PassGate::Decision decision = passGate.decide(className, any);
    bisectNumber_ = decision.number;
    if (optnone || runReason_ == RunReason::SkippedByUser)
        return false;
    if (!decision.runs)
        runReason_ = RunReason::SkippedByOption;
    return decision.runs;
}

bool RecordingInstrumentation::beforePass(const PassTag &tag, const Unit &unit) {
    if (std::exchange(beforePassCalled_, true))
        return true;
    if (recorder_)
        recorder_->recordKnownChanges();
    if (hasEdits_)
        progress.beforePass(tag, unit);
    if (betweenSteps)
        betweenSteps();
    return progress.stopped() == PipelineProgress::Adaptor::None;
}

bool RecordingInstrumentation::begin(llvm::StringRef className, const llvm::Any &any) {
    const PassTag *tag = tagOf(className);
    if (!tag || shouldBypass(*tag, any))
        return false;
    const Unit unit = unitOf(any);
    if (!beforePass(*tag, unit))
        return false;
    beforePassCalled_ = false;
    if (hasEdits_)
        progress.passStarted(*tag, unit);
    if (stepStarted)
        stepStarted(*tag, unit);
    diagnostics_.startStep(std::ranges::count(registeredPasses(), tag->name, &PassInfo::name) > 0);
    announce(tag->node, tag->name, unit, std::exchange(runReason_, RunReason::Required));
    return true;
}

void RecordingInstrumentation::beginEdit(const llvm::Function &function) {
    announce(NodeId::None, "edit", {Level::Function, {&function}}, RunReason::Edit);
}

void RecordingInstrumentation::endEdit() {
    end(Scope::Module); // It may have added globals.
}

void RecordingInstrumentation::markDead(llvm::Function &function) {
    deadFunctions_.emplace_back(&function);
    if (recorder_)
        recorder_->markDead(function);
}

void RecordingInstrumentation::eraseDeadFunctions() {
    for (llvm::Value *function : std::exchange(deadFunctions_, {}))
        if (function)
            llvm::cast<llvm::Function>(function)->eraseFromParent();
}

void RecordingInstrumentation::finish() {
    // No pass has run since an edit.
    if (beforePassCalled_ && recorder_)
        recorder_->recordKnownChanges();
}

void RecordingInstrumentation::announce(NodeId node, const std::string &pass, const Unit &unit,
                                        RunReason runReason) {
    StepStart start{.node = node,
                    .pass = tables_.intern(pass),
                    .level = unit.level,
                    .unit = tables_.intern(nameOf(unit)),
                    .loop = tables_.intern(unit.header ? unit.header->getName() : ""),
                    .runReason = runReason,
                    .bisectNumber = std::exchange(bisectNumber_, 0)};
    level_ = unit.level;
    functions_.clear();
    for (const llvm::Function *function : unit.functions) {
        functions_.emplace_back(const_cast<llvm::Function *>(function));
        if (recorder_)
            start.functions.push_back(recorder_->idOf(*function));
    }
    tables_.channel().send(std::move(start));
    tables_.channel().flush();
    latest_ = next(latest_);
    inStep_ = true;
    started_ = std::chrono::steady_clock::now();
}

void RecordingInstrumentation::end(std::optional<Scope> scope, const llvm::Loop *loop) {
    const auto taken =
        std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - started_);
    inStep_ = false;
    llvm::SmallVector<const llvm::Function *, 2> survivors;
    for (const llvm::Value *function : functions_)
        if (function)
            survivors.push_back(llvm::cast<llvm::Function>(function));

    if (recorder_ && scope == Scope::Loop && loop)
        recorder_->checkIdleLoop(*loop);
    else if (recorder_ && scope)
        recorder_->checkFunctions(survivors, *scope);

    const auto broken = [](const llvm::Function *function) { return llvm::verifyFunction(*function); };
    if (verifyEach_ &&
        (level_ <= Level::Scc || scope == Scope::Module || std::ranges::any_of(survivors, broken)))
        if (const std::optional<std::string> complaints = verify(module_)) {
            leftInvalid();
            tables_.channel().finish(
                Failure{"it left invalid IR: " + *complaints, Failure::Kind::CompilerCrash});
        }
    tables_.channel().forwardOutput();
    tables_.channel().send(record::StepEnd{static_cast<std::uint32_t>(taken.count())});
}

void RecordingInstrumentation::after(llvm::StringRef className, const llvm::PreservedAnalyses &preserved,
                                     const llvm::Any &unit) {
    if (beforePassCalled_)
        return; // The pass was bypassed.
    if (const PassTag *tag = tagOf(className); tag && inStep_) {
        const auto *loop = llvm::any_cast<const llvm::Loop *>(&unit);
        end(tag->isFromPlugin ? Scope::Module
                              : scopeAfter(tag->name, level_, !preserved.areAllPreserved(), module_),
            loop ? *loop : nullptr);
        if (stepEnded)
            stepEnded();
    } else if (llvm::any_cast<const llvm::Module *>(&unit) && !inStep_ && recorder_) {
        // An adaptor has ended. If a pass in it went beyond its scope, the trace is right again from here on.
        recorder_->checkModule();
    }
}

} // namespace irscope
