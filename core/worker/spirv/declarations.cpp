#include "worker/spirv/declarations.h"

#include "worker/spirv/library.h"

#include <array>

namespace irscope::spirv {
namespace {

using enum spv::Op;
using Operation = Declarations::Operation;

Operation operationOf(const spv_parsed_instruction_t *parsed, std::span<const std::uint32_t> words) {
    const spv_ext_inst_type_t set = parsed->ext_inst_type;
    Operation operation{.opcode = static_cast<spv::Op>(parsed->opcode),
                        .type = parsed->type_id,
                        .result = parsed->result_id,
                        .operands = words.subspan(1 + (parsed->type_id != 0) + (parsed->result_id != 0)),
                        .isOpenClBuiltin = set == SPV_EXT_INST_TYPE_OPENCL_STD,
                        .isDebugInfo = set == SPV_EXT_INST_TYPE_DEBUGINFO ||
                                       set == SPV_EXT_INST_TYPE_OPENCL_DEBUGINFO_100 ||
                                       set == SPV_EXT_INST_TYPE_NONSEMANTIC_SHADER_DEBUGINFO_100 ||
                                       set == SPV_EXT_INST_TYPE_NONSEMANTIC_UNKNOWN};
    for (const spv_parsed_operand_t &operand : std::span(parsed->operands, parsed->num_operands))
        if (operand.type == SPV_OPERAND_TYPE_ID)
            operation.ids.push_back(words[operand.offset]);
    return operation;
}

} // namespace

Declarations::Declarations(const Words &words) {
    if (words.size() < headerWords || words.front() != spv::MagicNumber)
        return;
    forEachInstruction(words, [this](const spv_parsed_instruction_t *parsed, auto own) {
        operations_.push_back(operationOf(parsed, own));
        operations_.back().position = operations_.size() - 1;
        note(operations_.back());
    });
}

void Declarations::note(const Operation &operation) {
    if (operation.result != 0)
        definitions_[operation.result] = operation.position;
    switch (operation.opcode) {
    case OpName:
        names_[{operation[0], whole}] = operation.text(1);
        break;
    case OpMemberName:
        names_[{operation[0], operation[1]}] = operation.text(2);
        break;
    case OpDecorate:
        decorations_[{operation[0], whole}][spv::Decoration{operation[1]}] = operation[2];
        break;
    case OpMemberDecorate:
        decorations_[{operation[0], operation[1]}][spv::Decoration{operation[2]}] = operation[3];
        break;
    case OpGroupDecorate:
        for (std::size_t i = 1; i < operation.operands.size(); ++i)
            copyDecorations(operation[0], operation[i], whole);
        break;
    case OpGroupMemberDecorate:
        for (std::size_t i = 1; i < operation.operands.size(); i += 2)
            copyDecorations(operation[0], operation[i], operation[i + 1]);
        break;
    default:
        break;
    }
}

void Declarations::copyDecorations(Id group, Id target, std::uint32_t member) {
    for (const auto &[which, value] : decorations_[{group, whole}])
        decorations_[{target, member}][which] = value;
}

const Operation &Declarations::operator[](Id id) const {
    static const Operation missing;
    const auto found = definitions_.find(id);
    return found == definitions_.end() ? missing : operations_[found->second];
}

std::string Declarations::name(Id id, std::uint32_t member) const {
    const auto found = names_.find({id, member});
    return found == names_.end() ? "" : found->second;
}

std::optional<std::uint32_t> Declarations::decoration(Id id, spv::Decoration which,
                                                      std::uint32_t member) const {
    const auto found = decorations_.find({id, member});
    if (found == decorations_.end() || !found->second.contains(which))
        return std::nullopt;
    return found->second.at(which);
}

std::uint32_t Declarations::valueOf(Id constant) const {
    const Operation &definition = (*this)[constant];
    return definition.opcode == OpConstant || definition.opcode == OpSpecConstant ? definition[0] : 0;
}

/// Returns GLSL's prefix for a scalar type, such as the "i" of "ivec2".
std::string Declarations::prefixOf(Id scalar) const {
    const Operation &type = (*this)[scalar];
    const std::string width = type[0] == 32 ? "" : std::to_string(type[0]);
    if (type.opcode == OpTypeInt)
        return (type[1] != 0 ? "i" : "u") + width;
    if (type.opcode == OpTypeFloat)
        return type[0] == 32 ? "" : type[0] == 64 ? "d" : "f" + width;
    return type.opcode == OpTypeBool ? "b" : "";
}

std::string Declarations::printImageType(const Operation &image, bool isCombined) const {
    constexpr std::array dimensions{"1D", "2D", "3D", "Cube", "2DRect", "Buffer"};
    const std::string multisampled = image[4] != 0 ? "MS" : "";
    if (image[1] >= dimensions.size())
        return prefixOf(image[0]) + "subpassInput" + multisampled;
    const bool isSampled = image[5] == 1;
    return prefixOf(image[0]) +
           (isCombined  ? "sampler"
            : isSampled ? "texture"
                        : "image") +
           dimensions.at(image[1]) + multisampled + (image[3] != 0 ? "Array" : "") +
           (isCombined && image[2] == 1 ? "Shadow" : "");
}

std::string Declarations::printType(Id id, int depth) const {
    // Pointers can make a type contain itself.
    constexpr int maxDepth = 8;
    const Operation &type = (*this)[id];
    if (depth > maxDepth)
        return "...";
    switch (type.opcode) {
    case OpTypeBool:
        return "bool";
    case OpTypeInt:
        return (type[1] != 0 ? "int" : "uint") + (type[0] == 32 ? "" : std::to_string(type[0]) + "_t");
    case OpTypeFloat:
        return type[0] == 32 ? "float" : type[0] == 64 ? "double" : "float" + std::to_string(type[0]) + "_t";
    case OpTypeVector:
        return prefixOf(type[0]) + "vec" + std::to_string(type[1]);
    case OpTypeMatrix: {
        const Operation &column = (*this)[type[0]];
        return prefixOf(column[0]) + "mat" + std::to_string(type[1]) +
               (column[1] == type[1] ? "" : "x" + std::to_string(column[1]));
    }
    case OpTypeArray:
    case OpTypeRuntimeArray: {
        // The outer length comes first.
        std::string text = printType(type[0], depth + 1);
        const std::uint32_t length = valueOf(type[1]);
        return text.insert(std::min(text.find('['), text.size()),
                           "[" + (length != 0 ? std::to_string(length) : "") + "]");
    }
    case OpTypeImage:
        return printImageType(type, false);
    case OpTypeSampledImage:
        return printImageType((*this)[type[0]], true);
    case OpTypeSampler:
        return "sampler";
    case OpTypeAccelerationStructureKHR:
        return "accelerationStructureEXT";
    case OpTypePointer:
        return printType(type[1], depth + 1) + "*";
    default:
        return !name(id).empty()             ? name(id)
               : type.opcode == OpTypeStruct ? "struct"
                                             : "%" + std::to_string(id);
    }
}

} // namespace irscope::spirv
