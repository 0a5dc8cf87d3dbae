/// How a row of the pass list is drawn and described, in both of its modes.
#pragma once

#include "model/pass_tree.h"

#include <QStyledItemDelegate>

namespace irscope {

/// Draws a check box or a padlock, the name, and at the right what the pass did.
class PassRowDelegate : public QStyledItemDelegate {
public:
    static constexpr int NodeRole = Qt::UserRole;        ///< The number of the row's NodeId; 0 for none.
    static constexpr int MovableRole = Qt::UserRole + 1; ///< True if the row can be dragged.
    static constexpr int EffectRole = Qt::UserRole + 2;  ///< Short text, such as "−14" or "skipped".
    static constexpr int HeadingRole = Qt::UserRole + 3; ///< True for the title of a stage.

    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter *painter, const QStyleOptionViewItem &option,
               const QModelIndex &index) const override;
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override;

    [[nodiscard]] static int rowHeight(const QFontMetrics &metrics) { return metrics.height() + 7; }
    [[nodiscard]] static NodeId nodeAt(const QModelIndex &index) {
        return NodeId{index.data(NodeRole).toUInt()};
    }

protected:
    void initStyleOption(QStyleOptionViewItem *option, const QModelIndex &index) const override;
};

/// Draws a sentence in a list that has no rows.
void paintWhyEmpty(const QAbstractItemView &list, const QString &text);

/// Returns the pass with its parameters, as in pipeline text.
[[nodiscard]] QString textOf(const PassNode &node);

/// Returns plain text that says what the pass does, and what cannot be done with it.
[[nodiscard]] QString describe(const Pipeline &pipeline, const PassNode &node,
                               std::span<const CataloguedPass> ofProgram);

} // namespace irscope
