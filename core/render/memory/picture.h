/// Draws a memory chart: a row for each buffer, with its lifetime as a bar along the blocks.
#pragma once

#include "render/image.h"
#include "render/memory/chart_layout.h"

#include <span>

namespace irscope {

struct MemoryPaintOptions {
    QRectF visible; ///< In the sheet's coordinates; empty for all of it.
    double zoom = 1;
    int row = -1; ///< The selected ones.
    int column = -1;
    QString searchText; ///< Names that contain it are lit.
};

void paintMemory(QPainter &painter, const MemoryChartLayout &sheet, const Theme &theme,
                 const MemoryPaintOptions &look = {});

/// One below the other, each under its function's name and totals.
[[nodiscard]] Drawing drawingOf(std::span<const MemoryChart> charts, const Theme &theme,
                                MemoryOrder order = {});

} // namespace irscope
