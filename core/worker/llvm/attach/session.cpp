#include "session.h"

#include "llvm_versions/codegen.h"
#include "pipeline/stages.h"
#include "saved_module.h"
#include "worker/common/fatal_errors.h"
#include "worker/common/memory_limit.h"
#include "worker/llvm/codegen/back_end.h"
#include "worker/llvm/codegen/generation.h"
#include "worker/llvm/codegen/mir_export.h"
#include "worker/llvm/codegen/stage.h"
#include "worker/llvm/internals/layout_check.h"
#include "worker/llvm/internals/pass_members.h"
#include "worker/llvm/pipeline/build_pipeline.h"
#include "worker/llvm/pipeline/export_ir.h"
#include "worker/llvm/pipeline/parse_module.h"
#include "worker/llvm/record/diagnostics.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/ModuleSummaryIndex.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

#include <link.h>
#include <unistd.h>

namespace irscope {
namespace {

using Mark = HandoverFolder::Mark;

/// rustc has no way to track locations without emitting line tables, so its compile units are set to NoDebug.
std::string withoutLineTables(std::string text) {
    constexpr std::string_view emits = "emissionKind: LineTablesOnly";
    for (std::size_t at = 0; (at = text.find("distinct !DICompileUnit(", at)) != std::string::npos; ++at)
        if (const std::size_t kind = text.find(emits, at); kind < text.find('\n', at))
            text.replace(kind, emits.size(), "emissionKind: NoDebug");
    return text;
}

/// When rustc keeps the names of values it also names its constants, and those names would end up in
/// sections.
void unnameConstants(llvm::Module &module) {
    for (llvm::GlobalVariable &global : module.globals())
        if (global.hasPrivateLinkage() &&
            (global.getName().starts_with("alloc_") || global.getName().starts_with("vtable.")))
            global.setName("");
}

/// Builds a copy of the pipeline that the host builds. opt's presets of the same names have other tuning, and
/// for lld fewer passes. See `Handover::pipeline` for the text.
Result<llvm::ModulePassManager> hostsPipeline(llvm::PassBuilder &builder, const std::string &text,
                                              bool isThin) {
    static llvm::ModuleSummaryIndex summary(/*HaveGVs=*/false);
    builder.registerPipelineParsingCallback([&builder, isThin](llvm::StringRef name,
                                                               llvm::ModulePassManager &passes, auto) {
        using Level = llvm::OptimizationLevel;
        if (!name.consume_front("PRESET<O"))
            return false;
        const Level level = std::array{Level::O0, Level::O1, Level::O2, Level::O3, Level::Os, Level::Oz}.at(
            llvm::StringRef("0123sz").find(name.front()));
        passes.addPass(name.ends_with(";default>") ? builder.buildPerModuleDefaultPipeline(level)
                       : name.ends_with(";thin>")  ? builder.buildThinLTOPreLinkDefaultPipeline(level)
                       : name.ends_with(";full>")  ? builder.buildLTOPreLinkDefaultPipeline(level)
                       : isThin                    ? builder.buildThinLTODefaultPipeline(level, &summary)
                                                   : builder.buildLTODefaultPipeline(level, &summary));
        return true;
    });
    llvm::ModulePassManager passes;
    if (llvm::Error error = builder.parsePassPipeline(passes, text))
        return Failure{"the compiler's pipeline: " + llvm::toString(std::move(error))};
    return passes;
}

void applyCodegenLevel(llvm::TargetMachine &machine, const Settings &settings) {
    if (settings.codegenLevel != Settings::defaultLevel)
        machine.setOptLevel(*llvm::CodeGenOpt::getLevel(settings.codegenLevel));
}

/// Returns the libraries of LLVM and clang in this process, unless they are the system's.
std::vector<std::string> ownLibraries() {
    std::vector<std::string> files;
    dl_iterate_phdr(
        [](dl_phdr_info *library, std::size_t, void *found) {
            std::error_code missing;
            const std::filesystem::path file = std::filesystem::canonical(library->dlpi_name, missing);
            if (const std::string name = file.filename();
                !isOfSystem(file) && (name.starts_with("libLLVM") || name.starts_with("libclang")))
                static_cast<std::vector<std::string> *>(found)->push_back(file);
            return 0;
        },
        &files);
    return files;
}

} // namespace

Session::Session(Handover &handover, const HandoverFolder &folder, llvm::Module &module,
                 llvm::PassBuilder &builder, llvm::ModuleAnalysisManager &analyses)
    : handover_(handover), folder_(folder), module_(module), builder_(builder),
      machine_(internals::machineOf(builder)) {
    folder.set(Mark::Started);
    reportFatalErrors(channel_);
    limitMemory(request_.memoryLimit);
    channel_.sendPhase("checking the layout of libLLVM's classes");
    if (const std::optional<Failure> failure = internals::checkLayout())
        channel_.finish(*failure);
    channel_.sendPhase("reading " + request_.input.name, true);

    std::string &saved = request_.input.compiled;
    const bool isFrontEnd = handover.task == Handover::Task::FrontEnd;
    bool restores = !saved.empty();
    if (handover.hasAddedNames)
        unnameConstants(module);
    llvm::append_range(handover.dependencies.known, ownLibraries());
    if (!isFrontEnd)
        handover.dependencies.send(channel_);
    if (saved.empty() && (isFrontEnd || request_.tracksLocations || !isMachineCode(request_.exportFormat))) {
        saved = saveModule(module, {handover.name, request_.tracksLocations});
        if (const std::size_t size = saved.size(); request_.tracksLocations)
            restores = (saved = withoutLineTables(std::move(saved))).size() != size;
        if (isFrontEnd) {
            if (!writeScratchFile(folder.moduleFile(), saved))
                channel_.finish(cannotWrite(folder.moduleFile()));
            folder.set(Mark::Started, false);
            _exit(0);
        }
        channel_.send(record::Compiled{saved});
    }
    if (restores)
        if (const std::optional<Failure> failure = restoreModule(module, saved, request_.input.name))
            channel_.finish(*failure);
    saved = std::string();
    identifier_ = module.getModuleIdentifier();
    if (request_.settings.stripOptnone)
        stripOptnone(module);

    takeDiagnostics();
    // The runner applies -opt-bisect-limit, so the compiler's own instrumentation must not count as well.
    module.getContext().setOptPassGate(noGate_);
    optimiser_.emplace(module, builder, analyses,
                       analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module).getManager());
    runner_.emplace(module, request_, channel_, steps_, *diagnostics_, llvm::getGlobalPassGate());
    runner_->exportStepReached = [this] {
        if (isMachineCode(request_.exportFormat))
            return runner_->bypassRemainingPasses();
        runner_->eraseDeadFunctions();
        exportAndExit();
    };
    runner_->makeBackEnd = [this] {
        return makeBackEnd(*machine_, versions::libraryOf(module_, *machine_),
                           llvm::CodeGenFileType::AssemblyFile);
    };
}

