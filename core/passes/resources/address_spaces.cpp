
#include "passes/resources/functions.h"
#include "passes/resources/resource.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace irscope {
namespace {

class StorageTypes final : public ValueMapTypeRemapper {
public:
    explicit StorageTypes(bool constantToo) : constantToo_(constantToo) {}

    Type *remapType(Type *type) override {
        if (Type *known = known_.lookup(type))
            return known;
        Type *mapped = build(type);
        return known_[type] = mapped;
    }

private:
    Type *build(Type *type) {
        if (type->isPointerTy()) {
            const unsigned from = type->getPointerAddressSpace();
            const bool moves = from == space::global || (from == space::constant && constantToo_);
            return moves ? PointerType::get(type->getContext(), space::storage) : type;
        }
        const auto parts = map_to_vector(type->subtypes(), [&](Type *part) { return remapType(part); });
        if (type->subtypes().equals(parts))
            return type;
        if (const auto *function = dyn_cast<FunctionType>(type))
            return FunctionType::get(parts.front(), ArrayRef(parts).drop_front(), function->isVarArg());
        if (const auto *record = dyn_cast<StructType>(type))
            return record->isLiteral() ? StructType::get(type->getContext(), parts, record->isPacked())
                                       : StructType::create(parts, record->getName(), record->isPacked());
        if (const auto *vector = dyn_cast<VectorType>(type))
            return VectorType::get(parts.front(), vector->getElementCount());
        return type->isArrayTy() ? ArrayType::get(parts.front(), type->getArrayNumElements()) : type;
    }

    bool constantToo_;
    DenseMap<Type *, Type *> known_;
};

Function &retypeSignature(Function &old, StorageTypes &types) {
    auto *type = cast<FunctionType>(types.remapType(old.getFunctionType()));
    Function *function = &old;
    if (type != old.getFunctionType()) {
        function = &moveBody(old, type);
        for (auto [from, to] : zip_equal(old.args(), function->args())) {
            to.takeName(&from);
            from.mutateType(to.getType());
            from.replaceAllUsesWith(&to);
        }
        old.replaceAllUsesWith(function);
        old.eraseFromParent();
    }
    for (unsigned position = 0; position < function->arg_size(); ++position)
        for (Attribute attribute : function->getAttributes().getParamAttrs(position))
            if (attribute.isTypeAttribute())
                function->addParamAttr(position,
                                       attribute.getWithNewType(function->getContext(),
                                                                types.remapType(attribute.getValueAsType())));
    return *function;
}

/// Returns the constant without its cast to the storage space if it points into a constant global, else null.
Constant *tablePointer(Value *value) {
    auto *expression = dyn_cast<ConstantExpr>(value);
    if (!expression || !value->getType()->isPointerTy() ||
        value->getType()->getPointerAddressSpace() != space::storage)
        return nullptr;
    Constant *base = expression->getOperand(0);
    if (expression->isCast())
        return isa<GlobalVariable, GEPOperator>(base) ? base : nullptr;
    const auto *gep = dyn_cast<GEPOperator>(expression);
    base = gep ? tablePointer(base) : nullptr;
    return base ? ConstantExpr::getGetElementPtr(gep->getSourceElementType(), base,
                                                 SmallVector<Value *>(gep->indices()), gep->getNoWrapFlags())
                : nullptr;
}

/// Makes loads and their address arithmetic use a constant global's own address space again.
void uncastTableReads(Function &function) {
    SmallVector<std::pair<Use *, Value *>> worklist;
    for (Instruction &instruction : instructions(function))
        if (isa<LoadInst, GetElementPtrInst>(instruction))
            if (Constant *table = tablePointer(instruction.getOperand(0)))
                worklist.emplace_back(&instruction.getOperandUse(0), table);
    while (!worklist.empty()) {
        const auto [use, pointer] = worklist.pop_back_val();
        auto *user = cast<Instruction>(use->getUser());
        if (isa<LoadInst>(user)) {
            use->set(pointer);
        } else if (isa<GetElementPtrInst>(user) && user->getType()->isPointerTy()) {
            use->set(pointer);
            user->mutateType(pointer->getType());
            for (Use &next : user->uses())
                worklist.emplace_back(&next, user);
        } else if (auto *gep = dyn_cast<Instruction>(pointer)) {
            IRBuilder<> builder(gep->getNextNode());
            use->set(builder.CreateAddrSpaceCast(gep, builder.getPtrTy(space::storage)));
        }
    }
}

} // namespace

void moveToStorageSpace(Module &module, bool constantToo) {
    StorageTypes types(constantToo);
    ValueToValueMapTy map;
    for (GlobalVariable &table : module.globals())
        if (Type *type = types.remapType(table.getType()); type != table.getType())
            map[&table] = ConstantExpr::getAddrSpaceCast(&table, type);

    std::vector<Function *> functions;
    for (Function &function : make_early_inc_range(module))
        functions.push_back(&retypeSignature(function, types));

    ValueMapper mapper(map, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges, &types);
    for (Function *function : functions) {
        for (Instruction &instruction : instructions(*function))
            mapper.remapInstruction(instruction);
        for (Instruction &instruction : make_early_inc_range(instructions(*function)))
            if (isa<AddrSpaceCastInst>(instruction) &&
                instruction.getType() == instruction.getOperand(0)->getType()) {
                instruction.replaceAllUsesWith(instruction.getOperand(0));
                instruction.eraseFromParent();
            }
        uncastTableReads(*function);
    }
    // An intrinsic's mangled name includes its pointer types.
    for (Function *function : functions)
        if (const auto renamed = Intrinsic::remangleIntrinsicFunction(function)) {
            function->replaceAllUsesWith(*renamed);
            function->eraseFromParent();
        }
}

} // namespace irscope
