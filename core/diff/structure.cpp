#include "diff/structure.h"

#include "diff/subsequence.h"
#include "model/hash.h"
#include "model/trace.h"

#include <algorithm>
#include <functional>
#include <unordered_map>

namespace irscope {
namespace {

/// Debug information links everything to everything, so one changed line would otherwise change them all.
constexpr int annotationDepth = 2;
/// Keeps the ids of unmatched values clear of the other trace's.
constexpr std::uint32_t foreignBit = 1U << 31;

std::string_view textOf(const Line &line, const Reference &reference) {
    return std::string_view(line.text).substr(reference.begin, reference.length);
}

bool isNumbered(std::string_view name) {
    return name.find_first_not_of("%@0123456789") == std::string_view::npos;
}

/// Hashes a line's text with each reference replaced by what `meaning` makes of it.
std::uint64_t hashOf(const Line &line, const std::function<std::uint64_t(const Reference &)> &meaning) {
    Hash hash;
    std::size_t done = 0;
    const auto addUpTo = [&](std::size_t end) {
        for (; done < end; ++done)
            if (line.text[done] != ' ') // The padding of a label depends on its length.
                hash.add(std::uint64_t(line.text[done]));
    };
    for (const Reference &reference : line.references) {
        addUpTo(reference.begin);
        hash.add(meaning(reference));
        done += reference.length;
    }
    addUpTo(line.text.size());
    return hash.value();
}

class Side {
public:
    Side(Listing listing, Moment moment) : listing(std::move(listing)), moment_(moment) {}

    /// With `localsById`, which values a line uses counts; otherwise only that it uses some.
    std::uint64_t hashOf(const Line &line, bool localsById, int depth = annotationDepth) {
        return irscope::hashOf(line, [&](const Reference &reference) -> std::uint64_t {
            const std::string_view text = textOf(line, reference);
            if (reference.kind == Hole::Kind::Annotation)
                return contentOf(AnnotationId{reference.id}, depth);
            if (reference.kind == Hole::Kind::Local)
                return localsById ? reference.id : 0;
            return reference.kind == Hole::Kind::Result && isNumbered(text) ? 0 : Hash().add(text).value();
        });
    }

    /// What the line defines, if it has a name of its own.
    [[nodiscard]] static std::string nameOf(const Line &line) {
        const auto own =
            std::ranges::find_if(line.references, [&](const Reference &r) { return r.names(line.value); });
        if (own == line.references.end() || own->kind != Hole::Kind::Result || isNumbered(textOf(line, *own)))
            return {};
        return std::string(textOf(line, *own));
    }

    /// The kind of line, and an instruction's opcode.
    [[nodiscard]] static std::uint64_t outlineOf(const Line &line) {
        std::string_view text = line.text;
        if (!line.references.empty() && line.references.front().kind == Hole::Kind::Result)
            text.remove_prefix(line.references.front().begin + line.references.front().length);
        text.remove_prefix(std::min(text.find_first_not_of(" ="), text.size()));
        const bool hasOpcode = line.kind == LineKind::Instruction;
        return Hash().add(number(line.kind)).add(hasOpcode ? text.substr(0, text.find(' ')) : "").value();
    }

    Listing listing;

private:
    std::uint64_t contentOf(AnnotationId id, int depth) {
        if (depth == 0)
            return 0;
        const std::uint64_t key = std::uint64_t{number(id)} << 8 | depth;
        if (const auto known = contents_.find(key); known != contents_.end())
            return known->second;
        return contents_[key] = hashOf(define(moment_.trace, id, moment_.step), false, depth - 1);
    }

