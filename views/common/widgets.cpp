#include "views/common/widgets.h"

#include "render/theme.h"

#include <QHeaderView>
#include <QLabel>
#include <QTableView>
#include <QToolButton>

namespace irscope {

QLabel *plainLabel(const QString &text) {
    auto *label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

QString plainTooltip(const QString &text) {
    constexpr qsizetype longest = 1500;
    const QString shown = text.size() > longest ? text.left(longest) + "…" : text;
    return QStringLiteral("<p style='white-space:%1'>%2</p>")
        .arg(text.size() > 100 ? "pre-wrap" : "pre", shown.toHtmlEscaped());
}

QToolButton *buttonFor(QAction *action) {
    auto *button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

void styleAsList(QTableView &table, int wideColumn) {
    table.setSelectionBehavior(QAbstractItemView::SelectRows);
    table.setSelectionMode(QAbstractItemView::SingleSelection);
    table.setShowGrid(false);
    table.setWordWrap(false);
    table.setTabKeyNavigation(false);
    table.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table.verticalHeader()->hide();
    table.verticalHeader()->setMinimumSectionSize(1);
    table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + 5);
    table.horizontalHeader()->setHighlightSections(false);
    table.horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table.horizontalHeader()->setSectionResizeMode(wideColumn, QHeaderView::Stretch);
}

QString functionTitle(const Trace &trace, ValueId function, StepIndex step) {
    const Version *version = trace.versionNear(function, step);
    if (!version)
        return "[module]";
    return displayed(version->demangled == TextId::Empty ? trace.nameAt(function, step)
                                                         : trace[version->demangled]);
}

QString stepTitle(const Trace &trace, StepIndex step) {
    if (step == StepIndex::Input)
        return QObject::tr("the input");
    return QObject::tr("step %1 (%2)").arg(number(step)).arg(displayed(trace[trace[step].start.pass]));
}

int sizeAt(const Trace &trace, ValueId function, StepIndex step) {
    if (function == ValueId::None)
        return static_cast<int>(trace[step].moduleSize);
    const Version *version = trace.versionAt(function, step);
    return version ? static_cast<int>(version->size) : 0;
}

QString signedNumber(int number) {
    return (number < 0 ? "−" : number > 0 ? "+" : "±") + QString::number(std::abs(number));
}

} // namespace irscope
