/// The blocks of a function in their linear order, before and after, as two columns joined by ribbons.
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
            int partner = -1; ///< Its row in the other column.
            bool moved = false;
            QString source; ///< Of a machine block, the name of its IR block.
            /// Of going to each row, for a block that has a choice and where they are known.
            std::map<int, float> probabilities;
        };

        std::vector<Entry> entries;
        BlockOrder order;

        /// Its whole name, and how likely it is to go where.
        [[nodiscard]] QString describe(const Entry &entry) const;
    };

    BlockOrderPicture() = default;
    explicit BlockOrderPicture(const Comparison &comparison);

    [[nodiscard]] const Column &before() const { return before_; }
    [[nodiscard]] const Column &after() const { return after_; }
    /// Of the rows, without the heading.
    [[nodiscard]] double height() const;

    /// The counts of each column.
    void paintHeading(QPainter &painter, double width, const Theme &theme) const;
    void paintRows(QPainter &painter, const QRectF &visible, const Theme &theme, ValueId selected) const;
    [[nodiscard]] const Column::Entry *entryAt(QPointF point, double width) const;

private:
    Column before_;
    Column after_;
};

} // namespace irscope
