/// The rows on SQLite: its run, and browsing it.
#include "analysis/history/history.h"
#include "probes.h"
#include "stage.h"

#include <QAbstractScrollArea>
#include <QApplication>
#include <QLineEdit>
#include <QTest>

namespace irscope::workbench {
namespace {

const char *const largest = "sqlite3VdbeExec";

/// Gives the seconds that it took.
double measureStreaming(Stage &stage, const QString &module) {
    const Cost opt = costOfOpt(module);
    const Selection &selection = stage.window.selection;
    const PeakMemory peak;
    const Stalls stalls;
    double firstSteps = 0;
    const double seconds =
        millisecondsOf([&] {
            stage.open(module);
            const Run &run = *stage.window.document.run();
            stage.await([&] { return run.activity().starts_with("recording") || run.trace()->hasInput(); });
            firstSteps =
                millisecondsOf([&] { stage.await([&] { return selection.reached() != StepIndex::Input; }); });
            stage.settle();
        }) /
        1000;
    const double stall = stalls.longestMilliseconds();
    const double stalledAt = stalls.endOfLongest();
    const double megabytes = peak.megabytes();
    // Before and after, since the machine's speed drifts.
    const double optSeconds = (opt.seconds + costOfOpt(module).seconds) / 2;
    report("Full trace against opt: SQLite", seconds / optSeconds, "x", 1.3,
           QStringLiteral("%1 s against %2 s, %3 steps")
               .arg(seconds, 0, 'f', 1)
               .arg(optSeconds, 0, 'f', 1)
               .arg(number(selection.reached())));
    report("Peak memory against opt: SQLite", megabytes / opt.megabytes, "x", 3,
           QStringLiteral("%1 MB against %2 MB; the window ends with %3 MB")
               .arg(qRound(megabytes))
               .arg(qRound(opt.megabytes))
               .arg(qRound(footprint().ownMegabytes)));
    report("From the parsed module to browsable steps", firstSteps, "ms", 300);
    report("Longest stall while SQLite streams in", stall, "ms", 50,
           QStringLiteral("%1 s into the run").arg(stalledAt, 0, 'f', 1));
    return seconds;
}

void measureKeys(Stage &stage, const QString &view) {
    Selection &selection = stage.window.selection;
    const std::vector<ValueId> &functions = selection.trace().functions();
    stage.window.showView(view);
    const auto walk = [&](ValueId function, std::vector<double> &times) {
        selection.setFunction(function);
        selection.goTo(StepIndex::Input);
        stage.settle();
        for (int presses = 0; presses < 60 && !selection.isWholeRun(); ++presses)
            times.push_back(stage.press(Qt::Key_Down));
    };
    std::vector<double> times;
    for (std::size_t i = 0; i < functions.size(); i += 100)
        walk(functions[i], times);
    report("Key press to painted " + view + ", median", median(times), "ms", 16,
           QStringLiteral("%1 presses").arg(times.size()));
    times.clear();
    walk(*selection.trace().findFunction(largest, StepIndex::Input), times);
    report("Key press to painted " + view + " on " + largest, median(times), "ms", 100,
           QStringLiteral("the slowest took %1 ms").arg(qRound(std::ranges::max(times))));
}

void measureGestures(Stage &stage, const QString &view) {
    QWidget *page = stage.window.findChild<QWidget *>(view);
    QWidget *target = page->childAt(page->rect().center());
    const QPoint middle = target->rect().center();
    double longest = 0;
    const auto time = [&](const std::function<void()> &gesture) {
        longest = std::max(longest, millisecondsOf([&] {
                               gesture();
                               stage.await([] { return true; });
                           }));
    };
    const auto turnWheel = [&](int notches, Qt::KeyboardModifiers keys) {
        for (int i = 0; i < std::abs(notches); ++i)
            time([&] {
                QWheelEvent turn(middle, target->mapToGlobal(middle), {}, {0, notches < 0 ? -120 : 120},
                                 Qt::NoButton, keys, Qt::NoScrollPhase, false);
                QApplication::sendEvent(target, &turn);
            });
    };
    QTest::qWait(600); // Blocks are still gliding.
    const int zoom = view == "text" ? 3 : 20;
    for (const int notches : {-zoom, zoom}) {
        turnWheel(notches, Qt::ControlModifier);
        turnWheel(-20, Qt::NoModifier);
        QTest::mousePress(target, Qt::LeftButton, {}, middle);
        for (int i = 1; i <= 10; ++i)
            time([&] { QTest::mouseMove(target, middle + QPoint(10 * i, 10 * i)); });
        QTest::mouseRelease(target, Qt::LeftButton, {}, middle + QPoint(100, 100));
    }
    report("Longest stall on scroll, pan or zoom: " + view, longest, "ms", 50);
}

void measureFilter(Stage &stage) {
    auto *filter = stage.window.findChild<QLineEdit *>("functionFilter");
    double longest = 0;
    report("Opening the list of functions", millisecondsOf([&] {
               QTest::keySequence(&stage.window, Qt::CTRL | Qt::Key_P);
               stage.await([] { return true; });
           }),
           "ms", 100);
    for (const char key : std::string("sqlite3Btree") + std::string(12, '\b'))
        longest = std::max(longest, millisecondsOf([&] {
                               QTest::keyClick(filter, key);
                               stage.await([] { return true; });
                           }));
    QTest::keyClick(filter, Qt::Key_Escape);
    report("Longest stall on filtering the functions", longest, "ms", 50);
}

void measureHistory(const Trace &trace) {
    const ValueId function = *trace.findFunction(largest, StepIndex::Input);
    const Listing listing = listGlobal(trace, function, trace.latest());
    std::size_t found = 0;
    const auto fromNothing = [&](const std::function<void(const BlameIndex &)> &ask) {
        return millisecondsOf([&] {
            BlameIndex blameIndex(trace, function);
            blameIndex.extendTo(trace.latest());
            ask(blameIndex);
        });
    };
    const double blame = fromNothing([&](const BlameIndex &blameIndex) {
        for (const Line &line : listing.lines)
            found += blameIndex.blame(line.value, trace.latest()).has_value();
    });
    report(QStringLiteral("Blame of ") + largest, blame, "ms", 100, QStringLiteral("%1 lines").arg(found));
    std::vector<double> times;
    for (std::size_t i = 100; i < listing.lines.size(); i += listing.lines.size() / 7)
        times.push_back(fromNothing([&](const BlameIndex &blameIndex) {
            found += historyOf(blameIndex, listing.lines[i].value, trace.latest()).events.size();
        }));
    report("History of a value in it", median(times), "ms", 100);
}

void measureLateSkip(Stage &stage, double fullSeconds) {
    Selection &selection = stage.window.selection;
    const Trace &trace = selection.trace();
    StepIndex step{number(selection.reached()) / 10 * 9};
    while (trace[step].start.runReason != RunReason::Optional || trace[step].changed.empty())
        step = next(step);
    selection.reveal(step);
    stage.settle();
    const double seconds = millisecondsOf([&] {
                               if (stage.window.document.toggleSkip(trace, step))
                                   qFatal("the step cannot be skipped");
                               stage.await([&] { return selection.isCurrent(); });
                           }) /
                           1000;
    if (selection.step() != step || !selection.trace()[step].skipped())
        qFatal("the view is not on the skipped step");
    report("Skip a step at 90%, against the full run", 100 * seconds / fullSeconds, "%", 15,
           QStringLiteral("%1 s; step %2, resumed after %3")
               .arg(seconds, 0, 'f', 2)
               .arg(number(step))
               .arg(number(stage.window.document.run()->resumedAfter())));
}

} // namespace

void measureSqlite(const QString &inputs) {
    Stage stage;
    const double seconds = measureStreaming(stage, inputs + "/sqlite3.ll");
    for (const QString view : {"cfg", "text"}) {
        measureKeys(stage, view);
        measureGestures(stage, view);
    }
    measureFilter(stage);
    measureHistory(stage.window.selection.trace());
    measureLateSkip(stage, seconds);
}

} // namespace irscope::workbench
