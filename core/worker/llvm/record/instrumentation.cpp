#include "worker/llvm/record/instrumentation.h"

#include "passes/registry.h"
#include "worker/llvm/record/diagnostics.h"
#include "worker/llvm/record/recorder.h"

#include <llvm/IR/Module.h>

#include <link.h>

namespace irscope {
namespace {

/// Returns the name of the loaded file that holds an address. `dladdr` would also search the file's symbols,
/// which takes a fifth of a millisecond in LLVM's library.
llvm::StringRef fileOf(const void *address) {
    struct Search {
        std::uintptr_t address;
        const char *file = "(no file)";
    } search{reinterpret_cast<std::uintptr_t>(address)};
    dl_iterate_phdr(
        [](dl_phdr_info *file, std::size_t, void *data) {
            Search &wanted = *static_cast<Search *>(data);
            for (const auto &segment : llvm::ArrayRef(file->dlpi_phdr, file->dlpi_phnum))
                if (segment.p_type == PT_LOAD &&
                    wanted.address - file->dlpi_addr - segment.p_vaddr < segment.p_memsz) {
                    wanted.file = file->dlpi_name;
                    return 1;
                }
            return 0;
        },
        &search);
    return search.file;
}

/// Returns true if a pass's name is stored outside LLVM's library, the compiler's, and this program.
bool isInPlugin(const char *name) {
    static const llvm::StringRef library = fileOf(llvm::Instruction::getOpcodeName(llvm::Instruction::Add));
    static const llvm::StringRef program = fileOf(__func__);
    const llvm::StringRef file = fileOf(name);
    return file != library && file != program && !file.contains("/libclang-cpp.") &&
           !file.contains("/librustc_driver-");
}

} // namespace

void RecordingInstrumentation::registerCallbacks(llvm::PassInstrumentationCallbacks &callbacks) {
    callbacks.registerBeforeNonSkippedPassCallback(
        [this](llvm::StringRef name, const llvm::Any &unit) { beginPass(name, unit); });
    callbacks.registerBeforeSkippedPassCallback([this](llvm::StringRef name, const llvm::Any &unit) {
        beginPass(name, unit);
        if (tracker_.current().tag)
            end(std::nullopt);
    });
    callbacks.registerAfterPassCallback(
        [this](llvm::StringRef name, const llvm::Any &unit, const llvm::PreservedAnalyses &preserved) {
            endPass(name, preserved, unit);
        });
    // This is the only callback after a pass that deletes its loop or SCC.
    callbacks.registerAfterPassInvalidatedCallback(
        [this](llvm::StringRef name, const llvm::PreservedAnalyses &preserved) {
            endPass(name, preserved, {});
        });
}

void RecordingInstrumentation::beginEdit(const llvm::Function &function) {
    begin({.node = NodeId::None, .runReason = RunReason::Edit}, "edit", {Level::Function, {&function}});
}

void RecordingInstrumentation::endEdit() {
    end(Scope::Module); // It may have added globals.
}

bool RecordingInstrumentation::isFromPlugin(llvm::StringRef className) {
    const auto [known, isNew] = isInPlugin_.try_emplace(className.begin());
    if (isNew)
        known->second = isInPlugin(className.begin());
    return known->second;
}

void RecordingInstrumentation::beginPass(llvm::StringRef className, const llvm::Any &unit) {
    const PassTracker::Execution &pass = tracker_.current();
    if (!pass.tag)
        return;
    diagnostics_.startStep(std::ranges::count(registeredPasses(), pass.tag->name, &PassInfo::name) > 0);
    begin({.node = pass.tag->node,
           .runReason = pass.runReason,
           .bisectNumber = pass.bisectNumber,
           .isFromPlugin = isFromPlugin(className)},
          pass.tag->name, unitOf(unit));
}

void RecordingInstrumentation::endPass(llvm::StringRef className, const llvm::PreservedAnalyses &preserved,
                                       const llvm::Any &unit) {
    if (const PassTag *tag = tracker_.current().tag) {
        const auto *loop = llvm::any_cast<const llvm::Loop *>(&unit);
        end(isFromPlugin(className) ? Scope::Module
                                    : scopeAfter(tag->name, level_, !preserved.areAllPreserved(), module_),
            loop ? *loop : nullptr);
        if (stepEnded)
            stepEnded();
    } else if (llvm::any_cast<const llvm::Module *>(&unit) && !steps_.isInStep() && recorder_) {
        // An adaptor has ended. If a pass in it went beyond its scope, the trace is right again from here on.
        recorder_->checkModule();
    }
}

void RecordingInstrumentation::begin(StepStart start, const std::string &pass, const Unit &unit) {
    if (recorder_)
        recorder_->recordKnownChanges(); // These belong to the step before.
    start.pass = steps_.tables().intern(pass);
    start.level = level_ = unit.level;
    start.unit = steps_.tables().intern(nameOf(unit));
    start.loop = steps_.tables().intern(unit.header ? unit.header->getName() : "");
    functions_.clear();
    for (const llvm::Function *function : unit.functions) {
        functions_.emplace_back(const_cast<llvm::Function *>(function));
        if (recorder_)
            start.functions.push_back(recorder_->idOf(*function));
    }
    steps_.begin(std::move(start));
}

void RecordingInstrumentation::end(std::optional<Scope> scope, const llvm::Loop *loop) {
    const StepWriter::Clock::duration taken = steps_.elapsed();
    Unit remaining{level_};
    for (const llvm::Value *function : functions_)
        if (function)
            remaining.functions.push_back(llvm::cast<llvm::Function>(function));
    if (recorder_ && scope == Scope::Loop && loop)
        recorder_->checkIdleLoop(*loop);
    else if (recorder_ && scope)
        recorder_->checkFunctions(remaining.functions, *scope);
    if (stepRecorded)
        stepRecorded(remaining, scope);
    steps_.end(taken);
}

} // namespace irscope
