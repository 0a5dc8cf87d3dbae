/// Parses LLVM's command-line options: those of the LLVM library, and those that opt adds.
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

    /// LLVM's options before the members below add theirs.
    const llvm::DenseMap<llvm::StringRef, llvm::cl::Option *> ofLibrary = llvm::cl::getRegisteredOptions();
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
    bool usesPolly = false; ///< True if any of Polly's options was given.
};

[[nodiscard]] const OptOptions &optOptions();

/// Passes the options to LLVM. Refuses an option that would not have the same effect as in opt or llc.
[[nodiscard]] std::optional<Failure> parseLlvmOptions(const std::vector<std::string> &options);

/// Sets one of LLVM's options. Returns false, and does nothing, if it has been given or does not exist.
bool setOptionUnlessGiven(llvm::StringRef name, llvm::StringRef value);

/// Returns the first of the options that only opt or llc has, and so no compiler; empty if there is none.
[[nodiscard]] std::string firstToolOption(const std::vector<std::string> &options);

} // namespace irscope
