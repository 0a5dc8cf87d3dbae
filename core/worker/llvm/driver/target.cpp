#include "worker/llvm/driver/target.h"

#include "base/suggestion.h"
#include "toolchain/processors.h"
#include "worker/llvm/codegen/back_end.h"
#include "worker/llvm/driver/options.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptionsCommandFlags.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

namespace irscope {
namespace {

const llvm::Target *backEndFor(const llvm::Triple &triple) {
    std::string unused;
    return llvm::TargetRegistry::lookupTarget(triple, unused);
}

/// SPIR and SPIR-V share their conventions; only the second has a back end.
bool sameConventions(const llvm::Triple &from, const llvm::Triple &to) {
    if (from.isSPIROrSPIRV() && to.isSPIROrSPIRV())
        return from.isArch64Bit() == to.isArch64Bit();
    return from.getArch() == to.getArch() && from.getOS() == to.getOS();
}

} // namespace

std::optional<Failure> startLlvm(const Settings &settings) {
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    llvm::InitializeAllAsmParsers();
    std::vector<std::string> options = settings.llvmOptions;
    if (!settings.cpu.empty())
        options.push_back("-mcpu=" + settings.cpu);
    if (!settings.features.empty())
        options.push_back("-mattr=" + settings.features);
    return parseLlvmOptions(options);
}

Result<std::string> tripleFor(const Target &target) {
    if (!target.isSet())
        return std::string();
    if (target.isNative())
        return llvm::sys::getDefaultTargetTriple();
    if (target.isOpenCl())
        return std::string("spirv64-unknown-unknown");
    const llvm::Triple triple(llvm::Triple::normalize(target.name));
    if (backEndFor(triple))
        return triple.str();
    std::vector<std::string> names = {Target::native, Target::openCl, Target::vulkan, "x86_64"};
    for (const llvm::Target &known : llvm::TargetRegistry::targets())
        names.emplace_back(known.getName());
    return Failure{"'" + target.name +
                   "' is not a target: give native, opencl, vulkan or a triple such as aarch64-linux-gnu." +
                   suggestion(target.name.substr(0, target.name.find('-')), names)};
}

std::unique_ptr<llvm::TargetMachine> machineForOptimising(const llvm::Triple &triple) {
    if (triple.getArch() == llvm::Triple::UnknownArch || !backEndFor(triple))
        return nullptr;
    const auto level = static_cast<llvm::CodeGenOptLevel>(optOptions().codegenLevel.getValue());
    return llvm::cantFail(llvm::codegen::createTargetMachineForTriple(triple.str(), level));
}

Result<std::unique_ptr<BackEnd>> llcBackEnd(const llvm::Module &module, const Settings &settings,
                                            llvm::CodeGenFileType type) {
    const llvm::Triple &triple = module.getTargetTriple();
    const llvm::Target *target = backEndFor(triple);
    if (!target)
        return Failure{"LLVM has no back end for the module's target, " + triple.str() +
                       "; choose another target"};
    llvm::TargetOptions options = llvm::codegen::InitTargetOptionsFromCodeGenFlags(triple);
    options.MCOptions.AsmVerbose = true;
    options.MCOptions.PreserveAsmComments = true;
    options.MCOptions.MCUseDwarfDirectory = llvm::MCTargetOptions::DefaultDwarfDirectory;
    options.VerifyArgABICompliance = 0;
    // For Vulkan the back end's own optimisations undo the lowering, and then crash it.
    const int level = triple.isVulkanOS() ? 0 : settings.llcLevel();
    const std::optional<llvm::CodeModel::Model> codeModel = llvm::codegen::getExplicitCodeModel();
    std::unique_ptr<llvm::TargetMachine> machine(target->createTargetMachine(
        triple, llvm::codegen::getCPUStr(), llvm::codegen::getFeaturesStr(), options,
        llvm::codegen::getExplicitRelocModel().value_or(llvm::Reloc::PIC_), codeModel,
        *llvm::CodeGenOpt::getLevel(level)));
    if (!codeModel && module.getCodeModel())
        machine->setCodeModel(*module.getCodeModel());
    // llc takes the threshold from its option alone, and ignores the module's flag.
    if (const std::optional<std::uint64_t> threshold = llvm::codegen::getExplicitLargeDataThreshold())
        machine->setLargeDataThreshold(*threshold);
    if (llvm::codegen::getFloatABIForCalls() != llvm::FloatABI::Default)
        machine->Options.FloatABIType = llvm::codegen::getFloatABIForCalls();
    llvm::TargetLibraryInfoImpl library(triple, options.VecLib);
    if (optOptions().disableLibCalls)
        library.disableAllFunctions();
    return BackEnd::make(std::move(machine), library, type, /*verifies=*/true);
}

bool wantsMachineCode(const Settings &settings) {
    if (!settings.target.isSet() || settings.target.isGpu())
        return false;
    const Result<std::string> name = tripleFor(settings.target);
    return name && !llvm::Triple(*name).isSPIROrSPIRV() && !llvm::Triple(*name).isDXIL();
}

std::optional<Failure> checkProcessor(const llvm::Triple &triple, const Settings &settings) {
    const std::unique_ptr<llvm::MCSubtargetInfo> tables(
        backEndFor(triple)->createMCSubtargetInfo(triple, "", ""));
    if (!tables)
        return std::nullopt;
    Processors known;
    for (const llvm::SubtargetSubTypeKV &processor : tables->getAllProcessorDescriptions())
        known.names.emplace_back(processor.Key);
    for (const llvm::SubtargetFeatureKV &feature : tables->getAllProcessorFeatures())
        known.features.emplace_back(feature.Key);
    const std::string cpu = llvm::codegen::getCPUStr();
    if (cpu == "help")
        return Failure{describe(known, triple.str())};
    if (!cpu.empty() && !tables->isCPUStringValid(cpu))
        return Failure{"'" + cpu + "' is not a processor of " + triple.str() + "; --cpu=help lists them." +
                       suggestion(cpu, known.names)};
    for (const llvm::StringRef feature : llvm::split(settings.features, ',')) {
        if (feature.empty())
            continue;
        if (feature.front() != '+' && feature.front() != '-')
            return Failure{"the feature '" + feature.str() + "' needs a + or a - before it"};
        if (const std::string name = feature.substr(1).str(); !llvm::is_contained(known.features, name))
            return Failure{"'" + name + "' is not a feature of " + triple.str() + "; --cpu=help lists them." +
                           suggestion(name, known.features)};
    }
    return std::nullopt;
}

std::string warningAboutCpu(const llvm::Module &module) {
    const std::string cpu = llvm::codegen::getCPUStr();
    for (const llvm::Function &function : module)
        if (const llvm::StringRef own = function.getFnAttribute("target-cpu").getValueAsString();
            !cpu.empty() && !function.isDeclaration() && !own.empty() && own != cpu)
            return "functions that name a processor of their own keep it, as they do in llc: " +
                   function.getName().str() + " is compiled for " + own.str() + ", not " + cpu;
    return {};
}

std::optional<std::string> layoutFor(const llvm::Triple &triple) {
    if (!optOptions().dataLayout.empty())
        return optOptions().dataLayout;
    std::string layout = triple.computeDataLayout(llvm::mc::getABIName());
    return layout.empty() ? std::nullopt : std::optional(std::move(layout));
}

std::string retarget(llvm::Module &module, const llvm::Triple &triple) {
    const llvm::Triple &own = module.getTargetTriple();
    const llvm::Triple from(own.empty() ? "" : own.normalize());
    const bool harmless = from.empty() || sameConventions(from, triple);
    // Two names for one target, such as x86_64-pc-linux-gnu and x86_64-unknown-linux-gnu.
    if (harmless && from.getArch() == triple.getArch() && from.getSubArch() == triple.getSubArch() &&
        from.getEnvironment() == triple.getEnvironment() && from.getOS() == triple.getOS())
        return {};
    module.setTargetTriple(triple);
    module.setDataLayout(layoutFor(triple).value_or(""));
    if (harmless)
        return {};
    for (llvm::Function &function : module)
        for (const char *attribute : {"target-cpu", "target-features", "tune-cpu"})
            function.removeFnAttr(attribute);
    return "this IR was made for " + from.str() + " and keeps that ABI, so code for " + triple.str() +
           " may be wrong; compile its source for the new target instead";
}

void applyCpu(llvm::Module &module) {
    llvm::codegen::setFunctionAttributes(llvm::codegen::getCPUStr(), llvm::codegen::getFeaturesStr(), module);
}

} // namespace irscope
