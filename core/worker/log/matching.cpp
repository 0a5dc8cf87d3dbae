#include "worker/log/matching.h"

#include "base/hash.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <algorithm>
#include <array>
#include <tuple>

namespace irscope::log {
namespace {

/// What two rows must share to match: their text and operands, only their text, or only their opcode.
enum Similarity { Deep, Text, Opcode, SimilarityCount };

using Keys = std::array<std::vector<std::uint64_t>, SimilarityCount>;
using Pairs = std::vector<std::pair<int, int>>;

Keys keysOf(const RowList &side) {
    Keys keys;
    llvm::DenseMap<std::uint32_t, int> indices(side.rows.size());
    std::size_t label = side.rows.size();
    for (const auto [i, row] : llvm::enumerate(side.rows)) {
        indices[number(row->id)] = i;
        const bool isLabel = row->kind == LineKind::Label;
        Hash hash = Hash().add(number(row->kind)).add(number(row->templateId));
        for (const Operand &operand : row->operands)
            if (operand.kind == Placeholder::Kind::Global)
                hash.add(operand.id);
        keys[Deep].push_back(hash.value());
        keys[Text].push_back(hash.add(isLabel ? 0 : number(row->name)).value());
        keys[Opcode].push_back(Hash().add(number(row->kind)).add(row->opcode).add(number(row->name)).value());
        // A label has almost no text, so its key includes the opcodes of its block.
        if (isLabel)
            label = i;
        else if (label < i)
            keys[Deep][label] = Hash().add(keys[Deep][label]).add(row->opcode).value();
    }
    for (int round = 0; round < 2; ++round) {
        std::vector<std::uint64_t> deeper = keys[Deep];
        for (const auto [row, key] : llvm::zip(side.rows, deeper))
            for (const Operand &operand : row->operands)
                if (operand.kind == Placeholder::Kind::Local && row->kind != LineKind::Label) {
                    const auto found = indices.find(operand.id);
                    key = Hash()
                              .add(key)
                              .add(found == indices.end() ? side.arguments.lookup(operand.id)
                                                          : keys[Deep][found->second])
                              .value();
                }
        keys[Deep] = std::move(deeper);
    }
    return keys;
}

/// Returns the longest subsequence of `pairs` (sorted by `second`) in which `first` increases too.
Pairs longestIncreasing(const Pairs &pairs) {
    std::vector<int> ends;
    std::vector<int> before(pairs.size());
    for (int i = 0; i < std::ssize(pairs); ++i) {
        const auto at =
            std::ranges::lower_bound(ends, pairs[i].first, {}, [&](int end) { return pairs[end].first; });
        before[i] = at == ends.begin() ? -1 : *std::prev(at);
        if (at == ends.end())
            ends.push_back(i);
        else
            *at = i;
    }
    Pairs kept;
    for (int i = ends.empty() ? -1 : ends.back(); i >= 0; i = before[i])
        kept.push_back(pairs[i]);
    std::ranges::reverse(kept);
    return kept;
}

/// A patience diff that falls back to a weaker similarity whenever it finds no more anchors.
class Matcher {
public:
    Matcher(const RowList &old, const RowList &now)
        : old_(old), now_(now), oldKeys_(keysOf(old)), nowKeys_(keysOf(now)), newOf_(old.rows.size(), -1),
          origins_(now.rows.size(), -1) {}

    std::vector<const Row *> run(Language language) {
        const Gap whole{0, int(newOf_.size()), 0, int(origins_.size())};
        // Machine blocks are sometimes renumbered, so their names are only a hint.
        stableNames_ = language == Language::Llvm;
        if (stableNames_)
            pairNames();
        // Rows with a unique key match wherever they have moved.
        for (const auto &[i, j] : candidates(whole, Deep, Ambiguity::None))
            pair(i, j);
        Pairs fixed;
        for (int j = 0; j < whole.nowEnd; ++j)
            if (origins_[j] >= 0)
                fixed.emplace_back(origins_[j], j);
        cut(whole, longestIncreasing(fixed));
        while (!gaps_.empty())
            align(gaps_.pop_back_val());
        pairMoved(whole);
        pairLabels();

        std::vector<const Row *> rows(origins_.size());
        llvm::transform(origins_, rows.begin(),
                        [&](int origin) { return origin < 0 ? nullptr : old_.rows[origin]; });
        return rows;
    }

private:
    struct Gap {
        int oldBegin, oldEnd, nowBegin, nowEnd;
    };

    /// Says when several rows with the same key may be paired, the n-th with the n-th.
    enum class Ambiguity { None, EqualCounts, Any };

    void pair(int i, int j) {
        newOf_[i] = j;
        origins_[j] = i;
    }

    void pairNames() {
        const auto keyOf = [](const Row *row) { return std::pair(number(row->name), number(row->kind)); };
        llvm::DenseMap<std::pair<std::uint32_t, std::uint32_t>, int> named;
        for (const auto [i, row] : llvm::enumerate(old_.rows))
            if (row->name != TextId::Empty)
                named[keyOf(row)] = i;
        for (const auto [j, row] : llvm::enumerate(now_.rows))
            if (const auto found = named.find(keyOf(row)); found != named.end() && newOf_[found->second] < 0)
                pair(found->second, j);
    }

