#include "worker/llvm/pipeline/plugins.h"

#include "llvm_versions/passes.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/Regex.h>

#include <dlfcn.h>

namespace irscope {
namespace {

std::vector<llvm::PassPluginLibraryInfo> &plugins() {
    static std::vector<llvm::PassPluginLibraryInfo> loaded;
    return loaded;
}

const char *const rebuild =
    "Build it again against LLVM " LLVM_VERSION_STRING ", which runs the passes, or open the log "
    "that your own compiler writes with -print-after-all.";

/// Returns an error if the file is unreadable or links to another LLVM version. Loading such a plugin would
/// load that LLVM too, and the two would corrupt each other.
std::optional<std::string> checkFile(const std::string &path) {
    auto file = llvm::object::ObjectFile::createObjectFile(path);
    if (!file)
        return "cannot read it as a shared library: " + llvm::toString(file.takeError());
    const auto *library = llvm::dyn_cast<llvm::object::ELF64LEObjectFile>(file->getBinary());
    if (!library)
        return std::nullopt;
    const llvm::Regex ofLlvm(R"(^libLLVM[A-Za-z]*(-|\.so\.)([0-9]+))");
    const auto &elf = library->getELFFile();
    for (const auto &section :
         llvm::expectedToOptional(elf.sections()).value_or(llvm::object::ELF64LE::ShdrRange())) {
        if (section.sh_type != llvm::ELF::SHT_DYNAMIC)
            continue;
        const llvm::StringRef names = llvm::expectedToOptional(elf.getLinkAsStrtab(section)).value_or("");
        for (const auto &entry :
             llvm::expectedToOptional(elf.dynamicEntries()).value_or(llvm::object::ELF64LE::DynRange())) {
            llvm::SmallVector<llvm::StringRef, 3> parts;
            if (entry.getTag() == llvm::ELF::DT_NEEDED &&
                ofLlvm.match(names.substr(entry.getVal()).split('\0').first, &parts) &&
                parts[2] != std::to_string(LLVM_VERSION_MAJOR))
                return "it was built for LLVM " + parts[2].str() + ". " + rebuild;
        }
    }
    return std::nullopt;
}

std::string explainLoaderError(llvm::StringRef error) {
    const llvm::StringRef symbol = error.split("undefined symbol: ").second.split(',').first;
    if (!symbol.contains("llvm"))
        return "cannot load it: " + error.str();
    return "it needs " + llvm::demangle(symbol) +
           ", which this LLVM lacks, so it was probably built for another, or for one with assertions. " +
           rebuild;
}

std::optional<std::string> load(const std::string &path) {
    if (std::optional<std::string> error = checkFile(path))
        return error;
    // RTLD_NOW, unlike opt: a missing symbol is then an error here, and not a crash in a later step.
    void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        return explainLoaderError(dlerror());
    const auto describe =
        reinterpret_cast<decltype(llvmGetPassPluginInfo) *>(dlsym(library, "llvmGetPassPluginInfo"));
    if (!describe)
        return "it has no llvmGetPassPluginInfo, so it is no plugin for the new pass manager";
    const llvm::PassPluginLibraryInfo plugin = describe();
    if (plugin.APIVersion != LLVM_PLUGIN_API_VERSION)
        return "it was built for another LLVM: its plugin interface has version " +
               std::to_string(plugin.APIVersion) + ", not " + std::to_string(LLVM_PLUGIN_API_VERSION) + ". " +
               rebuild;
    plugins().push_back(plugin);
    return std::nullopt;
}

} // namespace

std::optional<Failure> loadPlugins(const std::vector<std::string> &paths) {
    for (const std::string &path : paths)
        if (const std::optional<std::string> error = load(path))
            return Failure{"the plugin " + path + ": " + *error};
    return std::nullopt;
}

void registerPlugins(llvm::PassBuilder &builder) {
    for (const llvm::PassPluginLibraryInfo &plugin : plugins())
        if (plugin.RegisterPassBuilderCallbacks)
            plugin.RegisterPassBuilderCallbacks(builder);
}

} // namespace irscope
