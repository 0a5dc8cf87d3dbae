/// Runs pipelines on a module, with a copy of the passes that the sanitizers check:
///
///     sanitized-opt PIPELINE... < module.ll
///
/// Each pipeline starts from the input, and the verifier runs after each pass. For each pipeline one line is
/// printed: "done", or the error with which a pass refused the module.
#include "passes/registry.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace {

void keepFirstError(const DiagnosticInfo *diagnostic, void *text) {
    std::string &error = *static_cast<std::string *>(text);
    if (diagnostic->getSeverity() != DS_Error || !error.empty())
        return;
    raw_string_ostream stream(error);
    DiagnosticPrinterRawOStream printer(stream);
    diagnostic->print(printer);
}

Expected<std::string> runPipeline(MemoryBufferRef input, StringRef pipeline) {
    LLVMContext context;
    std::string refusal;
    context.setDiagnosticHandlerCallBack(keepFirstError, &refusal);
    SMDiagnostic syntaxError;
    const std::unique_ptr<Module> module = parseIR(input, syntaxError, context);
    if (!module)
        return createStringError(syntaxError.getMessage());

    PassInstrumentationCallbacks callbacks;
    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager components;
    ModuleAnalysisManager modules;
    VerifyInstrumentation verifier(false);
    verifier.registerCallbacks(callbacks, &modules);
    callbacks.registerShouldRunOptionalPassCallback([&](StringRef, const Any &) { return refusal.empty(); });
    PassBuilder builder(nullptr, {}, std::nullopt, &callbacks);
    irscope::registerPasses(builder);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
    ModulePassManager passes;
    if (Error error = builder.parsePassPipeline(passes, pipeline))
        return error;
    passes.run(*module, modules);
    return refusal.empty() ? "done" : refusal.substr(0, refusal.find('\n'));
}

} // namespace

int main(int count, char **arguments) {
    const ExitOnError check("sanitized-opt: ");
    const auto input = check(errorOrToExpected(MemoryBuffer::getSTDIN()));
    for (const char *pipeline : ArrayRef(arguments, count).drop_front()) {
        outs() << check(runPipeline(*input, pipeline)) << '\n';
        outs().flush();
    }
}
