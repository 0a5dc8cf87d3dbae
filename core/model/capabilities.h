/// What an input allows beyond viewing its steps, and the reason for everything that it does not allow.
#pragma once

#include <cstdint>
#include <string_view>

namespace irscope {

enum class Capability : std::uint8_t {
    Rerun,   ///< Run again with other settings.
    Reorder, ///< Add, remove and move passes.
    Skip,    ///< Skip a step.
    Edit,    ///< Replace or isolate a function.
    Export,  ///< Write the module after a step.
    MemoryFacts,
};

/// Returns why a kind of input lacks a capability; empty if it has it. The reason is whole sentences, except
/// that the one for MemoryFacts has no capital or full stop.
using Capabilities = std::string_view (*)(Capability);

constexpr std::string_view allCapabilities(Capability) {
    return {};
}

constexpr std::string_view logCapabilities(Capability capability) {
    return capability == Capability::MemoryFacts
               ? "a log holds only printed text, and the sizes of buffers come from LLVM's own module. "
                 "Open the module itself to see them"
               : "This is a log of another compiler's run. Open the module itself to run its passes.";
}

constexpr std::string_view linkerCapabilities(Capability capability) {
    if (capability == Capability::Reorder)
        return "lld lets a plugin skip its passes, but not add, move or change them.";
    return capability == Capability::Edit ? "lld does not let a plugin replace or isolate a function." : "";
}

constexpr std::string_view machineIrCapabilities(Capability capability) {
    if (capability == Capability::MemoryFacts)
        return "machine IR has no allocations to show. Open the LLVM IR that it was made from";
    return capability == Capability::Reorder || capability == Capability::Edit
               ? "This is machine IR, on which only the rest of its code generator can run."
               : "";
}

constexpr std::string_view mlirCapabilities(Capability capability) {
    return capability == Capability::Edit
               ? "A function of MLIR input cannot be replaced or isolated. Edit the input, or export a step "
                 "and open that."
               : "";
}

constexpr std::string_view compilerLogCapabilities(Capability capability) {
    if (capability == Capability::MemoryFacts)
        return logCapabilities(capability);
    return capability == Capability::Rerun ? ""
                                           : "irscope cannot attach to this compiler, and shows the log that "
                                             "it prints. For LLVM 19 to 22, build a recorder for it.";
}

/// The program that runs the passes of a source file or a compiler's command.
enum class HostKind : std::uint8_t {
    Worker,   ///< irscope's worker, which runs them as opt and llc do.
    Compiler, ///< clang or rustc, with the recorder loaded into it.
    Linker,   ///< lld, with the recorder as a pass plugin.
    Log,      ///< A compiler that cannot be attached to. Its dumps are read as a log.
};

constexpr Capabilities capabilitiesOf(HostKind host) {
    return host == HostKind::Linker ? linkerCapabilities
           : host == HostKind::Log  ? compilerLogCapabilities
                                    : allCapabilities;
}

} // namespace irscope
