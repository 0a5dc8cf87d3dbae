// Watches the modules that a compiler optimises on its threads, and starts a session for the wanted one.
#include "hooks.h"

#include "passes/registry.h"
#include "session.h"
#include "worker/llvm/internals/pass_members.h"
#include "worker/llvm/pipeline/plugins.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SaveAndRestore.h>

#include <mutex>
#include <shared_mutex>
#include <unistd.h>

namespace irscope {
namespace {

using Task = Handover::Task;

// The shim is called by the recorder and by passes too, and those calls are left alone.
thread_local bool isInHook = false;

std::vector<std::string> definedFunctions(const llvm::Module &module) {
    std::vector<std::string> names;
    for (const llvm::Function &function : module) {
        if (function.isDeclarationForLinker())
            continue;
        names.push_back(function.getName().str());
        if (std::string demangled = llvm::demangle(names.back()); demangled != names.back())
            names.push_back(std::move(demangled));
    }
    return names;
}

class Attachment {
public:
    explicit Attachment(const char *folder) : folder_(folder), handover_(folder_.handover()) {
        if (const std::optional<Failure> failure = loadPlugins(handover_.request.settings.plugins))
            llvm::report_fatal_error(llvm::Twine(failure->message), /*gen_crash_diag=*/false);
    }

    void optimise(llvm::ModulePassManager &passes, llvm::Module &module, llvm::PassBuilder &builder,
                  llvm::ModuleAnalysisManager &analyses) {
        llvm::ModulePassManager taken = std::move(passes);
        passes = llvm::ModulePassManager();
        const SeenModule seen = noteModule(module, /*isLinker=*/false);
        if (isWanted(seen)) {
            const std::unique_lock exclusive(sessionMutex_);
            start(module, builder, analyses).runPipeline(taken);
        } else if (handover_.task != Task::List || !seen.isLto) {
            const std::shared_lock shared(sessionMutex_);
            disablePasses(seen, *builder.getPassInstrumentationCallbacks());
            taken.run(module, analyses);
        }
    }

    bool generateCode(llvm::legacy::PassManager &passes, llvm::Module &module) {
        // A later job may need what clang generates, but nothing needs rustc's objects.
        if (handover_.task == Task::List && !handover_.outputIsObject)
            return true;
        std::shared_lock shared(sessionMutex_);
        if (!session_ || !session_->awaitsCode(module)) {
            passes.run(module);
            return true;
        }
        shared.unlock();
        const std::unique_lock exclusive(sessionMutex_);
        return session_->generateCode(passes);
    }

    /// A plugin sees the module only in the first callback, and learns of the pipeline's end when they are
    /// destroyed.
    void registerAsPlugin(llvm::PassBuilder &builder) {
        struct Pipeline {
            ~Pipeline() {
                if (session)
                    session->finishPipeline();
            }
            llvm::PassInstrumentationCallbacks callbacks;
            llvm::ModuleAnalysisManager *analyses = nullptr;
            Session *session = nullptr;
            bool hasStarted = false;
        };
        const auto pipeline = std::make_shared<Pipeline>();
        builder.registerAnalysisRegistrationCallback(
            [&analyses = pipeline->analyses](llvm::ModuleAnalysisManager &made) { analyses = &made; });
        const auto prepare = [this, pipeline, &builder](const llvm::Any &unit) {
            if (std::exchange(pipeline->hasStarted, true))
                return;
            auto &module = const_cast<llvm::Module &>(*llvm::any_cast<const llvm::Module *>(unit));
            const SeenModule seen = noteModule(module, handover_.isLinker);
            if (!isWanted(seen))
                return disablePasses(seen, pipeline->callbacks);
            pipeline->session = &start(module, builder, *pipeline->analyses);
            if (!handover_.isLinker) {
                isInHook = true;
                pipeline->session->replacePipeline();
            }
            pipeline->session->followPipeline(pipeline->callbacks,
                                              /*isThin=*/seen.identifier != fullLtoModule);
        };
        internals::forwardCallbacks(*builder.getPassInstrumentationCallbacks(), pipeline->callbacks, prepare);
    }

private:
    SeenModule noteModule(const llvm::Module &module, bool isLinker) {
        SeenModule seen{module.getModuleIdentifier()};
        {
            // rustc optimises a unit again for LTO, together with the objects of the libraries that it uses.
            const std::scoped_lock lock(modulesMutex_);
            seen.isLto = !identifiers_.insert(seen.identifier).second || isLinker ||
                         seen.identifier.ends_with(".rcgu.o");
        }
        if (handover_.task == Task::List || handover_.task == Task::ListAndExit) {
            seen.functions = definedFunctions(module);
            if (!isLinker || !seen.functions.empty())
                folder_.add(seen);
        }
        if (handover_.task == Task::ListAndExit)
            _exit(0);
        return seen;
    }

