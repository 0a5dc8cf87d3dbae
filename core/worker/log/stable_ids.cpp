#include "worker/log/stable_ids.h"

#include "worker/log/matching.h"

namespace irscope::log {
namespace {

class Adoption {
public:
    Adoption(ParsedFunction &parsed, const PreviousDump &past, Tables &tables, Annotations &annotations)
        : draft_(parsed), past_(past), tables_(tables), annotations_(annotations), ids_(parsed.locals.size()),
          tagIds_(parsed.tags.size()) {}

    std::vector<AnnotationId> run() {
        FunctionRows &body = draft_.body;
        now_.add(body.head);
        for (const RowBlock &block : body.blocks)
            now_.add(block);
        if (past_.region) {
            for (const std::size_t place : past_.region->blocks)
                old_.add(past_.body.blocks[place]);
            // The branches from outside still go to a region's first block.
            if (past_.region->exit) {
                old_.entry = &past_.body.blocks[past_.region->inLoop.front()].label();
                now_.entry = &body.blocks.front().label();
            }
        } else if (past_.body.language == body.language) {
            old_.add(past_.body.head);
            for (const RowBlock &block : past_.body.blocks)
                old_.add(block);
        }
        matchArguments();
        origins_ = match(old_, now_, body.language);
        for (const auto [row, origin] : llvm::zip(now_.rows, origins_))
            if (origin)
                ids_[number(row->id)] = origin->id;
        if (past_.region)
            matchOutside();
        for (const Row &row : body.head)
            if (past_.id != ValueId::None &&
                (body.language == Language::Llvm || row.kind == LineKind::Header))
                ids_[number(row.id)] = past_.id;
        for (ValueId &id : ids_)
            if (id == ValueId::None)
                id = tables_.newId();
        matchTags();
        rewrite();
        return std::move(tagIds_);
    }

private:
    void matchArguments() {
        const std::vector<Argument> &old = past_.body.arguments;
        const std::vector<Argument> &now = draft_.body.arguments;
        const auto pair = [&](std::uint32_t local, ValueId id) {
            ids_[local] = id;
            now_.arguments[local] = old_.arguments[number(id)] = number(id);
        };
        // Unnamed ones go by their numbers, which no pass on a loop can change.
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
                    old.size() == now.size() ? old[index].id : find(draft_.locals[number(argument.id)].name);
                id != ValueId::None)
                pair(number(argument.id), id);
        for (const auto [index, local] : llvm::enumerate(draft_.locals))
            if (const ValueId id = local.isOutside ? find(local.name) : ValueId::None; id != ValueId::None)
                pair(index, id);
    }

    /// What a loop uses from the rest of its function goes by name. Numbers may have shifted, so for those
    /// the lines that use them come first.
    void matchOutside() {
        llvm::DenseSet<ValueId> taken(ids_.begin(), ids_.end());
        llvm::DenseSet<ValueId> inLoop;
        for (const std::size_t place : past_.region->inLoop)
            for (const Row &row : past_.body.blocks[place].rows)
                inLoop.insert(row.id);
        llvm::DenseMap<TextId, ValueId> named;
        llvm::DenseMap<std::uint64_t, const Row *> numbered;
        llvm::DenseSet<ValueId> unnamed;
        for (const Argument &value : past_.body.unseen) {
            named[value.name] = value.id;
            unnamed.insert(value.id);
        }
        for (const RowBlock &block : past_.body.blocks)
            for (const Row &row : block.rows) {
                named[row.name] = row.id;
                if (row.number && !inLoop.contains(row.id)) {
                    numbered.try_emplace(*row.number, &row);
                    unnamed.insert(row.id);
                }
            }
        const auto give = [&](std::size_t local, ValueId id) {
            if (ids_[local] == ValueId::None && id != ValueId::None && taken.insert(id).second)
                ids_[local] = id;
        };
        for (const auto [index, local] : llvm::enumerate(draft_.locals))
            if (!local.name.empty() && !numberOf(local.name))
                give(index, named.lookup(tables_.intern(unquoted(local.name))));
        if (const std::optional<std::size_t> exit = past_.region->exit)
            for (const RowBlock &block : draft_.body.blocks)
                for (const Edge &edge : block.edges)
                    if (draft_.locals[number(edge.target)].isOutside)
                        give(number(edge.target), past_.body.blocks[*exit].id());

        Votes votes;
        for (const auto [row, origin] : llvm::zip(now_.rows, origins_))
            if (origin && origin->shape == row->shape && origin->operands.size() == row->operands.size())
                for (const auto [is, was] : llvm::zip(row->operands, origin->operands))
                    if (is.kind == Placeholder::Kind::Local && draft_.locals[is.id].isOutside &&
                        numberOf(draft_.locals[is.id].name) && unnamed.contains(ValueId{was.id}))
                        votes.cast(is.id, was.id);
        for (const auto &[local, id] : votes.winners())
            give(local, ValueId{id});

        for (const auto [index, local] : llvm::enumerate(draft_.locals)) {
            if (!local.isOutside)
                continue;
            const std::optional<std::uint32_t> own = numberOf(local.name);
            if (const Row *row = own ? numbered.lookup(*own) : nullptr;
                row && (!local.isBlock || row->kind == LineKind::Label))
                give(index, row->id);
            if (ids_[index] == ValueId::None)
                draft_.body.unseen.push_back(
                    {ids_[index] = tables_.newId(),
                     tables_.intern(own ? "outside." + local.name.str() : unquoted(local.name))});
        }
    }

