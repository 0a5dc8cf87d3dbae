#include "worker/llvm/pipeline/parse_module.h"

#include "worker/common/text_input.h"
#include "worker/llvm/record/verifying.h"

#include <llvm/AsmParser/LLParser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

namespace irscope {

std::string syntaxError(const std::string &name, const llvm::SMDiagnostic &error) {
    return errorAt(name, error.getLineNo(), error.getColumnNo() + 1, error.getMessage().str(),
                   error.getLineContents().str());
}

Result<std::unique_ptr<llvm::Module>> verified(std::unique_ptr<llvm::Module> module) {
    if (const std::optional<std::string> complaints = verify(*module))
        return Failure{module->getModuleIdentifier() + ": the module is not valid:\n" + *complaints};
    return module;
}

Result<std::unique_ptr<llvm::Module>> parseModule(const std::string &name, const std::string &text,
                                                  llvm::LLVMContext &context) {
    llvm::SMDiagnostic error;
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, name), {});
    auto module = std::make_unique<llvm::Module>(name, context);
    // Upgrading debug information registers a kind of metadata, which would then be in the compiler's
    // bitcode.
    if (llvm::LLParser(text, sources, error, module.get(), nullptr, context).Run(/*UpgradeDebugInfo=*/false))
        return Failure{syntaxError(name, error)};
    return verified(std::move(module));
}

void stripOptnone(llvm::Module &module) {
    for (llvm::Function &function : module)
        if (function.hasOptNone()) {
            function.removeFnAttr(llvm::Attribute::OptimizeNone);
            function.removeFnAttr(llvm::Attribute::NoInline); // There only because optnone demands it.
        }
}

} // namespace irscope
