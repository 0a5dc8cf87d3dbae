/// Finds the resources and entry points of a SPIR-V module, and what each function does with them.
///
/// A pointer or handle is followed through access chains, copies, casts, `OpPhi`, `OpSelect`, sampled images,
/// texel pointers and function variables. It is not followed through other memory or the result of a call.
/// Memory behind buffer device addresses is one resource for each type of pointer.
/// The module need not be valid: what makes no sense is left out.
#pragma once

#include "model/resources.h"
#include "worker/spirv/declarations.h"

#include <functional>
#include <map>

namespace irscope::spirv {

struct ModuleResources {
    /// The entry points, and all module variables but inputs, outputs and the like. Types are printed as in
    /// GLSL. A variable without a name has that of its block, or else its result id.
    ResourceFacts module;
    /// The facts of each function, by result id. A kernel declares its pointer, image and sampler parameters.
    std::map<std::uint32_t, ResourceFacts> functions;
};

/// Returns an instruction's stable id.
using IdOf = std::function<ValueId(const Statement &)>;

/// Without `idOf`, result ids serve as stable ids.
[[nodiscard]] ModuleResources findResources(const Declarations &module, const IdOf &idOf = {});

} // namespace irscope::spirv
