/// Commands that may repeat a step without irscope, in the order in which they are worth trying.
#pragma once

#include "debugging/report/failure_signature.h"

namespace irscope {

/// A module that an export gives, and the name under which a report keeps it.
struct ModuleFile {
    QString name;
    StepIndex step{};
    ExportFormat format = ExportFormat::None;
    std::string kernel;
};

struct Reproducer {
    enum class Scope : std::uint8_t { OnePass, Prefix, BackEnd };

    Scope scope = Scope::OnePass;
    std::string tool;                               ///< "opt", "llc" or "spirv-opt".
    std::vector<std::vector<std::string>> commands; ///< Each runs if the one before has succeeded.
    ModuleFile input;
    QString output;

    /// For a shell in the folder that holds `input`, with the limits that a hang or a lack of memory needs.
    [[nodiscard]] std::string text(const FailureSignature &signature) const;
    /// Lets `opt` run only these of its optional passes, as in "1-3,5".
    void limitTo(const std::string &intervals);
    /// False if it has irscope's own passes already, or there is no plugin of them.
    bool addOwnPlugin();
};

struct ReproducerPlan {
    std::vector<ModuleFile> before;
    ModuleFile after; ///< What the command's output must be, or else the invalid code; it may have no name.
    std::vector<Reproducer> candidates; ///< None for a step that only irscope can run.
};

[[nodiscard]] ReproducerPlan planReproducers(const Settings &settings, const Trace &trace, StepIndex step,
                                             const FailureSignature &signature);

/// One of the tools of the LLVM that irscope is built with: its short name if the PATH leads to it.
[[nodiscard]] std::string llvmProgram(const std::string &name);

} // namespace irscope
