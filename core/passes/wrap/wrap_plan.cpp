#include "passes/wrap/wrap_plan.h"

#include "passes/remarks.h"
#include "passes/resources/builtins.h"
#include "passes/resources/functions.h"
#include "passes/scalar_types.h"
#include "passes/types/aggregates.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

using namespace llvm;

namespace irscope {
namespace {

enum SignatureBit : unsigned { UserData = 4, X = 8, Y = 16, IsKernel = 32, Z = 64, Context = 128 };

bool isAllocation(const GlobalVariable &variable) {
    const auto *record = dyn_cast<StructType>(variable.getValueType());
    return record && record->hasName() && record->getName().starts_with("struct.rs_allocation");
}

Type *elementNamed(StringRef name, LLVMContext &context) {
    const StringRef scalarName = name.rtrim("234");
    Type *scalar = scalarNamed(scalarName.ltrim('u'), context);
    return scalar && scalarName != name ? FixedVectorType::get(scalar, name.back() - '0') : scalar;
}

/// Returns the one global that an `rs_allocation` value is a copy of, or null. Each ABI passes the struct its
/// own way: as an integer, an array, or a pointer to a copy.
GlobalVariable *allocationBehind(Value *value) {
    SetVector<Value *> worklist;
    worklist.insert(value);
    GlobalVariable *found = nullptr;
    for (size_t next = 0; next < worklist.size(); ++next) {
        Value *each = worklist[next]->stripInBoundsConstantOffsets();
        if (auto *variable = dyn_cast<GlobalVariable>(each)) {
            if (found && found != variable)
                return nullptr;
            found = variable;
        } else if (const auto *argument = dyn_cast<Argument>(each);
                   argument && !argument->getParent()->hasAddressTaken()) {
            for (const User *call : argument->getParent()->users())
                if (isa<CallBase>(call))
                    worklist.insert(call->getOperand(argument->getArgNo()));
        } else if (isa<AllocaInst>(each)) {
            SmallVector<Value *> parts{each};
            while (!parts.empty())
                for (User *user : parts.pop_back_val()->users()) {
                    const auto *copy = dyn_cast<MemTransferInst>(user);
                    if (isa<GetElementPtrInst, CastInst>(user))
                        parts.push_back(user);
                    else if (copy || isa<StoreInst>(user))
                        worklist.insert(copy ? copy->getRawSource() : user->getOperand(0));
                }
        } else if (isa<LoadInst, CastInst, InsertValueInst, ExtractValueInst, PHINode>(each)) {
            worklist.insert_range(cast<User>(each)->operand_values());
        } else if (!isa<UndefValue>(each)) {
            return nullptr;
        }
    }
    return found;
}

bool isLaidOutAlike(Type *type, const DataLayout &one, const DataLayout &other) {
    if (auto *record = dyn_cast<StructType>(type);
        record &&
        one.getStructLayout(record)->getMemberOffsets() != other.getStructLayout(record)->getMemberOffsets())
        return false;
    return one.getTypeAllocSize(type) == other.getTypeAllocSize(type) &&
           all_of(type->subtypes(), [&](Type *part) { return isLaidOutAlike(part, one, other); });
}

class Planner {
public:
    Planner(Module &module, const Remarks &remarks)
        : module_(module), remarks_(remarks), vulkan_(Triple(vulkanTriple).computeDataLayout()) {}

    WrapPlan run(ArrayRef<std::string> named) {
        const auto listed = listedStrings(module_, "#rs_export_foreach_name");
        const auto signatures = listedStrings(module_, "#rs_export_foreach");
        for (const auto [index, name] : enumerate(listed)) {
            unsigned bits = 0;
            if (name == "root" && !definition(name))
                continue;
            if (index >= signatures.size() || signatures[index].getAsInteger(10, bits))
                refuse(name, "the metadata gives it no signature");
            else
                addKernel(name, bits);
        }
        for (const std::string &name : named)
            if (none_of(plan_.kernels,
                        [&](const auto &kernel) { return kernel.function->getName() == name; }))
                addKernel(name, std::nullopt);
        if (!plan_.kernels.empty())
            planBodies();
        return failed_ || remarks_.hasErrors() ? WrapPlan() : std::move(plan_);
    }

private:
    [[nodiscard]] Function *definition(StringRef name) const {
        Function *function = module_.getFunction(name);
        return function && !function->isDeclaration() ? function : nullptr;
    }

