#include "views/panes/passes/pass_row.h"

#include "pipeline/explanations.h"
#include "pipeline/mlir_pipeline.h"
#include "pipeline/stages.h"
#include "pipeline/text.h"
#include "render/theme.h"

#include <QAbstractItemView>
#include <QPainter>

namespace irscope {

void PassRowDelegate::initStyleOption(QStyleOptionViewItem *option, const QModelIndex &index) const {
    QStyledItemDelegate::initStyleOption(option, index);
    option->state &= ~QStyle::State_HasFocus; // `paint` draws the frame around the whole row.
    if (index.data(HeadingRole).toBool()) {
        option->font.setBold(true);
        option->palette.setColor(QPalette::Text, option->palette.placeholderText().color());
    } else if (!(option->features & QStyleOptionViewItem::HasCheckIndicator)) {
        // The names line up, whether or not a row has a check box or an icon.
        const int side = option->widget->style()->pixelMetric(QStyle::PM_IndicatorWidth, option);
        option->features |= QStyleOptionViewItem::HasDecoration;
        option->decorationSize = {side, side};
    }
}

void PassRowDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option,
                            const QModelIndex &index) const {
    constexpr int margin = 6;
    const bool isSelected = option.state & QStyle::State_Selected;
    const QString effect = index.data(EffectRole).toString();
    if (isSelected || index.data(HeadingRole).toBool())
        painter->fillRect(option.rect,
                          isSelected ? option.palette.highlight() : option.palette.alternateBase());
    QStyleOptionViewItem name = option;
    name.rect.adjust(2, 0, effect.isEmpty() ? 0 : -option.fontMetrics.horizontalAdvance(effect) - margin, 0);
    QStyledItemDelegate::paint(painter, name, index);

    painter->save();
    const bool isResized = effect.startsWith('+') || effect.startsWith(u'−');
    painter->setFont(option.font);
    painter->setPen(option.palette.color(isSelected  ? QPalette::HighlightedText
                                         : isResized ? QPalette::Text
                                                     : QPalette::PlaceholderText));
    painter->drawText(option.rect.adjusted(0, 0, -margin, 0), Qt::AlignRight | Qt::AlignVCenter, effect);
    if (option.state & QStyle::State_HasFocus) {
        painter->setPen(option.palette.link().color());
        painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
    }
    painter->restore();
}

QSize PassRowDelegate::sizeHint(const QStyleOptionViewItem &option, const QModelIndex &) const {
    return {0, rowHeight(option.fontMetrics)};
}

void paintWhyEmpty(const QAbstractItemView &list, const QString &text) {
    QPainter painter(list.viewport());
    painter.setPen(list.palette().placeholderText().color());
    painter.drawText(list.viewport()->rect().adjusted(12, 12, -12, 0), Qt::AlignHCenter | Qt::TextWordWrap,
                     text);
}

QString textOf(const PassNode &node) {
    if (node.stage == Stage::Mlir)
        return displayName(printMlirPass(node));
    const bool isFlag = node.stage == Stage::OptimiseSpirv && !node.parameters.empty();
    return displayName(isFlag ? node.name + '=' + node.parameters
                              : printPipeline(node.name, node.parameters));
}

QString describe(const Pipeline &pipeline, const PassNode &node, std::span<const CataloguedPass> ofProgram) {
    QString text = textOf(node).replace(';', "; ");
    if (const std::string_view explanation = explain(node, ofProgram); !explanation.empty())
        text += '\n' + displayName(explanation);
    else if (node.isContainer())
        text += QObject::tr("\nRuns the passes in it on each %1")
                    .arg(node.stage == Stage::Mlir  ? displayName(node.name)
                         : node.inner == Level::Scc ? "call-graph SCC"
                                                    : nameOf(node.inner));
    if (!node.hiddenOptions.empty())
        text += QObject::tr("\nSet by the preset: %1").arg(displayName(node.hiddenOptions));
    if (node.required)
        text += QObject::tr("\nRequired: LLVM has no way to leave it out");
    else if (isFixed(pipeline, node))
        text += QObject::tr("\nOptional: it can be switched off, but not moved");
    return text;
}

} // namespace irscope
