#include "worker/llvm/vulkan/writer.h"

using namespace llvm;

namespace irscope::vulkan {
namespace {

using enum spv::Op;
using spv::Capability;

void append(Words &words, spv::Op opcode, const Operands &operands) {
    words.push_back(std::uint32_t(operands.words.size() + 1) << spv::WordCountShift | std::uint32_t(opcode));
    append_range(words, operands.words);
}

std::string printed(const auto &typeOrValue) {
    return formatv("{0}", typeOrValue).str();
}

} // namespace

void Operands::add(StringRef text) {
    const size_t start = words.size();
    words.resize(start + text.size() / 4 + 1);
    for (size_t at = 0; at < text.size(); ++at)
        words[start + at / 4] |= std::uint32_t(std::uint8_t(text[at])) << 8 * (at % 4);
}

void Writer::write(Section section, spv::Op opcode, const Operands &operands) {
    if (operands.words.size() >= UINT16_MAX)
        fail("a table or a name is too long for one SPIR-V instruction, which has at most 65,535 words");
    append(sections_.at(size_t(section)), opcode, operands);
}

void Writer::decorate(Id target, spv::Decoration decoration, const Words &values) {
    write(Section::Decorations, OpDecorate, {target, decoration, values});
}

void Writer::name(Id target, StringRef text) {
    if (!text.empty())
        write(Section::Names, OpName, {target, text.split('\0').first});
}

Id Writer::glslInstructions() {
    return glsl_ = glsl_ ? glsl_ : newId();
}

Id Writer::fail(const std::string &reason) {
    if (failure_.empty())
        failure_ = reason;
    return 0;
}

Result<Words> Writer::finish() {
    if (!failure_.empty())
        return Failure{failure_};
    Words words{spv::MagicNumber, isVersion15() ? 0x10500U : 0x10300U, 0, bound_, 0};
    for (const Capability capability : capabilities_)
        append(words, OpCapability, {capability});
    if (!isVersion15() && capabilities_.contains(Capability::RoundingModeRTE))
        append(words, OpExtension, {StringRef("SPV_KHR_float_controls")});
    if (!isVersion15() && capabilities_.contains(Capability::StorageBuffer8BitAccess))
        append(words, OpExtension, {StringRef("SPV_KHR_8bit_storage")});
    if (glsl_)
        append(words, OpExtInstImport, {glsl_, StringRef("GLSL.std.450")});
    append(words, OpMemoryModel, {spv::AddressingModel::Logical, spv::MemoryModel::GLSL450});
    for (const Words &section : sections_)
        append_range(words, section);
    return words;
}

Id Writer::declareType(spv::Op opcode, const Operands &operands) {
    const auto [entry, isNew] = plainTypes_.try_emplace(Operands(opcode, operands.words).words);
    if (isNew)
        write(Section::Declarations, opcode, {entry->second = newId(), operands.words});
    return entry->second;
}

Id Writer::type(Type *type, Layout layout) {
    if (const auto known = types_.find({type, layout}); known != types_.end())
        return known->second;
    const Id id = makeType(type, layout);
    return types_[{type, layout}] = id;
}

Id Writer::makeType(Type *type, Layout layout) {
    const unsigned bits = type->getScalarSizeInBits();
    if (type->isVoidTy())
        return declareType(OpTypeVoid);
    if (type->isIntegerTy(1))
        return declareType(OpTypeBool);
    if ((type->isIntegerTy() && is_contained({8U, 16U, 32U, 64U}, bits)) || type->isHalfTy() ||
        type->isFloatTy() || type->isDoubleTy()) {
        const bool isInteger = type->isIntegerTy();
        if (bits == 64)
            require(isInteger ? Capability::Int64 : Capability::Float64);
        else if (bits < 32 && layout == Layout::Explicit)
            require(bits == 8 ? Capability::StorageBuffer8BitAccess : Capability::StorageBuffer16BitAccess);
        else if (bits < 32)
            require(bits == 8 ? Capability::Int8 : isInteger ? Capability::Int16 : Capability::Float16);
        return isInteger ? declareType(OpTypeInt, {bits, 0}) : declareType(OpTypeFloat, {bits});
    }
    if (const auto *vector = dyn_cast<FixedVectorType>(type);
        vector && vector->getNumElements() >= 2 && vector->getNumElements() <= 4)
        return declareType(OpTypeVector,
                           {this->type(vector->getElementType(), layout), vector->getNumElements()});
    if (auto *record = dyn_cast<StructType>(type))
        return structType(*record, layout);
    if (const auto *handle = dyn_cast<TargetExtType>(type))
        return handleType(*handle);
    if (!type->isArrayTy())
        return fail("Vulkan has no values of the type " + printed(*type));

    const Id element = this->type(type->getArrayElementType(), layout);
    const Id length = type->getArrayNumElements() ? constant(std::uint32_t(type->getArrayNumElements())) : 0;
    const Id id = newId();
    if (length)
        write(Section::Declarations, OpTypeArray, {id, element, length});
    else
        write(Section::Declarations, OpTypeRuntimeArray, {id, element});
    if (layout == Layout::Explicit)
        decorate(id, spv::Decoration::ArrayStride,
                 {std::uint32_t(module_.getDataLayout().getTypeAllocSize(type->getArrayElementType()))});
    return id;
}

Id Writer::structType(StructType &record, Layout layout) {
    Words members;
    for (Type *member : record.elements())
        members.push_back(type(member, layout));
    const Id id = newId();
    write(Section::Declarations, OpTypeStruct, {id, members});
    name(id, record.hasName() ? record.getName() : "");
    for (unsigned index = 0; layout == Layout::Explicit && index < members.size(); ++index)
        write(Section::Decorations, OpMemberDecorate,
              {id, index, spv::Decoration::Offset,
               module_.getDataLayout().getStructLayout(&record)->getElementOffset(index).getFixedValue()});
    return id;
}

Id Writer::handleType(const TargetExtType &handle) {
    const StringRef kind = handle.getName();
    if (kind == "spirv.Sampler")
        return declareType(OpTypeSampler);
    if (kind == "spirv.SampledImage" && handle.getNumTypeParameters() == 1 &&
        handle.getTypeParameter(0)->isTargetExtTy())
        return declareType(OpTypeSampledImage, {type(handle.getTypeParameter(0))});
    if ((kind != "spirv.Image" && kind != "spirv.SignedImage") || handle.getNumTypeParameters() != 1 ||
        handle.getNumIntParameters() <= Format)
        return fail("Vulkan has no values of the type " + printed<Type>(handle));

    const bool isSampled = handle.getIntParameter(Sampled) == 1;
    const spv::Dim dimension{handle.getIntParameter(Dimension)};
    if (dimension == spv::Dim::Dim1D)
        require(isSampled ? Capability::Sampled1D : Capability::Image1D);
    if (dimension == spv::Dim::Buffer)
        require(isSampled ? Capability::SampledBuffer : Capability::ImageBuffer);
    Type *texel = handle.getTypeParameter(0);
    return declareType(OpTypeImage,
                       {hasSignedTexels(handle) ? signedType(texel) : type(texel),
                        Words(handle.int_params().begin(), handle.int_params().begin() + Format + 1)});
}

Id Writer::signedType(Type *type) {
    const Id scalar = declareType(OpTypeInt, {32, 1});
    const auto *vector = dyn_cast<FixedVectorType>(type);
    return vector ? declareType(OpTypeVector, {scalar, vector->getNumElements()}) : scalar;
}

Id Writer::pointerType(spv::StorageClass storage, Id pointee) {
    return declareType(OpTypePointer, {storage, pointee});
}

Id Writer::constant(const Constant &value) {
    // An undefined value becomes zero, so `freeze` is a copy and a driver cannot choose the value.
    if (isa<UndefValue>(value) && !value.getType()->isTargetExtTy())
        return constant(*Constant::getNullValue(value.getType()));
    if (const Id known = constants_.lookup(&value))
        return known;
    const Id id = makeConstant(value);
    return constants_[&value] = id;
}

Id Writer::makeConstant(const Constant &value) {
    Type *own = value.getType();
    const Id typeId = type(own);
    const auto declare = [&](spv::Op opcode, const Words &operands = {}) {
        const Id id = newId();
        write(Section::Declarations, opcode, {typeId, id, operands});
        return id;
    };
    if (own->isAggregateType() || own->isVectorTy()) {
        if (value.isNullValue())
            return declare(OpConstantNull);
        const auto *vector = dyn_cast<FixedVectorType>(own);
        const uint64_t count = vector              ? vector->getNumElements()
                               : own->isStructTy() ? own->getStructNumElements()
                                                   : own->getArrayNumElements();
        Words parts;
        for (unsigned index = 0; index < count; ++index)
            if (const Constant *part = value.getAggregateElement(index))
                parts.push_back(constant(*part));
        if (parts.size() == count)
            return declare(OpConstantComposite, parts);
    } else if (isa<ConstantInt, ConstantFP>(value)) {
        if (own->isIntegerTy(1))
            return declare(value.isNullValue() ? OpConstantFalse : OpConstantTrue);
        const APInt bits = own->isIntegerTy() ? cast<ConstantInt>(value).getValue()
                                              : cast<ConstantFP>(value).getValue().bitcastToAPInt();
        Words words{Lo_32(bits.getLimitedValue()), Hi_32(bits.getLimitedValue())};
        words.resize(bits.getBitWidth() > 32 ? 2 : 1);
        return declare(OpConstant, words);
    }
    return fail("Vulkan has no constant such as " + printed<Value>(value));
}

Id Writer::constant(std::uint32_t value) {
    return constant(*ConstantInt::get(Type::getInt32Ty(module_.getContext()), value));
}

bool hasSignedTexels(const Type &type) {
    const auto *handle = dyn_cast<TargetExtType>(&type);
    return handle && (handle->getName() == "spirv.SignedImage" ||
                      (handle->getName() == "spirv.SampledImage" && handle->getNumTypeParameters() == 1 &&
                       hasSignedTexels(*handle->getTypeParameter(0))));
}

} // namespace irscope::vulkan