    void refuse(StringRef kernel, const Twine &reason) {
        module_.getContext().emitError("wrap-kernels: cannot wrap @" + kernel + ": " + reason);
        failed_ = true;
    }

    void addKernel(StringRef name, std::optional<unsigned> bits) {
        Function *function = definition(name);
        if (!function)
            return refuse(name, "the module does not define it");
        if (isKernel(*function) || module_.getNamedValue(("entry_" + name).str()))
            return refuse(name, "it is an entry point, or has one already");
        if (bits && !(*bits & IsKernel))
            return refuse(name, "it is in the old style, with pointers to its elements");
        if (bits && *bits & (UserData | Context))
            return refuse(name, *bits & UserData ? "it takes user data" : "it takes a context parameter");
        if (callOrder(function).recursiveCall)
            return refuse(name, "it leads to recursion, which Vulkan lacks");

        WrapPlan::Kernel kernel{function};
        for (const auto [axis, bit] : enumerate(std::array{X, Y, Z}))
            if (bits.value_or(0) & bit)
                kernel.axes.push_back(axis);
        for (const Argument &argument : reverse(function->args())) {
            const size_t axis =
                argument.getName().size() == 1 ? StringRef("xyz").find(argument.getName()) : StringRef::npos;
            if (bits || axis == StringRef::npos || !argument.getType()->isIntegerTy())
                break;
            kernel.axes.insert(kernel.axes.begin(), axis);
        }
        if (kernel.axes.size() > function->arg_size())
            return refuse(name, "its signature names more coordinates than it has parameters");
        kernel.inputsEnd = function->arg_size() - kernel.axes.size();
        const auto isElement = [&](Type *type) {
            return holdsOnlyNumbers(type) && isLaidOutAlike(type, module_.getDataLayout(), vulkan_);
        };
        for (const Argument &argument : function->args()) {
            Type *type = argument.hasByValAttr() || argument.hasStructRetAttr()
                             ? argument.getPointeeInMemoryValueType()
                             : argument.getType();
            if (argument.getArgNo() < kernel.inputsEnd ? !isElement(type) : !type->isIntegerTy())
                refuse(name, "its parameter " + ValueNames()(argument) +
                                 " is neither an element made of numbers nor a coordinate");
        }
        if (!function->getReturnType()->isVoidTy() && !isElement(function->getReturnType()))
            refuse(name, "its result is not an element made of numbers");
        plan_.kernels.push_back(kernel);
    }

    void planBodies() {
        plan_.library = std::make_shared<Libclc>(module_);
        for (GlobalVariable &variable : module_.globals())
            if (isAllocation(variable))
                plan_.allocations.push_back(&variable);
            else if (!variable.isConstant() && !variable.hasLocalLinkage() &&
                     holdsOnlyNumbers(variable.getValueType()))
                plan_.globals.push_back(&variable);
        const auto roots = map_to_vector(plan_.kernels, [](const auto &kernel) { return kernel.function; });
        for (Function *function : callOrder(roots).calleesFirst)
            for (Instruction &instruction : instructions(*function))
                planInstruction(instruction);
    }

