/// The name by which lists and titles call a function.
#pragma once

#include "model/trace.h"
#include "views/widgets/appearance.h"

namespace irscope {

/// Returns the short name, or the exact one if short names are off. Returns "[module]" for no function.
[[nodiscard]] inline QString functionName(const Appearance &appearance, const Trace &trace, ValueId function,
                                          StepIndex step) {
    const Version *version = trace.versionNear(function, step);
    if (!version)
        return "[module]";
    // The name in a shader's source cannot be derived from the name of its id.
    if (version->language == Language::Spirv && version->demangled != TextId::Empty &&
        appearance.readable().shortNames)
        return displayName(trace[version->demangled]);
    return appearance.nameOf(trace.nameAt(function, step));
}

} // namespace irscope
