/// Longest increasing subsequence and longest common subsequence, on which the diffs are built.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace irscope {

/// Returns a flag per item that marks the subsequence with increasing positions and the greatest total
/// weight. Positions must be distinct. An item with a negative position or a weight of 0 is never marked.
[[nodiscard]] std::vector<bool> longestIncreasingSubsequence(std::span<const int> positions,
                                                             std::span<const int> weights);

/// Returns the index pairs of a common subsequence, in increasing order. It is the longest one unless the
/// sequences differ over thousands of items, where a heuristic is used.
[[nodiscard]] std::vector<std::pair<int, int>> commonSubsequence(std::span<const std::uint64_t> a,
                                                                 std::span<const std::uint64_t> b);

} // namespace irscope
