#include "worker/llvm/driver/emit.h"

#include "worker/llvm/codegen/back_end.h"
#include "worker/llvm/codegen/cost_recorder.h"
#include "worker/llvm/codegen/mir_export.h"
#include "worker/llvm/driver/load.h"
#include "worker/llvm/driver/target.h"
#include "worker/llvm/record/diagnostics.h"
#include "worker/spirv/export.h"

#include <llvm/IR/Module.h>

namespace irscope {
namespace {

/// Returns the module's own triple if it can produce the format, else the closest triple that can.
llvm::Triple tripleToEmit(const llvm::Triple &own, bool wantsSpirv) {
    if (own.isSPIRV())
        return own;
    if (own.getArch() == llvm::Triple::spir)
        return llvm::Triple("spirv32-unknown-unknown");
    if (own.isSPIR() || wantsSpirv)
        return llvm::Triple(*tripleFor({Target::openCl}));
    return own.empty() ? llvm::Triple(*tripleFor({Target::native})) : own;
}

Result<record::Exported> checkedSpirv(const std::string &bytes, bool forVulkan, ExportFormat format) {
    const spirv::Words words = spirv::wordsOf(bytes);
    const spirv::ValidationRules rules{forVulkan ? "vulkan1.3" : ""};
    if (const std::optional<std::string> complaint = spirv::tools().validate(words, rules))
        return Failure{"the SPIR-V back end wrote an invalid module: " + *complaint,
                       Failure::Kind::CompilerCrash};
    return spirv::exportModule(words, rules, format);
}

Result<record::Exported> sendCosts(llvm::Module &module, const Settings &settings, Channel &channel) {
    if (module.getTargetTriple().isSPIRV())
        return Failure{whyNoCosts};
    const Result<std::unique_ptr<BackEnd>> backEnd =
        llcBackEnd(module, settings, llvm::CodeGenFileType::AssemblyFile);
    if (!backEnd)
        return backEnd.failure();
    applyCpu(module);
    CostRecorder costs(**backEnd, module);
    (*backEnd)->run(module);
    channel.send(costs.take());
    return record::Exported();
}

} // namespace

Result<std::unique_ptr<llvm::Module>> copyForBackEnd(const llvm::Module &module, llvm::LLVMContext &context,
                                                     Channel &channel) {
    context.setDiagnosticHandler(std::make_unique<Diagnostics>(channel));
    return parseOwnBitcode(module.getModuleIdentifier(), bitcodeOf(module), context);
}

Result<std::string> generateCode(llvm::Module &module, const Settings &settings, llvm::CodeGenFileType type) {
    const Result<std::unique_ptr<BackEnd>> backEnd = llcBackEnd(module, settings, type);
    if (!backEnd)
        return backEnd.failure();
    applyCpu(module);
    (*backEnd)->run(module);
    return (*backEnd)->output().str();
}

Result<record::Exported> emit(llvm::Module &module, const RunRequest &request, Channel &channel) {
    const ExportFormat format = request.exportFormat;
    if (isLlvmIr(format) || format == ExportFormat::AsShown)
        return exportIr(module, request);
    if (format == ExportFormat::MachineIr)
        return notMachineIr();

    llvm::LLVMContext context;
    const Result<std::unique_ptr<llvm::Module>> copy = copyForBackEnd(module, context, channel);
    if (!copy)
        return copy.failure();
    const llvm::Triple triple = tripleToEmit(module.getTargetTriple(), isSpirv(format));
    if (std::string warning = retarget(**copy, triple); !warning.empty())
        channel.send(record::Warning{std::move(warning)});
    if (triple.isVulkanOS())
        channel.send(record::Warning{"for Vulkan the bare back end can write a valid module that computes "
                                     "the wrong thing; --target vulkan guards against that"});
    channel.sendPhase("generating code for " + triple.str());

    if (format == ExportFormat::Costs)
        return sendCosts(**copy, request.settings, channel);
    const bool assembly = format == ExportFormat::Assembly && !triple.isSPIRV();
    Result<std::string> code =
        generateCode(**copy, request.settings,
                     assembly ? llvm::CodeGenFileType::AssemblyFile : llvm::CodeGenFileType::ObjectFile);
    if (!code)
        return code.failure();
    return triple.isSPIRV() ? checkedSpirv(*code, triple.isVulkanOS(), format)
                            : record::Exported{std::move(*code)};
}

} // namespace irscope
