#include "views/tabs/result/line_strip.h"

#include "views/tabs/result/source_column.h"
#include "views/widgets/widgets.h"

#include <QScrollBar>
#include <QTimer>

namespace irscope {
namespace {

constexpr int mostRows = 4;
constexpr std::size_t mostOtherFunctions = 12;

QString countOf(int instructions, Language language) {
    const QString noun =
        language == Language::Machine ? LineStrip::tr("machine instruction") : LineStrip::tr("instruction");
    return QStringLiteral("%L1 %2%3").arg(instructions).arg(noun, instructions == 1 ? "" : "s");
}

/// Returns what a step did, such as "+3 −1" or "moved 2 to entry".
QString summaryOf(const Trace &trace, const LineHistory::Event &event, const Appearance &appearance) {
    if (event.deletesFunction)
        return LineStrip::tr("deleted the function");
    if (event.translates && event.instructions == 0)
        return LineStrip::tr("kept no location on this line");
    if (event.translates)
        return countOf(event.instructions, event.language);
    QStringList parts;
    if (event.added > 0)
        parts << signedNumber(event.added);
    if (event.removed > 0)
        parts << signedNumber(-event.removed);
    if (event.changed > 0)
        parts << QStringLiteral("~%L1").arg(event.changed);
    if (event.moved > 0)
        parts << (event.movedTo == TextId::Empty ? LineStrip::tr("moved %L1").arg(event.moved)
                                                 : LineStrip::tr("moved %L1 to %2")
                                                       .arg(event.moved)
                                                       .arg(appearance.nameOf(trace[event.movedTo])));
    return parts.join(' ') + (event.instructions == 0 ? LineStrip::tr(", none left") : QString());
}

/// Escapes text, and keeps it on one row.
QString unbroken(const QString &text) {
    return text.toHtmlEscaped().replace(' ', "&nbsp;").replace('-', "-&#8288;");
}

} // namespace

/// A copy of the trace for the background thread, while the run goes on adding to the original.
struct LineStrip::Snapshot {
    explicit Snapshot(const Trace &original) : trace(original) {}

    const Trace trace;
    SourceMap map{trace};
};

LineStrip::LineStrip(const Document &document, Selection &selection, const Appearance &appearance)
    : selection_(selection), appearance_(appearance) {
    setNames(*this, "lineHistory", tr("The steps that touched this source line"));
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::TabFocus);
    setOpenLinks(false);
    viewport()->setAutoFillBackground(false);
    QTextBrowser::document()->setDocumentMargin(6);
    connect(this, &QTextBrowser::anchorClicked, this, &LineStrip::openLink);
    connect(&appearance, &Appearance::changed, this, &LineStrip::showPage);
    connect(&selection, &Selection::locationChanged, this, &LineStrip::showPage);
    connect(&selection, &Selection::traceReplaced, this, [this] {
        job_.cancel();
        freeInBackground(std::exchange(snapshot_, nullptr));
        histories_.clear();
        places_.clear();
        line_.reset();
    });
    connect(&document, &Document::finished, this, [this] {
        if (line_ && snapshot_ && snapshot_->trace.latest() != selection_.trace().latest())
            startJob();
    });
}

void LineStrip::follow(std::optional<FollowedLine> line) {
    if (line && line == line_ && !isBusy())
        return emit historiesArrived();
    line_ = std::move(line);
    histories_.clear();
    if (line_)
        startJob();
    else
        showPage();
}

void LineStrip::startJob() {
    isOutdated_ = job_.isRunning();
    if (isOutdated_)
        return;
    if (!snapshot_ || snapshot_->trace.latest() != selection_.trace().latest())
        snapshot_ = std::make_shared<Snapshot>(selection_.trace());
    job_.start(inBackground([snapshot = snapshot_, line = *line_] {
                   return followLine(snapshot->trace, snapshot->map,
                                     {snapshot->map.indexOf(line.file), line.line});
               }),
               [this](std::vector<LineHistory> histories) {
                   if (line_ && isOutdated_)
                       return startJob();
                   if (line_)
                       histories_ = std::move(histories);
                   showPage();
                   emit historiesArrived();
               });
    // The old page stays for a moment, so that a quick answer does not flicker.
    QTimer::singleShot(150, this, &LineStrip::showPage);
}

void LineStrip::setHint(const QString &hint) {
    if (std::exchange(hint_, hint) != hint)
        showPage();
}

