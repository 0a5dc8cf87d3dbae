#include "worker/llvm/check/host_code.h"

#include "passes/undefined/detect_undefined.h"
#include "worker/llvm/driver/load.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/Regex.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

using namespace llvm;

namespace irscope {
namespace {

const Triple &host() {
    static const Triple triple(sys::getProcessTriple());
    return triple;
}

const llvm::Target &hostTarget() {
    std::string error;
    return *TargetRegistry::lookupTarget(host(), error);
}

/// Returns a feature that the function may be compiled with and that this processor lacks, or nothing.
std::string missingFeature(StringRef cpu, StringRef features) {
    // Virtual machines hide features that only an intrinsic uses.
    static const Regex chosenByCodeGenerator(
        "^(avx|fma|bmi|ss+e|f16c|lzcnt|popcnt|movbe|gfni|xop|egpr|ndd|sve|lse|dotprod)");
    static const StringMap<bool> present = sys::getHostCPUFeatures();
    const std::unique_ptr<MCSubtargetInfo> subtarget(
        hostTarget().createMCSubtargetInfo(host(), cpu, features));
    for (const SubtargetFeatureKV &feature : subtarget->getEnabledProcessorFeatures())
        if (const auto known = present.find(feature.Key);
            known != present.end() && !known->second && chosenByCodeGenerator.match(feature.Key))
            return feature.Key;
    return {};
}

std::string whyNotRunnable(const Module &module) {
    const Triple &triple = module.getTargetTriple();
    if (!triple.empty() &&
        (triple.getArch() != host().getArch() || (!triple.isOSUnknown() && triple.getOS() != host().getOS())))
        return "it is for " + triple.str() + ", and this machine is " + host().str();
    if (module.getDataLayout().getPointerSize() != 8 || module.getDataLayout().isBigEndian())
        return "only little-endian code with 64-bit pointers can be checked";
    std::set<std::pair<StringRef, StringRef>> processors;
    for (const Function &function : module)
        if (!function.isDeclaration())
            processors.emplace(function.getFnAttribute("target-cpu").getValueAsString(),
                               function.getFnAttribute("target-features").getValueAsString());
    // A program asks the processor before it calls a function with more features than the others.
    std::string missing;
    for (const auto &[cpu, features] : processors)
        if (missing = missingFeature(cpu, features); missing.empty())
            break;
    return missing.empty() ? "" : "it may use " + missing + ", which this processor lacks";
}

/// Calls `work`, and returns the first error that it reports to the context.
std::string errorOf(LLVMContext &context, function_ref<void()> work) {
    std::string error;
    context.setDiagnosticHandlerCallBack(
        [](const DiagnosticInfo *diagnostic, void *data) {
            std::string &first = *static_cast<std::string *>(data);
            raw_string_ostream stream(first);
            DiagnosticPrinterRawOStream printer(stream);
            if (diagnostic->getSeverity() == DS_Error && first.empty())
                diagnostic->print(printer);
        },
        &error);
    work();
    context.setDiagnosticHandlerCallBack(nullptr);
    return error;
}

} // namespace

Result<std::unique_ptr<Module>> loadForHost(const std::string &bitcode, LLVMContext &context) {
    Result<std::unique_ptr<Module>> module = parseOwnBitcode("the module", bitcode, context);
    if (!module)
        return module.failure();
    if (const std::string why = whyNotRunnable(**module); !why.empty())
        return Failure{"this code cannot run here: " + why};
    // The module keeps its data layout, since passes have computed offsets with that.
    (*module)->setTargetTriple(host());
    return std::move(*module);
}

Result<std::string> objectForHost(Module &module) {
    StripDebugInfo(module);
    TargetOptions options;
    options.UseInitArray = true;
    const std::unique_ptr<TargetMachine> machine(hostTarget().createTargetMachine(
        host(), "", "", options, Reloc::PIC_, std::nullopt, CodeGenOptLevel::None));
    // These passes inline what must be inlined, and split coroutines.
    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager components;
    ModuleAnalysisManager modules;
    PassBuilder builder(machine.get());
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);

    SmallString<0> object;
    raw_svector_ostream stream(object);
    legacy::PassManager generator;
    machine->addPassesToEmitFile(generator, stream, nullptr, CodeGenFileType::ObjectFile);
    const std::string error = errorOf(module.getContext(), [&] {
        builder.buildO0DefaultPipeline(OptimizationLevel::O0).run(module, modules);
        generator.run(module);
    });
    if (!error.empty())
        return Failure{error, Failure::Kind::CompilerCrash};
    return std::string(object);
}

Result<record::Exported> compileForHost(const ObjectRequest &request) {
    LLVMContext context;
    const Result<std::unique_ptr<Module>> module = loadForHost(request.module, context);
    if (!module)
        return module.failure();
    ModuleAnalysisManager none;
    if (const std::string error = errorOf(context,
                                          [&] {
                                              if (request.detectsUndefined)
                                                  DetectUndefinedPass().run(**module, none);
                                          });
        !error.empty())
        return Failure{error, Failure::Kind::CompilerCrash};
    Result<std::string> object = objectForHost(**module);
    if (!object)
        return object.failure();
    return record::Exported{std::move(*object)};
}

} // namespace irscope