    [[nodiscard]] Pairs candidates(Gap gap, int similarity, Ambiguity ambiguity) const {
        llvm::DenseMap<std::uint64_t, std::array<llvm::SmallVector<int, 1>, 2>> indices;
        for (int i = gap.oldBegin; i < gap.oldEnd; ++i)
            if (newOf_[i] < 0)
                indices[oldKeys_[similarity][i] >> 1][0].push_back(i);
        for (int j = gap.nowBegin; j < gap.nowEnd; ++j)
            if (const auto found = indices.find(nowKeys_[similarity][j] >> 1);
                origins_[j] < 0 && found != indices.end())
                found->second[1].push_back(j);
        Pairs pairs;
        for (const auto &[was, is] : llvm::make_second_range(indices))
            if (ambiguity == Ambiguity::Any ||
                (was.size() == is.size() && (ambiguity == Ambiguity::EqualCounts || was.size() == 1)))
                for (const auto [i, j] : llvm::zip(was, is))
                    pairs.emplace_back(i, j);
        std::ranges::sort(pairs, {}, &Pairs::value_type::second);
        return pairs;
    }

    void cut(Gap gap, const Pairs &anchors) {
        for (const auto &[i, j] : anchors) {
            pair(i, j);
            if (gap.oldBegin < i && gap.nowBegin < j)
                gaps_.push_back({gap.oldBegin, i, gap.nowBegin, j});
            gap.oldBegin = i + 1;
            gap.nowBegin = j + 1;
        }
        gaps_.push_back({gap.oldBegin, gap.oldEnd, gap.nowBegin, gap.nowEnd});
    }

    void align(Gap gap) {
        const auto isOpen = [&] { return gap.oldBegin < gap.oldEnd && gap.nowBegin < gap.nowEnd; };
        const auto pairIfSame = [&](int i, int j) {
            const bool same = newOf_[i] < 0 && origins_[j] < 0 && oldKeys_[Deep][i] == nowKeys_[Deep][j];
            if (same)
                pair(i, j);
            return same;
        };
        for (; isOpen() && pairIfSame(gap.oldBegin, gap.nowBegin); ++gap.oldBegin)
            ++gap.nowBegin;
        for (; isOpen() && pairIfSame(gap.oldEnd - 1, gap.nowEnd - 1); --gap.oldEnd)
            --gap.nowEnd;
        if (!isOpen())
            return;
        using enum Ambiguity;
        for (const auto &[similarity, ambiguity] : {std::pair(Deep, EqualCounts),
                                                    {Text, EqualCounts},
                                                    {Deep, Any},
                                                    {Text, Any},
                                                    {Opcode, EqualCounts}})
            if (const Pairs found = candidates(gap, similarity, ambiguity); !found.empty()) {
                cut(gap, longestIncreasing(found));
                return;
            }
    }

    /// Pairs the rows of moved blocks, which are still unmatched on both sides.
    void pairMoved(Gap whole) {
        for (const auto &[i, j] : candidates(whole, Deep, Ambiguity::EqualCounts))
            pair(i, j);
        for (const auto &[i, j] : candidates(whole, Text, Ambiguity::None))
            pair(i, j);
    }

    /// Matches an unnamed block with the old block that most of its lines come from.
    void pairLabels() {
        const auto labelsOf = [](const RowList &side) {
            std::vector<int> labels;
            for (const auto [i, row] : llvm::enumerate(side.rows))
                labels.push_back(row->kind == LineKind::Label ? int(i) : labels.empty() ? -1 : labels.back());
            return labels;
        };
        const std::vector<int> oldLabels = labelsOf(old_);
        const std::vector<int> nowLabels = labelsOf(now_);
        constexpr int certain = 1 << 28;
        Votes votes;
        for (int j = 0; j < std::ssize(origins_); ++j) {
            if (origins_[j] < 0 || nowLabels[j] < 0 || oldLabels[origins_[j]] < 0)
                continue;
            const Row *was = old_.rows[oldLabels[origins_[j]]];
            const Row *is = now_.rows[nowLabels[j]];
            const bool isLabel = nowLabels[j] == j;
            const bool sameName = was->name == is->name;
            if (stableNames_ && isLabel && sameName && is->name != TextId::Empty)
                votes.cast(j, origins_[j], certain);
            else if ((was == old_.entry) == (is == now_.entry) && (sameName || !stableNames_))
                votes.cast(nowLabels[j], oldLabels[origins_[j]], 2 + isLabel + sameName);
            if (isLabel)
                origins_[j] = -1;
        }
        if (old_.entry && now_.entry)
            votes.cast(llvm::find(now_.rows, now_.entry) - now_.rows.begin(),
                       llvm::find(old_.rows, old_.entry) - old_.rows.begin(), certain / 2);
        for (const auto &[j, i] : votes.winners())
            origins_[j] = int(i);
    }

    const RowList &old_;
    const RowList &now_;
    const Keys oldKeys_;
    const Keys nowKeys_;
    std::vector<int> newOf_;
    std::vector<int> origins_;
    llvm::SmallVector<Gap> gaps_;
    bool stableNames_ = true;
};

} // namespace

std::vector<const Row *> match(const RowList &old, const RowList &now, Language language) {
    return Matcher(old, now).run(language);
}

std::vector<std::pair<std::uint32_t, std::uint32_t>> Votes::winners() const {
    auto ranking = llvm::map_to_vector(counts_, [](const auto &entry) {
        return std::tuple(-entry.second, entry.first.first, entry.first.second);
    });
    std::ranges::sort(ranking);
    llvm::DenseSet<std::uint32_t> nowTaken, oldTaken;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
    for (const auto &[count, now, old] : ranking)
        if (!nowTaken.contains(now) && oldTaken.insert(old).second) {
            nowTaken.insert(now);
            pairs.emplace_back(now, old);
        }
    return pairs;
}

} // namespace irscope::log
