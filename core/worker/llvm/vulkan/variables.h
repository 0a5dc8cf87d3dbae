/// Declares the variables of a Vulkan module as its code uses them: resources, globals and built-ins.
#pragma once

#include "passes/resources/interface.h"
#include "worker/llvm/vulkan/writer.h"

#include <llvm/ADT/MapVector.h>

namespace irscope::vulkan {

struct Pointer {
    Id id = 0;
    spv::StorageClass storage = spv::StorageClass::Function;
    Id variable = 0; ///< The variable that it points into.

    [[nodiscard]] Layout layout() const {
        return Layout(storage == spv::StorageClass::StorageBuffer ||
                      storage == spv::StorageClass::PushConstant);
    }
};

class Variables {
public:
    Variables(Writer &writer, const llvm::Function &entry);

    [[nodiscard]] Pointer global(const llvm::GlobalVariable &variable);
    /// Returns the variable of a buffer, image or sampler. A buffer of an array is a struct around the array.
    [[nodiscard]] Pointer resource(const llvm::CallInst &fetch);
    /// Returns the input variable of a built-in vector of three integers.
    [[nodiscard]] Id builtIn(spv::BuiltIn which);
    /// Returns the 32-bit specialisation constant with this id. `otherwise` is its default.
    [[nodiscard]] Id specConstant(unsigned specId, std::uint32_t otherwise = 1);
    /// Returns a constant, or a specialisation constant.
    [[nodiscard]] Id workgroupSize(unsigned dimension);

    /// Notes how the code uses a variable, which decides its decorations.
    void noteAccess(Id variable, llvm::ModRefInfo effect, bool isVolatile = false);
    /// Notes that a barrier, fence or atomic orders the memory that these semantics name.
    void noteOrdering(std::uint32_t semantics) { ordered_ |= semantics; }

    /// Writes the entry point, its workgroup size and the decorations that depend on all of the code.
    void finish(Id entry);

private:
    struct Declared {
        spv::StorageClass storage{};
        unsigned orderedBy = 0; ///< For a buffer or storage image, its bit of the memory semantics.
        bool isRestrict = false;
        bool isVolatile = false;
        llvm::ModRefInfo effect = llvm::ModRefInfo::NoModRef;
    };

    Pointer declare(spv::StorageClass storage, Id type, llvm::StringRef name, Id initial = 0);
    Id blockType(llvm::Type *contents);
    Id specializedArray(const llvm::GlobalVariable &variable, const SpecializedLength &length);
    void decorateAccesses();

    Writer &writer_;
    const llvm::Function &entry_;
    llvm::Type *word_;
    std::vector<KernelArgument> arguments_;
    std::map<unsigned, Id> specConstants_;
    std::uint32_t ordered_ = 0;
    llvm::MapVector<Id, Declared> declared_;
    llvm::DenseMap<const llvm::GlobalVariable *, Pointer> globals_;
    std::map<std::tuple<unsigned, unsigned, llvm::Type *>, Pointer> resources_;
    std::map<spv::BuiltIn, Id> builtIns_;
};

} // namespace irscope::vulkan
