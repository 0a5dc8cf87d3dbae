/// Finds which GPU resources a function reads and writes, and which it passes to its callees.
///
/// The analysis looks at a single function and changes nothing. To follow a resource through a module, join
/// the results: `FunctionAccesses::Call` says what each argument carries, and the callee's `parameters` what
/// is done with it.
///
/// A pointer or handle is followed through `getelementptr`, casts, `freeze`, `phi`, `select`,
/// `llvm.spv.resource.getpointer`, and stack slots that are only loaded and stored (as unoptimised code keeps
/// its variables). It is not followed through other memory, integers, or the result of a call. The answer is
/// "may": an access through a `phi` of two buffers counts for both, and a slot carries all that is ever
/// stored in it.
///
/// Time is linear in the function's size, times the number of origins that meet in one pointer, which is
/// nearly always one. It does not depend on the rest of the module.
#pragma once

#include "passes/resources/resource.h"

#include <llvm/IR/Instructions.h>

namespace irscope {

/// The instructions that access one resource. Each list is in function order, without duplicates. A `memcpy`
/// within one resource is in two lists.
struct Accesses {
    using Instructions = std::vector<const llvm::Instruction *>;

    Instructions reads;   ///< Loads, sources of memory intrinsics, `vload` and image reads.
    Instructions writes;  ///< Stores, destinations of memory intrinsics, `vstore` and image writes.
    Instructions atomics; ///< Atomic instructions and builtins. They are in neither list above.
    Instructions escapes; ///< Instructions that return or store the pointer, or make it an integer.
};

/// The result of `findAccesses`. All pointers are into the module that was analysed.
struct FunctionAccesses {
    struct Resource {
        IrResource resource;
        Accesses accesses;
    };

    struct Parameter {
        const llvm::Argument *argument = nullptr;
        Accesses accesses;
    };

    /// A resource or parameter that a call's argument may point into.
    struct PointerArgument {
        unsigned argument = 0;    ///< The argument's position in the call.
        bool isParameter = false; ///< True if `index` is into `parameters`, false for `resources`.
        unsigned index = 0;

        bool operator==(const PointerArgument &) const = default;
    };

    struct Call {
        const llvm::CallBase *instruction = nullptr;
        const llvm::Function *callee = nullptr;        ///< Null for an indirect call or inline assembly.
        std::vector<PointerArgument> pointerArguments; ///< By argument. An argument may have several.
    };

    /// Every resource that the function refers to, in order of first reference, even if it is only passed on
    /// or never used. The name string of a handle is not a resource.
    std::vector<Resource> resources;
    /// Each parameter of pointer or handle type, in order.
    std::vector<Parameter> parameters;
    /// The calls in function order, except intrinsics, resource fetches and builtins that are accesses.
    std::vector<Call> calls;
};

[[nodiscard]] FunctionAccesses findAccesses(const llvm::Function &function);

} // namespace irscope
