/// Which resources one function touches, how, and which it hands to the functions it calls.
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

namespace llvm {
class Argument;
class CallBase;
class Function;
class Instruction;
} // namespace llvm

namespace irscope {

/// Each list is in the function's order and names an instruction once. A `memcpy` within one resource is in
/// two.
struct Accesses {
    using Instructions = std::vector<const llvm::Instruction *>;

    Instructions reads;   ///< Loads, sources of memory intrinsics, `vload` and image reads.
    Instructions writes;  ///< Stores, destinations of memory intrinsics, `vstore` and image writes.
    Instructions atomics; ///< Atomic instructions and builtins. They are in neither list above.
    Instructions escapes; ///< Where the trail ends: the pointer is returned, stored or made an integer.
};

/// All pointers are into the module that was analysed.
struct FunctionAccesses {
    struct Resource {
        IrResource resource;
        Accesses accesses;
    };

    struct Parameter {
        const llvm::Argument *argument = nullptr;
        Accesses accesses;
    };

    /// One thing that an argument may point into.
    struct PointerArgument {
        unsigned argument = 0;    ///< The argument's position in the call.
        bool isParameter = false; ///< Whether `index` is into `parameters` or into `resources`.
        unsigned index = 0;

        bool operator==(const PointerArgument &) const = default;
    };

    struct Call {
        const llvm::CallBase *instruction = nullptr;
        const llvm::Function *callee = nullptr; ///< Null for an indirect call or inline assembly.
        std::vector<PointerArgument>
            pointerArguments; ///< By argument. One argument may carry several things.
    };

    /// Each that the function names, in order of first mention, even if it only passes it on or never uses
    /// it. The name string of a handle is not a resource.
    std::vector<Resource> resources;
    /// Each parameter of pointer or handle type, in order.
    std::vector<Parameter> parameters;
    /// In the function's order, without intrinsics, resource fetches, and the builtins that count as
    /// accesses.
    std::vector<Call> calls;
};

[[nodiscard]] FunctionAccesses findAccesses(const llvm::Function &function);

} // namespace irscope