    void planInstruction(Instruction &instruction) {
        SmallVector<Value *> values(instruction.operand_values());
        values.push_back(&instruction);
        for (const Value *value : values) {
            const auto *gep = dyn_cast<GEPOperator>(value);
            const auto *variable = dyn_cast<GlobalVariable>(value);
            Type *type = gep ? gep->getSourceElementType() : variable ? variable->getValueType() : nullptr;
            if (type && holdsOnlyNumbers(type) && !isLaidOutAlike(type, module_.getDataLayout(), vulkan_))
                return remarks_.refuse(instruction,
                                       "Vulkan lays this type out differently from the module's target");
        }
        if (isa<StoreInst, MemIntrinsic>(instruction) &&
            is_contained(plan_.allocations,
                         instruction.getOperand(isa<StoreInst>(instruction) ? 1 : 0)->stripInBoundsOffsets()))
            return remarks_.refuse(instruction,
                                   "an rs_allocation global stands for a binding, and cannot be assigned");
        auto *call = dyn_cast<CallInst>(&instruction);
        const Function *callee = call ? call->getCalledFunction() : nullptr;
        if (!callee || !callee->isDeclaration() || callee->isIntrinsic() || planAllocationCall(*call))
            return;
        if (Lowering lowering = mathsLoweringOf(*callee, *plan_.library))
            plan_.builtinCalls.emplace_back(call, std::move(lowering));
        else if (!plan_.library->problem().empty())
            remarks_.refuse(*call, ValueNames()(*callee) + " is not defined in this module, and " +
                                       plan_.library->problem());
        else
            remarks_.refuse(
                *call, ValueNames()(*callee) +
                           " is not defined in this module, and is no builtin that Vulkan can stand in for");
    }

    bool planAllocationCall(CallInst &call) {
        using Call = WrapPlan::AllocationCall;
        StringRef name = builtinName(call.getCalledFunction()->getName());
        Call planned{&call};
        if (name.consume_front("rsAllocationGetDim") && name.size() == 1 && StringRef("XYZ").contains(name)) {
            planned.axis = name[0] - 'X';
            if (call.arg_size() != 1 || !call.getType()->isIntegerTy())
                return false;
        } else {
            planned.kind = name.starts_with("rsGet") ? Call::Get : Call::Set;
            const unsigned first = planned.kind == Call::Get ? 1 : 2;
            if (name.consume_front(planned.kind == Call::Get ? "rsGetElementAt_" : "rsSetElementAt_"))
                planned.element = elementNamed(name, call.getContext());
            if (!planned.element || call.arg_size() <= first || call.arg_size() > first + 3 ||
                !all_of(drop_begin(call.args(), first),
                        [](const Use &use) { return use->getType()->isIntegerTy(32); }))
                return false;
            // An ABI may pass the element as another type of its size.
            Type *passed = planned.kind == Call::Get ? call.getType() : call.getArgOperand(1)->getType();
            if (!holdsOnlyNumbers(passed) ||
                vulkan_.getTypeAllocSize(passed) != vulkan_.getTypeAllocSize(planned.element))
                return false;
        }
        const auto found = find(plan_.allocations, allocationBehind(call.getArgOperand(0)));
        planned.allocation = found - plan_.allocations.begin();
        if (found == plan_.allocations.end())
            remarks_.refuse(call, "the allocation must always be the same rs_allocation global");
        plan_.allocationCalls.push_back(planned);
        return true;
    }

    Module &module_;
    const Remarks &remarks_;
    const DataLayout vulkan_;
    WrapPlan plan_;
    bool failed_ = false;
};

} // namespace

WrapPlan planWrapping(Module &module, ArrayRef<std::string> named, const Remarks &remarks) {
    return Planner(module, remarks).run(named);
}

std::vector<StringRef> listedStrings(const Module &module, StringRef name) {
    std::vector<StringRef> texts;
    if (const NamedMDNode *list = module.getNamedMetadata(name))
        for (const MDNode *node : list->operands()) {
            const auto *text =
                node->getNumOperands() ? dyn_cast_or_null<MDString>(node->getOperand(0)) : nullptr;
            texts.push_back(text ? text->getString() : "");
        }
    return texts;
}

} // namespace irscope
