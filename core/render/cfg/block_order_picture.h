/// Draws the order of a function's blocks before and after, as two columns with matching blocks linked.
#pragma once

#include "layout/block_order.h"
#include "render/theme.h"

#include <QRectF>

#include <map>

class QPainter;

namespace irscope {

class BlockOrderPicture {
public:
    static constexpr double rowHeight = 20;
    static constexpr double headingHeight = 76;

    struct Column {
        struct Entry {
            ValueId id{};
            QString name;
            int partner = -1; ///< The block's row in the other column, or -1.
            bool moved = false;
            QString source; ///< For a machine block, the name of its IR block.
            /// Known branch probabilities by successor row. Empty unless there are several successors.
            std::map<int, float> probabilities;
        };

        std::vector<Entry> entries;
        BlockOrder order;

        /// Returns the block's full name and its branch probabilities.
        [[nodiscard]] QString describe(const Entry &entry) const;
    };

    BlockOrderPicture() = default;
    explicit BlockOrderPicture(const Comparison &comparison);

    [[nodiscard]] const Column &before() const { return before_; }
    [[nodiscard]] const Column &after() const { return after_; }
    /// Returns the height of the rows, without the heading.
    [[nodiscard]] double height() const;

    /// Draws each column's title and its counts of fall-throughs, backward jumps and split loops.
    void paintHeading(QPainter &painter, double width, const Theme &theme) const;
    void paintRows(QPainter &painter, const QRectF &visible, const Theme &theme, ValueId selected) const;
    [[nodiscard]] const Column::Entry *entryAt(QPointF point, double width) const;

private:
    Column before_;
    Column after_;
};

} // namespace irscope
