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
    const std::string symbol = trace.nameAt(function, step);
    QString name = appearance.nameOf(symbol);
    // The worker also knows the names that GLSL and MSVC mangle.
    if (appearance.readable().shortNames && version->demangled != TextId::Empty &&
        name == displayName(symbol))
        return displayName(trace[version->demangled]);
    return name;
}

} // namespace irscope
