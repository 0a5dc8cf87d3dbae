#include "engine/llvm/stepper.h"

#include "engine/llvm/diagnostics.h"
#include "engine/llvm/load.h"
#include "engine/llvm/record/recorder.h"
#include "passes/registry.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

namespace irscope {
namespace {

struct Unit {
    Level level = Level::Module;
    llvm::SmallVector<const llvm::Function *, 2> functions;
    llvm::StringRef loop;
};

Unit unitOf(const llvm::Any &any) {
    if (const auto *function = llvm::any_cast<const llvm::Function *>(&any))
        return {Level::Function, {*function}};
    if (const auto *loop = llvm::any_cast<const llvm::Loop *>(&any))
        return {Level::Loop, {(*loop)->getHeader()->getParent()}, (*loop)->getHeader()->getName()};
    Unit unit;
    if (const auto *scc = llvm::any_cast<const llvm::LazyCallGraph::SCC *>(&any)) {
        unit.level = Level::Scc;
        for (const llvm::LazyCallGraph::Node &node : **scc)
            unit.functions.push_back(&node.getFunction());
    }
    return unit;
}

std::string nameOf(const Unit &unit) {
    std::string name = unit.level == Level::Module ? "[module]" : "";
    for (const llvm::Function *function : unit.functions) {
        name += name.empty() ? "" : ",";
        name += function->hasName() ? function->getName().str() : function->getNameOrAsOperand().substr(1);
    }
    return name;
}

} // namespace

Stepper::Stepper(llvm::Module &module, const Settings &settings, const PassTags &tags, Tables &tables,
                 Diagnostics &diagnostics, Recorder *recorder)
    : module_(module), tags_(tags), tables_(tables), diagnostics_(diagnostics), recorder_(recorder),
      skips_(settings.skips), verifyEach_(settings.verifyEach) {}

void Stepper::watch(llvm::PassInstrumentationCallbacks &callbacks) {
    callbacks.registerShouldRunOptionalPassCallback(
        [this](llvm::StringRef name, const llvm::Any &unit) { return mayRun(name, unit); });
    callbacks.registerBeforeNonSkippedPassCallback([this](llvm::StringRef name, const llvm::Any &unit) {
        if (const PassTag *tag = tagOf(name))
            begin(*tag, unit);
    });
    callbacks.registerBeforeSkippedPassCallback([this](llvm::StringRef name, const llvm::Any &unit) {
        if (const PassTag *tag = tagOf(name)) {
            begin(*tag, unit);
            end(false);
        }
    });
    callbacks.registerAfterPassCallback(
        [this](llvm::StringRef name, const llvm::Any &unit, const llvm::PreservedAnalyses &preserved) {
            after(name, preserved, llvm::any_cast<const llvm::Module *>(&unit) != nullptr);
        });
    // This is all that is heard of a pass that deletes its loop or SCC.
    callbacks.registerAfterPassInvalidatedCallback(
        [this](llvm::StringRef name, const llvm::PreservedAnalyses &preserved) {
            after(name, preserved, false);
        });
}

const PassTag *Stepper::tagOf(llvm::StringRef className) const {
    const auto found = tags_.find(className.begin());
    return found == tags_.end() ? nullptr : &found->second;
}

bool Stepper::mayRun(llvm::StringRef className, const llvm::Any &any) {
    const Unit unit = unitOf(any);
    const bool optnone = unit.level >= Level::Function && unit.functions.front()->hasOptNone();
    const PassTag *tag = tagOf(className);
    if (!tag)
        return !optnone;
    gate_ = optnone ? Gate::SkippedOptnone : tag->setsUpLoops ? Gate::LoopSetUp : Gate::Optional;
    for (StepKey &skip : skips_)
        if (skip.node == tag->node && skip.unit == nameOf(unit) && skip.occurrence-- == 0 &&
            gate_ == Gate::Optional)
            gate_ = Gate::SkippedByUser;
    return !optnone && gate_ != Gate::SkippedByUser;
}

void Stepper::begin(const PassTag &tag, const llvm::Any &any) {
    if (recorder_)
        recorder_->settle();
    if (betweenSteps)
        betweenSteps();

    const Unit unit = unitOf(any);
    StepStart start{.node = tag.node,
                    .pass = tables_.intern(tag.name),
                    .level = unit.level,
                    .unit = tables_.intern(nameOf(unit)),
                    .loop = tables_.intern(unit.loop),
                    .gate = std::exchange(gate_, Gate::Required)};
    level_ = unit.level;
    functions_.clear();
    for (const llvm::Function *function : unit.functions) {
        functions_.emplace_back(const_cast<llvm::Function *>(function));
        if (recorder_)
            start.functions.push_back(recorder_->idOf(*function));
    }
    diagnostics_.wantsRemarks = recorder_ && std::ranges::count(ownPasses(), tag.name, &OwnPass::name) > 0;
    tables_.channel().send(std::move(start));
    tables_.channel().flush();
    latest_ = next(latest_);
    inStep_ = true;
    started_ = std::chrono::steady_clock::now();
}

void Stepper::end(bool claimsChange) {
    const auto taken =
        std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - started_);
    inStep_ = false;
    llvm::SmallVector<const llvm::Function *, 2> survivors;
    for (const llvm::Value *function : functions_)
        if (function)
            survivors.push_back(llvm::cast<llvm::Function>(function));

    if (recorder_ && level_ == Level::Module)
        recorder_->checkModule();
    else if (recorder_)
        recorder_->checkFunctions(survivors, level_ == Level::Scc && claimsChange);

    const auto broken = [](const llvm::Function *function) { return llvm::verifyFunction(*function); };
    if (verifyEach_ && (level_ <= Level::Scc || std::ranges::any_of(survivors, broken)))
        if (const std::optional<std::string> complaints = verify(module_)) {
            leftInvalid();
            tables_.channel().finish(Failure{"it left invalid IR: " + *complaints, Failure::Kind::Broken});
        }
    tables_.channel().forwardOutput();
    tables_.channel().send(record::StepEnd{static_cast<std::uint32_t>(taken.count())});
}

void Stepper::after(llvm::StringRef className, const llvm::PreservedAnalyses &preserved, bool onModule) {
    if (tagOf(className))
        end(!preserved.areAllPreserved());
    else if (onModule && !inStep_ && recorder_)
        recorder_->checkModule(); // An adaptor has ended, and may have erased the functions that died in it.
}

} // namespace irscope
