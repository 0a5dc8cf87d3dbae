/// LLVM's command-line options: the library's own, and those that opt adds to them.
#pragma once

#include "base/result.h"

#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/Support/CommandLine.h>

#include <optional>

namespace irscope {

/// The options of opt that irscope has too. pipeline/llvm_options.cpp lists those that llc lacks.
struct OptOptions {
    OptOptions();

    enum class PassLog : std::uint8_t { None, Normal, Quiet, Verbose };

    llvm::codegen::RegisterCodeGenFlags codeGenFlags;
    llvm::cl::opt<std::string> triple{"mtriple"};
    llvm::cl::opt<std::string> dataLayout{"data-layout"};
    llvm::cl::opt<bool> stripDebug{"strip-debug"};
    llvm::cl::opt<bool> stripNamedMetadata{"strip-named-metadata"};
    llvm::cl::opt<std::string> aaPipeline{"aa-pipeline", llvm::cl::init("default")};
    llvm::cl::opt<unsigned> codegenLevel{"codegen-opt-level"};
    llvm::cl::opt<bool> disableLibCalls{"disable-simplify-libcalls"};
    llvm::cl::list<std::string> disabledBuiltins{"disable-builtin"};
    llvm::cl::list<std::string> enabledBuiltins{"enable-builtin"};
    llvm::cl::opt<bool> disableUnrolling{"disable-loop-unrolling"};
    llvm::cl::opt<bool> enableLoopFusion{"enable-loopfusion"};
    llvm::cl::opt<PassLog> passLog;
    bool usesPolly = false; ///< One of Polly's options was given.
};

[[nodiscard]] const OptOptions &optOptions();

/// Gives the options to LLVM, or refuses one that would not have the effect that it has in opt or llc.
[[nodiscard]] std::optional<Failure> parseLlvmOptions(const std::vector<std::string> &options);

/// Whether the option of this name was given.
[[nodiscard]] bool isOptionGiven(llvm::StringRef name);

} // namespace irscope
