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

} // namespace irscope