void Session::takeDiagnostics() {
    llvm::LLVMContext &context = module_.getContext();
    if (compilersHandler_)
        ownHandlers_.push_back(context.getDiagnosticHandler());
    else
        compilersHandler_ = context.getDiagnosticHandler();
    auto handler = std::make_unique<Diagnostics>(channel_, compilersHandler_.get());
    diagnostics_ = handler.get();
    context.setDiagnosticHandler(std::move(handler));
}

void Session::returnToCompiler() {
    llvm::LLVMContext &context = module_.getContext();
    ownHandlers_.push_back(context.getDiagnosticHandler());
    context.setDiagnosticHandler(std::move(compilersHandler_), /*RespectFilters=*/true);
    channel_.sendPhase("generating code for " + versions::tripleOf(module_).str());
    folder_.set(Mark::Returned);
}

std::vector<BuiltPass> Session::build(std::vector<BuiltPass> compilers) {
    channel_.sendPhase("building the pipeline", true);
    return channel_.require(buildPipeline(
        request_.settings, request_.disabled,
        {std::move(compilers), isLinker_, [this](const ExpandText &) { return addMachineStage(); }},
        *optimiser_, channel_));
}

std::optional<Failure> Session::addMachineStage() {
    Settings &settings = request_.settings;
    if (!settings.target.isSet() || !handover_.generatesCode || !machine_ ||
        versions::isSpirOrSpirv(versions::tripleOf(module_))) {
        resetStages(settings, Stage::Lower, Stage::OptimiseSpirv);
        return std::nullopt;
    }
    const llvm::CodeGenOptLevel level = machine_->getOptLevel();
    const llvm::TargetOptions options = machine_->Options;
    const Result<std::unique_ptr<BackEnd>> backEnd =
        makeBackEnd(*machine_, versions::libraryOf(module_, *machine_), llvm::CodeGenFileType::AssemblyFile);
    // lld generates the code of its output where no plugin can skip a pass.
    const std::optional<Failure> failure =
        backEnd ? openMachineStage(settings, **backEnd, std::string(machineCodeFor) + " the compiler",
                                   /*canSkip=*/!isLinker_)
                : backEnd.failure();
    machine_->setOptLevel(level);
    machine_->Options = options;
    return failure;
}

