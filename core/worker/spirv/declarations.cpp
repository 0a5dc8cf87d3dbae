#include "worker/spirv/declarations.h"

#include <array>

namespace irscope::spirv {

using enum spv::Op;

Declarations::Declarations(std::span<const Statement> statements) : statements_(statements) {
    definitions_.reserve(statements.size());
    for (const Statement &statement : statements)
        note(statement);
    auto start = std::ranges::find(statements, OpFunction, &Statement::opcode);
    globals_ = {statements.begin(), start};
    while (start != statements.end()) {
        const auto end = std::ranges::find(start + 1, statements.end(), OpFunction, &Statement::opcode);
        functions_.emplace_back(std::exchange(start, end), end);
    }
}

void Declarations::note(const Statement &statement) {
    if (statement.result != 0)
        definitions_[statement.result] = &statement;
    switch (statement.opcode) {
    case OpName:
        names_[{statement[0], whole}] = statement.stringAt(1);
        break;
    case OpMemberName:
        names_[{statement[0], statement[1]}] = statement.stringAt(2);
        break;
    case OpDecorate:
        decorations_[{statement[0], whole}][spv::Decoration{statement[1]}] = statement[2];
        break;
    case OpMemberDecorate:
        decorations_[{statement[0], statement[1]}][spv::Decoration{statement[2]}] = statement[3];
        break;
    case OpGroupDecorate:
        for (std::size_t i = 1; i < statement.operands().size(); ++i)
            copyDecorations(statement[0], statement[i], whole);
        break;
    case OpGroupMemberDecorate:
        for (std::size_t i = 1; i < statement.operands().size(); i += 2)
            copyDecorations(statement[0], statement[i], statement[i + 1]);
        break;
    default:
        break;
    }
}

void Declarations::copyDecorations(Id group, Id target, std::uint32_t member) {
    for (const auto &[which, value] : decorations_[{group, whole}])
        decorations_[{target, member}][which] = value;
}

const Statement &Declarations::operator[](Id id) const {
    static const Statement missing;
    const auto found = definitions_.find(id);
    return found == definitions_.end() ? missing : *found->second;
}

const Statement &Declarations::partOf(const Statement &composite, std::size_t member) const {
    const Statement &part = (*this)[composite[member]];
    return part.result != 0 && &part < &composite ? part : (*this)[0];
}

const Statement &Declarations::withoutArrays(const Statement &type) const {
    const Statement *element = &type;
    while (isArray(*element))
        element = &partOf(*element);
    return *element;
}

const Statement &Declarations::baseOf(Id pointer) const {
    const Statement *at = &(*this)[pointer];
    while ((isAccessChain(*at) || at->opcode == OpBitcast) && partOf(*at).result != 0)
        at = &partOf(*at);
    return *at;
}

bool Declarations::pointsInto(Id value, spv::StorageClass storage) const {
    const Statement &type = (*this)[(*this)[value].type];
    return type.opcode == OpTypePointer && spv::StorageClass{type[0]} == storage;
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

std::uint32_t Declarations::valueOf(Id constant, int depth) const {
    constexpr int maxDepth = 8;
    const Statement &definition = (*this)[constant];
    if (definition.opcode != OpSpecConstantOp || depth > maxDepth)
        return definition.opcode == OpConstant || definition.opcode == OpSpecConstant ? definition[0] : 0;
    const std::uint32_t a = valueOf(definition[1], depth + 1);
    const std::uint32_t b = valueOf(definition[2], depth + 1);
    switch (spv::Op{definition[0]}) {
    case OpIAdd:
        return a + b;
    case OpISub:
        return a - b;
    case OpIMul:
        return a * b;
    case OpSDiv:
    case OpUDiv:
        return b == 0 ? 0 : a / b;
    case OpShiftLeftLogical:
        return b < 32 ? a << b : 0;
    default:
        return 0;
    }
}

/// Returns GLSL's prefix for a scalar type, such as the "i" of "ivec2".
std::string Declarations::prefixOf(Id scalar) const {
    const Statement &type = (*this)[scalar];
    const std::string width = type[0] == 32 ? "" : std::to_string(type[0]);
    if (type.opcode == OpTypeInt)
        return (type[1] != 0 ? "i" : "u") + width;
    if (type.opcode == OpTypeFloat)
        return type[0] == 32 ? "" : type[0] == 64 ? "d" : "f" + width;
    return type.opcode == OpTypeBool ? "b" : "";
}

std::string Declarations::printImageType(const Statement &image, bool isCombined) const {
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
    const Statement &type = (*this)[id];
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
        const Statement &column = (*this)[type[0]];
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
