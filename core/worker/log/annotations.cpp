#include "worker/log/annotations.h"

#include "base/hash.h"

#include <llvm/ADT/StringExtras.h>

namespace irscope::log {

using llvm::StringRef;

void Annotations::setDefinitions(StringRef text) {
    text_ = text;
    defsHash_ = text.empty() ? 0 : hashOf(text);
    definitions_.clear();
}

Annotations::Definition *Annotations::find(Tag tag) {
    for (; !text_.empty(); text_ = text_.split('\n').second) {
        StringRef line = text_.split('\n').first;
        line.consume_front("attributes ");
        if (const std::optional<Tag> defined = takeTag(line); defined && line.consume_front(" = "))
            definitions_[*defined].text = line;
    }
    const auto found = definitions_.find(tag);
    return found == definitions_.end() ? nullptr : &found->second;
}

std::uint64_t Annotations::contentHash(Tag tag, int level) {
    Definition *definition = level < depth ? find(tag) : nullptr;
    if (!definition)
        return 0;
    std::uint64_t &content = definition->contents[level];
    if (content != 0)
        return content;
    // Passes edit the lists of a compile unit or subprogram in place. That is not a change to its users.
    const bool isEdited = definition->text.starts_with("distinct !DI");
    Hash hash;
    const StringRef rest = forEachTag(definition->text, [&](StringRef before, Tag inner) {
        const bool counts = !isEdited || before.ends_with("scope: ") || before.ends_with("inlinedAt: ");
        hash.add(std::string_view(before)).add(counts && inner != tag ? contentHash(inner, level + 1) : 0);
    });
    return content = hash.add(std::string_view(rest)).value();
}

Annotations::Unsent *Annotations::unsent(AnnotationId id) {
    return number(id) > sent_ ? &unsent_[number(id) - sent_ - 1] : nullptr;
}

AnnotationId Annotations::add(Tag tag) {
    // The annotation keeps its first number in the log, unless another annotation has that number.
    std::uint32_t &next = nextNumbers_[isAttributes(tag)];
    const std::uint32_t shown = shownTags_.contains(tag) ? next : numberOf(tag);
    shownTags_.insert(Tag{shown << 1 | isAttributes(tag)});
    next = std::max(next, shown + 1);
    const char *unknown = isAttributes(tag) ? "{ <not in the log> }" : "<not in the log>";
    unsent_.push_back(
        {{isAttributes(tag), shown, tables_.intern(LineTemplate{LineKind::Attributes, unknown})}});
    isGroup_.push_back(isAttributes(tag));
    return AnnotationId(first_ + isGroup_.size());
}

AnnotationId Annotations::idFor(Tag tag, const llvm::DenseSet<AnnotationId> &taken) {
    if (const AnnotationId known = byContent_.lookup(contentHash(tag));
        known != AnnotationId::None && !taken.contains(known))
        return known;
    const AnnotationId id = add(tag);
    define(id, tag);
    return id;
}

void Annotations::define(AnnotationId id, Tag tag) {
    if (const Unsent *entry = unsent(id); !entry || entry->isDefined || !find(tag))
        return;
    byContent_.try_emplace(contentHash(tag), id);
    // Use a worklist, because debug information is nested too deeply for recursion.
    for (std::vector<std::pair<AnnotationId, Tag>> work{{id, tag}}; !work.empty();) {
        const auto [own, ownTag] = work.back();
        work.pop_back();
        const StringRef text = find(ownTag)->text;
        LineTemplate tmpl{LineKind::Attributes};
        std::vector<std::uint32_t> operands;
        const StringRef rest = forEachTag(text, [&](StringRef before, Tag inner) {
            AnnotationId known = inner == ownTag ? own : byContent_.lookup(contentHash(inner));
            if (known == AnnotationId::None) {
                known = add(inner);
                if (find(inner)) {
                    byContent_[contentHash(inner)] = known;
                    work.emplace_back(known, inner);
                }
            }
            tmpl.text += before;
            tmpl.placeholders.push_back({std::uint32_t(tmpl.text.size()), Placeholder::Kind::Annotation,
                                         std::uint32_t(operands.size())});
            operands.push_back(number(known));
        });
        tmpl.text += rest;
        Unsent &entry = *unsent(own);
        entry.annotation.lineTemplate = tables_.intern(std::move(tmpl));
        entry.annotation.operands = std::move(operands);
        entry.isDefined = true;

        if (isAttributes(ownTag))
            strings_[own] = text.drop_back().substr(text.find(" \"")).rtrim();
        if (text.starts_with("!{!\"branch_weights\""))
            for (StringRef field : llvm::split(text, ", "))
                if (std::int64_t weight = 0; field.consume_front("i32 ") && !field.consumeInteger(10, weight))
                    weights_[own].push_back(static_cast<std::uint32_t>(weight));
    }
}

void Annotations::guessGroup(AnnotationId id, StringRef comment, AnnotationId oldGroup) {
    Unsent *entry = unsent(id);
    if (!entry || entry->isDefined || comment.empty())
        return;
    const std::string strings = strings_.contains(oldGroup) ? strings_.lookup(oldGroup) : " ...";
    strings_[id] = strings;
    entry->annotation.lineTemplate =
        tables_.intern(LineTemplate{LineKind::Attributes, "{ " + comment.str() + strings + " }"});
}

void Annotations::send() {
    for (; !unsent_.empty(); unsent_.pop_front(), ++sent_)
        tables_.add(std::move(unsent_.front().annotation));
}

} // namespace irscope::log
