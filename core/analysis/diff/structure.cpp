#include "analysis/diff/structure.h"

#include "base/hash.h"
#include "model/trace.h"

#include <algorithm>
#include <unordered_set>

namespace irscope {
namespace {

using Ids = std::unordered_map<ValueId, ValueId>;

/// Returns the module's functions and globals at that step, then the functions that exist only at others.
std::vector<ValueId> symbolsOf(TraceSnapshot snapshot) {
    const std::span<const ValueId> members = snapshot.trace.members(snapshot.step);
    std::vector<ValueId> all(members.begin(), members.end());
    for (const ValueId id : snapshot.trace.functions())
        if (!snapshot.trace.versionAt(id, snapshot.step))
            all.push_back(id);
    return all;
}

ValueId lookUp(const Ids &ids, ValueId id) {
    const auto found = ids.find(id);
    return found == ids.end() ? foreignIdOf(id) : found->second;
}

/// Returns a hash of a line's text without its locals.
std::uint64_t textHashOf(const Line &line, ContentHasher &hasher) {
    Hash hash = Hash().add(number(line.kind));
    if (listsPredecessors(line))
        return hash.value();
    const bool isNeutral = hasher.ignoresSpelling && line.language == Language::Llvm;
    const std::string_view text =
        hasher.ignoresSpelling ? withoutFillByte(line.text) : std::string_view(line.text);
    std::size_t done = 0;
    for (const Reference &reference : line.references) {
        if (!isNeutral)
            hash.add(text.substr(done, reference.begin - done));
        done = reference.begin + reference.length;
        if (reference.kind == Placeholder::Kind::Annotation && !isNeutral)
            hash.add(hasher.of(AnnotationId{reference.id}));
        else if (reference.kind == Placeholder::Kind::Global ||
                 (reference.kind == Placeholder::Kind::Result && line.kind == LineKind::Header))
            hash.add(hasher.symbolOf(ValueId{reference.id}));
    }
    return (isNeutral ? hash.add(neutralOf(line).hash) : hash.add(text.substr(done))).value();
}

/// Adds the ids of the locals that each line uses to its `content` hash. Undefined locals all hash alike.
void addOperands(Listing &listing) {
    std::unordered_set<std::uint32_t> defined(listing.lines.size());
    for (const Line &line : listing.lines)
        for (const Reference &reference : line.references)
            if (reference.kind == Placeholder::Kind::Result)
                defined.insert(reference.id);
    for (Line &line : listing.lines)
        for (const Reference &reference : line.references)
            if (reference.kind == Placeholder::Kind::Local && !listsPredecessors(line))
                line.content =
                    Hash().add(line.content).add(defined.contains(reference.id) ? reference.id : 0).value();
}

bool hasEntryLabel(const Listing &listing) {
    return !listing.blocks.empty() && listing.blocks.front().begin > 0 &&
           listing.lines[listing.blocks.front().begin - 1].kind == LineKind::Label;
}

/// Adds the label that LLVM omits for an unnamed entry block, so that the name alone is not a difference.
void addEntryLabel(Listing &listing) {
    if (listing.blocks.empty() || listing.language != Language::Llvm || hasEntryLabel(listing))
        return;
    const ListedBlock &entry = listing.blocks.front();
    listing.lines.insert(
        listing.lines.begin() + std::ptrdiff_t(entry.begin),
        {.kind = LineKind::Label,
         .value = entry.id,
         .block = entry.id,
         .key = Hash().add(number(entry.id)).value(),
         .text = entry.name + ':',
         .references = {{0, std::uint32_t(entry.name.size()), Placeholder::Kind::Result, number(entry.id)}}});
    for (ListedBlock &block : listing.blocks) {
        ++block.begin;
        ++block.end;
    }
}

/// Attribute groups are listed by number. Sorts them by first use, so that renumbering is not seen as a move.
void sortAttributesByFirstUse(Listing &listing) {
    std::unordered_map<std::uint32_t, std::size_t> ranks;
    for (const Line &line : listing.lines)
        for (const Reference &reference : line.references)
            if (reference.kind == Placeholder::Kind::Annotation)
                ranks.try_emplace(reference.id, ranks.size());
    // Only the definitions at the end are sorted. The preamble has some too, of metadata that was edited.
    const auto isOther = [](const Line &line) { return line.kind != LineKind::Attributes; };
    std::ranges::sort(std::find_if(listing.lines.rbegin(), listing.lines.rend(), isOther).base(),
                      listing.lines.end(), {},
                      [&](const Line &line) { return ranks.at(line.references.front().id); });
}

/// Maps the ids that two matched lines define. Parameters match by position, or by name if the count changed.
void matchResults(const Line &was, const Line &is, Ids &ids) {
    const auto results = [](const Line &line) {
        std::vector<std::pair<std::string_view, ValueId>> all;
        for (const Reference &reference : line.references)
            if (reference.kind == Placeholder::Kind::Result && !reference.refersTo(line.value))
                all.emplace_back(line.textOf(reference), ValueId{reference.id});
        return all;
    };
    ids.emplace(was.value, is.value);
    const auto before = results(was);
    const auto after = results(is);
    for (std::size_t n = 0; n < before.size(); ++n)
        for (std::size_t m = 0; m < after.size(); ++m)
            if (before.size() == after.size() ? n == m : before[n].first == after[m].first)
                ids.emplace(before[n].second, after[m].second);
}

/// Maps each block that no label has matched, such as the body of an MLIR loop, to where its first line went.
void matchUnlabelledBlocks(const Listing &before, const Listing &after, const std::vector<int> &origins,
                           Ids &ids) {
    std::unordered_set<ValueId> taken;
    for (const auto &[was, is] : ids)
        taken.insert(is);
    for (std::size_t j = 0; j < origins.size(); ++j)
        if (const ValueId block = after.lines[j].block;
            origins[j] >= 0 && !taken.contains(block) &&
            ids.emplace(before.lines[origins[j]].block, block).second)
            taken.insert(block);
}

void translateValues(Listing &listing, const auto &translate) {
    for (Line &line : listing.lines) {
        line.value = translate(line.value);
        line.block = translate(line.block);
        for (Reference &reference : line.references)
            if (reference.kind != Placeholder::Kind::Annotation)
                reference.id = number(translate(ValueId{reference.id}));
    }
    for (ListedBlock &block : listing.blocks) {
        for (ValueId *id : {&block.id, &block.merge, &block.continueTarget})
            *id = translate(*id);
        for (ListedBlock::Successor &successor : block.successors)
            successor.target = translate(successor.target);
    }
}

void translateAnnotations(Listing &before, ContentHasher &hasherBefore, const Listing &after,
                          ContentHasher &hasherAfter) {
    std::unordered_map<std::uint64_t, std::uint32_t> ids;
    for (const Line &line : after.lines)
        for (const Reference &reference : line.references)
            if (reference.kind == Placeholder::Kind::Annotation)
                ids.try_emplace(hasherAfter.of(AnnotationId{reference.id}), reference.id);
    for (Line &line : before.lines) {
        for (Reference &reference : line.references)
            if (reference.kind == Placeholder::Kind::Annotation) {
                const auto same = ids.find(hasherBefore.of(AnnotationId{reference.id}));
                reference.id = same == ids.end() ? 0 : same->second;
            }
        std::erase_if(line.references, [](const Reference &reference) {
            return reference.kind == Placeholder::Kind::Annotation && reference.id == 0;
        });
    }
}

/// Marks matched lines as changed if their hashes differ: across traces, equal text may be a coincidence.
void markByContent(Comparison &comparison) {
    for (Comparison::Entry &entry : comparison.entries) {
        if (entry.before < 0 || entry.after < 0 || entry.textChanged ||
            comparison.before.lines[entry.before].content == comparison.after.lines[entry.after].content)
            continue;
        entry.textChanged = true;
        if (entry.mark == LineChange::Same)
            entry.mark = LineChange::Changed;
    }
    comparison.countChanges();
}

} // namespace

Listing listGlobals(TraceSnapshot snapshot) {
    Listing listing = listOutline(snapshot.trace, snapshot.step);
    std::erase_if(listing.lines, [&](const Line &line) {
        const Version *version = snapshot.trace.versionAt(line.value, snapshot.step);
        return line.kind == LineKind::Attributes || (version && version->kind == Version::Kind::Function);
    });
    return listing;
}

StructureMatch::StructureMatch(TraceSnapshot before, TraceSnapshot after)
    : before_(before, ignoresSpelling(before, after)), after_(after, before_.ignoresSpelling) {
    std::unordered_map<std::uint64_t, ValueId> symbols;
    for (const ValueId id : symbolsOf(after))
        symbols.emplace(after_.symbolOf(id), id);
    for (const ValueId id : symbolsOf(before))
        if (const auto same = symbols.extract(before_.symbolOf(id))) {
            idsAfter_.emplace(id, same.mapped());
            idsBefore_.emplace(same.mapped(), id);
        }
}

ValueId StructureMatch::idAfter(ValueId before) const {
    return lookUp(idsAfter_, before);
}

ValueId StructureMatch::idBefore(ValueId after) const {
    return lookUp(idsBefore_, after);
}

bool StructureMatch::isSame(ValueId id) {
    return before_.of(before().trace.versionAt(idBefore(id), before().step)) ==
           after_.of(after().trace.versionAt(id, after().step));
}

Comparison StructureMatch::compare(ValueId id) {
    const auto listed = [](TraceSnapshot snapshot, ValueId own) {
        if (own != ValueId::None)
            return listForComparison(snapshot.trace, own, snapshot.step);
        Listing globals = listGlobals(snapshot);
        std::erase_if(globals.lines, [](const Line &line) {
            return isOnlyAName(line.text, std::ranges::count(line.references, Placeholder::Kind::Local,
                                                             &Reference::kind) > 0);
        });
        return globals;
    };
    Listing was = listed(before(), idBefore(id));
    Listing is = listed(after(), id);
    if (is.lines.empty() && !was.lines.empty())
        is = {.name = was.name, .language = was.language};
    else if (was.lines.empty())
        was = {.name = is.name, .language = is.language};
    return compare(std::move(was), std::move(is));
}

Comparison StructureMatch::compare(Listing before, Listing after) {
    const bool labelsEntry = hasEntryLabel(before) || hasEntryLabel(after);
    for (const auto &[listing, hasher] : {std::pair(&before, &before_), {&after, &after_}}) {
        if (hasher->ignoresSpelling)
            removeSpellings(*listing);
        if (labelsEntry)
            addEntryLabel(*listing);
        sortAttributesByFirstUse(*listing);
        for (Line &line : listing->lines)
            line.content = textHashOf(line, *hasher);
    }
    const std::vector<int> origins = matchByStructure(before, after);

    Ids ids{{ValueId::None, ValueId::None}};
    ids.reserve(origins.size());
    if (!before.blocks.empty() && !after.blocks.empty())
        ids.emplace(before.blocks.front().id, after.blocks.front().id);
    // Keys need only be distinct, and the same for two lines that match.
    for (std::size_t i = 0; i < before.lines.size(); ++i)
        before.lines[i].key = ~std::uint64_t{i};
    for (std::size_t j = 0; j < origins.size(); ++j)
        if (origins[j] >= 0) {
            before.lines[origins[j]].key = after.lines[j].key;
            matchResults(before.lines[origins[j]], after.lines[j], ids);
        }
    if (after.language == Language::Mlir)
        matchUnlabelledBlocks(before, after, origins, ids);
    translateValues(before, [&](ValueId id) {
        const auto found = ids.find(id);
        return found == ids.end() ? idAfter(id) : found->second;
    });
    translateAnnotations(before, before_, after, after_);
    addOperands(before);
    addOperands(after);
    Comparison comparison = irscope::compare(std::move(before), std::move(after));
    markByContent(comparison);
    return comparison;
}

} // namespace irscope
