/// Formats the text about buffers and their totals for the memory chart, its tooltips and DOT export.
#pragma once

#include "analysis/memory/chart.h"

#include <QStringList>

namespace irscope {

/// Returns text such as "16,384 B" or "2.0 GiB", or "run time" for an unknown size.
[[nodiscard]] QString sizeText(std::int64_t bytes);

/// Returns the buffer's name, plus its source variable's name if that is different.
[[nodiscard]] QString titleOf(const Buffer &buffer);

/// Returns text such as "64 B" or "64 B → 32 B".
[[nodiscard]] QString sizeOf(const BufferChange &change);

/// Returns text such as "stack", "heap → stack" or "promoted".
[[nodiscard]] QString placementOf(const BufferChange &change);

/// Returns the reason for the buffer's placement.
[[nodiscard]] QString reasonOf(const Buffer &buffer);

/// Returns the first and last column of each of the buffer's live ranges.
[[nodiscard]] std::vector<std::pair<int, int>> blockRangesOf(const MemoryChart &chart,
                                                             const BufferChange &change);

/// Returns a full description of the buffer, one sentence per row.
[[nodiscard]] QStringList describe(const MemoryChart &chart, const BufferChange &change);

/// Returns the totals before and after: a row for the stack, and one for other buffers if there are any.
[[nodiscard]] QStringList summaryOf(const MemoryChart &chart);

[[nodiscard]] ChangeKind changeKindOf(BufferChangeKind changeKind);

} // namespace irscope