    bool isWanted(const SeenModule &seen) {
        const SeenModule &wanted = handover_.wanted;
        const std::scoped_lock lock(modulesMutex_);
        return (handover_.task == Task::Run || handover_.task == Task::FrontEnd) &&
               seen.isLto == wanted.isLto &&
               (wanted.identifier.empty() || seen.identifier == wanted.identifier ||
                seen.identifier.ends_with('/' + wanted.identifier)) &&
               !std::exchange(isFound_, true);
    }

    Session &start(llvm::Module &module, llvm::PassBuilder &builder, llvm::ModuleAnalysisManager &analyses) {
        if (handover_.name.empty())
            handover_.name = module.getModuleIdentifier();
        session_ = std::make_unique<Session>(handover_, folder_, module, builder, analyses);
        return *session_;
    }

    void disablePasses(const SeenModule &seen, llvm::PassInstrumentationCallbacks &callbacks) const {
        if (!handover_.disabledEverywhere.empty() && (seen.isLto || !handover_.wanted.isLto))
            callbacks.registerShouldRunOptionalPassCallback(
                [this, &callbacks](llvm::StringRef className, const llvm::Any &) {
                    return !llvm::is_contained(handover_.disabledEverywhere,
                                               callbacks.getPassNameForClassName(className));
                });
    }

    const HandoverFolder folder_;
    Handover handover_;
    std::mutex modulesMutex_;
    llvm::StringSet<> identifiers_;
    bool isFound_ = false;
    /// Other threads wait while the session runs. It forks, and takes all that is printed for its steps'
    /// output.
    std::shared_mutex sessionMutex_;
    std::unique_ptr<Session> session_;
};

Attachment *attachment = nullptr; ///< Never destroyed, since its session refers to the compiler's objects.

thread_local llvm::PassBuilder *latestBuilder = nullptr;
thread_local void *latestAnalyses = nullptr;

void addOwnPasses(llvm::PassBuilder &builder) {
    versions::registerWrappers(builder);
    registerPasses(builder);
    registerPlugins(builder);
}

constexpr IrscopeHooks hooks = {
    .builderMade =
        [](void *builder, void *analyses) {
            if (isInHook || !static_cast<llvm::PassBuilder *>(builder)->getPassInstrumentationCallbacks())
                return;
            latestBuilder = static_cast<llvm::PassBuilder *>(builder);
            latestAnalyses = analyses;
            addOwnPasses(*latestBuilder);
        },
    .optimise =
        [](void *passes, void *module, void *analyses) {
            if (isInHook || analyses != latestAnalyses)
                return;
            const llvm::SaveAndRestore inside(isInHook, true);
            latestAnalyses = nullptr;
            attachment->optimise(*static_cast<llvm::ModulePassManager *>(passes),
                                 *static_cast<llvm::Module *>(module), *latestBuilder,
                                 *static_cast<llvm::ModuleAnalysisManager *>(analyses));
        },
    .generateCode =
        [](void *passes, void *module) {
            if (isInHook)
                return false;
            const llvm::SaveAndRestore inside(isInHook, true);
            return attachment->generateCode(*static_cast<llvm::legacy::PassManager *>(passes),
                                            *static_cast<llvm::Module *>(module));
        },
    .describePlugin =
        [](void *info) {
            new (info) llvm::PassPluginLibraryInfo{LLVM_PLUGIN_API_VERSION, "irscope", "",
                                                   [](llvm::PassBuilder &builder) {
                                                       addOwnPasses(builder);
                                                       attachment->registerAsPlugin(builder);
                                                   }};
        },
};

} // namespace
} // namespace irscope

const IrscopeHooks *irscopeAttach(const char *folder) {
    irscope::attachment = new irscope::Attachment(folder);
    return &irscope::hooks;
}
