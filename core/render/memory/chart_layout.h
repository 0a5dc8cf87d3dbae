/// Lays out a memory chart: a row per buffer, a column per block. Sizes come from character counts.
#pragma once

#include "render/memory/rows.h"

namespace irscope {

/// When the chart scrolls, the row labels stay at the left edge and the block names at the top.
struct MemoryChartLayout {
    static constexpr int fontPixels = 11;
    static constexpr double advance = 6.6;
    static constexpr double rowHeight = 20;
    static constexpr double signWidth = 18;
    static constexpr double slotMemberIndent = 12;
    static constexpr double gap = 12;
    static constexpr double loopsHeight = 9;
    static constexpr int slantedCharacters = 14;

    struct Hit {
        int row = -1;
        int column = -1;
        int buffer = -1;
        const Buffer::Event *event = nullptr;
    };

    MemoryChartLayout(MemoryChart chart, MemoryOrder order);

    /// Fits the columns into `width`. With `wideBlocks`, each is at least wide enough for its block's name.
    void layOut(double width, bool wideBlocks);

    [[nodiscard]] double xOf(double at) const;
    [[nodiscard]] double topOf(int row) const { return headerHeight + row * rowHeight; }
    /// Returns the column at `x`, or the nearest column if `x` is outside all of them.
    [[nodiscard]] int columnAt(double x) const;
    /// Returns what is at `point`. `corner` is the top left corner of the visible area.
    [[nodiscard]] Hit hitAt(QPointF point, QPointF corner) const;
    /// Returns the row of the buffer that an instruction allocates, starts or ends; else its slot's; else -1.
    [[nodiscard]] int rowOf(ValueId instruction) const;
    [[nodiscard]] QString headingOf(int column) const;

    /// Returns the width of the text. Letters of wide scripts, such as CJK, count twice.
    [[nodiscard]] static double widthOf(const QString &text);

    const MemoryChart chart;
    const std::vector<MemoryRow> rows;
    std::vector<int> loopDepths; ///< The loop depth of each column's block.
    double sizeRight = 0;        ///< The right edge of the Size column; Placement follows after a gap.
    double nameRight = 0;
    double labelsWidth = 0;

    std::vector<double> borders;      ///< The left edge of each column, and the right edge of the last.
    std::vector<int> labelledColumns; ///< The columns for whose names there is room.
    bool slantsNames = false;
    double headerHeight = 0;
    QSizeF size;
};

} // namespace irscope
