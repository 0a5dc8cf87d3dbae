#include "engine/llvm/stepper.h"

#include "engine/llvm/diagnostics.h"
#include "engine/llvm/load.h"
#include "engine/llvm/record/recorder.h"
#include "passes/registry.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

namespace irscope {

Stepper::Stepper(llvm::Module &module, const Settings &settings, const PassTags &tags, Tables &tables,
                 Diagnostics &diagnostics, Recorder *recorder)
    : passGate(module.getContext()), module_(module), tags_(tags), tables_(tables), diagnostics_(diagnostics),
      recorder_(recorder), skips_(settings.skips), verifyEach_(settings.verifyEach),
      hasEdits_(!settings.edits.empty()) {}

void Stepper::watch(llvm::PassInstrumentationCallbacks &callbacks) {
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
    // This is all that is heard of a pass that deletes its loop or SCC.
    callbacks.registerAfterPassInvalidatedCallback(
        [this](llvm::StringRef name, const llvm::PreservedAnalyses &preserved) {
            after(name, preserved, {});
        });
}

const PassTag *Stepper::tagOf(llvm::StringRef className) const {
    const auto found = tags_.find(className.begin());
    return found == tags_.end() ? nullptr : &found->second;
}

bool Stepper::passesOver(const PassTag &tag, const llvm::Any &unit) const {
    return std::ranges::count(unticked_, tag.node) > 0 || progress.bypasses(tag, unit);
}

void Stepper::resume(std::vector<StepKey> skips, std::vector<NodeId> unticked) {
    skips_ = std::move(skips);
    unticked_ = std::move(unticked);
}

bool Stepper::mayRun(llvm::StringRef className, const llvm::Any &any) {
    const Unit unit = unitOf(any);
    const auto isOptnone = [&] {
        return unit.level >= Level::Function && unit.functions.front()->hasOptNone();
    };
    const PassTag *tag = tagOf(className);
    if (!tag)
        return passGate.decide(className, any).runs && !isOptnone();
    if (passesOver(*tag, any) || !approach(*tag, unit))
        return true;
    const bool optnone = isOptnone();
    gate_ = optnone ? Gate::SkippedOptnone : tag->setsUpLoops ? Gate::LoopSetUp : Gate::Optional;
    for (StepKey &skip : skips_)
        if (skip.node == tag->node && skip.unit == nameOf(unit) && skip.occurrence-- == 0 &&
            gate_ == Gate::Optional)
            gate_ = Gate::SkippedByUser;
    // opt-bisect also counts the passes that are skipped for another reason.
    const PassGate::Decision decision = passGate.decide(className, any);
    bisectNumber_ = decision.number;
    if (optnone || gate_ == Gate::SkippedByUser)
        return false;
    if (!decision.runs)
        gate_ = Gate::SkippedByOption;
    return decision.runs;
}

bool Stepper::approach(const PassTag &tag, const Unit &unit) {
    if (std::exchange(approached_, true))
        return true;
    if (recorder_)
        recorder_->settle();
    if (hasEdits_)
        progress.approach(tag, unit);
    if (betweenSteps)
        betweenSteps();
    return progress.stopped() == Progress::Adaptor::None;
}

bool Stepper::begin(llvm::StringRef className, const llvm::Any &any) {
    const PassTag *tag = tagOf(className);
    if (!tag || passesOver(*tag, any))
        return false;
    const Unit unit = unitOf(any);
    if (!approach(*tag, unit))
        return false;
    approached_ = false;
    if (hasEdits_)
        progress.enter(*tag, unit);
    if (stepStarted)
        stepStarted(*tag, unit);
    diagnostics_.startStep(std::ranges::count(ownPasses(), tag->name, &OwnPass::name) > 0);
    announce(tag->node, tag->name, unit, std::exchange(gate_, Gate::Required));
    return true;
}

void Stepper::beginEdit(const llvm::Function &function) {
    announce(NodeId::None, "edit", {Level::Function, {&function}}, Gate::Edit);
}

void Stepper::endEdit() {
    end(Scope::Module); // It may have added globals.
}

void Stepper::markDead(llvm::Function &function) {
    deadFunctions_.emplace_back(&function);
    if (recorder_)
        recorder_->markDead(function);
}

void Stepper::eraseDeadFunctions() {
    for (llvm::Value *function : std::exchange(deadFunctions_, {}))
        if (function)
            llvm::cast<llvm::Function>(function)->eraseFromParent();
}

void Stepper::finish() {
    // No pass has run since an edit.
    if (approached_ && recorder_)
        recorder_->settle();
}

void Stepper::announce(NodeId node, const std::string &pass, const Unit &unit, Gate gate) {
    StepStart start{.node = node,
                    .pass = tables_.intern(pass),
                    .level = unit.level,
                    .unit = tables_.intern(nameOf(unit)),
                    .loop = tables_.intern(unit.header ? unit.header->getName() : ""),
                    .gate = gate,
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

void Stepper::end(std::optional<Scope> scope, const llvm::Loop *loop) {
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
            tables_.channel().finish(Failure{"it left invalid IR: " + *complaints, Failure::Kind::Broken});
        }
    tables_.channel().forwardOutput();
    tables_.channel().send(record::StepEnd{static_cast<std::uint32_t>(taken.count())});
}

void Stepper::after(llvm::StringRef className, const llvm::PreservedAnalyses &preserved,
                    const llvm::Any &unit) {
    if (approached_)
        return; // It was passed over.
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
