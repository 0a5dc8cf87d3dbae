/// Draws a memory chart: a row for each buffer, with its lifetime as a bar along the blocks.
#pragma once

#include "render/image.h"
#include "render/memory/chart_layout.h"

#include <span>

namespace irscope {

struct MemoryPaintOptions {
    QRectF visible; ///< In the layout's coordinates; empty for the whole chart.
    double zoom = 1;
    int row = -1; ///< The selected row and column; -1 for none.
    int column = -1;
    QString searchText; ///< Buffer names that contain this text are highlighted.
};

void paintMemory(QPainter &painter, const MemoryChartLayout &layout, const Theme &theme,
                 const MemoryPaintOptions &options = {});

/// Returns the charts as one Drawing, stacked vertically, each under its function's name and totals.
[[nodiscard]] Drawing drawingOf(std::span<const MemoryChart> charts, const Theme &theme,
                                MemoryOrder order = {});

} // namespace irscope
