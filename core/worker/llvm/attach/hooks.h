/// The functions of the recorder's library that the shim calls. Their arguments are LLVM's objects.
#pragma once

extern "C" {

struct IrscopeHooks {
    /// Called before `PassBuilder::registerModuleAnalyses`.
    void (*builderMade)(void *builder, void *analyses);
    /// Called before `PassManager<Module>::run`. It may run the passes itself, and then leaves none.
    void (*optimise)(void *passes, void *module, void *analyses);
    /// Called before `legacy::PassManager::run`. Returns true if that must not be called.
    bool (*generateCode)(void *passes, void *module);
    /// Fills a `PassPluginLibraryInfo`, for lld and for programs into which LLVM is linked statically.
    void (*describePlugin)(void *info);
};

/// Reads the handover in the folder. The library is never unloaded.
const IrscopeHooks *irscopeAttach(const char *folder);
}
