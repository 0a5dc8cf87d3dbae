/// The entry point through which opt and clang load the project's passes.
#include "passes/registry.h"

#include <llvm/Plugins/PassPlugin.h>

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "irscope", IRSCOPE_VERSION, irscope::registerPasses};
}
