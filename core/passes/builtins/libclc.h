/// Links single functions of libclc into a module, with the functions and tables that they use.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace irscope {

/// Loads libclc lazily: the file at the first `find`, and then only the functions that are asked for.
class Libclc final : llvm::ValueMaterializer, llvm::ValueMapTypeRemapper {
public:
    explicit Libclc(llvm::Module &destination) : destination_(destination) {}

    /// Returns the library's definition with this mangled name, or null. The destination stays as it is.
    const llvm::Function *find(llvm::StringRef mangled);

    /// Returns why the library could not be read, or an empty string if no `find` has failed for that reason.
    [[nodiscard]] const std::string &problem() const { return problem_; }

    /// Builds a call of a copy of the function. The copy is internal, `noinline` and made only once.
    llvm::Value *call(llvm::IRBuilder<> &builder, const llvm::Function &function,
                      llvm::ArrayRef<llvm::Value *> arguments);

    /// Builds the instructions of a function for which `canBeExpanded` holds, and returns its result.
    llvm::Value *expand(llvm::IRBuilder<> &builder, const llvm::Function &function,
                        llvm::ArrayRef<llvm::Value *> arguments);

    /// Returns true if the function is one block without stack slots.
    [[nodiscard]] static bool canBeExpanded(const llvm::Function &function);

    /// Returns true for a function that `call` has made.
    [[nodiscard]] static bool isCopy(const llvm::Function &function);

private:
    void open();
    llvm::Value *materialize(llvm::Value *value) override;
    llvm::Type *remapType(llvm::Type *type) override;
    void remap(llvm::Instruction &instruction);
    void copyPendingBodies();

    llvm::Module &destination_;
    std::unique_ptr<llvm::Module> library_;
    std::string problem_;
    llvm::ValueToValueMapTy copies_;
    std::vector<std::pair<const llvm::Function *, llvm::Function *>> pending_;
};

} // namespace irscope
