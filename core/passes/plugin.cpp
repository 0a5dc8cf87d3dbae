/// The entry point through which opt loads the project's passes.
#include "passes/registry.h"

#include <llvm/Plugins/PassPlugin.h>

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "irscope", IRSCOPE_VERSION, irscope::registerPasses};
}
