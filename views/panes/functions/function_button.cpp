#include "views/panes/functions/function_button.h"

#include "demangle/readable_names.h"
#include "views/panes/functions/function_list.h"
#include "views/panes/functions/function_model.h"
#include "views/widgets/function_name.h"
#include "views/widgets/icons.h"
#include "views/widgets/widgets.h"

#include <QStyleOptionComboBox>
#include <QStylePainter>

namespace irscope {

FunctionButton::FunctionButton(const Selection &selection, const Appearance &appearance, FunctionList &list)
    : selection_(selection), appearance_(appearance) {
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    connect(this, &QAbstractButton::clicked, this, [this, &list] { list.popUp(*this); });
    connect(&selection, &Selection::locationChanged, this, &FunctionButton::refresh);
    connect(&selection, &Selection::baselineChanged, this, &FunctionButton::refresh);
    connect(&appearance, &Appearance::changed, this, &FunctionButton::refresh);
    refresh();
}

QSize FunctionButton::sizeHint() const {
    return {14 * fontMetrics().height(), fontMetrics().height() + 12};
}

void FunctionButton::refresh() {
    const ComparisonSide side = selection_.comparesRuns() && selection_.function() == ValueId::None
                                    ? selection_.before()
                                    : selection_.after();
    const bool hasInput = selection_.trace().hasInput();
    name_ = hasInput ? functionName(appearance_, side.trace, side.function, side.step) : QString();
    const RunDiff *diff = diffOfAllFunctions(selection_);
    note_ = diff ? (diff->functionsThatDiffer() == 1 ? tr("%L1 differs") : tr("%L1 differ"))
                       .arg(diff->functionsThatDiffer())
                 : QString();
    setEnabled(hasInput);
    setText(plainMenuText(name_));
    setAccessibleName(tr("Function %1").arg(name_));
    const std::string symbol = side.trace.nameAt(side.function, side.step);
    setToolTip(plainTooltip(
        (QString::fromStdString(nameTooltip(symbol)) + tr("\nChoose a function (Ctrl+P)")).trimmed()));
    update();
}

void FunctionButton::paintEvent(QPaintEvent *) {
    QStylePainter painter(this);
    QStyleOptionComboBox box;
    box.initFrom(this);
    painter.drawComplexControl(QStyle::CC_ComboBox, box);
    const int side = fontMetrics().height() + 2;
    drawIcon(painter, "function", QRect(4, (height() - side) / 2, side, side), palette().link().color());
    QRect area = style()->subControlRect(QStyle::CC_ComboBox, &box, QStyle::SC_ComboBoxEditField, this);
    area.setLeft(side + 7);
    painter.setPen(palette().placeholderText().color());
    painter.drawText(area, Qt::AlignRight | Qt::AlignVCenter, note_);
    area.setRight(area.right() - fontMetrics().horizontalAdvance(note_));
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    painter.setPen(palette().text().color());
    painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(name_, Qt::ElideMiddle, area.width() - 2));
}

} // namespace irscope