    /// A tag is whatever the same lines had before, unless the log defines both and they differ.
    void matchTags() {
        const auto ofKind = [](const Row *row, Placeholder::Kind kind) {
            return llvm::make_filter_range(row->operands,
                                           [kind](const Operand &o) { return o.kind == kind; });
        };
        const bool hasOtherAttributes = !past_.region && draft_.body.attributes != past_.body.attributes;
        std::optional<std::uint32_t> ownGroup;
        AnnotationId formerGroup{};
        Votes votes;
        for (const auto [row, origin] : llvm::zip(now_.rows, origins_)) {
            const auto isGroup = [&](const Operand &tag) { return isAttributes(draft_.tags[tag.id]); };
            for (const Operand &tag : ofKind(row, Placeholder::Kind::Annotation))
                if (row->kind == LineKind::Header && isGroup(tag))
                    ownGroup = tag.id;
            if (!origin)
                continue;
            for (const Placeholder::Kind kind : {Placeholder::Kind::Annotation, Placeholder::Kind::Location})
                if (llvm::range_size(ofKind(row, kind)) == llvm::range_size(ofKind(origin, kind)))
                    for (const auto [is, was] : llvm::zip(ofKind(row, kind), ofKind(origin, kind))) {
                        const std::uint64_t before = past_.contents.lookup(AnnotationId{was.id});
                        const std::uint64_t after = annotations_.contentOf(draft_.tags[is.id]);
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
            annotations_.learn(tagIds_[slot], draft_.tags[slot]);
        }
        for (const auto [slot, id] : llvm::enumerate(tagIds_))
            if (id == AnnotationId::None) {
                taken.insert(id = annotations_.idFor(draft_.tags[slot], taken));
                if (slot == ownGroup)
                    annotations_.guess(id, draft_.body.attributes, formerGroup);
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
                                            was->shape == row.shape && was->operands == row.operands)
                row.sent = was->sent;
        };
        llvm::DenseMap<ValueId, const RowBlock *> oldBlocks;
        for (const RowBlock &block : past_.body.blocks)
            oldBlocks[block.id()] = &block;
        llvm::for_each(draft_.body.head, rewriteRow);
        for (Argument &argument : draft_.body.arguments)
            argument.id = ids_[number(argument.id)];
        for (RowBlock &block : draft_.body.blocks) {
            llvm::for_each(block.rows, rewriteRow);
            for (Edge &edge : block.edges)
                edge.target = ids_[number(edge.target)];
            if (const RowBlock *old = oldBlocks.lookup(block.id()))
                block.sent = old->sent;
        }
    }

    ParsedFunction &draft_;
    const PreviousDump &past_;
    Tables &tables_;
    Annotations &annotations_;
    RowList old_;
    RowList now_;
    std::vector<const Row *> origins_;
    std::vector<ValueId> ids_;
    std::vector<AnnotationId> tagIds_;
};

} // namespace

std::vector<AnnotationId> assignStableIds(ParsedFunction &parsed, const PreviousDump &past, Tables &tables,
                                          Annotations &annotations) {
    return Adoption(parsed, past, tables, annotations).run();
}

} // namespace irscope::log
