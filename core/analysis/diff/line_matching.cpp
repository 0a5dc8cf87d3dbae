#include "analysis/diff/structure.h"
#include "base/hash.h"
#include "base/subsequence.h"
#include "model/instruction_printer.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

namespace irscope {
namespace {

/// One hash per line. A key of 0 never matches.
using Keys = std::vector<std::uint64_t>;
using Lines = std::vector<int>;

// The weights of the votes that match a block before with a block after.
constexpr int weightOfName = 4;
constexpr int weightOfMatch = 3;
constexpr int weightOfSimilarity = 1;

/// Returns a hash of the name that the line defines, or 0 if the value is unnamed.
std::uint64_t nameOf(const Line &line) {
    for (const Reference &reference : line.references) {
        if (reference.kind != Placeholder::Kind::Result || !reference.refersTo(line.value))
            continue;
        const std::string_view name = line.textOf(reference);
        const bool isNumbered = name.find_first_not_of("%@0123456789") == std::string_view::npos;
        return isNumbered ? 0 : Hash().add(number(line.kind)).add(name).value();
    }
    return 0;
}

std::uint64_t opcodeOf(const Line &line) {
    std::string_view text = line.text;
    if (!line.references.empty() && line.references.front().begin <= text.find_first_not_of(' '))
        text.remove_prefix(line.references.front().begin + line.references.front().length);
    text = operationIn(text);
    return Hash().add(number(line.kind)).add(text.substr(0, text.find_first_of(" ("))).value();
}

/// The def-use edges of one listing, and the hash keys by which its lines are matched.
class DefUseGraph {
public:
    explicit DefUseGraph(const Listing &listing) : lines(listing.lines), partners(lines.size(), -1) {
        std::unordered_map<std::uint32_t, int> definitions(lines.size());
        int parameters = 0;
        for (int i = 0; i < std::ssize(lines); ++i)
            for (const Reference &reference : lines[i].references)
                if (reference.kind == Placeholder::Kind::Result)
                    definitions.emplace(reference.id,
                                        lines[i].kind == LineKind::Header ? --parameters - 1 : i);
        firstUses.push_back(0);
        for (int i = 0, label = -1; i < std::ssize(lines); ++i) {
            const Line &line = lines[i];
            label = line.kind == LineKind::Label ? i : line.block == ValueId::None ? -1 : label;
            labels.push_back(label);
            textHashes.push_back(line.content);
            for (const Reference &reference : line.references)
                if (reference.kind == Placeholder::Kind::Local && !listsPredecessors(line)) {
                    const auto definition = definitions.find(reference.id);
                    uses.push_back(definition == definitions.end() ? -1 : definition->second);
                }
            firstUses.push_back(int(uses.size()));
        }
        if (!listing.blocks.empty() && listing.blocks.front().begin > 0)
            entry = labels[listing.blocks.front().begin - 1];
    }

    void makeKeys(bool isOutline) {
        Keys own = textHashes;
        for (int i = 0; i < std::ssize(lines); ++i) {
            if (labels[i] >= 0 && labels[i] != i) // A label's hash covers its whole block.
                own[labels[i]] = Hash().add(own[labels[i]]).add(textHashes[i]).value();
            if (lines[i].kind != LineKind::Label)
                members[labels[i]].push_back(i);
            const std::uint64_t name = names.emplace_back(nameOf(lines[i]));
            // Globals with different names never match.
            opcodes.push_back(isOutline && name != 0 ? name : opcodeOf(lines[i]));
            namedTextHashes.push_back(name == 0 ? 0 : Hash().add(name).add(textHashes[i]).value());
        }
        shallow = withOperands(own, own);
        deep = withOperands(own, withOperands(own, shallow));
    }

    [[nodiscard]] bool endsBlock(int line) const {
        return lines[line].block != ValueId::None &&
               (line + 1 == std::ssize(lines) || lines[line + 1].block != lines[line].block);
    }

    const std::vector<Line> &lines;
    Lines partners;
    Lines labels; ///< Each line's block label; -1 outside blocks and in an unlabelled entry block.
    int entry = -1;
    std::map<int, Lines> members; ///< The lines of each block, by label.
    Lines uses;                   ///< The lines that define the operands; below -1 for a parameter.
    Lines firstUses;
    Keys textHashes, names, opcodes, namedTextHashes;
    Keys shallow; ///< Hash of a line's text and of its operands' text.
    Keys deep;    ///< Like `shallow`, through three levels of operands.

private:
    [[nodiscard]] Keys withOperands(const Keys &own, const Keys &operands) const {
        Keys keys;
        keys.reserve(own.size());
        for (std::size_t i = 0; i < own.size(); ++i) {
            Hash hash = Hash().add(own[i]);
            for (int use = firstUses[i]; use < firstUses[i + 1]; ++use)
                hash.add(uses[use] < 0 ? std::uint64_t(uses[use]) : operands[uses[use]]);
            keys.push_back(hash.value());
        }
        return keys;
    }
};

class Matcher {
public:
    Matcher(const Listing &before, const Listing &after)
        : old_(before), new_(after), isOutline_(before.blocks.empty() && after.blocks.empty()) {}

