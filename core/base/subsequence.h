/// The two kinds of subsequence that comparing comes down to.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace irscope {

/// Which items to keep so that their places rise and their weights add up to the most. Places are distinct;
/// an item whose place is negative or whose weight is 0 is never kept.
[[nodiscard]] std::vector<bool> longestIncreasingSubsequence(std::span<const int> places,
                                                             std::span<const int> weights);

/// Pairs of indices of equal items, rising on both sides. It is the longest such list unless the sequences
/// differ over thousands of items, where it settles for a good one.
[[nodiscard]] std::vector<std::pair<int, int>> commonSubsequence(std::span<const std::uint64_t> a,
                                                                 std::span<const std::uint64_t> b);

} // namespace irscope
