// The library that is preloaded into a compiler. rustup's proxy, the linker and other children inherit it, so
// it names none of LLVM's symbols. It loads the recorder that fits the program's LLVM, if there is one.
#include "hooks.h"

#include <climits>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#define REGISTER_ANALYSES                                                                                    \
    "_ZN4llvm11PassBuilder22registerModuleAnalysesERNS_15AnalysisManagerINS_6ModuleEJEEE"
#define REGISTER_FUNCTION_ANALYSES                                                                           \
    "_ZN4llvm11PassBuilder24registerFunctionAnalysesERNS_15AnalysisManagerINS_8FunctionEJEEE"
#define RUN_PASSES "_ZN4llvm11PassManagerINS_6ModuleENS_15AnalysisManagerIS1_JEEEJEE3runERS1_RS3_"
#define RUN_LEGACY_PASSES "_ZN4llvm6legacy11PassManager3runERNS_6ModuleE"

namespace {

char folder[PATH_MAX];
char loadedMark[PATH_MAX + sizeof "/loaded"];
char recorderFile[3 * PATH_MAX];
const IrscopeHooks *loadedHooks = nullptr;

/// Returns the real path of the shared library that has LLVM's passes, or of the program's folder if the
/// program itself has them. Returns false for a program without LLVM.
bool findLlvm(char *home, bool &isStatic) {
    Dl_info info;
    link_map *object = nullptr;
    void *function = dlsym(RTLD_DEFAULT, REGISTER_FUNCTION_ANALYSES);
    if (!function || !dladdr1(function, &info, reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP))
        return false;
    isStatic = *object->l_name == '\0';
    if (!realpath(isStatic ? "/proc/self/exe" : object->l_name, home))
        return false;
    if (isStatic)
        *strrchr(home, '/') = '\0';
    return true;
}

/// Prefers a recorder that was built for this very LLVM to one for its version.
bool findRecorder(const char *home) {
    // A statically linked program may lack this function, and then goes by the version 0.0.
    const auto getVersion =
        reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(dlsym(RTLD_DEFAULT, "LLVMGetVersion"));
    unsigned major = 0;
    unsigned minor = 0;
    if (getVersion)
        getVersion(&major, &minor, nullptr);
    // With assertions, LLVM lays its classes out differently.
    const char *checks = dlsym(RTLD_DEFAULT, "_ZN4llvm23EnableABIBreakingChecksE") ? "-assertions" : "";
    const auto isIn = [&](const char *variable, const char *below) {
        snprintf(recorderFile, sizeof recorderFile, "%s%s/libirscope-recorder-%u.%u%s.so", getenv(variable),
                 below, major, minor, checks);
        return access(recorderFile, R_OK) == 0;
    };
    return isIn("IRSCOPE_OWN_RECORDERS", home) || isIn("IRSCOPE_RECORDERS", "") ||
           isIn("IRSCOPE_OWN_RECORDERS", "");
}

/// Calls within one program cannot be intercepted, so it starts again with the shim as its pass plugin.
void restartWith(char *flag, int count, char **arguments) {
    auto **longer = static_cast<char **>(calloc(count + 2, sizeof(char *)));
    memcpy(static_cast<void *>(longer), static_cast<void *>(arguments), count * sizeof(char *));
    longer[count] = flag;
    unsetenv("IRSCOPE_PLUGIN_FLAG");
    execv("/proc/self/exe", longer);
    free(static_cast<void *>(longer));
}

__attribute__((constructor)) void checkLlvm(int count, char **arguments) {
    const char *given = getenv("IRSCOPE_HANDOVER");
    char home[PATH_MAX];
    bool isStatic = false;
    if (!given || !findLlvm(home, isStatic) || !findRecorder(home))
        return;
    if (char *flag = getenv("IRSCOPE_PLUGIN_FLAG"); flag && isStatic) {
        if (*flag != '\0')
            restartWith(flag, count, arguments);
        return;
    }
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
        void *recorder = dlopen(recorderFile, RTLD_LAZY);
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

/// Starts like llvm::PassPluginLibraryInfo, and is returned through a pointer as well.
struct PluginInfo {
    /// The recorder knows how long the caller's object is.
    PluginInfo() {
        if (hooks())
            hooks()->describePlugin(this);
        else
            apiVersion = 0;
    }
    PluginInfo(const PluginInfo &);

    std::uint32_t apiVersion;
};

void registerAnalyses(void *builder, void *analyses) asm(REGISTER_ANALYSES);
Preserved runPasses(void *passes, void *module, void *analyses) asm(RUN_PASSES);
bool runLegacyPasses(void *passes, void *module) asm(RUN_LEGACY_PASSES);
PluginInfo describePlugin() asm("llvmGetPassPluginInfo");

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
PluginInfo describePlugin() {
    return {};
}
