#include "passes/resources/functions.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace irscope {

bool isKernel(const Function &function) {
    return function.getCallingConv() == CallingConv::SPIR_KERNEL || function.hasFnAttribute("hlsl.shader");
}

void moveToEntry(IRBuilder<> &builder, Function &function) {
    builder.SetInsertPointPastAllocas(&function);
    DISubprogram *scope = function.getSubprogram();
    builder.SetCurrentDebugLocation(scope ? DILocation::get(function.getContext(), scope->getLine(), 0, scope)
                                          : nullptr);
}

Function &moveBody(Function &old, FunctionType *type) {
    Function *fresh = Function::Create(type, old.getLinkage(), old.getAddressSpace());
    old.getParent()->getFunctionList().insert(old.getIterator(), fresh);
    fresh->copyAttributesFrom(&old);
    fresh->setComdat(old.getComdat());
    fresh->copyMetadata(&old, 0);
    fresh->takeName(&old);
    fresh->updateAfterNameChange();
    fresh->splice(fresh->end(), &old);
    return *fresh;
}

void forgetMemoryEffects(Function &function) {
    function.removeFnAttr(Attribute::Memory);
    for (User *user : function.users())
        if (auto *call = dyn_cast<CallBase>(user))
            call->removeFnAttr(Attribute::Memory);
}

std::vector<Function *> functionsNamedBy(Function &function) {
    SetVector<Function *, std::vector<Function *>> named;
    for (Instruction &instruction : instructions(function))
        for (Value *operand : instruction.operands())
            if (auto *other = dyn_cast<Function>(operand))
                named.insert(other);
    return named.takeVector();
}

std::vector<Function *> unreferenced(Module &module, DenseSet<Function *> candidates) {
    std::vector<Function *> open;
    for (Function &function : module)
        if (!candidates.contains(&function) || !all_of(function.users(), IsaPred<Instruction>)) {
            candidates.erase(&function);
            open.push_back(&function);
        }
    for (size_t next = 0; next < open.size(); ++next)
        for (Function *named : functionsNamedBy(*open[next]))
            if (candidates.erase(named))
                open.push_back(named);

    std::vector<Function *> result;
    for (Function &function : module)
        if (candidates.contains(&function))
            result.push_back(&function);
    return result;
}

void eraseFunctions(ArrayRef<Function *> functions) {
    for (Function *function : functions)
        function->dropAllReferences();
    for (Function *function : functions)
        function->eraseFromParent();
}

} // namespace irscope
