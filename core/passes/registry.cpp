#include "passes/registry.h"

#ifndef IRSCOPE_WITHOUT_PASSES
#include "passes/allocations/lower_allocations.h"
#include "passes/allocations/raise_allocations.h"
#include "passes/block_layout/block_layout.h"
#include "passes/kernels.h"
#include "passes/opencl/legalize_opencl.h"
#include "passes/resources/direct_resource_access.h"
#include "passes/resources/map_resources.h"
#include "passes/types/legalize_vectors.h"
#include "passes/undefined/detect_undefined.h"
#include "passes/vulkan/legalize_vulkan.h"
#include "passes/wrap/wrap_kernels.h"
#endif

#include <llvm/Passes/PassBuilder.h>

#include <array>

using namespace llvm;

namespace irscope {

/// The pass manager to add a parsed pass to. If both are null, its parameters are only checked.
struct PassManagers {
    ModulePassManager *module = nullptr;
    FunctionPassManager *function = nullptr;
};

namespace {

template <typename Pass>
constexpr bool runsOnModule =
    std::is_invocable_v<decltype(&Pass::run), Pass, Module &, ModuleAnalysisManager &>;

template <typename Pass>
std::string add(const PassManagers &managers, std::string_view parameters) {
    Pass pass;
    for (const StringRef parameter : split(parameters, ';')) {
        if (parameter.empty())
            continue;
        std::string problem = "there is no such parameter";
        if constexpr (requires { pass.setParameter(parameter); })
            problem = pass.setParameter(parameter);
        if (!problem.empty())
            return "bad parameter '" + parameter.str() + "': " + problem;
    }
    if constexpr (runsOnModule<Pass>) {
        if (managers.module)
            managers.module->addPass(std::move(pass));
    } else if (managers.function) {
        managers.function->addPass(std::move(pass));
    } else if (managers.module) {
        managers.module->addPass(createModuleToFunctionPassAdaptor(std::move(pass)));
    }
    return {};
}

template <typename Pass>
constexpr PassInfo row(std::string_view parameters) {
    return {Pass::pipelineName, runsOnModule<Pass>, parameters,
            []() -> std::string_view { return Pass::name(); }, add<Pass>};
}

#ifdef IRSCOPE_WITHOUT_PASSES
constexpr std::array<PassInfo, 0> table{};
#else
constexpr std::array table{
    row<BlockLayoutPass>(""),
    row<MapResourcesPass>("local-size=XxYxZ;local-elements=N"),
    row<DirectResourceAccessPass>("specialize"),
    row<WrapKernelsPass>("kernel=NAME;local-size=XxYxZ"),
    row<LegalizeVectorsPass>("opencl;vulkan;any-length"),
    row<LegalizeVulkanPass>("storage-bits=N"),
    row<LegalizeOpenClPass>(""),
    row<KeepKernelPass>("name=K"),
    row<RaiseAllocationsPass>(""),
    row<LowerAllocationsPass>("large-buffers;stack-limit=N"),
    row<DetectUndefinedPass>(""),
};
#endif

const PassInfo *passOf(StringRef element) {
    const auto *found = find_if(table, [&](const PassInfo &pass) {
        return PassBuilder::checkParametrizedPassName(element, pass.name);
    });
    return found == table.end() ? nullptr : found;
}

std::string addElement(const PassInfo &pass, StringRef element, const PassManagers &managers) {
    StringRef parameters = element.drop_front(pass.name.size());
    parameters.consume_front("<");
    parameters.consume_back(">");
    const std::string problem = pass.add(managers, parameters);
    if (problem.empty())
        return {};
    const StringRef takes = pass.parameters.empty() ? "no parameters" : pass.parameters;
    return (Twine(pass.name) + ": " + problem + " (the pass takes " + takes + ")").str();
}

bool parse(const PassInfo &pass, StringRef element, const PassManagers &managers) {
    const std::string problem = addElement(pass, element, managers);
    if (!problem.empty())
        errs() << problem << '\n';
    return problem.empty();
}

} // namespace

std::span<const PassInfo> registeredPasses() {
    return table;
}

void registerPasses(PassBuilder &builder) {
    using Nested = ArrayRef<PassBuilder::PipelineElement>;
    builder.registerPipelineParsingCallback([](StringRef element, ModulePassManager &manager, Nested nested) {
        const PassInfo *pass = passOf(element);
        // As with LLVM's own, a function pass may follow a module pass, but one that comes first makes the
        // whole pipeline a function pipeline.
        return pass && nested.empty() && (pass->onModule || !manager.isEmpty()) &&
               parse(*pass, element, {.module = &manager});
    });
    builder.registerPipelineParsingCallback(
        [](StringRef element, FunctionPassManager &manager, Nested nested) {
            const PassInfo *pass = passOf(element);
            return pass && nested.empty() && !pass->onModule && parse(*pass, element, {.function = &manager});
        });
    if (PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks())
        for (const PassInfo &pass : table)
            callbacks->addClassToPassName(pass.className(), pass.name);
}

std::string parameterError(std::string_view element) {
    const PassInfo *pass = passOf(element);
    return pass ? addElement(*pass, element, {}) : std::string();
}

} // namespace irscope