void Session::runPipeline(llvm::ModulePassManager &passes) {
    llvm::ModulePassManager assembled = runner_->assemble(build(optimiser_->split(passes)), layout_);
    runner_->registerCallbacks(optimiser_->callbacks());
    channel_.sendPhase("running passes");
    runner_->startPipeline(layout_, optimiser_->analyses());
    optimiser_->run(assembled);
    finishPipeline();
}

void Session::replacePipeline() {
    isPlugin_ = true;
    const ExportFormat format = request_.exportFormat;
    if (format != ExportFormat::CompilerOutput && (handover_.generatesCode || !isMachineCode(format))) {
        llvm::ModulePassManager copy =
            channel_.require(hostsPipeline(builder_, handover_.pipeline, /*isThin=*/false));
        runPipeline(copy);
    }
    channel_.finish(
        Failure{"a compiler into which LLVM is linked statically cannot write its own output from a "
                "recorded run. Export a .ll or .bc file, or without -flto a .s or .o file"});
}

void Session::followPipeline(llvm::PassInstrumentationCallbacks &callbacks, bool isThin) {
    llvm::ModulePassManager copy = channel_.require(hostsPipeline(builder_, handover_.pipeline, isThin));
    (void)runner_->assemble(build(optimiser_->split(copy)), layout_); // Only the layout is needed.
    runner_->registerCallbacks(callbacks);
    runner_->skipInPlaceOfBypassing(callbacks);
    channel_.sendPhase("running passes");
    runner_->startPipeline(layout_, optimiser_->analyses());
}

void Session::finishPipeline() {
    runner_->finishPipelines();
    module_.getContext().setOptPassGate(llvm::getGlobalPassGate());
    const ExportFormat format = request_.exportFormat;
    const StepIndex latest = runner_->steps().latest();
    if (!needsMachineSteps(request_, latest)) {
        if (request_.exportStep != lastStep && request_.exportStep > latest)
            channel_.finish(noSuchStep(request_.exportStep, latest));
        if (!isMachineCode(format))
            exportAndExit();
    }
    requireValid(module_, channel_);
    if (machine_)
        applyCodegenLevel(*machine_, request_.settings);
    if (isPlugin_ && format != ExportFormat::CompilerOutput)
        generateInMemory(*machine_, versions::libraryOf(module_, *machine_));
    awaitsCode_ = handover_.generatesCode && !isLinker_;
    returnToCompiler();
}

