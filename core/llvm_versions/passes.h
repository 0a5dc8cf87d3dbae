/// Hides how passes differ between the versions of LLVM that the recorder builds for.
#pragma once

#include <llvm/Config/llvm-config.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/SimpleLoopUnswitch.h>
#include <llvm/Transforms/Vectorize/LoopVectorize.h>

#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/Scalar/DropUnnecessaryAssumes.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

namespace irscope::versions {

#if LLVM_VERSION_MAJOR >= 20
using ExtraVectorPasses = llvm::ExtraFunctionPassManager<llvm::ShouldRunExtraVectorPasses>;
using ExtraUnswitchPasses = llvm::ExtraLoopPassManager<llvm::ShouldRunExtraSimpleLoopUnswitch>;
#else
// These have the class names of their bases, so only their place in a pipeline tells them apart.
using ExtraVectorPasses = llvm::ExtraVectorPassManager;
using ExtraUnswitchPasses = llvm::ExtraSimpleLoopUnswitchPassManager;
#endif

#if LLVM_VERSION_MAJOR >= 22
using DropAssumes = llvm::DropUnnecessaryAssumesPass;
#else
/// No pipeline holds this.
struct DropAssumes {
    bool DropDereferenceable = false;
};
#endif

/// Returns the passes in one of the wrappers above. The caller needs access to private members.
template <class Wrapper>
auto &contentsOf(Wrapper &wrapper) {
    if constexpr (LLVM_VERSION_MAJOR < 20)
        return wrapper;
    else if constexpr (std::is_same_v<Wrapper, ExtraVectorPasses>)
        return wrapper.InnerFPM;
    else
        return wrapper.InnerLPM;
}

constexpr llvm::StringLiteral extraVectorPasses = "extra-vector-passes";
constexpr llvm::StringLiteral extraUnswitchPasses = "extra-simple-loop-unswitch-passes";

/// Lets pipeline text name those wrappers, which LLVM 19 has no names for.
inline void registerWrappers([[maybe_unused]] llvm::PassBuilder &builder) {
#if LLVM_VERSION_MAJOR < 20
    using Nested = llvm::ArrayRef<llvm::PassBuilder::PipelineElement>;
    builder.registerPipelineParsingCallback(
        [](llvm::StringRef name, llvm::FunctionPassManager &passes, Nested nested) {
            return name == extraVectorPasses && nested.empty() && (passes.addPass(ExtraVectorPasses()), true);
        });
    builder.registerPipelineParsingCallback([](llvm::StringRef name, llvm::LoopPassManager &passes,
                                               Nested nested) {
        return name == extraUnswitchPasses && nested.empty() && (passes.addPass(ExtraUnswitchPasses()), true);
    });
#endif
}

} // namespace irscope::versions
