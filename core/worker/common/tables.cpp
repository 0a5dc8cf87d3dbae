#include "worker/common/tables.h"

#include "base/hash.h"

#include <llvm/ADT/DenseMap.h>

namespace irscope {

/// By their hashes alone: names are looked up once for every instruction of every changed function.
struct Tables::Known {
    llvm::DenseMap<std::uint64_t, TextId> texts;
    llvm::DenseMap<std::uint64_t, TemplateId> shapes;
};

Tables::Tables(Channel &channel) : channel_(channel), known_(std::make_unique<Known>()) {}

Tables::~Tables() = default;

TextId Tables::intern(std::string_view text) {
    if (text.empty())
        return TextId::Empty;
    const auto [entry, isNew] =
        known_->texts.try_emplace(Hash().add(text).value(), TextId(known_->texts.size() + 1));
    if (isNew)
        channel_.send(record::Text{std::string(text)});
    return entry->second;
}

TemplateId Tables::intern(LineTemplate shape) {
    Hash hash = Hash().add(shape.text).add(number(shape.kind));
    for (const Placeholder &hole : shape.placeholders)
        hash.add(hole.offset).add(number(hole.kind)).add(hole.operand);
    const auto [entry, isNew] = known_->shapes.try_emplace(hash.value(), TemplateId(known_->shapes.size()));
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
