#include "views/tabs/memory/memory_view.h"

#include "demangle/readable_names.h"
#include "render/memory/dot.h"
#include "render/memory/labels.h"
#include "render/memory/picture.h"
#include "views/shell/workbench.h"
#include "views/tabs/memory/memory_pane.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QToolBar>

namespace irscope {
namespace {

constexpr int pauseWhileRunning = 250;
constexpr std::size_t maxMenuEntries = 25;

FunctionAt functionAtSide(const ComparisonSide &side) {
    return {side.trace, side.step, side.function};
}

void shortenNames(MemoryChart &chart) {
    NameShortener names;
    const auto shorten = [&](std::string &text) { text = names.shortened(text); };
    shorten(chart.function);
    for (MemoryChart::Column &column : chart.columns)
        shorten(column.name);
    for (BufferChange &change : chart.buffers) {
        shorten(change.note);
        for (std::optional<Buffer> *buffer : {&change.before, &change.after}) {
            if (!*buffer)
                continue;
            shorten((*buffer)->name);
            shorten((*buffer)->detail);
            for (Buffer::Event &event : (*buffer)->events)
                shorten(event.blockName);
        }
    }
}

} // namespace

MemoryView::MemoryView(const Document &document, Selection &selection, const Appearance &appearance)
    : View(selection), document_(document), appearance_(appearance),
      pane_(new MemoryPane(selection, appearance)), summary_(named("memorySummary", plainLabel())) {
    setNames(*pane_, "memoryChart", tr("Buffers and their lifetimes"));
    setFocusProxy(pane_);
    summary_->setContentsMargins(6, 3, 6, 4);
    summary_->setWordWrap(true);
    setContent(makeToolbar(), pane_)->insertWidget(1, summary_);

    rebuildTimer_.setSingleShot(true);
    connect(&rebuildTimer_, &QTimer::timeout, this, &MemoryView::rebuild);
    // The chart's ids are not valid in the new trace, so the next rebuild must not be delayed.
    connect(&selection, &Selection::traceReplaced, this, [this] { traceWasReplaced_ = true; });
    connect(&appearance, &Appearance::changed, this, &MemoryView::invalidate);
    connect(pane_, &Canvas::menuRequested, this, &MemoryView::showMenu);
    for (const auto signal : {&Canvas::doubleClicked, &Canvas::enterPressed})
        connect(pane_, signal, this, [this] {
            if (selection_.block() != ValueId::None)
                emit showTextRequested();
        });
}

QWidget *MemoryView::makeToolbar() {
    auto *bar = new QToolBar;
    showsChanges_ = makeOption("memoryChanges", tr("Changes"),
                               tr("Mark what changed, and keep the buffers that are gone"), true);
    onlyChanges_ = makeOption("onlyChangedBuffers", tr("Only changes"),
                              tr("Leave out the buffers that are as they were"), false);
    largestFirst_ =
        makeOption("largestFirst", tr("Largest first"), tr("Order by size, not by place in the text"), false);
    wideBlocks_ =
        makeOption("wideBlocks", tr("Wide blocks"),
                   tr("Give each block room for its name, even if they then do not all fit"), false);
    bar->addActions({showsChanges_, onlyChanges_, largestFirst_, wideBlocks_});
    bar->addSeparator();
    bar->addAction(tr("Export graph…"), this, &MemoryView::exportPicture)->setObjectName("exportMemory");
    addFindField(*bar, "findBuffer", tr("Find buffer or block"));
    connect(find_, &QLineEdit::textChanged, this, [this] { findName(false); });
    connect(find_, &QLineEdit::returnPressed, this, [this] { findName(true); });
    return bar;
}

void MemoryView::findName(bool next) {
    QFont font = find_->font();
    font.setStrikeOut(!pane_->findName(find_->text(), next));
    find_->setFont(font);
}

MemoryOrder MemoryView::order() const {
    return {showsChanges_->isChecked() && onlyChanges_->isChecked(), largestFirst_->isChecked()};
}

void MemoryView::refresh() {
    // During a run the selected step changes constantly, so limit how often the chart is rebuilt.
    const auto shown = pane_->chartLayout();
    const bool streams =
        selection_.isWholeRun() && selection_.isCurrent() && document_.isBusy() && shown &&
        shown->chart.function == selection_.trace().nameAt(selection_.function(), selection_.step());
    if (!streams || traceWasReplaced_)
        rebuild();
    else if (!rebuildTimer_.isActive())
        rebuildTimer_.start(pauseWhileRunning);
}

QString MemoryView::whyNoChart() const {
    const ComparisonSide after = selection_.after();
    // The outline has no language, so check the first function: a SPIR-V user should be told at once that
    // there are no buffers, not be asked to choose a function.
    const std::vector<ValueId> &functions = after.trace.functions();
    const ValueId asked =
        after.function != ValueId::None || functions.empty() ? after.function : functions.front();
    if (const std::string why = whyNoMemoryInfo({after.trace, after.step, asked}, document_.capabilities());
        !why.empty())
        return tr("No buffers to show: %1.").arg(QString::fromStdString(why));
    const bool isOutline = after.function == ValueId::None && selection_.before().function == ValueId::None;
    return isOutline ? tr("Choose a function to see where its buffers live.") : QString();
}

void MemoryView::rebuild() {
    rebuildTimer_.stop();
    traceWasReplaced_ = false;
    onlyChanges_->setEnabled(showsChanges_->isChecked());
    if (!selection_.trace().hasInput())
        return showNothing({});
    if (const QString why = whyNoChart(); !why.isEmpty())
        return showNothing(why);
    const FunctionAt after = functionAtSide(selection_.after());
    const FunctionAt before = functionAtSide(selection_.before());
    const bool compares = showsChanges_->isChecked() && whyNoMemoryInfo(before).empty();
    MemoryChart made = chartOf(compares ? before : after, after);
    if (appearance_.readable().shortNames)
        shortenNames(made);
    auto layout = std::make_shared<MemoryChartLayout>(std::move(made), order());
    const MemoryChart &chart = layout->chart;
    if (chart.buffers.empty())
        return showNothing(chart.columns.empty()
                               ? tr("The function has no body at this step.")
                               : tr("The function has no buffers at this step: no alloca, no call of a known "
                                    "allocator such as malloc, and no allocation marker."));
    summary_->setText(summaryOf(chart).join('\n'));
    summary_->show();
    if (layout->rows.empty())
        pane_->showNothing(tr("No buffer changed. Switch off “Only changes” to see them all."));
    else
        pane_->present(std::move(layout), wideBlocks_->isChecked());
}

void MemoryView::showNothing(const QString &message) {
    summary_->hide();
    pane_->showNothing(message);
}

void MemoryView::showMenu(QPointF point, QPoint globalPos) {
    auto *menu = deletedOnClose(new QMenu(this));
    connect(&selection_, &Selection::traceReplaced, menu, &QMenu::close);
    const auto layout = pane_->chartLayout();
    if (const int index = layout->hitAt(point, pane_->visible().topLeft()).buffer;
        index >= 0 && (layout->chart.sharesIds || layout->chart.buffers[index].after)) {
        const std::vector<Buffer::Event> &events = layout->chart.buffers[index].latest().events;
        for (const Buffer::Event &event : std::span(events).first(std::min(events.size(), maxMenuEntries)))
            menu->addAction((event.isStart ? tr("Begins in %1") : tr("Ends in %1"))
                                .arg(plainMenuText(appearance_.nameOf(event.blockName).left(60))),
                            this, [this, block = event.block, instruction = event.instruction] {
                                selection_.focus(block, instruction);
                                emit showTextRequested();
                            });
    }
    menu->addSeparator();
    menu->addAction(tr("Export graph…"), this, &MemoryView::exportPicture);
    menu->popup(globalPos);
}

void MemoryView::exportPicture() {
    const auto layout = pane_->chartLayout();
    if (!layout) {
        emit failed(tr("There is no graph to export."));
        return;
    }
    savePicture(
        "memory",
        [layout, theme = appearance_.theme(), order = order()] {
            return drawingOf({&layout->chart, 1}, theme, order);
        },
        [layout] { return dotOf({&layout->chart, 1}); });
}

View *makeMemoryView(Workbench &workbench) {
    return new MemoryView(workbench.document, workbench.selection, workbench.appearance);
}

} // namespace irscope