void LineStrip::setPlaces(std::span<const SourceLocation> places, const std::vector<SourceFile> &files) {
    places_.clear();
    for (const SourceLocation &place : places)
        places_.emplace_back(place,
                             shortNameOf(files[place.file]) + ':' + QString::number(place.line) +
                                 (place.column == 0 ? QString() : ':' + QString::number(place.column)));
    if (!isBusy())
        showPage();
}

QString LineStrip::link(const QString &target, const QString &text) const {
    return linkHtml(target, unbroken(text), appearance_.theme().accent);
}

QString LineStrip::stepsOf(std::size_t history) const {
    const Trace &trace = selection_.trace();
    const std::vector<LineHistory::Event> &events = histories_[history].events;
    QStringList steps;
    for (std::size_t i = 0; i < events.size(); ++i) {
        const LineHistory::Event &event = events[i];
        const bool isInput = event.step == StepIndex::Input;
        const QString name = isInput ? tr("input") : passTitle(trace, event.step);
        const QString summary =
            isInput ? countOf(event.instructions, event.language) : summaryOf(trace, event, appearance_);
        const QString html =
            link(QStringLiteral("event:%1/%2").arg(history).arg(i), name) + "&nbsp;" + unbroken(summary);
        steps << (event.step == selection_.step() && !selection_.isWholeRun() ? "<b>" + html + "</b>" : html);
    }
    return steps.join(
        QStringLiteral("&nbsp;<span style='color:%1'>›</span> ").arg(appearance_.theme().dimText.name()));
}

void LineStrip::showPage() {
    const auto dim = [&](const QString &text) {
        return QStringLiteral("<span style='color:%1'>").arg(appearance_.theme().dimText.name()) +
               text.toHtmlEscaped() + "</span>";
    };
    QStringList rows;
    QStringList places;
    for (std::size_t i = 0; i < places_.size(); ++i)
        places << link(QStringLiteral("place:%1").arg(i), places_[i].second);
    if (places.size() > 1)
        rows << tr("From ") + places.join(tr(", inlined at "));
    if (!line_) {
        rows << dim(hint_);
    } else if (histories_.empty()) {
        rows << dim(isBusy() ? tr("Following line %1…").arg(line_->line)
                             : tr("Line %1 has no code of its own. %2").arg(line_->line).arg(hint_));
    } else {
        const auto nameOf = [&](const LineHistory &history) {
            return appearance_.nameOf(
                selection_.trace().nameAt(history.function, history.events.front().step));
        };
        const auto selected = std::ranges::find(histories_, selection_.function(), &LineHistory::function);
        const std::size_t shown = selected == histories_.end() ? 0 : selected - histories_.begin();
        rows << "<b>" + tr("Line %1 in %2:").arg(line_->line).arg(nameOf(histories_[shown])).toHtmlEscaped() +
                    "</b> " + stepsOf(shown);
        QStringList others;
        for (std::size_t i = 0; i < std::min(histories_.size(), mostOtherFunctions); ++i)
            if (i != shown)
                others << link(QStringLiteral("event:%1/0").arg(i), nameOf(histories_[i]));
        if (histories_.size() > mostOtherFunctions)
            others << tr("and %L1 more").arg(histories_.size() - mostOtherFunctions);
        if (!others.isEmpty())
            rows.last() += tr(". Also in ") + others.join(", ");
    }
    if (const QString page = rows.join("<br>"); std::exchange(page_, page) != page) {
        const int scrolled = verticalScrollBar()->value();
        setHtml(page);
        fitHeight();
        verticalScrollBar()->setValue(scrolled);
    }
}

void LineStrip::fitHeight() {
    QTextDocument &text = *document();
    const int most = mostRows * (fontMetrics().lineSpacing() + 1) + 2 * qRound(text.documentMargin());
    const int needed = qCeil(text.size().height());
    setVerticalScrollBarPolicy(needed > most ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
    setFixedHeight(std::min(needed, most));
}

void LineStrip::resizeEvent(QResizeEvent *event) {
    QTextBrowser::resizeEvent(event);
    fitHeight();
}

void LineStrip::openLink(const QUrl &url) {
    const std::size_t first = url.path().section('/', 0, 0).toUInt();
    const std::size_t second = url.path().section('/', 1, 1).toUInt();
    // The signals get copies, since they can replace the lists.
    if (url.scheme() == "place" && first < places_.size())
        emit placeChosen(SourceLocation(places_[first].first));
    else if (url.scheme() == "event" && first < histories_.size() && second < histories_[first].events.size())
        emit eventChosen(histories_[first].function, LineHistory::Event(histories_[first].events[second]));
}

} // namespace irscope
