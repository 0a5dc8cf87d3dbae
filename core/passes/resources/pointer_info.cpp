#include "passes/resources/pointer_info.h"

#include "passes/remarks.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <deque>
#include <numeric>

using namespace llvm;

namespace irscope {
namespace {

/// Offsets stay below this many bits, so that their sums and differences cannot overflow.
constexpr unsigned offsetBits = 48;

constexpr PointerInfo hugeOffset{.obstacle = "a pointer whose offset cannot be worked out"};

/// Returns the operands from which a pointer or handle is derived; none if it is a root.
MutableArrayRef<Use> sourcesOf(User &user) {
    const MutableArrayRef<Use> operands(user.op_begin(), user.op_end());
    if (isa<PHINode>(user))
        return operands;
    if (isa<SelectInst>(user))
        return operands.drop_front();
    if (isa<GEPOperator, AddrSpaceCastOperator, BitCastOperator, FreezeInst>(user) || isGetPointer(user))
        return operands.take_front();
    return {};
}

PointerInfo meet(PointerInfo a, const PointerInfo &b) {
    if (!a.isKnown() || (b.obstacle && !a.obstacle))
        return b;
    if (a.obstacle || !b.isKnown())
        return a;
    if (!a.isSameObject(b))
        return {.obstacle = "a pointer that is chosen at run time from different resources"};
    a.stride = std::gcd(std::gcd(a.stride, b.stride), a.offset - b.offset);
    return a;
}

int64_t sizeOf(Type *type, const DataLayout &layout) {
    return type->isSized() ? layout.getTypeAllocSize(type).getKnownMinValue() : 0;
}

/// Returns the element type if the handle is of a buffer that `getpointer` indexes as an array, else null.
Type *elementOfHandle(const Type &handle) {
    Type *contents = bufferContents(handle);
    return contents && contents->isArrayTy() ? contents->getArrayElementType() : nullptr;
}

/// Returns the type that a GEP must index when the index does not go to `getpointer`; null if unknown.
Type *indexedType(const PointerInfo &info) {
    Type *contents = resourceOf(*info.root)->contents;
    if (!info.member)
        return contents && !isa<TargetExtType>(contents) ? contents : nullptr;
    auto *members = dyn_cast_or_null<StructType>(contents);
    return members && members->indexValid(info.member) ? members->getTypeAtIndex(info.member) : nullptr;
}

/// Looks through arrays, and through the structs of one member in which shaders wrap them.
Type *innermostElement(Type *type) {
    while (type->isArrayTy() || (type->isStructTy() && type->getStructNumElements() == 1 &&
                                 type->getContainedType(0)->isArrayTy()))
        type = type->getContainedType(0);
    return type;
}

/// Builds a single GEP from the start of `type` to its `index`th innermost element, as Vulkan needs.
Value *buildElement(IRBuilder<> &builder, Type *type, Value *start, Value *index) {
    const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
    Type *element = innermostElement(type);
    if (element == type)
        return builder.CreateGEP(type, start, index);
    SmallVector<Value *> indices{builder.getInt32(0)};
    for (Type *level = type; level != element; level = level->getContainedType(0)) {
        const int64_t perRow = sizeOf(level->getContainedType(0), layout) / sizeOf(element, layout);
        if (level->isStructTy() || perRow == 0) {
            indices.push_back(builder.getInt32(0));
        } else if (perRow == 1) {
            indices.push_back(std::exchange(index, builder.getInt32(0)));
        } else {
            indices.push_back(builder.CreateSDiv(index, builder.getInt32(perRow)));
            index = builder.CreateSRem(index, builder.getInt32(perRow));
        }
    }
    return builder.CreateGEP(type, start, indices);
}

Constant *indexConstant(LLVMContext &context, int64_t value) {
    return ConstantInt::getSigned(Type::getInt32Ty(context), static_cast<int32_t>(value));
}

} // namespace

Value *FetchCache::of(CallInst &fetch) {
    return first_.try_emplace({resourceOf(fetch)->identity, fetch.getType()}, &fetch).first->second;
}

PointerAnalysis::PointerAnalysis(Function &function, FetchCache &fetches)
    : layout_(function.getDataLayout()) {
    std::deque<Instruction *> changed;
    const auto merge = [&](Instruction &instruction, const PointerInfo &info) {
        PointerInfo &known = infos_[&instruction];
        if (const PointerInfo merged = meet(known, info); merged != known) {
            known = merged;
            changed.push_back(&instruction);
        }
    };
    for (Instruction &instruction : instructions(function)) {
        if (!instruction.getType()->isPointerTy() && !isa<TargetExtType>(instruction.getType()))
            continue;
        infos_.try_emplace(&instruction);
        if (isResourceFetch(instruction)) {
            auto &fetch = cast<CallInst>(instruction);
            merge(fetch,
                  all_of(fetch.args(), IsaPred<Constant>)
                      ? PointerInfo{fetches.of(fetch)}
                      : PointerInfo{.obstacle = "a resource access with an operand that is not constant"});
        } else if (sourcesOf(instruction).empty()) {
            merge(instruction,
                  {.obstacle = isa<LoadInst>(instruction) ? "a pointer loaded from memory (sroa may help)"
                                                          : "a value that is not a resource"});
        }
        for (Value *source : sourcesOf(instruction))
            if (!isa<Instruction>(source) || source->getType()->isVectorTy())
                merge(instruction, through(instruction, of(source)));
    }
    // A result changes only by its stride shrinking to a divisor, so any loop converges in a few rounds.
    for (; !changed.empty(); changed.pop_front()) {
        Instruction *source = changed.front();
        for (User *user : source->users())
            if (infos_.contains(user) && !sourcesOf(*user).empty())
                merge(*cast<Instruction>(user), through(*user, infos_.lookup(source)));
    }
}

PointerInfo PointerAnalysis::of(Value *value) const {
    if (isa<GlobalVariable, Argument>(value))
        return {value};
    if (auto *expression = dyn_cast<ConstantExpr>(value); expression && !sourcesOf(*expression).empty())
        return through(*expression, of(expression->getOperand(0)));
    const auto found = infos_.find(value);
    return found == infos_.end() ? PointerInfo{.obstacle = "a value that is not a resource"} : found->second;
}

PointerInfo PointerAnalysis::through(User &user, PointerInfo info) const {
    if (!info.root)
        return info;
    if (const auto *gep = dyn_cast<GEPOperator>(&user)) {
        const unsigned bits = layout_.getIndexTypeSizeInBits(gep->getType());
        SmallMapVector<Value *, APInt, 4> terms;
        APInt constant(bits, 0);
        if (!gep->collectOffset(layout_, bits, terms, constant) || !constant.isSignedIntN(offsetBits))
            return hugeOffset;
        info.offset += constant.getSExtValue();
        for (const auto &[index, scale] : terms) {
            if (!scale.isSignedIntN(offsetBits))
                return hugeOffset;
            info.stride = std::gcd(info.stride, scale.getSExtValue());
        }
    } else if (isGetPointer(user)) {
        info.getPointer = cast<CallInst>(user).getCalledFunction();
        auto *index = dyn_cast<ConstantInt>(user.getOperand(1));
        Type *element = elementOfHandle(*user.getOperand(0)->getType());
        if (!element && !index)
            return {.obstacle = "a resource access with an operand that is not constant"};
        if (!element)
            info.member = index;
        else if (!isInt<32>(sizeOf(element, layout_)) || sizeOf(element, layout_) == 0)
            return hugeOffset;
        else if (index)
            info.offset = info.elementOffset = index->getSExtValue() * sizeOf(element, layout_);
        else
            info.stride = sizeOf(element, layout_);
    }
    return isIntN(offsetBits, info.offset) ? info : hugeOffset;
}

Value *PointerAnalysis::indexOf(Value *pointer, int64_t unit) {
    Type *indexType = Type::getInt32Ty(pointer->getContext());
    // A phi gets its index before its sources do, which breaks every cycle. The rest follow their sources.
    SmallVector<PHINode *> phis;
    SmallVector<std::pair<Value *, bool>> worklist{{pointer, false}};
    SmallVector<Value *> afterwards;
    while (!worklist.empty() || !afterwards.empty()) {
        const auto [value, sourcesDone] =
            worklist.empty() ? std::pair(afterwards.pop_back_val(), false) : worklist.pop_back_val();
        if (sourcesDone) {
            Value *index = computeIndex(*cast<Instruction>(value), unit);
            indices_[value] = index;
            continue;
        }
        // Poison stays only where the value is never computed.
        if (!indices_.try_emplace(value, PoisonValue::get(indexType)).second)
            continue;
        const PointerInfo info = of(value);
        if (!info.root)
            continue;
        if (info.stride == 0) {
            indices_[value] = indexConstant(value->getContext(), divideFloorSigned(info.offset, unit));
        } else if (auto *phi = dyn_cast<PHINode>(value)) {
            indices_[phi] = IRBuilder<>(phi).CreatePHI(indexType, phi->getNumIncomingValues(), "index");
            phis.push_back(phi);
            append_range(afterwards, phi->incoming_values());
        } else {
            worklist.emplace_back(value, true);
            for (Value *source : sourcesOf(*cast<User>(value)))
                worklist.emplace_back(source, false);
        }
    }
    for (PHINode *phi : phis)
        for (const Use &source : phi->incoming_values())
            cast<PHINode>(indices_[phi])->addIncoming(indices_[source], phi->getIncomingBlock(source));
    return indices_[pointer];
}

Value *PointerAnalysis::computeIndex(Instruction &pointer, int64_t unit) {
    IRBuilder<> builder(&pointer);
    if (isGetPointer(pointer))
        return pointer.getOperand(1);
    if (auto *select = dyn_cast<SelectInst>(&pointer))
        return builder.CreateSelect(select->getCondition(), indices_.lookup(select->getTrueValue()),
                                    indices_.lookup(select->getFalseValue()), "index");
    Value *index = indices_.lookup(pointer.getOperand(0));
    if (isa<FreezeInst>(pointer))
        return builder.CreateFreeze(index, "index");
    const auto *gep = dyn_cast<GEPOperator>(&pointer);
    if (!gep)
        return index;

    const unsigned bits = layout_.getIndexTypeSizeInBits(gep->getType());
    SmallMapVector<Value *, APInt, 4> terms;
    APInt constant(bits, 0);
    gep->collectOffset(layout_, bits, terms, constant);
    const auto add = [&](Value *term) {
        if (term != builder.getInt32(0))
            index = index == builder.getInt32(0) ? term : builder.CreateAdd(index, term, "index");
    };
    for (const auto &[value, scale] : terms) {
        Value *term = builder.CreateSExtOrTrunc(value, builder.getInt32Ty());
        const int64_t factor = scale.getSExtValue() / unit;
        add(factor == 1 ? term : builder.CreateMul(term, indexConstant(pointer.getContext(), factor)));
    }
    const int64_t start = of(pointer.getOperand(0)).offset;
    add(indexConstant(pointer.getContext(), divideFloorSigned(start + constant.getSExtValue(), unit) -
                                                divideFloorSigned(start, unit)));
    return index;
}

int64_t unitOf(const PointerInfo &info, const DataLayout &layout) {
    if (info.getPointer && !info.member)
        return sizeOf(elementOfHandle(*info.root->getType()), layout);
    Type *type = indexedType(info);
    return type ? std::max<int64_t>(sizeOf(innermostElement(type), layout), 1) : 1;
}

Value *buildAccess(IRBuilder<> &builder, const PointerInfo &info, Type *type, Value *index,
                   int64_t extraBytes) {
    const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
    Value *access = info.root;
    if (const auto *fetch = dyn_cast<CallInst>(access)) {
        CallInst *copy = builder.CreateCall(fetch->getCalledFunction(), SmallVector<Value *>(fetch->args()));
        copy->setCallingConv(fetch->getCallingConv());
        copy->setAttributes(fetch->getAttributes());
        access = copy;
    }
    if (info.member) {
        access = builder.CreateCall(info.getPointer, {access, info.member});
    } else if (info.getPointer) {
        Value *element = index ? std::exchange(index, nullptr)
                               : indexConstant(type->getContext(), info.offset / unitOf(info, layout));
        access = builder.CreateCall(info.getPointer, {access, element});
    }
    if (index) {
        Type *indexed = indexedType(info);
        access = indexed && sizeOf(innermostElement(indexed), layout) > 0
                     ? buildElement(builder, indexed, access, index)
                     : builder.CreatePtrAdd(access, index);
    }
    if (extraBytes != 0)
        access = builder.CreatePtrAdd(access, builder.getInt32(extraBytes));
    return access->getType() == type ? access : builder.CreateAddrSpaceCast(access, type);
}

std::string describe(const PointerInfo &info) {
    const IrResource resource = *resourceOf(*info.root);
    std::string text = isa<GlobalVariable>(info.root) ? ValueNames()(*info.root) : resource.name;
    if (resource.binding) {
        const std::string set =
            resource.set.value_or(0) == 0 ? "" : "set " + std::to_string(*resource.set) + ", ";
        text = set + "binding " + std::to_string(*resource.binding) + (text.empty() ? "" : " (" + text + ")");
    }
    return info.member ? "member " + std::to_string(info.member->getZExtValue()) + " of " + text : text;
}

std::string describeAccess(const PointerInfo &info, const DataLayout &layout) {
    const int64_t element = info.offset / unitOf(info, layout);
    return (element ? "element " + std::to_string(element) + " of " : "") + describe(info);
}

} // namespace irscope
