/// Plans the commands that may reproduce a step without irscope, best candidate first.
#pragma once

#include "debugging/report/attached_compiler.h"
#include "debugging/report/failure_signature.h"
#include "protocol/request.h"

namespace irscope {

/// A module to export, and its file name in the report.
struct ModuleFile {
    QString name;
    StepIndex step{};
    ExportFormat format = ExportFormat::None;
    std::string kernel;
};

struct Reproducer {
    enum class Scope : std::uint8_t { OnePass, Prefix, BackEnd, Compiler };

    Scope scope = Scope::OnePass;
    std::string tool; ///< "opt", "llc", "spirv-opt", "clang", "lld", "mlir-opt" or "mlir-translate".
    std::vector<std::vector<std::string>> commands; ///< Run in order, until one fails.
    ModuleFile input;
    QString output;
    bool printsOutput = false; ///< The output is what the last command writes to standard error.

    /// Returns the shell command to run in the folder of `input`, with a time or memory limit if needed.
    [[nodiscard]] std::string text(const FailureSignature &signature) const;
    /// Adds -opt-bisect, so that `opt` runs only these optional passes, as in "1-3,5".
    void limitTo(const std::string &intervals);
    /// Makes `opt` load irscope's pass plugin. Returns false for other tools, or if it is loaded or missing.
    bool addOwnPlugin();
};

struct ReproducerPlan {
    std::vector<ModuleFile> before;
    ModuleFile after; ///< The expected output, or the invalid code. Its name is empty if there is none.
    std::vector<Reproducer> candidates; ///< Empty for a step that only irscope can run.
};

[[nodiscard]] ReproducerPlan planReproducers(const Settings &settings, const record::Host &host,
                                             const Trace &trace, StepIndex step,
                                             const FailureSignature &signature,
                                             const std::optional<AttachedCompiler> &compiler);

/// Returns the path of a tool of the LLVM that irscope is built with, or its short name if PATH finds it.
[[nodiscard]] std::string llvmProgram(const std::string &name);

} // namespace irscope
