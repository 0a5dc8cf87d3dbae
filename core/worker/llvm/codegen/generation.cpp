#include "worker/llvm/codegen/generation.h"

#include "llvm_versions/codegen.h"
#include "pipeline/stages.h"
#include "worker/common/process.h"
#include "worker/llvm/codegen/assembly.h"
#include "worker/llvm/codegen/cost_recorder.h"
#include "worker/llvm/codegen/mir_export.h"
#include "worker/llvm/codegen/printer.h"
#include "worker/llvm/codegen/recorder.h"
#include "worker/llvm/codegen/stage.h"
#include "worker/llvm/record/diagnostics.h"
#include "worker/llvm/record/recorder.h"
#include "worker/llvm/record/unit.h"
#include "worker/llvm/record/verifying.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineOptimizationRemarkEmitter.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/Target/TargetMachine.h>

#include <fcntl.h>

namespace irscope {
namespace {

class Generation : public BackEnd::PassObserver {
public:
    Generation(llvm::Module &module, BackEnd &backEnd, const RunRequest &request, Channel &channel,
               StepWriter &steps, Recorder *recorder, const std::function<record::Exported()> &exportModule)
        : module_(module), backEnd_(backEnd), request_(request), channel_(channel), steps_(steps),
          recorder_(recorder), exportModule_(exportModule),
          lastWanted_(request.exportStep > steps.latest() ? request.exportStep : lastStep) {}

    void run() {
        const ExportFormat format = request_.exportFormat;
        if (recordsAssembly())
            recordInstructionRanges(backEnd_, printed_);
        if (isLlvmIr(format) || isSpirv(format))
            optimised_ = exportModule_();
        channel_.sendPhase("generating code for " + versions::tripleOf(module_).str());
        if (format == ExportFormat::MachineIr)
            exportMachineIr();
        runPasses();
        if (optimised_)
            finishWith(*optimised_);
        if (format == ExportFormat::AsShown)
            finishWith({backEnd_.output().str()});
    }

    void before(std::size_t pass, const BackEnd::Unit &unit) override {
        after();
        const PassNode *node = nodes_[pass];
        mayRun_ = !node || node->enabled;
        if (!mayRun_)
            return;
        if (const ExportFormat format = request_.exportFormat;
            steps_.latest() == lastWanted_ && !isMachineCode(format) && format != ExportFormat::MachineIr)
            finishWith(exportNow());
        pass_ = &backEnd_.passes()[pass];
        unit_ = unit;
        const std::string unitName = nameOf(Unit{unit.functions.empty() ? Level::Module : Level::Function,
                                                 {unit.functions.begin(), unit.functions.end()}});
        StepStart start{.node = node ? node->id : NodeId::None,
                        .pass = tables_.intern(pass_->name),
                        .level = pass_->level,
                        .unit = tables_.intern(unitName),
                        .loop = tables_.intern(unit.loop),
                        .runReason =
                            node && !node->required ? reasonFor(*node, unitName) : RunReason::Required};
        mayRun_ = start.runReason != RunReason::SkippedByUser;
        if (recorder_)
            for (const llvm::Function *function : unit.functions)
                start.functions.push_back(recorder_->idOf(*function));
        unsentStart_ = std::move(start);
        // Whether an option skips the pass is known only when the pass asks, which it does before its work.
        if (unsentStart_->runReason != RunReason::Optional || !llvm::getGlobalPassGate().isEnabled())
            sendStart();
        printed_ = {backEnd_.output().size()};
    }

    void after() override {
        mayRun_ = true;
        if (!pass_)
            return;
        sendStart();
        const auto taken = steps_.elapsed();
        if (unit_.functions.empty()) {
            if (recorder_)
                recorder_->checkModule();
            for (llvm::Function &function : module_)
                unit_.functions.push_back(&function);
        }
        language_ = Language::Llvm;
        for (const llvm::Function *function : unit_.functions)
            checkFunction(*function);
        if (recorder_)
            recorder_->recordKnownChanges();
        if (steps_.latest() == lastWanted_ && language_ == Language::Machine)
            wantedMachinePass_ = std::to_string(indexOfPass());
        pass_ = nullptr;
        steps_.end(taken);
    }

    bool mayRun() override { return mayRun_; }

