#include "worker/llvm/driver/machine_input.h"

#include "pipeline/edit.h"
#include "pipeline/stages.h"
#include "worker/common/text_input.h"
#include "worker/llvm/codegen/back_end.h"
#include "worker/llvm/codegen/mir_export.h"
#include "worker/llvm/codegen/stage.h"
#include "worker/llvm/driver/finish_run.h"
#include "worker/llvm/driver/options.h"
#include "worker/llvm/driver/target.h"
#include "worker/llvm/pipeline/given_options.h"
#include "worker/llvm/record/diagnostics.h"
#include "worker/llvm/record/recorder.h"

#include <llvm/CodeGen/MIRParser/MIRParser.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/Support/Regex.h>
#include <llvm/Target/TargetLoweringObjectFile.h>
#include <llvm/Target/TargetMachine.h>

namespace irscope {
namespace {

/// One of LLVM's options that say where the code generator starts.
struct StartOption {
    std::string option = "start-after";
    std::string pass;
};

llvm::cl::opt<std::string> &optionNamed(llvm::StringRef name) {
    return *static_cast<llvm::cl::opt<std::string> *>(llvm::cl::getRegisteredOptions().lookup(name));
}

void setStart(const StartOption &start) {
    for (const char *name : {"start-after", "start-before"})
        optionNamed(name) = start.option == name ? start.pass : "";
}

/// Returns the start that LLVM's options give, or else a comment in the file, such as a test's RUN line.
StartOption statedStart(llvm::StringRef text) {
    for (const char *name : {"start-after", "start-before"})
        if (isOptionGiven(name))
            return {name, optionNamed(name)};
    llvm::SmallVector<llvm::StringRef, 4> parts;
    if (!llvm::Regex("^#.* --?(start-after|start-before|run-pass)[= ]([-_[:alnum:]]+(,[0-9]+)?)",
                     llvm::Regex::Newline)
             .match(text.split("\n---").first, &parts) ||
        parts[2] == "none")
        return {};
    return {parts[1] == "start-after" ? "start-after" : "start-before", parts[2].str()};
}

/// Returns the latest pass that the function's properties show it to have reached.
StartOption guessedStart(const llvm::MachineFunction &function) {
    const llvm::MachineFunctionProperties &properties = function.getProperties();
    if (function.getFrameInfo().isCalleeSavedInfoValid() || function.getFrameInfo().getStackSize() != 0)
        return {"start-after", "prologepilog"};
    if (function.getRegInfo().getNumVirtRegs() == 0)
        return {"start-before", "prologepilog"};
    if (properties.hasIsSSA())
        return {"start-before", "finalize-isel"};
    return {"start-before", properties.hasNoPHIs() ? "greedy" : "phi-node-elimination"};
}

/// A parsed file, whose machine functions belong to the back end.
struct MachineModule {
    std::unique_ptr<llvm::Module> module;
    std::unique_ptr<BackEnd> backEnd;
};

MachineModule parse(const RunRequest &request, llvm::LLVMContext &context, Channel &channel) {
    const Target &target = request.settings.target;
    const Failure invalid{request.input.name + ": this is not valid machine IR"};
    const std::unique_ptr<llvm::MIRParser> parser = llvm::createMIRParser(
        llvm::MemoryBuffer::getMemBuffer(request.input.bytes, request.input.name), context);
    llvm::Triple triple;
    std::unique_ptr<llvm::Module> module = parser->parseIRModule([&](llvm::StringRef own, llvm::StringRef) {
        const std::string chosen =
            channel.require(tripleFor(target.isSet() ? target : Target{Target::native}));
        triple = llvm::Triple(llvm::Triple::normalize(!optOptions().triple.empty()       ? optOptions().triple
                                                      : own.empty() || target.isTriple() ? chosen
                                                                                         : own));
        return layoutFor(triple);
    });
    if (!module)
        channel.finish(invalid);
    module->setTargetTriple(triple);
    applyCpu(*module);
    std::unique_ptr<BackEnd> backEnd =
        channel.require(llcBackEnd(*module, request.settings, fileTypeFor(request)));
    llvm::MachineModuleInfo &functions = backEnd->machineModule();
    backEnd->machine().getObjFileLowering()->Initialize(functions.getContext(), backEnd->machine());
    if (parser->parseMachineFunctions(*module, functions))
        channel.finish(invalid);
    return {std::move(module), std::move(backEnd)};
}

StartOption findStart(const RunRequest &request, const MachineModule &parsed, Channel &channel) {
    // A function with no values at all looks like a late one, so the one with most virtual registers decides.
    const llvm::MachineFunction *largest = nullptr;
    const auto sizeOf = [](const llvm::MachineFunction &code) {
        return std::pair(code.getRegInfo().getNumVirtRegs(), code.getFrameInfo().getStackSize());
    };
    for (const llvm::Function &function : *parsed.module)
        if (const llvm::MachineFunction *code = parsed.backEnd->machineCodeOf(function);
            code && (!largest || sizeOf(*code) > sizeOf(*largest)))
            largest = code;
    if (!largest)
        channel.finish(Failure{request.input.name + ": it has no machine function"});
    const StartOption start = guessedStart(*largest);
    channel.send(record::Warning{request.input.name +
                                 " does not say which passes it has been through, so the run "
                                 "starts as llc's does with -" +
                                 start.option + '=' + start.pass +
                                 ". Give another start with --llvm-option=-start-after=PASS"});
    return start;
}

void disablePasses(RunRequest &request, Channel &channel) {
    for (const std::string &name : request.disabled)
        if (disableAll(request.settings.pipeline, name) == 0)
            channel.finish(Failure{"cannot disable '" + name + "': no optional pass of that name runs on " +
                                   request.input.name});
}

} // namespace

void runMachineIr(RunRequest &request, llvm::LLVMContext &context, Channel &channel) {
    Input &input = request.input;
    Settings &settings = request.settings;
    Pipeline &pipeline = settings.pipeline;
    if (!pipeline.source.empty() || settings.target.isGpu() || !settings.edits.empty() ||
        !settings.isolation.function.empty() || isSpirv(request.exportFormat) ||
        request.exportFormat == ExportFormat::ModuleList ||
        request.exportFormat == ExportFormat::CompilerOutput)
        channel.finish(
            Failure{input.name + " is machine IR, on which only the rest of its own code generator can run"});
    request.tracksLocations = false;
    channel.sendPhase("reading " + input.name, true);
    input.bytes = plainText(std::move(input.bytes));
    std::erase(input.bytes, '\r');
    StartOption start = statedStart(input.bytes);
    if (hasCallSites(input.bytes))
        setOptionUnlessGiven("emit-call-site-info", "true");
    if (llvm::SmallVector<llvm::StringRef, 2> parts;
        settings.codegenLevel == Settings::defaultLevel &&
        llvm::Regex("^#.*llc.* -O=?([0-3])", llvm::Regex::Newline)
            .match(llvm::StringRef(input.bytes).split("\n---").first, &parts))
        settings.codegenLevel = parts[1].front() - '0';

    // Only the whole code generator can be tried on a sample, to find its optional passes.
    setStart({});
    llvm::LLVMContext trialContext;
    trialContext.setDiagnosticHandler(std::make_unique<Diagnostics>(channel));
    const MachineModule trial = parse(request, trialContext, channel);
    setStart(start.pass.empty() ? findStart(request, trial, channel) : start);
    const MachineModule parsed = parse(request, context, channel);

    channel.sendPhase("building the pipeline", true);
    pipeline.expanded = true;
    if (const std::optional<Failure> failure =
            openMachineStage(settings, *parsed.backEnd, std::string(machineCodeFor) + " a .mir file", true,
                             trial.backEnd.get()))
        channel.finish(*failure);
    disablePasses(request, channel);
    channel.send(pipeline);

    Tables tables(channel);
    StepWriter steps(tables);
    steps.setSkips(settings.skips);
    std::optional<Recorder> recorder;
    if (request.exportFormat == ExportFormat::None)
        recorder.emplace(*parsed.module, tables);
    if (request.exportFormat == ExportFormat::MachineIr && request.exportStep == StepIndex::Input) {
        channel.send(record::Exported{input.bytes});
        channel.finish(record::Done{});
    }
    if (isLlvmIr(request.exportFormat) &&
        (request.exportStep == lastStep || request.exportStep == StepIndex::Input))
        emitAndExit(*parsed.module, request, channel);
    generateAndExit(*parsed.module, *parsed.backEnd, request, channel, steps,
                    recorder ? &*recorder : nullptr);
}

} // namespace irscope
