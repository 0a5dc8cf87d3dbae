/// The words for buffers and their totals, which the picture, its tooltips and DOT share.
#pragma once

#include "analysis/memory/chart.h"

#include <QStringList>

namespace irscope {

/// Such as "16,384 B" or "2.0 GiB"; "run time" for a size that is not known.
[[nodiscard]] QString sizeText(std::int64_t bytes);

/// Its name, and its variable's where that says more.
[[nodiscard]] QString titleOf(const Buffer &buffer);

/// Such as "64 B", or "64 B → 32 B".
[[nodiscard]] QString sizeOf(const BufferChange &change);

/// Such as "stack", "heap → stack" or "promoted".
[[nodiscard]] QString placementOf(const BufferChange &change);

/// Why it lives where it does.
[[nodiscard]] QString reasonOf(const Buffer &buffer);

/// The first and last block of each stretch of its life, by their columns.
[[nodiscard]] std::vector<std::pair<int, int>> blockRangesOf(const MemoryChart &chart,
                                                             const BufferChange &change);

/// All that is known of it, a sentence a row.
[[nodiscard]] QStringList describe(const MemoryChart &chart, const BufferChange &change);

/// The totals before and after: a row for the stack, and one for the rest if there is any.
[[nodiscard]] QStringList summaryOf(const MemoryChart &chart);

/// What the other views would call it.
[[nodiscard]] ChangeKind changeKindOf(BufferChangeKind changeKind);

} // namespace irscope