    void optionsDecided(bool runs) override {
        if (unsentStart_ && !runs)
            unsentStart_->runReason = RunReason::SkippedByOption;
        sendStart();
    }

private:
    void runPasses() {
        auto &diagnostics = const_cast<Diagnostics &>(
            static_cast<const Diagnostics &>(*module_.getContext().getDiagHandlerPtr()));
        if (recorder_) {
            diagnostics.recordRemarks(*recorder_, request_.wantsAllRemarks);
            diagnostics.locateInMachineCode = std::bind_front(&Generation::locate, this);
        }
        // The functions of a .mir file are machine IR from the start.
        for (const llvm::Function &function : module_)
            if (llvm::MachineFunction *code = backEnd_.machineCodeOf(function); code && !code->empty()) {
                selected_.insert(&function);
                language_ = Language::Machine;
                if (recorder_)
                    recorderOf(*code).check();
            }
        if (request_.exportStep == StepIndex::Input && request_.exportFormat == ExportFormat::AsShown)
            finishWith(exportNow());
        backEnd_.run(module_, this);
        after();
        diagnostics.locateInMachineCode = {};
        if (lastWanted_ != lastStep && lastWanted_ > steps_.latest())
            channel_.finish(noSuchStep(lastWanted_, steps_.latest()));
    }

    /// Earlier functions must be printed at the step's pass too, so a trial run first finds that pass.
    [[noreturn]] void exportMachineIr() {
        const std::optional<std::string> pass = tryInCopyOfProcess([&] {
            // The trial run sends records, so they need somewhere to go.
            const int nowhere = open("/dev/null", O_WRONLY);
            if (nowhere < 0)
                return std::string();
            channel_.reconnect(nowhere, nowhere);
            runPasses();
            return wantedMachinePass_;
        });
        if (pass && !pass->empty())
            mir_.emplace(backEnd_, std::stoul(*pass));
        if (!pass || mir_)
            runPasses();
        if (!mir_)
            channel_.finish(notMachineIr());
        finishWith(mir_->file(module_, channel_));
    }

    [[nodiscard]] std::size_t indexOfPass() const { return pass_ - backEnd_.passes().data(); }

    void locate(Remark &remark, const llvm::DiagnosticInfoOptimizationBase &source) {
        const auto *onMachineCode = llvm::dyn_cast<llvm::DiagnosticInfoMIROptimization>(&source);
        if (const auto known = recorders_.find(&source.getFunction());
            onMachineCode && known != recorders_.end() && known->second)
            remark.block = known->second->idOf(onMachineCode->getBlock());
    }

    void sendStart() {
        if (std::optional<StepStart> start = std::exchange(unsentStart_, std::nullopt))
            steps_.begin(std::move(*start));
    }

    [[nodiscard]] bool recordsAssembly() const { return recorder_ && backEnd_.keepsAssembly(); }

    RunReason reasonFor(const PassNode &node, const std::string &unit) {
        const bool skipped =
            steps_.countAndCheckSkip(node.id, unit) ||
            // Only stack-coloring removes the lifetime markers, which no assembler takes.
            (steps_.latest() >= lastWanted_ && request_.exportFormat != ExportFormat::MachineIr &&
             pass_->name != "stack-coloring");
        if (pass_->level >= Level::Function && unit_.functions.front()->hasOptNone())
            return RunReason::SkippedOptnone;
        return skipped ? RunReason::SkippedByUser : RunReason::Optional;
    }

    /// Records and verifies one function of the unit that the pass has just run on.
    void checkFunction(const llvm::Function &function) {
        llvm::MachineFunction *code = backEnd_.machineCodeOf(function);
        if (code && !code->empty())
            selected_.insert(&function);
        if (!code || !selected_.contains(&function)) {
            if (recorder_ && pass_->level != Level::Module)
                recorder_->checkFunctions({&function});
            if (request_.settings.verifyEach && !function.isDeclaration() && llvm::verifyFunction(function))
                fail("it left invalid IR: " + verify(module_).value_or(""));
            return;
        }
        language_ = pass_->isPrinter ? Language::Assembly : Language::Machine;
        if (recorder_)
            record(*code);
        if (mir_)
            mir_->passRan(indexOfPass(), *code);
        if (pass_->isPrinter && request_.exportFormat == ExportFormat::AsShown && lastWanted_ != lastStep)
            lastMachineIr_[&function] = printer_.whole(*code);
        if (request_.settings.verifyEach && !pass_->isPrinter)
            verifyMachineCode(*code);
    }

    MachineRecorder &recorderOf(llvm::MachineFunction &code) {
        std::unique_ptr<MachineRecorder> &recorder = recorders_[&code.getFunction()];
        if (!recorder)
            recorder = std::make_unique<MachineRecorder>(code, *recorder_, printer_, tables_);
        return *recorder;
    }

    void record(llvm::MachineFunction &code) {
        const bool isJustSelected = !recorders_.contains(&code.getFunction());
        MachineRecorder &recorder = recorderOf(code);
        if (pass_->isPrinter && recordsAssembly())
            recorder.recordAssembly(backEnd_, printed_);
        else
            recorder.check();
        if (isJustSelected)
            recorder.sendSelection();
        if (const llvm::VirtRegMap *map = backEnd_.registerMapAfter(indexOfPass()))
            recorder.sendAllocation(*map);
        if (pass_->isPrinter)
            recorders_[&code.getFunction()].reset();
    }

