#include "passes/resources/builtins.h"
#include "passes/resources/functions.h"
#include "passes/resources/resource.h"
#include "passes/vulkan/instructions.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace irscope {
namespace {

/// A work-item function is a built-in variable, the workgroup size, their product, or else the offset.
struct Query {
    Intrinsic::ID variable = Intrinsic::not_intrinsic;
    bool timesLocalSize = false;
    unsigned beyondThirdDimension = 0;
};

std::optional<Query> queryOf(const Function &function) {
    return StringSwitch<std::optional<Query>>(builtinName(function.getName()))
        .Case("get_global_id", Query{Intrinsic::spv_thread_id})
        .Case("get_local_id", Query{Intrinsic::spv_thread_id_in_group})
        .Case("get_group_id", Query{Intrinsic::spv_group_id})
        .Case("get_num_groups", Query{Intrinsic::spv_num_workgroups, false, 1})
        .Case("get_global_size", Query{Intrinsic::spv_num_workgroups, true, 1})
        .Cases({"get_local_size", "get_enqueued_local_size"}, Query{Intrinsic::not_intrinsic, true, 1})
        .Case("get_global_offset", Query{})
        .Default(std::nullopt);
}

bool isNamed(const Function &function, StringRef builtin) {
    return function.getName() != builtin && builtinName(function.getName()) == builtin;
}

} // namespace

bool isWorkItemFunction(const Function &declaration) {
    if (isNamed(declaration, "get_work_dim"))
        return declaration.arg_empty() && declaration.getReturnType()->isIntegerTy(32);
    if (isNamed(declaration, "get_global_linear_id") || isNamed(declaration, "get_local_linear_id"))
        return declaration.arg_empty() && declaration.getReturnType()->isIntegerTy();
    return queryOf(declaration) && declaration.getReturnType()->isIntegerTy() &&
           declaration.arg_size() == 1 && declaration.getArg(0)->getType()->isIntegerTy(32);
}

WorkItems::WorkItems(ArrayRef<KernelPlan> kernels)
    : hasOffset_(!kernels.empty() &&
                 any_of(*kernels.front().kernel->getParent(),
                        [](const Function &function) { return isNamed(function, "get_global_offset"); })) {
    SmallVector<std::pair<Function *, std::optional<WorkgroupSize>>> worklist;
    for (const KernelPlan &plan : kernels)
        worklist.emplace_back(plan.kernel, plan.size);
    while (!worklist.empty()) {
        const auto [function, size] = worklist.pop_back_val();
        const auto [known, isNew] = sizes_.try_emplace(function, size);
        if (!isNew && (!known->second || known->second == size))
            continue;
        if (!isNew)
            known->second.reset();
        for (Function *callee : referencedFunctions(*function))
            worklist.emplace_back(callee, known->second);
    }
}

Value *WorkItems::lower(IRBuilder<> &builder, CallInst &call) {
    if (isNamed(*call.getCalledFunction(), "get_work_dim"))
        return createSpecConstant(builder, workDimensionsId, 1);
    if (call.arg_empty())
        return linearId(builder, call.getType(), isNamed(*call.getCalledFunction(), "get_global_linear_id"));
    const Query query = *queryOf(*call.getCalledFunction());
    const auto valueIn = [&](uint64_t dimension) -> Value * {
        if (dimension > 2)
            return builder.getInt32(query.beyondThirdDimension);
        if (query.variable == Intrinsic::not_intrinsic)
            return query.timesLocalSize ? localSize(builder, dimension)
                                        : createSpecConstant(builder, firstOffsetId + dimension, 0);
        Value *value =
            builder.CreateIntrinsic(builder.getInt32Ty(), query.variable, {builder.getInt32(dimension)});
        if (hasOffset_ && query.variable == Intrinsic::spv_thread_id)
            return builder.CreateAdd(value, createSpecConstant(builder, firstOffsetId + dimension, 0));
        return query.timesLocalSize ? builder.CreateMul(value, localSize(builder, dimension)) : value;
    };
    // Vulkan has only 32-bit ids and constant dimensions.
    Value *dimension = call.getArgOperand(0);
    const auto *constant = dyn_cast<ConstantInt>(dimension);
    Value *value = valueIn(constant ? constant->getZExtValue() : 3);
    for (unsigned each = 0; !constant && each < 3; ++each) {
        Value *isAsked = builder.CreateICmpEQ(dimension, builder.getInt32(each));
        value = builder.CreateSelect(isAsked, valueIn(each), value);
    }
    return builder.CreateZExtOrTrunc(value, call.getType());
}

Value *WorkItems::linearId(IRBuilder<> &builder, Type *type, bool isGlobal) {
    Value *id = nullptr;
    for (const unsigned dimension : {2, 1, 0}) {
        const auto ask = [&](Intrinsic::ID variable) {
            return builder.CreateZExtOrTrunc(
                builder.CreateIntrinsic(builder.getInt32Ty(), variable, {builder.getInt32(dimension)}), type);
        };
        Value *own = ask(isGlobal ? Intrinsic::spv_thread_id : Intrinsic::spv_thread_id_in_group);
        if (id) {
            id = builder.CreateMul(id, builder.CreateZExtOrTrunc(localSize(builder, dimension), type));
            id = isGlobal ? builder.CreateMul(id, ask(Intrinsic::spv_num_workgroups)) : id;
        }
        id = id ? builder.CreateAdd(id, own) : own;
    }
    return id;
}

Value *WorkItems::localSize(IRBuilder<> &builder, unsigned dimension) {
    Function *function = builder.GetInsertBlock()->getParent();
    if (const auto size = sizes_.lookup(function))
        return builder.getInt32((*size)[dimension]);
    return builder.CreateIntrinsic(builder.getInt32Ty(), Intrinsic::spv_workgroup_size,
                                   {builder.getInt32(dimension)});
}

} // namespace irscope
