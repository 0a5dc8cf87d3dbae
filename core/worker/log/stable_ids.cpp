#include "worker/log/stable_ids.h"

#include "worker/log/matching.h"

namespace irscope::log {
namespace {

class IdAssigner {
public:
    IdAssigner(ParsedFunction &parsed, const PreviousDump &prev, Tables &tables, Annotations &annotations)
        : parsed_(parsed), prev_(prev), tables_(tables), annotations_(annotations),
          ids_(parsed.locals.size()), tagIds_(parsed.tags.size()) {}

    std::vector<AnnotationId> run() {
        FunctionRows &body = parsed_.body;
        now_.add(body.head);
        for (const RowBlock &block : body.blocks)
            now_.add(block);
        if (prev_.region) {
            for (const std::size_t index : prev_.region->blocks)
                old_.add(prev_.body.blocks[index]);
            // The branches from outside still go to a region's first block.
            if (prev_.region->exit) {
                old_.entry = &prev_.body.blocks[prev_.region->inLoop.front()].label();
                now_.entry = &body.blocks.front().label();
            }
        } else if (prev_.body.language == body.language) {
            old_.add(prev_.body.head);
            for (const RowBlock &block : prev_.body.blocks)
                old_.add(block);
        }
        matchArguments();
        origins_ = match(old_, now_, body.language);
        for (const auto [row, origin] : llvm::zip(now_.rows, origins_))
            if (origin)
                ids_[number(row->id)] = origin->id;
        if (prev_.region)
            matchOutside();
        for (const Row &row : body.head)
            if (prev_.id != ValueId::None &&
                (body.language == Language::Llvm || row.kind == LineKind::Header))
                ids_[number(row.id)] = prev_.id;
        for (ValueId &id : ids_)
            if (id == ValueId::None)
                id = tables_.newId();
        matchTags();
        rewrite();
        return std::move(tagIds_);
    }

private:
    void matchArguments() {
        const std::vector<Argument> &old = prev_.body.arguments;
        const std::vector<Argument> &now = parsed_.body.arguments;
        const auto pair = [&](std::uint32_t local, ValueId id) {
            ids_[local] = id;
            now_.arguments[local] = old_.arguments[number(id)] = number(id);
        };
        // Unnamed arguments are matched by number, which no loop pass can change.
        const auto find = [&](llvm::StringRef name) {
            const std::optional<std::uint32_t> wanted = numberOf(name);
            const TextId text = wanted ? TextId::Empty : tables_.intern(unquoted(name));
            std::uint32_t unnamed = 0;
            for (const Argument &argument : old)
                if (argument.name == text && (!wanted || unnamed++ == *wanted))
                    return argument.id;
            return ValueId::None;
        };
        for (const auto [index, argument] : llvm::enumerate(now))
            if (const ValueId id =
                    old.size() == now.size() ? old[index].id : find(parsed_.locals[number(argument.id)].name);
                id != ValueId::None)
                pair(number(argument.id), id);
        for (const auto [index, local] : llvm::enumerate(parsed_.locals))
            if (const ValueId id = local.isOutside ? find(local.name) : ValueId::None; id != ValueId::None)
                pair(index, id);
    }

    /// Matches the values that a loop uses from the rest of its function, by name. Numbers may have shifted,
    /// so unnamed values are first matched through the lines that use them.
    void matchOutside() {
        llvm::DenseSet<ValueId> taken(ids_.begin(), ids_.end());
        llvm::DenseSet<ValueId> inLoop;
        for (const std::size_t index : prev_.region->inLoop)
            for (const Row &row : prev_.body.blocks[index].rows)
                inLoop.insert(row.id);
        llvm::DenseMap<TextId, ValueId> named;
        llvm::DenseMap<std::uint64_t, const Row *> numbered;
        llvm::DenseSet<ValueId> unnamed;
        for (const Argument &value : prev_.body.undefined) {
            named[value.name] = value.id;
            unnamed.insert(value.id);
        }
        for (const RowBlock &block : prev_.body.blocks)
            for (const Row &row : block.rows) {
                named[row.name] = row.id;
                if (row.number && !inLoop.contains(row.id)) {
                    numbered.try_emplace(*row.number, &row);
                    unnamed.insert(row.id);
                }
            }
        const auto assign = [&](std::size_t local, ValueId id) {
            if (ids_[local] == ValueId::None && id != ValueId::None && taken.insert(id).second)
                ids_[local] = id;
        };
        for (const auto [index, local] : llvm::enumerate(parsed_.locals))
            if (!local.name.empty() && !numberOf(local.name))
                assign(index, named.lookup(tables_.intern(unquoted(local.name))));
        if (const std::optional<std::size_t> exit = prev_.region->exit)
            for (const RowBlock &block : parsed_.body.blocks)
                for (const Edge &edge : block.edges)
                    if (parsed_.locals[number(edge.target)].isOutside)
                        assign(number(edge.target), prev_.body.blocks[*exit].id());

        Votes votes;
        for (const auto [row, origin] : llvm::zip(now_.rows, origins_))
            if (origin && origin->templateId == row->templateId &&
                origin->operands.size() == row->operands.size())
                for (const auto [is, was] : llvm::zip(row->operands, origin->operands))
                    if (is.kind == Placeholder::Kind::Local && parsed_.locals[is.id].isOutside &&
                        numberOf(parsed_.locals[is.id].name) && unnamed.contains(ValueId{was.id}))
                        votes.cast(is.id, was.id);
        for (const auto &[local, id] : votes.winners())
            assign(local, ValueId{id});

        for (const auto [index, local] : llvm::enumerate(parsed_.locals)) {
            if (!local.isOutside)
                continue;
            const std::optional<std::uint32_t> own = numberOf(local.name);
            if (const Row *row = own ? numbered.lookup(*own) : nullptr;
                row && (!local.isBlock || row->kind == LineKind::Label))
                assign(index, row->id);
            if (ids_[index] == ValueId::None)
                parsed_.body.undefined.push_back(
                    {ids_[index] = tables_.newId(),
                     tables_.intern(own ? "outside." + local.name.str() : unquoted(local.name))});
        }
    }

