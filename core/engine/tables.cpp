#include "engine/tables.h"

#include "model/hash.h"

namespace irscope {

TextId Tables::intern(std::string_view text) {
    if (text.empty())
        return TextId::Empty;
    if (const auto known = texts_.find(text); known != texts_.end())
        return known->second;
    channel_.send(record::Text{std::string(text)});
    return texts_.emplace(text, TextId(texts_.size() + 1)).first->second;
}

ShapeId Tables::intern(Shape shape) {
    Hash hash = Hash().add(shape.text).add(number(shape.kind));
    for (const Hole &hole : shape.holes)
        hash.add(hole.offset).add(number(hole.kind)).add(hole.operand);
    const auto [entry, isNew] = shapes_.try_emplace(hash.value(), ShapeId(shapes_.size()));
    if (isNew)
        channel_.send(std::move(shape));
    return entry->second;
}

InstructionIndex Tables::add(Instruction instruction) {
    channel_.send(std::move(instruction));
    return InstructionIndex{instructions_++};
}

BlockIndex Tables::add(Block block) {
    channel_.send(std::move(block));
    return BlockIndex{blocks_++};
}

} // namespace irscope
