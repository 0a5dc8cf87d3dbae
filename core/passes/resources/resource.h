/// Recognises the values that stand for a GPU resource, in each of the forms that front ends use.
#pragma once

#include <llvm/IR/Function.h>

#include <compare>
#include <optional>
#include <string>
#include <vector>

namespace irscope {

/// The address spaces of OpenCL, clspv and LLVM's Vulkan back end.
namespace space {
constexpr unsigned global = 1;
constexpr unsigned constant = 2;
constexpr unsigned workgroup = 3;
constexpr unsigned cudaConstant = 4; ///< For NVPTX and AMDGPU.
constexpr unsigned clspvUniform = 7;
constexpr unsigned perInvocation = 10;
constexpr unsigned storage = 11;
constexpr unsigned uniform = 12;
constexpr unsigned pushConstant = 13;
} // namespace space

/// A key that is equal for two accesses to one resource, anywhere in a module. It holds addresses, so it is
/// valid only until the module changes, and its order is for maps, not for output.
struct ResourceIdentity {
    const llvm::Value *origin = nullptr; ///< The global or the clspv function; null for a binding's handle.
    std::vector<const llvm::Value *> operands; ///< The call's operands, with null for non-constants.
    std::int64_t offset = 0; ///< If `origin` is a kernel's struct argument: where the pointer is in it.

    auto operator<=>(const ResourceIdentity &) const = default;
};

struct IrResource {
    enum class Kind {
        StorageBuffer,
        UniformBuffer,
        Image,
        Sampler,
        PushConstant,
        Workgroup,
        Global,
        Constant,
        AccelerationStructure
    };

    ResourceIdentity identity;
    std::string name; ///< The handle's name string, else that of the global or clspv function. May be empty.
    Kind kind = Kind::Global;
    std::optional<unsigned> set;
    std::optional<unsigned> binding;
    /// A buffer's or variable's type, or the handle type of an image or sampler. Null if the IR does not say.
    llvm::Type *contents = nullptr;
    unsigned count = 1;        ///< The length of an array of descriptors; 0 if it is not fixed.
    std::string registerClass; ///< For DXIL: "t", "u", "b" or "s".
};

/// Returns the resource that a global variable or a fetch (see `isResourceFetch`) stands for.
[[nodiscard]] std::optional<IrResource> resourceOf(const llvm::Value &value);

/// Returns true for a call of `llvm.spv.resource.handlefrombinding`, `clspv.resource.*` or `clspv.local.*`,
/// for a constant sampler, and for a handle of DXIL.
[[nodiscard]] bool isResourceFetch(const llvm::Value &value);

[[nodiscard]] bool hasKernelConvention(const llvm::Function &function);

/// Returns the buffer whose pointer an instruction loads from a struct that its kernel takes by value.
[[nodiscard]] std::optional<IrResource> bufferInArgument(const llvm::Instruction &instruction);

/// Returns true for two fetches of a binding that differ at most in their names, as two kernels' arguments
/// do.
[[nodiscard]] bool isSameBinding(const llvm::Value &a, const llvm::Value &b);

/// The position of the name among the operands of `llvm.spv.resource.handlefrombinding`.
constexpr unsigned fetchNameOperand = 4;

/// Returns true for the call that clang writes for a constant `sampler_t`.
[[nodiscard]] bool isConstantSampler(const llvm::Value &value);

/// Returns true for a call of `llvm.spv.resource.getpointer`.
[[nodiscard]] bool isGetPointer(const llvm::Value &value);

/// Returns true for the type of an image, a sampler or a buffer handle.
[[nodiscard]] bool isHandleType(const llvm::Type &type);

/// Returns the type of the contents of a buffer handle, or null for any other type.
[[nodiscard]] llvm::Type *bufferContents(const llvm::Type &handle);

/// Returns "kernel.argument". Later passes tell resources apart by name.
[[nodiscard]] std::string resourceNameOf(const llvm::Argument &argument);
/// Returns the string that clang attached to a kernel's argument under this metadata kind.
[[nodiscard]] llvm::StringRef noteOn(const llvm::Argument &argument, llvm::StringRef kind);

} // namespace irscope
