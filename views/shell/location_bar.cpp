#include "views/shell/location_bar.h"

#include "analysis/diff/structure.h"
#include "views/widgets/function_name.h"
#include "views/widgets/widgets.h"

#include <QPainter>

namespace irscope {

LocationBar::LocationBar(Selection &selection, const Appearance &appearance)
    : selection_(selection), appearance_(appearance) {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    const auto refresh = [this] {
        setAccessibleName(title());
        update();
    };
    connect(&selection, &Selection::locationChanged, this, refresh);
    connect(&appearance, &Appearance::changed, this, refresh);
}

QString LocationBar::title() const {
    const Trace &trace = selection_.trace();
    const StepIndex step = selection_.step();
    if (!trace.hasInput())
        return {};
    if (selection_.comparesRuns()) {
        const ComparisonSide before = selection_.before();
        const ComparisonSide after = selection_.after();
        const ComparisonSide &named = isForeign(after.function) ? before : after;
        return tr("From %1 to %2").arg(selection_.titleOf(before), selection_.titleOf(after)) + "  ·  " +
               functionName(appearance_, named.trace, named.function, named.step);
    }
    const QString what =
        selection_.pinnedBase()
            ? tr("From %1 to %2").arg(stepTitle(trace, selection_.base()), stepTitle(trace, step))
        : selection_.isWholeRun()  ? tr("Whole run")
        : step == StepIndex::Input ? tr("Input")
                                   : tr("Step %1: %2").arg(number(step)).arg(passTitle(trace, step));
    return what + "  ·  " + functionName(appearance_, trace, selection_.function(), step);
}

void LocationBar::paintEvent(QPaintEvent *) {
    QPainter painter(this);
    QRect textRect = rect().adjusted(10, 3, -10, 0);
    const Theme &theme = appearance_.theme();
    const auto drawAtRight = [&](const QString &text, const QColor &colour) {
        painter.setPen(colour);
        painter.drawText(textRect, Qt::AlignRight | Qt::AlignVCenter, text);
        textRect.setRight(textRect.right() - fontMetrics().horizontalAdvance(text) - 14);
    };
    // Across a translation, as from IR to assembly, every line differs and the counts say nothing.
    const std::shared_ptr<const Comparison> comparison = selection_.comparison();
    const bool isTranslation = !comparison->before.lines.empty() && !comparison->after.lines.empty() &&
                               comparison->before.language != comparison->after.language;
    const Comparison::Counts counts =
        isTranslation ? Comparison::Counts() : selection_.comparison(appearance_.readable())->counts;
    for (const auto &[mark, count, word] : {std::tuple(LineChange::MovedTo, counts.moved, "moved"),
                                            {LineChange::Changed, counts.changed, "changed"},
                                            {LineChange::Removed, counts.removed, "removed"},
                                            {LineChange::Added, counts.added, "added"}})
        if (count != 0)
            drawAtRight(QStringLiteral("%1 %L2 %3").arg(signOf(mark)).arg(count).arg(word), theme.of(mark));
    if (selection_.comparesRuns() && !selection_.comparison()->differs)
        drawAtRight(tr("= no difference"), theme.dimText);
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    painter.setPen(theme.text);
    painter.drawText(textRect, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(title(), Qt::ElideRight, textRect.width()));
}

} // namespace irscope
