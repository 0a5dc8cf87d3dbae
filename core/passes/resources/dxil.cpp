#include "passes/resources/dxil.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace irscope::dxil {
namespace {

using Kind = IrResource::Kind;

/// DXIL's resource classes, in the order of their numbers.
constexpr StringLiteral registerClasses = "tubs";

std::optional<unsigned> numberOf(const Value *value) {
    const auto *number = dyn_cast_or_null<ConstantInt>(value);
    return number ? std::optional<unsigned>(number->getLimitedValue(UINT32_MAX)) : std::nullopt;
}

const Value *operandOf(const CallInst &call, unsigned index) {
    return index < call.arg_size() ? call.getArgOperand(index) : nullptr;
}

unsigned countOf(std::optional<unsigned> range) {
    return range == UINT32_MAX ? 0 : range.value_or(1);
}

void describeIntrinsic(const CallInst &fetch, IrResource &resource) {
    const bool isImplicit = operationOf(fetch).starts_with("handlefromimplicit");
    resource.set = numberOf(operandOf(fetch, isImplicit ? 1 : 0));
    resource.binding = isImplicit ? std::nullopt : numberOf(operandOf(fetch, 1));
    resource.count = countOf(numberOf(operandOf(fetch, 2)));
    if (StringRef name;
        operandOf(fetch, fetchNameOperand) && getConstantStringInfo(operandOf(fetch, fetchNameOperand), name))
        resource.name = name;
    auto *type = dyn_cast<TargetExtType>(fetch.getType());
    if (!type)
        return;
    const StringRef name = type->getName();
    resource.kind = name == "dx.RawBuffer"                 ? Kind::StorageBuffer
                    : name == "dx.CBuffer"                 ? Kind::UniformBuffer
                    : name == "dx.Sampler"                 ? Kind::Sampler
                    : name == "dx.RTAccelerationStructure" ? Kind::AccelerationStructure
                                                           : Kind::Image;
    const bool isWritable =
        name == "dx.FeedbackTexture" || (type->getNumIntParameters() > 0 && type->getIntParameter(0) != 0);
    resource.registerClass = resource.kind == Kind::UniformBuffer ? "b"
                             : resource.kind == Kind::Sampler     ? "s"
                             : isWritable                         ? "u"
                                                                  : "t";
    const bool isBuffer = resource.kind == Kind::StorageBuffer || resource.kind == Kind::UniformBuffer;
    resource.contents = isBuffer && type->getNumTypeParameters() > 0 ? type->getTypeParameter(0) : type;
}

/// The fields of a record in `!dx.resources`.
enum Field : std::uint8_t { RangeId, Symbol, Name, Space, LowerBound, RangeSize, Shape };

std::optional<unsigned> fieldOf(const MDNode &record, Field field) {
    return field < record.getNumOperands()
               ? numberOf(mdconst::dyn_extract_or_null<Constant>(record.getOperand(field)))
               : std::nullopt;
}

const MDNode *findRecord(const Module &module, unsigned resourceClass,
                         function_ref<bool(const MDNode &)> matches) {
    const NamedMDNode *all = module.getNamedMetadata("dx.resources");
    const MDNode *lists = all && all->getNumOperands() > 0 ? all->getOperand(0) : nullptr;
    if (!lists || resourceClass >= lists->getNumOperands())
        return nullptr;
    if (const auto *list = dyn_cast_or_null<MDNode>(lists->getOperand(resourceClass)))
        for (const MDOperand &operand : list->operands())
            if (const auto *record = dyn_cast_or_null<MDNode>(operand);
                record && record->getNumOperands() > Shape && matches(*record))
                return record;
    return nullptr;
}

void describeOperation(const CallInst &fetch, IrResource &resource) {
    // createHandleFromBinding takes {lower bound, upper bound, space, class}, and createHandle a class and a
    // range.
    const auto *binding = dyn_cast_or_null<Constant>(operandOf(fetch, 1));
    const bool hasBinding = binding && binding->getType()->isStructTy();
    const auto partOf = [&](unsigned index) {
        return hasBinding ? numberOf(binding->getAggregateElement(index)) : std::nullopt;
    };
    const unsigned resourceClass = (hasBinding ? partOf(3) : numberOf(binding)).value_or(0);
    resource.registerClass = registerClasses.substr(resourceClass, 1);
    resource.binding = partOf(0);
    resource.set = partOf(2);
    resource.kind = resource.registerClass == "b"   ? Kind::UniformBuffer
                    : resource.registerClass == "s" ? Kind::Sampler
                                                    : Kind::StorageBuffer;
    const MDNode *record = findRecord(*fetch.getModule(), resourceClass, [&](const MDNode &each) {
        return hasBinding
                   ? fieldOf(each, Space) == resource.set && fieldOf(each, LowerBound) == resource.binding
                   : fieldOf(each, RangeId) == numberOf(operandOf(fetch, 2));
    });
    if (!record)
        return;
    if (const auto *name = dyn_cast_or_null<MDString>(record->getOperand(Name)))
        resource.name = name->getString();
    resource.set = fieldOf(*record, Space);
    resource.binding = fieldOf(*record, LowerBound);
    resource.count = countOf(fieldOf(*record, RangeSize));
    // The shapes up to 10 are textures and the typed buffer.
    constexpr unsigned typedBuffer = 10, accelerationStructure = 16;
    if (const unsigned shape = fieldOf(*record, Shape).value_or(0); resource.kind == Kind::StorageBuffer)
        resource.kind = shape == accelerationStructure ? Kind::AccelerationStructure
                        : shape <= typedBuffer         ? Kind::Image
                                                       : Kind::StorageBuffer;
}

} // namespace

StringRef operationOf(const Value &call) {
    const Function *callee = isa<CallInst>(call) ? cast<CallInst>(call).getCalledFunction() : nullptr;
    StringRef name = callee ? callee->getName() : "";
    return name.consume_front("llvm.dx.resource.") || name.consume_front("dx.op.") ? name : "";
}

bool isFetch(const Value &value) {
    const StringRef operation = operationOf(value);
    return operation.starts_with("handlefrom") || operation == "createHandle" ||
           operation == "createHandleFromBinding";
}

void describe(const CallInst &fetch, IrResource &resource) {
    if (operationOf(fetch).starts_with("handlefrom"))
        describeIntrinsic(fetch, resource);
    else
        describeOperation(fetch, resource);
}

bool isLoweredHandle(const Type &type) {
    const auto *record = dyn_cast<StructType>(&type);
    return record && !record->isLiteral() && record->getName() == "dx.types.Handle";
}

bool forwardsHandle(const Value &value) {
    return is_contained<std::initializer_list<StringRef>>({"getpointer", "casthandle", "annotateHandle"},
                                                          operationOf(value).split('.').first);
}

} // namespace irscope::dxil
