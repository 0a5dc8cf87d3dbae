#include "views/panes/history/history_pane.h"

#include "views/widgets/facts_view.h"
#include "views/widgets/go_to_value.h"
#include "views/widgets/widgets.h"

#include <QScrollBar>

namespace irscope {
namespace {

constexpr qsizetype longestLine = 400;
/// The number of events shown around the selected step. More would make stepping by key slow.
constexpr std::ptrdiff_t maxEvents = 80;

QString codeOf(const Appearance &appearance, const std::string &text) {
    static const QRegularExpression location(",? (!dbg|debug-location) !\\d+");
    QString line = appearance.nameOf(std::string_view(text).substr(0, 16 * longestLine));
    if (appearance.readable().hidden.metadata)
        line.remove(location);
    return codeHtml(withEllipsis(line, longestLine));
}

QString paragraph(const QString &html, int above = 0, int indent = 0) {
    return QStringLiteral("<p style='margin:%1px 0 0 %2px'>").arg(above).arg(indent) + html + "</p>";
}

} // namespace

HistoryPane::HistoryPane(Selection &selection, const Appearance &appearance)
    : selection_(selection), appearance_(appearance) {
    setNames(*this, "history", tr("History"));
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::TabFocus); // After a click, the view still gets the keys that move the selection.
    setOpenLinks(false);
    document()->setDocumentMargin(9);
    refreshTimer_.setSingleShot(true);
    connect(&refreshTimer_, &QTimer::timeout, this, &HistoryPane::refresh);
    const auto soon = [this] { refreshTimer_.start(0); };
    for (const auto signal : {&Selection::locationChanged, &Selection::focusChanged, &Selection::traceGrew})
        connect(&selection, signal, this, soon);
    connect(&appearance, &Appearance::changed, this, soon);
    connect(&selection, &Selection::traceReplaced, this, [this] {
        blameIndex_.reset();
        links_.clear();
        refreshTimer_.start(0);
    });
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl &url) {
        if (const std::size_t index = url.path().toUInt(); index < links_.size()) {
            const History::ValueState &valueState = links_[index];
            goToValue(selection_, valueState.step, valueState.global, valueState.block, valueState.value);
        }
    });
}

void HistoryPane::showEvent(QShowEvent *event) {
    QTextBrowser::showEvent(event);
    refreshTimer_.start(0);
}

void HistoryPane::loadHistory(ValueId value) {
    const Trace &trace = selection_.trace();
    const ValueId global = trace.history(value).empty() ? selection_.function() : value;
    const bool isOtherGlobal = !blameIndex_ || blameIndex_->global() != global;
    if (isOtherGlobal)
        blameIndex_.emplace(trace, global);
    const bool grew = blameIndex_->extendTo(selection_.reached());
    const std::vector<BlameIndex::Entry> entries = blameIndex_->entriesOf(value, selection_.step());
    const StepIndex createdAt = entries.empty() ? StepIndex::Input : entries.front().step;
    if (isOtherGlobal || grew || value != value_ || createdAt != createdAt_)
        history_ = historyOf(*blameIndex_, value, selection_.step());
    value_ = value;
    createdAt_ = createdAt;
}

void HistoryPane::refresh() {
    if (!isVisible())
        return;
    links_.clear();
    const ValueId value = selection_.value() == ValueId::None ? selection_.block() : selection_.value();
    if (value != ValueId::None)
        loadHistory(value);
    const QString page =
        value == ValueId::None
            ? paragraph(
                  tr("Click an instruction, argument, block or global to see which step made it, and what "
                     "became of it."))
        : history_.events.empty() ? paragraph(tr("This line has no history in this run."))
                                  : pageOf(history_);
    if (std::exchange(page_, page) == page)
        return;
    const int scrolled = verticalScrollBar()->value();
    setHtml(page);
    verticalScrollBar()->setValue(scrolled);
    if (const QTextCursor mark = document()->find(QRegularExpression("^▶")); !mark.isNull())
        if (const QRect markRect = cursorRect(mark); !viewport()->rect().contains(markRect))
            verticalScrollBar()->setValue(verticalScrollBar()->value() + markRect.top() -
                                          viewport()->height() / 3);
}

QString HistoryPane::linkTo(const History::ValueState &valueState, const QString &html) {
    if (valueState.value == ValueId::None)
        return html;
    links_.push_back(valueState);
    return linkHtml(QStringLiteral("go:%1").arg(links_.size() - 1), html, appearance_.theme().accent);
}

QString HistoryPane::pageOf(const History &history) {
    using Event = History::Event;
    const Trace &trace = selection_.trace();
    const std::vector<Event> &events = history.events;
    const auto now = std::ranges::upper_bound(events, selection_.step(), {}, &Event::step);
    const auto first = now - std::min(now - events.begin(), maxEvents / 2);
    const auto end = first + std::min(events.end() - first, maxEvents);

    QString page;
    const auto addLeftOut = [&](const QString &words, std::ptrdiff_t count, const Event &event) {
        History::ValueState valueState = event.state;
        valueState.step = event.step;
        if (count > 0)
            page += paragraph(linkTo(valueState, words.arg(count)), page.isEmpty() ? 0 : 7);
    };
    addLeftOut(tr("%L1 earlier events"), first - events.begin(), events.front());
    for (auto event = first; event != end; ++event) {
        if (event == first || event[-1].step != event->step) {
            const QString title =
                event->step == StepIndex::Input
                    ? tr("Input")
                    : tr("Step %1, %2").arg(number(event->step)).arg(passTitle(trace, event->step));
            History::ValueState valueState = event->state;
            valueState.step = event->step;
            const bool isHere = event->step == selection_.step() && !selection_.isWholeRun();
            page += paragraph((isHere ? "▶ <b>" : "<b>") + linkTo(valueState, title.toHtmlEscaped()) + "</b>",
                              page.isEmpty() ? 0 : 7);
        }
        constexpr int indent = 10;
        page += paragraph(appearance_.nameOf(summaryOf(*event)).toHtmlEscaped(), 0, indent);
        if (event->kind == Event::Kind::Created || event->kind == Event::Kind::Changed)
            page += paragraph(codeOf(appearance_, event->state.text), 0, indent);
        for (const History::RelatedValue &related : event->relatedValues)
            page += paragraph(appearance_.nameOf(captionOf(trace, *event, related, false))
                                      .left(longestLine)
                                      .toHtmlEscaped() +
                                  ' ' + linkTo(related.state, codeOf(appearance_, related.state.text)),
                              0, indent);
    }
    addLeftOut(tr("%L1 later events"), events.end() - end, events.back());
    return page;
}

} // namespace irscope
