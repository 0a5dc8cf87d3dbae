#include "worker/log/pass_names.h"

#include "passes/registry.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Passes/PassBuilder.h>

namespace irscope::log {

struct PassNames::State {
    std::string ofClass(llvm::StringRef name) {
        const auto known = [&](const std::string &className) {
            return className.empty() ? "" : callbacks.getPassNameForClassName(className).str();
        };
        for (const auto &[wrapper, verb] :
             {std::pair("RequireAnalysisPass<", "require<"), {"InvalidateAnalysisPass<", "invalidate<"}})
            if (llvm::StringRef analysis = name; analysis.consume_front(wrapper)) {
                analysis.consume_front("llvm::");
                analysis = analysis.take_front(analysis.find_first_of(",>"));
                const std::string inner = known(analysis.str());
                return verb + (inner.empty() ? analysis.str() : inner) + '>';
            }
        // Classes such as SROA and GVN got their suffix in LLVM 14.
        for (const char *suffix : {"", "Pass"})
            if (std::string found = known(name.str() + suffix); !found.empty())
                return found;
        return name.str();
    }

    llvm::PassInstrumentationCallbacks callbacks;
    /// The builder gives the names of its passes to the callbacks.
    llvm::PassBuilder builder{nullptr, llvm::PipelineTuningOptions(), std::nullopt, &callbacks};
    llvm::StringMap<std::string> names;
};

PassNames::PassNames() : state_(std::make_unique<State>()) {
    registerPasses(state_->builder);
}

PassNames::~PassNames() = default;

const std::string &PassNames::of(const DumpBanner &banner) {
    std::string &name = state_->names[banner.pass];
    if (!banner.argument.empty())
        name = banner.argument;
    else if (name.empty())
        name = state_->ofClass(banner.pass);
    return name;
}

} // namespace irscope::log
