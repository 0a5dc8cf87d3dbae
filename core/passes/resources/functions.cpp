#include "passes/resources/functions.h"

#include "passes/resources/resource.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

using namespace llvm;

namespace irscope {

bool isKernel(const Function &function) {
    return function.getCallingConv() == CallingConv::SPIR_KERNEL || function.hasFnAttribute("hlsl.shader");
}

bool isEntryPoint(const Function &function) {
    return function.hasFnAttribute("hlsl.shader") && !function.isDeclaration();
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

std::vector<Function *> referencedFunctions(Function &function) {
    SetVector<Function *, std::vector<Function *>> named;
    for (Instruction &instruction : instructions(function))
        for (Value *operand : instruction.operands())
            if (auto *other = dyn_cast<Function>(operand))
                named.insert(other);
    return named.takeVector();
}

std::vector<Function *> unreferenced(Module &module, DenseSet<Function *> candidates) {
    std::vector<Function *> worklist;
    for (Function &function : module)
        if (!candidates.contains(&function) || !all_of(function.users(), IsaPred<Instruction>)) {
            candidates.erase(&function);
            worklist.push_back(&function);
        }
    for (size_t next = 0; next < worklist.size(); ++next)
        for (Function *named : referencedFunctions(*worklist[next]))
            if (candidates.erase(named))
                worklist.push_back(named);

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

void keepOnlyReachable(Module &module) {
    SetVector<Constant *> reached(from_range, make_pointer_range(make_filter_range(module, isEntryPoint)));
    const auto follow = [&](User &user) {
        for (Value *operand : user.operands())
            if (auto *constant = dyn_cast_or_null<Constant>(operand);
                constant && !isa<ConstantData>(constant))
                reached.insert(constant);
    };
    for (size_t next = 0; next < reached.size();) {
        Constant *constant = reached[next++];
        follow(*constant);
        if (auto *function = dyn_cast<Function>(constant))
            for_each(instructions(*function), follow);
    }
    std::vector<GlobalValue *> rest;
    for (GlobalValue &global : module.global_values())
        if (!reached.contains(&global))
            rest.push_back(&global);
    for (GlobalValue *global : rest)
        if (auto *function = dyn_cast<Function>(global))
            function->dropAllReferences();
    for (GlobalValue *global : rest) {
        global->replaceAllUsesWith(PoisonValue::get(global->getType()));
        global->eraseFromParent();
    }
}

CallOrder callOrder(ArrayRef<Function *> roots) {
    CallOrder order;
    DenseMap<Function *, bool> isDone;
    std::vector<std::pair<Function *, inst_iterator>> path;
    const auto enter = [&](Function *function) {
        if (isDone.try_emplace(function, false).second)
            path.emplace_back(function, inst_begin(function));
    };
    for (Function *root : roots)
        for (enter(root); !path.empty();) {
            auto &[function, next] = path.back();
            if (next == inst_end(function)) {
                isDone[function] = true;
                order.calleesFirst.push_back(function);
                path.pop_back();
                continue;
            }
            const auto *call = dyn_cast<CallBase>(&*next++);
            Function *callee = call ? call->getCalledFunction() : nullptr;
            if (!callee || callee->isDeclaration())
                continue;
            if (!isDone.lookup_or(callee, true) && !order.recursiveCall)
                order.recursiveCall = call;
            enter(callee);
        }
    return order;
}

void retargetToVulkan(Module &module) {
    if (!module.getTargetTriple().isVulkanOS())
        module.setTargetTriple(Triple(vulkanTriple));
    module.setDataLayout(module.getTargetTriple().computeDataLayout());
    for (NamedMDNode &node : make_early_inc_range(module.named_metadata()))
        if (node.getName().starts_with("opencl."))
            node.eraseFromParent();
}

Value *fetchHandle(IRBuilder<> &builder, Type *type, unsigned binding, Value *name) {
    Value *zero = builder.getInt32(0);
    return builder.CreateIntrinsic(type, Intrinsic::spv_resource_handlefrombinding,
                                   {zero, builder.getInt32(binding), builder.getInt32(1), zero, name});
}

Value *fetchBuffer(IRBuilder<> &builder, Type *contents, bool isWritable, unsigned binding, Value *name) {
    return fetchHandle(builder,
                       TargetExtType::get(builder.getContext(), "spirv.VulkanBuffer", {contents},
                                          {storageBufferClass, isWritable}),
                       binding, name);
}

Value *elementPointer(IRBuilder<> &builder, Value *handle, Value *index) {
    return builder.CreateIntrinsic(builder.getPtrTy(space::storage), Intrinsic::spv_resource_getpointer,
                                   {handle, index});
}

} // namespace irscope