    Lines match() {
        if (old_.textHashes == new_.textHashes && old_.uses == new_.uses)
            return everyLine(new_);
        old_.makeKeys(isOutline_);
        new_.makeKeys(isOutline_);
        if (old_.entry >= 0 && new_.entry >= 0)
            pair(old_.entry, new_.entry);
        pairUnique(&DefUseGraph::deep);
        pairBlocks();
        for (const Key key : {&DefUseGraph::deep, &DefUseGraph::shallow, &DefUseGraph::namedTextHashes})
            pairWithinBlocks(key);
        pairUnique(&DefUseGraph::shallow);
        pairWithinBlocks(&DefUseGraph::textHashes);
        pairUnique(&DefUseGraph::namedTextHashes);
        pairWithinBlocks(&DefUseGraph::names);
        pairWithinBlocks(&DefUseGraph::opcodes);
        // The remaining lines may be in split or merged blocks. Skip terminators: they are too alike.
        for (const auto &[i, j] : align(everyLine(old_), everyLine(new_), &DefUseGraph::textHashes))
            if (new_.lines[j].kind != LineKind::Label && !new_.endsBlock(j))
                pair(i, j);
        return std::move(new_.partners);
    }

private:
    using Key = Keys DefUseGraph::*;

    static Lines everyLine(const DefUseGraph &side) {
        Lines all(side.lines.size());
        std::iota(all.begin(), all.end(), 0);
        return all;
    }

    void pair(int i, int j) {
        if (old_.partners[i] >= 0 || new_.partners[j] >= 0)
            return;
        old_.partners[i] = j;
        new_.partners[j] = i;
    }

    /// Pairs the unmatched lines whose key is unique on both sides, wherever they are.
    void pairUnique(Key key) {
        const auto index = [key](const DefUseGraph &side) {
            std::unordered_map<std::uint64_t, int> indices;
            for (int i = 0; i < std::ssize(side.lines); ++i)
                if (side.partners[i] < 0 && (side.*key)[i] != 0)
                    if (const auto [slot, isNew] = indices.try_emplace((side.*key)[i], i); !isNew)
                        slot->second = -1;
            return indices;
        };
        const auto before = index(old_);
        for (const auto &[hash, j] : index(new_))
            if (const auto found = before.find(hash); j >= 0 && found != before.end() && found->second >= 0)
                pair(found->second, j);
    }

    /// Returns pairs of unmatched lines with equal keys, in order. Lines already matched serve as anchors.
    [[nodiscard]] std::vector<std::pair<int, int>> align(const Lines &before, const Lines &after,
                                                         Key key) const {
        const auto tokens = [&](const DefUseGraph &side, const Lines &lines) {
            Keys all;
            bool anyUnmatched = false;
            for (const int line : lines) {
                const int partner = side.partners[line];
                const bool isUnmatched = partner < 0 && (side.*key)[line] != 0;
                anyUnmatched |= isUnmatched;
                all.push_back(isUnmatched   ? (side.*key)[line]
                              : partner < 0 ? Hash().add(&side).add(line).value()
                                            : Hash().add(&side == &old_ ? line : partner).value());
            }
            return anyUnmatched ? all : Keys();
        };
        std::vector<std::pair<int, int>> pairs;
        for (const auto &[x, y] : commonSubsequence(tokens(old_, before), tokens(new_, after)))
            if (old_.partners[before[x]] < 0)
                pairs.emplace_back(before[x], after[y]);
        return pairs;
    }

    void pairWithinBlocks(Key key) {
        for (const auto &[label, lines] : new_.members) {
            if (label >= 0 && new_.partners[label] < 0)
                continue;
            for (const auto &[i, j] : align(old_.members[label < 0 ? -1 : new_.partners[label]], lines, key))
                pair(i, j);
        }
    }

    void pairBlocks() {
        std::map<std::pair<int, int>, int> votes;
        const auto vote = [&](int i, int j, int weight) {
            if (old_.labels[i] >= 0 && new_.labels[j] >= 0)
                votes[{old_.labels[i], new_.labels[j]}] += weight;
        };
        std::unordered_map<std::uint64_t, int> named;
        for (int i = 0; i < std::ssize(old_.lines); ++i)
            if (old_.labels[i] == i && old_.names[i] != 0)
                named.emplace(old_.names[i], i);
        for (int j = 0; j < std::ssize(new_.lines); ++j) {
            if (new_.partners[j] >= 0)
                vote(new_.partners[j], j, weightOfMatch);
            else if (const auto same = named.find(new_.names[j]); same != named.end())
                vote(same->second, j, weightOfName);
        }
        for (const auto &[i, j] : align(everyLine(old_), everyLine(new_), &DefUseGraph::textHashes))
            if (new_.labels[j] != j)
                vote(i, j, weightOfSimilarity);
        std::vector<std::pair<std::pair<int, int>, int>> ranked(votes.begin(), votes.end());
        std::ranges::sort(ranked, {},
                          [](const auto &entry) { return std::pair(-entry.second, entry.first); });
        for (const auto &[blocks, count] : ranked)
            pair(blocks.first, blocks.second);
    }

    DefUseGraph old_;
    DefUseGraph new_;
    bool isOutline_;
};

} // namespace

std::vector<int> matchByStructure(const Listing &before, const Listing &after) {
    return Matcher(before, after).match();
}

} // namespace irscope