bool Session::awaitsCode(const llvm::Module &module) const {
    return awaitsCode_ && &module == &module_ && module.getModuleIdentifier() == identifier_;
}

bool Session::generateCode(llvm::legacy::PassManager &passes) {
    const std::unique_ptr<BackEnd> own = BackEnd::adopt(passes);
    if (!own)
        return false;
    awaitsCode_ = false;
    folder_.set(Mark::Returned, false);
    const int level = request_.settings.codegenLevel;
    const bool hasLevel = level == Settings::defaultLevel || level == int(own->machine().getOptLevel());
    const ExportFormat format = request_.exportFormat;
    if (format == ExportFormat::CompilerOutput && !hasLevel)
        channel_.finish(
            Failure{"rustc cannot be given another --codegen-level for what it links. Export a .o file"});
    const bool isCompilersObject = format == ExportFormat::Object && handover_.outputIsObject && hasLevel;
    if (format != ExportFormat::CompilerOutput && !isCompilersObject)
        generateInMemory(own->machine(), own->library());
    generate(*own);
    returnToCompiler();
    return true;
}

Result<std::unique_ptr<BackEnd>> Session::makeBackEnd(llvm::TargetMachine &machine,
                                                      const llvm::TargetLibraryInfoImpl &library,
                                                      llvm::CodeGenFileType type) const {
    applyCodegenLevel(machine, request_.settings);
    // The comments in assembly say where each block starts.
    machine.Options.MCOptions.AsmVerbose |=
        !isMachineCode(request_.exportFormat) || request_.exportFormat == ExportFormat::Costs;
    const std::shared_ptr<llvm::TargetMachine> borrowed(std::shared_ptr<void>(), &machine);
    return BackEnd::make(borrowed, library, type, /*verifies=*/false);
}

void Session::generate(BackEnd &backEnd) {
    takeDiagnostics();
    irscope::generate(module_, backEnd, request_, channel_, runner_->steps(), runner_->recorder(),
                      [this] { return exportModule(); });
}

void Session::generateInMemory(llvm::TargetMachine &machine, const llvm::TargetLibraryInfoImpl &library) {
    const bool isObject = request_.exportFormat == ExportFormat::Object;
    // rustc has added a copy of the module as data by now, for which the first machine pass would get the
    // blame.
    for (const char *name : {"rustc.embedded.module", "rustc.embedded.cmdline"})
        if (llvm::GlobalVariable *copy = module_.getNamedGlobal(name);
            copy && copy->use_empty() && !isMachineCode(request_.exportFormat))
            copy->eraseFromParent();
    const std::unique_ptr<BackEnd> backEnd = channel_.require(
        makeBackEnd(machine, library,
                    isObject ? llvm::CodeGenFileType::ObjectFile : llvm::CodeGenFileType::AssemblyFile));
    generate(*backEnd);
    if (request_.exportFormat != ExportFormat::None)
        channel_.send(exportOf(*backEnd, request_));
    channel_.finish(record::Done{});
}

record::Exported Session::exportModule() {
    if (request_.exportFormat == ExportFormat::MachineIr)
        channel_.finish(notMachineIr());
    if (module_.getModuleIdentifier().starts_with(request_.scratchFolder))
        module_.setModuleIdentifier(handover_.wanted.identifier);
    if (!isSpirv(request_.exportFormat))
        return exportIr(module_, request_);
    // The compiler may lack the SPIR-V back end, so the worker does the rest.
    if (!writeScratchFile(folder_.moduleFile(), bitcodeOf(module_)))
        channel_.finish(cannotWrite(folder_.moduleFile()));
    returnToCompiler();
    _exit(0);
}

void Session::exportAndExit() {
    sendInvalidModule(module_, request_, channel_);
    requireValid(module_, channel_);
    if (request_.exportFormat != ExportFormat::None)
        channel_.send(exportModule());
    channel_.finish(record::Done{});
}

} // namespace irscope
