/// Decodes the arguments of OpenCL C's types `memory_order`, `memory_scope` and `cl_mem_fence_flags`.
#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/Support/AtomicOrdering.h>
#include <spirv/unified1/spirv.hpp11>

namespace irscope {

/// Returns true for the name of one of OpenCL's fences.
[[nodiscard]] inline bool isFenceName(llvm::StringRef name) {
    return name == "mem_fence" || name == "read_mem_fence" || name == "write_mem_fence" ||
           name == "atomic_work_item_fence";
}

/// Returns the strongest order if the argument is absent or not constant.
[[nodiscard]] inline llvm::AtomicOrdering memoryOrderAt(llvm::ArrayRef<llvm::Value *> arguments,
                                                        size_t position) {
    using enum llvm::AtomicOrdering;
    constexpr llvm::AtomicOrdering known[] = {Monotonic, Acquire, Acquire, Release, AcquireRelease};
    const auto *number =
        position < arguments.size() ? llvm::dyn_cast<llvm::ConstantInt>(arguments[position]) : nullptr;
    return number && !number->uge(std::size(known)) ? known[number->getZExtValue()] : SequentiallyConsistent;
}

/// Returns `otherwise` if the argument is absent, and the widest scope if it is not constant.
[[nodiscard]] inline spv::Scope memoryScopeAt(llvm::ArrayRef<llvm::Value *> arguments, size_t position,
                                              spv::Scope otherwise) {
    using enum spv::Scope;
    constexpr spv::Scope known[] = {Invocation, Workgroup, Device, CrossDevice, Subgroup};
    if (position >= arguments.size())
        return otherwise;
    const auto *number = llvm::dyn_cast<llvm::ConstantInt>(arguments[position]);
    return number && !number->uge(std::size(known)) ? known[number->getZExtValue()] : CrossDevice;
}

/// Returns the memory that `CLK_*_MEM_FENCE` flags name, or all if they are not constant. `global` is the
/// target's bit for global memory.
[[nodiscard]] inline spv::MemorySemanticsMask fencedMemory(const llvm::Value *flags,
                                                           spv::MemorySemanticsMask global) {
    using enum spv::MemorySemanticsMask;
    const auto *number = llvm::dyn_cast<llvm::ConstantInt>(flags);
    const uint64_t bits = number ? number->getLimitedValue() : 7;
    return (bits & 1 ? WorkgroupMemory : MaskNone) | (bits & 2 ? global : MaskNone) |
           (bits & 4 ? ImageMemory : MaskNone);
}

} // namespace irscope