    /// Gives each tag the annotation that the same lines had before, unless both are defined and differ.
    void matchTags() {
        const auto ofKind = [](const Row *row, Placeholder::Kind kind) {
            return llvm::make_filter_range(row->operands,
                                           [kind](const Operand &o) { return o.kind == kind; });
        };
        const bool hasOtherAttributes = !prev_.region && parsed_.body.attributes != prev_.body.attributes;
        std::optional<std::uint32_t> ownGroup;
        AnnotationId formerGroup{};
        Votes votes;
        for (const auto [row, origin] : llvm::zip(now_.rows, origins_)) {
            const auto isGroup = [&](const Operand &tag) { return isAttributes(parsed_.tags[tag.id]); };
            for (const Operand &tag : ofKind(row, Placeholder::Kind::Annotation))
                if (row->kind == LineKind::Header && isGroup(tag))
                    ownGroup = tag.id;
            if (!origin)
                continue;
            for (const Placeholder::Kind kind : {Placeholder::Kind::Annotation, Placeholder::Kind::Location})
                if (llvm::range_size(ofKind(row, kind)) == llvm::range_size(ofKind(origin, kind)))
                    for (const auto [is, was] : llvm::zip(ofKind(row, kind), ofKind(origin, kind))) {
                        const std::uint64_t before = prev_.contents.lookup(AnnotationId{was.id});
                        const std::uint64_t after = annotations_.contentHash(parsed_.tags[is.id]);
                        if (isGroup(is) != annotations_.isGroup(AnnotationId{was.id}))
                            continue;
                        if (is.id == ownGroup && hasOtherAttributes)
                            formerGroup = AnnotationId{was.id};
                        else if (before == 0 || after == 0 || before == after)
                            votes.cast(is.id, was.id);
                    }
        }
        llvm::DenseSet<AnnotationId> taken;
        for (const auto &[slot, id] : votes.winners()) {
            taken.insert(tagIds_[slot] = AnnotationId{id});
            annotations_.define(tagIds_[slot], parsed_.tags[slot]);
        }
        for (const auto [slot, id] : llvm::enumerate(tagIds_))
            if (id == AnnotationId::None) {
                taken.insert(id = annotations_.idFor(parsed_.tags[slot], taken));
                if (slot == ownGroup)
                    annotations_.guessGroup(id, parsed_.body.attributes, formerGroup);
            }
    }

    void rewrite() {
        auto origin = origins_.begin();
        const auto rewriteRow = [&](Row &row) {
            row.id = ids_[number(row.id)];
            for (Operand &operand : row.operands)
                if (operand.kind != Placeholder::Kind::Global)
                    operand.id =
                        operand.isAnnotation() ? number(tagIds_[operand.id]) : number(ids_[operand.id]);
            if (const Row *was = *origin++; was && was->id == row.id && was->name == row.name &&
                                            was->templateId == row.templateId &&
                                            was->operands == row.operands)
                row.sent = was->sent;
        };
        llvm::DenseMap<ValueId, const RowBlock *> oldBlocks;
        for (const RowBlock &block : prev_.body.blocks)
            oldBlocks[block.id()] = &block;
        llvm::for_each(parsed_.body.head, rewriteRow);
        for (Argument &argument : parsed_.body.arguments)
            argument.id = ids_[number(argument.id)];
        for (RowBlock &block : parsed_.body.blocks) {
            llvm::for_each(block.rows, rewriteRow);
            for (Edge &edge : block.edges)
                edge.target = ids_[number(edge.target)];
            if (const RowBlock *old = oldBlocks.lookup(block.id()))
                block.sent = old->sent;
        }
    }

    ParsedFunction &parsed_;
    const PreviousDump &prev_;
    Tables &tables_;
    Annotations &annotations_;
    RowList old_;
    RowList now_;
    std::vector<const Row *> origins_;
    std::vector<ValueId> ids_;
    std::vector<AnnotationId> tagIds_;
};

} // namespace

std::vector<AnnotationId> assignStableIds(ParsedFunction &parsed, const PreviousDump &prev, Tables &tables,
                                          Annotations &annotations) {
    return IdAssigner(parsed, prev, tables, annotations).run();
}

} // namespace irscope::log