    /// Runs the machine verifier only where LLVM expects it to pass: on some targets, after final selection.
    void verifyMachineCode(const llvm::MachineFunction &code) {
        if (!versions::isVerifierClean(backEnd_.machine()) || !code.getRegInfo().reservedRegsFrozen() ||
            code.getProperties().hasProperty(llvm::MachineFunctionProperties::Property::FailsVerification))
            return;
        if (const std::optional<std::string> report = versions::verifierReportOn(code))
            fail("it left invalid machine IR: " +
                 report->substr(std::min(report->find("***"), report->size())));
    }

    /// Returns the export for the step that has just ended, which is not the last step.
    record::Exported exportNow() {
        if (language_ == Language::Llvm)
            return exportModule_();
        if (optimised_)
            return *optimised_;
        // The back end finishes one function before it starts the next, so some are not this far yet.
        const bool isAssembly = language_ == Language::Assembly;
        const std::string comment =
            isAssembly ? backEnd_.machine().getMCAsmInfo()->getCommentString().str() : "#";
        std::string text = isAssembly ? backEnd_.output().str() : "";
        for (const llvm::Function &function : module_) {
            const llvm::MachineFunction *code = backEnd_.machineCodeOf(function);
            if (function.isDeclarationForLinker())
                continue;
            if (const auto done = lastMachineIr_.find(&function); done != lastMachineIr_.end())
                text += isAssembly ? "" : done->second + '\n';
            else if (!isAssembly && code && !code->empty())
                text += printer_.whole(*code) + '\n';
            else
                text += comment + " Not yet " + (isAssembly ? "assembly: " : "machine IR: ") +
                        nameOf(function) + '\n';
        }
        return {std::move(text)};
    }

    [[noreturn]] void finishWith(const record::Exported &file) {
        channel_.send(file);
        channel_.finish(record::Done{});
    }

    [[noreturn]] void fail(std::string message) {
        channel_.finish(Failure{std::move(message), Failure::Kind::CompilerCrash});
    }

    llvm::Module &module_;
    BackEnd &backEnd_;
    const RunRequest &request_;
    Channel &channel_;
    StepWriter &steps_;
    Tables &tables_ = steps_.tables();
    Recorder *recorder_;
    const std::function<record::Exported()> &exportModule_;
    StepIndex lastWanted_;
    const std::vector<PassNode> stage_ =
        passesIn(request_.settings.pipeline, Stage::Generate, Stage::Generate);
    const std::vector<const PassNode *> nodes_ = nodesOf(backEnd_, stage_);

    const BackEnd::Pass *pass_ = nullptr; ///< Null between steps.
    BackEnd::Unit unit_;
    std::optional<StepStart> unsentStart_;
    bool mayRun_ = true;
    PrintedFunction printed_;
    Language language_ = Language::Llvm; ///< The language after the step that ended last.

    MachinePrinter printer_{module_};
    llvm::DenseSet<const llvm::Function *> selected_;
    llvm::DenseMap<const llvm::Function *, std::unique_ptr<MachineRecorder>> recorders_;
    /// The last machine IR of each printed function, for showing a step: the back end frees it on printing.
    llvm::DenseMap<const llvm::Function *, std::string> lastMachineIr_;
    std::optional<record::Exported> optimised_; ///< The IR before code generation, for an export of IR.
    std::string
        wantedMachinePass_; ///< The index of the exported step's pass, if that step leaves machine IR.
    std::optional<MirExport> mir_;
};

} // namespace

bool needsMachineSteps(const RunRequest &request, StepIndex latest) {
    if (!generatesMachineCode(request.settings.pipeline))
        return false;
    if (request.exportFormat == ExportFormat::None || isMachineCode(request.exportFormat))
        return true;
    return request.exportStep > latest &&
           (request.exportStep != lastStep || request.exportFormat == ExportFormat::AsShown);
}

record::Exported exportOf(const BackEnd &backEnd, const RunRequest &request) {
    return {request.exportFormat == ExportFormat::Costs ? "" : backEnd.output().str()};
}

void generate(llvm::Module &module, BackEnd &backEnd, const RunRequest &request, Channel &channel,
              StepWriter &steps, Recorder *recorder, const std::function<record::Exported()> &exportModule) {
    std::optional<CostRecorder> costs;
    if (backEnd.keepsAssembly() && (recorder || request.exportFormat == ExportFormat::Costs))
        costs.emplace(backEnd, module);
    if (generatesMachineCode(request.settings.pipeline))
        Generation(module, backEnd, request, channel, steps, recorder, exportModule).run();
    else
        backEnd.run(module);
    if (costs)
        channel.send(costs->take());
}

} // namespace irscope
