#include "passes/resources/interface.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Metadata.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace irscope {
namespace {

constexpr const char *sizeAttribute = "hlsl.numthreads";
constexpr const char *specializedAttribute = "irscope.specialized-size";
constexpr const char *lengthAttribute = "irscope.length-id";
constexpr const char *elementAttribute = "irscope.element-bytes";

} // namespace

std::string printWorkgroupSize(const WorkgroupSize &size) {
    return formatv("{0}x{1}x{2}", size[0], size[1], size[2]);
}

void setWorkgroupSize(Function &entry, const std::optional<WorkgroupSize> &size) {
    const auto [x, y, z] = size.value_or(WorkgroupSize{1, 1, 1});
    entry.addFnAttr(sizeAttribute, formatv("{0},{1},{2}", x, y, z).str());
    if (!size)
        entry.addFnAttr(specializedAttribute);
}

WorkgroupSize workgroupSizeOf(const Function &entry) {
    WorkgroupSize size{};
    for (auto [extent, text] :
         zip(size, to_vector(split(entry.getFnAttribute(sizeAttribute).getValueAsString(), ','))))
        if (text.trim().getAsInteger(10, extent))
            extent = 0;
    return size;
}

bool hasSpecializedSize(const Function &entry) {
    return entry.hasFnAttribute(specializedAttribute);
}

void setSpecializedLength(GlobalVariable &array, SpecializedLength length) {
    array.addAttribute(lengthAttribute, std::to_string(length.specId));
    array.addAttribute(elementAttribute, std::to_string(length.elementBytes));
}

std::optional<SpecializedLength> specializedLengthOf(const GlobalVariable &array) {
    SpecializedLength length{};
    if (!array.getValueType()->isArrayTy() || !array.hasAttribute(lengthAttribute) ||
        array.getAttribute(lengthAttribute).getValueAsString().getAsInteger(10, length.specId) ||
        array.getAttribute(elementAttribute).getValueAsString().getAsInteger(10, length.elementBytes))
        return std::nullopt;
    return length;
}

void setArguments(Function &entry, ArrayRef<KernelArgument> arguments) {
    LLVMContext &context = entry.getContext();
    const auto numberOf = [&](unsigned value) {
        return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), value));
    };
    SmallVector<Metadata *> nodes;
    for (const KernelArgument &argument : arguments)
        nodes.push_back(MDNode::get(context, {numberOf(argument.kind), MDString::get(context, argument.name),
                                              ConstantAsMetadata::get(PoisonValue::get(argument.type)),
                                              numberOf(argument.number), numberOf(argument.isRestrict)}));
    if (!nodes.empty())
        entry.setMetadata(argumentsMetadata, MDNode::get(context, nodes));
}

std::vector<KernelArgument> argumentsOf(const Function &entry) {
    std::vector<KernelArgument> arguments;
    const MDNode *list = entry.getMetadata(argumentsMetadata);
    for (const MDOperand &operand : list ? list->operands() : ArrayRef<MDOperand>()) {
        const auto *node = dyn_cast_or_null<MDNode>(operand);
        if (!node || node->getNumOperands() != 5)
            continue;
        const auto numberAt = [&](unsigned index) {
            const auto *number = mdconst::dyn_extract_or_null<ConstantInt>(node->getOperand(index));
            return number ? unsigned(number->getLimitedValue(UINT32_MAX)) : 0;
        };
        const auto *name = dyn_cast_or_null<MDString>(node->getOperand(1));
        const auto *sample = mdconst::dyn_extract_or_null<Constant>(node->getOperand(2));
        if (name && sample && sample->getType()->isSized() && numberAt(0) <= KernelArgument::Handle)
            arguments.push_back({KernelArgument::Kind(numberAt(0)), name->getString().str(),
                                 sample->getType(), numberAt(3), numberAt(4) != 0});
    }
    return arguments;
}

HostConstant describeConstant(const Function &entry, unsigned id) {
    if (id < SpecializedLength::firstId)
        return {std::string("workgroup.size.") + "xyz"[id]};
    if (id >= firstOffsetId && id < firstOffsetId + 3)
        return {std::string("global.offset.") + "xyz"[id - firstOffsetId]};
    if (id == workDimensionsId)
        return {"work.dimensions", "the value of get_work_dim in " + entry.getName().str(), "it is 1"};
    for (const KernelArgument &argument : argumentsOf(entry)) {
        const std::string name = entry.getName().str() + '.' + argument.name;
        const auto isProperty = [&](ImageProperty property) {
            return argument.kind == KernelArgument::Handle &&
                   id == imagePropertyId(argument.number, property);
        };
        if (argument.kind == KernelArgument::WorkgroupArray && id == argument.number)
            return {name + ".length",
                    formatv("the length of {0}, in {1}-byte elements,", name,
                            entry.getDataLayout().getTypeAllocSize(argument.type).getFixedValue()),
                    "it is 1"};
        if (isProperty(ImageProperty::ChannelOrder))
            return {name + ".channel_order", "the channel order of " + name, "it is CL_RGBA"};
        if (isProperty(ImageProperty::DataType))
            return {name + ".channel_data_type", "the channel data type of " + name, "it is CL_FLOAT"};
        if (isProperty(ImageProperty::SamplerBits))
            return {name + ".flags", "the CLK_ flags of " + name,
                    "they are CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST"};
    }
    return {};
}

} // namespace irscope