    Moment moment_;
    std::unordered_map<std::uint64_t, std::uint64_t> contents_;
};

/// For each line after, its match before, or -1.
std::vector<int> matchLines(Side &before, Side &after) {
    const std::vector<Line> &old = before.listing.lines;
    const std::vector<Line> &now = after.listing.lines;
    std::vector<int> origins(now.size(), -1);
    std::vector<int> fates(old.size(), -1);
    const auto pair = [&](int i, int j) {
        origins[j] = i;
        fates[i] = j;
    };

    std::unordered_map<std::string, int> named;
    for (int i = 0; i < std::ssize(old); ++i)
        named.emplace(Side::nameOf(old[i]), i);
    named.erase("");
    for (int j = 0; j < std::ssize(now); ++j)
        if (const auto found = named.extract(Side::nameOf(now[j])))
            pair(found.mapped(), j);

    // First the lines that read alike, then those that at least do the same. Lines matched earlier are
    // landmarks.
    for (const bool byOpcode : {false, true}) {
        const auto token = [&](Side &side, const Line &line, int match) {
            return match >= 0 ? Hash().add(std::uint64_t(match)).value()
                   : byOpcode ? Side::outlineOf(line)
                              : side.hashOf(line, false);
        };
        std::vector<std::uint64_t> a, b;
        a.reserve(old.size());
        b.reserve(now.size());
        for (int i = 0; i < std::ssize(old); ++i)
            a.push_back(token(before, old[i], fates[i] >= 0 ? i : -1));
        for (int j = 0; j < std::ssize(now); ++j)
            b.push_back(token(after, now[j], origins[j]));
        for (const auto &[i, j] : commonSubsequence(a, b))
            pair(i, j);
    }
    return origins;
}

using IdMap = std::unordered_map<std::uint32_t, std::uint32_t>;

IdMap matchValues(const Listing &before, const Listing &after, const std::vector<int> &origins) {
    IdMap ids{{0, 0}};
    if (!before.blocks.empty() && !after.blocks.empty())
        ids[number(after.blocks.front().id)] = number(before.blocks.front().id);
    const auto results = [](const Line &line) {
        std::vector<std::uint32_t> defined;
        for (const Reference &reference : line.references)
            if (reference.kind == Hole::Kind::Result)
                defined.push_back(reference.id);
        return defined;
    };
    for (std::size_t j = 0; j < origins.size(); ++j) {
        if (origins[j] < 0)
            continue;
        // A header defines the arguments too, which are matched by position.
        const auto was = results(before.lines[origins[j]]);
        const auto is = results(after.lines[j]);
        for (std::size_t n = 0; n < std::min(was.size(), is.size()); ++n)
            ids.emplace(is[n], was[n]);
        ids.emplace(number(after.lines[j].value), number(before.lines[origins[j]].value));
    }
    return ids;
}

} // namespace

Comparison compareByStructure(Listing before, Moment beforeAt, Listing after, Moment afterAt) {
    Side old(std::move(before), beforeAt);
    Side now(std::move(after), afterAt);
    const std::vector<int> origins = matchLines(old, now);
    const IdMap ids = matchValues(old.listing, now.listing, origins);
    const auto translate = [&](auto &id) {
        const auto found = ids.find(static_cast<std::uint32_t>(id));
        id = std::decay_t<decltype(id)>(found == ids.end() ? static_cast<std::uint32_t>(id) | foreignBit
                                                           : found->second);
    };

    for (std::size_t j = 0; j < origins.size(); ++j) {
        Line &line = now.listing.lines[j];
        line.key = origins[j] >= 0 ? old.listing.lines[origins[j]].key : ~line.key;
        translate(line.value);
        translate(line.block);
        for (Reference &reference : line.references)
            if (reference.kind == Hole::Kind::Local || reference.kind == Hole::Kind::Result)
                translate(reference.id);
    }
    for (ListedBlock &block : now.listing.blocks) {
        translate(block.id);
        for (ListedBlock::Exit &exit : block.exits)
            translate(exit.target);
    }
    for (Side *side : {&old, &now})
        for (Line &line : side->listing.lines) {
            line.content = side->hashOf(line, true);
            // From here on an annotation stands for its content, so that equal numbers mislead nobody.
            for (Reference &reference : line.references)
                if (reference.kind == Hole::Kind::Annotation || reference.kind == Hole::Kind::Global)
                    reference.id = std::uint32_t(
                        side->hashOf({.text = line.text.substr(reference.begin, reference.length),
                                      .references = {{0, reference.length, reference.kind, reference.id}}},
                                     true));
        }
    return compare(std::move(old.listing), std::move(now.listing));
}

} // namespace irscope
