#include "base/subsequence.h"

#include <algorithm>
#include <unordered_map>

namespace irscope {
namespace {

using Items = std::span<const std::uint64_t>;
using Pairs = std::vector<std::pair<int, int>>;

/// The maximum number of cells in the dynamic-programming table of `matchExactly`.
constexpr std::size_t tableLimit = 4'000'000;

void matchExactly(Items a, Items b, std::pair<int, int> offset, Pairs &pairs) {
    const std::size_t width = b.size() + 1;
    std::vector<std::uint16_t> longest((a.size() + 1) * width);
    for (std::size_t i = a.size(); i-- > 0;)
        for (std::size_t j = b.size(); j-- > 0;)
            longest[i * width + j] = a[i] == b[j]
                                         ? longest[(i + 1) * width + j + 1] + 1
                                         : std::max(longest[(i + 1) * width + j], longest[i * width + j + 1]);
    for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
        if (a[i] == b[j])
            pairs.emplace_back(offset.first + i++, offset.second + j++);
        else if (longest[(i + 1) * width + j] >= longest[i * width + j + 1])
            ++i;
        else
            ++j;
    }
}

/// Returns increasing index pairs of items that occur equally often on both sides, the n-th with the n-th.
Pairs anchors(Items a, Items b) {
    std::unordered_map<std::uint64_t, std::pair<std::vector<int>, std::vector<int>>> occurrences;
    for (int i = 0; i < std::ssize(a); ++i)
        occurrences[a[i]].first.push_back(i);
    for (int j = 0; j < std::ssize(b); ++j)
        occurrences[b[j]].second.push_back(j);
    std::vector<int> positions(a.size(), -1);
    for (const auto &[item, where] : occurrences)
        if (where.first.size() == where.second.size())
            for (std::size_t n = 0; n < where.first.size(); ++n)
                positions[where.first[n]] = where.second[n];
    const std::vector<bool> kept = longestIncreasingSubsequence(positions, std::vector(a.size(), 1));
    Pairs pairs;
    for (int i = 0; i < std::ssize(a); ++i)
        if (kept[i])
            pairs.emplace_back(i, positions[i]);
    return pairs;
}

void match(Items a, Items b, std::pair<int, int> offset, Pairs &pairs) {
    for (; !a.empty() && !b.empty() && a.front() == b.front(); a = a.subspan(1), b = b.subspan(1))
        pairs.emplace_back(offset.first++, offset.second++);
    const std::size_t tail = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
    a = a.first(a.size() - tail);
    b = b.first(b.size() - tail);

    if (a.size() * b.size() <= tableLimit) {
        matchExactly(a, b, offset, pairs);
    } else if (const Pairs fixed = anchors(a, b); !fixed.empty()) {
        int i = 0;
        int j = 0;
        for (const auto &[x, y] : fixed) {
            match(a.subspan(i, x - i), b.subspan(j, y - j), {offset.first + i, offset.second + j}, pairs);
            pairs.emplace_back(offset.first + x, offset.second + y);
            i = x + 1;
            j = y + 1;
        }
        match(a.subspan(i), b.subspan(j), {offset.first + i, offset.second + j}, pairs);
    }
    for (std::size_t n = 0; n < tail; ++n)
        pairs.emplace_back(offset.first + a.size() + n, offset.second + b.size() + n);
}

} // namespace

std::vector<bool> longestIncreasingSubsequence(std::span<const int> positions, std::span<const int> weights) {
    struct Chain {
        std::int64_t weight = 0;
        int last = -1;
    };
    // A Fenwick tree of the heaviest chain that ends at or below each position.
    std::vector<Chain> tree(positions.empty() ? 0 : std::max(*std::ranges::max_element(positions), 0) + 2);
    std::vector<int> before(positions.size(), -1);
    Chain best;
    for (int i = 0; i < std::ssize(positions); ++i) {
        if (positions[i] < 0 || weights[i] == 0)
            continue;
        Chain chain;
        for (int at = positions[i]; at > 0; at -= at & -at)
            if (tree[at].weight > chain.weight)
                chain = tree[at];
        before[i] = chain.last;
        chain = {chain.weight + weights[i], i};
        for (int at = positions[i] + 1; at < std::ssize(tree); at += at & -at)
            if (chain.weight > tree[at].weight)
                tree[at] = chain;
        if (chain.weight > best.weight)
            best = chain;
    }
    std::vector<bool> kept(positions.size());
    for (int i = best.last; i >= 0; i = before[i])
        kept[i] = true;
    return kept;
}

Pairs commonSubsequence(Items a, Items b) {
    Pairs pairs;
    match(a, b, {0, 0}, pairs);
    return pairs;
}

} // namespace irscope
