// The library that is preloaded into a compiler. rustup's proxy, the linker and other children inherit it, so
// it names none of LLVM's symbols. It loads the recorder only into a program whose LLVM the recorder fits.
#include "hooks.h"

#include <climits>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#define REGISTER_ANALYSES                                                                                    \
    "_ZN4llvm11PassBuilder22registerModuleAnalysesERNS_15AnalysisManagerINS_6ModuleEJEEE"
#define RUN_PASSES "_ZN4llvm11PassManagerINS_6ModuleENS_15AnalysisManagerIS1_JEEEJEE3runERS1_RS3_"
#define RUN_LEGACY_PASSES "_ZN4llvm6legacy11PassManager3runERNS_6ModuleE"

namespace {

char folder[PATH_MAX];
char loadedMark[PATH_MAX + sizeof "/loaded"];
const IrscopeHooks *loadedHooks = nullptr;

__attribute__((constructor)) void checkLlvm() {
    const char *given = getenv("IRSCOPE_HANDOVER");
    const auto getVersion =
        reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(dlsym(RTLD_DEFAULT, "LLVMGetVersion"));
    unsigned major = 0;
    unsigned minor = 0;
    if (given && getVersion)
        getVersion(&major, &minor, nullptr);
    if (major != LLVM_MAJOR || minor != LLVM_MINOR)
        return;
    snprintf(folder, sizeof folder, "%s", given);
    snprintf(loadedMark, sizeof loadedMark, "%s/loaded", folder);
    mkdir(loadedMark, S_IRWXU);
    unsetenv("IRSCOPE_HANDOVER"); // A compiler that this one starts is not recorded.
}

/// Returns null if there is nothing to record.
const IrscopeHooks *hooks() {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, [] {
        if (*folder == '\0')
            return;
        // This fails for an LLVM that was built with assertions, whose classes are laid out differently.
        void *recorder = dlopen(getenv("IRSCOPE_RECORDER"), RTLD_LAZY);
        if (recorder) {
            loadedHooks =
                reinterpret_cast<decltype(&irscopeAttach)>(dlsym(recorder, "irscopeAttach"))(folder);
        } else {
            fprintf(stderr, "irscope: %s\n", dlerror());
            rmdir(loadedMark);
        }
    });
    return loadedHooks;
}

template <class Function>
Function *original(Function * /*replacement*/, const char *name) {
    return reinterpret_cast<Function *>(dlsym(RTLD_NEXT, name));
}

} // namespace

/// Stands for llvm::PreservedAnalyses. Like it, this is returned through a pointer that the caller gives.
struct Preserved {
    Preserved(const Preserved &);
};

/// Has the layout of llvm::PassPluginLibraryInfo.
struct PluginInfo {
    std::uint32_t apiVersion;
    const char *name;
    const char *version;
    void (*registerCallbacks)(void *builder);
    void *beforeCodeGeneration;
};

void registerAnalyses(void *builder, void *analyses) asm(REGISTER_ANALYSES);
Preserved runPasses(void *passes, void *module, void *analyses) asm(RUN_PASSES);
bool runLegacyPasses(void *passes, void *module) asm(RUN_LEGACY_PASSES);

void registerAnalyses(void *builder, void *analyses) {
    if (hooks())
        hooks()->builderMade(builder, analyses);
    original(registerAnalyses, REGISTER_ANALYSES)(builder, analyses);
}

Preserved runPasses(void *passes, void *module, void *analyses) {
    if (hooks())
        hooks()->optimise(passes, module, analyses);
    return original(runPasses, RUN_PASSES)(passes, module, analyses);
}

bool runLegacyPasses(void *passes, void *module) {
    return (hooks() && hooks()->generateCode(passes, module)) ||
           original(runLegacyPasses, RUN_LEGACY_PASSES)(passes, module);
}

/// A linker with another LLVM refuses version 0, and the worker then asks it for a log.
extern "C" PluginInfo llvmGetPassPluginInfo() {
    constexpr std::uint32_t apiVersion = 2;
    return {hooks() ? apiVersion : 0, "irscope", "", hooks() ? hooks()->registerWithLinker : nullptr,
            nullptr};
}
