/// Where the rows and blocks of a memory chart lie. Sizes come from character counts and need no font.
#pragma once

#include "render/memory/rows.h"

#include <QRectF>

namespace irscope {

/// The labels keep to the left edge of what is visible, and the blocks' names to its top.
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

    /// Spreads the blocks over a width. With `roomy` each gets at least the room for its name.
    void layOut(double width, bool roomy);

    [[nodiscard]] double xOf(double at) const;
    [[nodiscard]] double topOf(int row) const { return headerHeight + row * rowHeight; }
    /// The nearest one, for a point outside them.
    [[nodiscard]] int columnAt(double x) const;
    /// `corner` is the top left of what is visible.
    [[nodiscard]] Hit hitAt(QPointF point, QPointF corner) const;
    /// The row of the buffer that an instruction stands for, begins or ends; else of the slot that it is; or
    /// -1.
    [[nodiscard]] int rowOf(ValueId instruction) const;
    [[nodiscard]] QString headingOf(int column) const;

    /// Wide enough for scripts whose characters take two columns.
    [[nodiscard]] static double widthOf(const QString &text);

    const MemoryChart chart;
    const std::vector<MemoryRow> rows;
    std::vector<int> loopDepths; ///< Of each column.
    double sizeRight = 0;        ///< Where the sizes end, and the placements begin after a gap.
    double nameRight = 0;
    double labelsWidth = 0;

    std::vector<double> borders;      ///< The left edge of each column, and the right edge of the last.
    std::vector<int> labelledColumns; ///< The columns for whose names there is room.
    bool slantsNames = false;
    double headerHeight = 0;
    QSizeF size;
};

} // namespace irscope
