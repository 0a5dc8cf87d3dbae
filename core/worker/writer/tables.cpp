#include "worker/writer/tables.h"

#include "base/hash.h"

#include <llvm/ADT/DenseMap.h>

namespace irscope {

/// The entries sent so far, keyed by hash only: every instruction of a changed function looks up its name.
struct Tables::Known {
    llvm::DenseMap<std::uint64_t, TextId> texts;
    llvm::DenseMap<std::uint64_t, TemplateId> templates;
};

Tables::Tables(RecordSink &sink) : sink_(sink), known_(std::make_unique<Known>()) {}

Tables::~Tables() = default;

TextId Tables::intern(std::string_view text) {
    if (text.empty())
        return TextId::Empty;
    const auto [entry, isNew] =
        known_->texts.try_emplace(Hash().add(text).value(), TextId(known_->texts.size() + 1));
    if (isNew)
        sink_.send(record::Text{std::string(text)});
    return entry->second;
}

TemplateId Tables::intern(LineTemplate line) {
    Hash hash = Hash().add(line.text).add(number(line.kind));
    for (const Placeholder &placeholder : line.placeholders)
        hash.add(placeholder.offset).add(number(placeholder.kind)).add(placeholder.operand);
    const auto [entry, isNew] =
        known_->templates.try_emplace(hash.value(), TemplateId(known_->templates.size()));
    if (isNew)
        sink_.send(std::move(line));
    return entry->second;
}

InstructionIndex Tables::add(Instruction instruction) {
    sink_.send(std::move(instruction));
    return InstructionIndex{instructions_++};
}

AnnotationId Tables::add(Annotation annotation) {
    sink_.send(std::move(annotation));
    return AnnotationId{++annotations_};
}

ValueId Tables::newId(std::string_view name) {
    if (!inheritedIds_.empty())
        if (const auto inherited = inheritedIds_.extract(std::string(name)))
            return inherited.mapped();
    return newId();
}

BlockIndex Tables::add(Block block) {
    sink_.send(std::move(block));
    return BlockIndex{blocks_++};
}

} // namespace irscope
