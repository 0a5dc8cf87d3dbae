/// Writing notes in the window, playing them, and finding their places again.
#include "driver.h"
#include "pipeline/explanations.h"
#include "views/panes/passes/pass_palette.h"
#include "views/shell/document_controller.h"
#include "views/shell/welcome.h"
#include "views/tools/lessons/tour.h"

#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QRandomGenerator>
#include <QScrollBar>
#include <QTextBrowser>
#include <QTreeWidget>

using namespace irscope;
using namespace irscope::test;

namespace {

class TourUser : public Driver {
public:
    using Driver::Driver;

    /// Opens one of the tours in format version 1.
    void openTour(const QString &name) {
        openSaved(*window, source("tests/cases/lessons/" + name + ".irscope"));
        settle();
    }

    Tour &tour() { return *window->owner().findChild<Tour *>(); }
    QString title() { return find<QLabel>("tourTitle")->text(); }
    QString shown() { return find<QTextEdit>("tourText")->toPlainText(); }

    QString titles() {
        QStringList all;
        for (const Note &note : window->document.notebook().notes())
            all << QString::fromStdString(note.title);
        return all.join(' ');
    }

    void write(const QKeySequence &keys, const QString &title, const QString &text = {}) {
        press(keys);
        QVERIFY(QApplication::activeModalWidget());
        QTest::keyClicks(find<QPlainTextEdit>("noteText"), text);
        answer(title);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

    void choose(const QString &action) {
        find<QAction>(action)->trigger();
        settle();
    }
};

RunOptions shortRun() {
    return optionsFor(source("resources/examples/spin-lock.ll"),
                      "function(block-layout,simplifycfg,instcombine)");
}

} // namespace

class Notes : public QObject {
    Q_OBJECT

private slots:
    void notesArePinnedEditedMovedAndDeletedWithUndo() {
        TourUser user(shortRun());
        QVERIFY(!user.find<QWidget>("tour")->isVisible());
        const Run *run = user.window->document.run();
        user.write(Qt::CTRL | Qt::Key_N, "all", "The whole run.");
        user.press(Qt::Key_Home);
        user.write(Qt::CTRL | Qt::Key_N, "input");
        user.press(Qt::Key_Down);
        user.press(Qt::CTRL | Qt::Key_3);
        user.write(Qt::CTRL | Qt::Key_N, "layout");
        QCOMPARE(user.titles(), "all input layout");
        QVERIFY(user.find<QWidget>("tour")->isVisible());
        QVERIFY(user.window->isWindowModified());

        user.press(Qt::Key_PageUp);
        QCOMPARE(user.window->selection.step(), StepIndex::Input);
        QCOMPARE(user.window->viewName(), "text");
        user.click("previousNote");
        QCOMPARE(user.currentPass(), "whole run");
        QCOMPARE(user.shown(), "The whole run.");
        user.press(Qt::ALT | Qt::Key_Right);
        user.click("nextNote");
        QCOMPARE(user.currentPass(), "block-layout");
        QCOMPARE(user.window->viewName(), "cfg");

        const std::vector<Note> written = user.tour().notes();
        user.write(Qt::CTRL | Qt::SHIFT | Qt::Key_N, "order");
        user.choose("noteEarlier");
        QCOMPARE(user.titles(), "all order input");
        QCOMPARE(user.title(), "order");
        user.press(Qt::Key_End);
        QVERIFY(user.tour().isAway());
        user.click("backToNote");
        QCOMPARE(user.currentPass(), "block-layout");
        user.press(Qt::Key_End);
        user.choose("repinNote");
        QVERIFY(!user.tour().isAway() && !user.tour().notes()[1].bookmark.step);
        for (const char *left : {"all input", "all", ""}) {
            user.choose("deleteNote");
            QCOMPARE(user.titles(), left);
        }
        QVERIFY(!user.find<QWidget>("tour")->isVisible());
        for (int i = 0; i < 6; ++i)
            user.press(QKeySequence::Undo);
        QVERIFY(user.tour().notes() == written);
        QCOMPARE(user.window->document.run(), run);
    }

    void aSavedTourOpensAtTheNoteThatItWasLeftAt() {
        TourUser user;
        user.openTour("into-ssa");
        user.press(Qt::Key_PageDown);
        user.press(Qt::Key_PageDown);
        const QString file = writeScratch("tour.irscope", serialize(user.window->documents().snapshot()));
        user.openTour("pass-order");
        QCOMPARE(user.tour().index(), 0);
        openSaved(*user.window, file);
        user.settle();
        QCOMPARE(user.title(), "A phi is where paths meet");
        QCOMPARE(user.window->viewName(), "cfg");
    }

    void aNoteWhosePassIsUntickedSaysSoAndShowsTheStepBefore() {
        TourUser user;
        user.openTour("pass-order");
        user.tour().go(3);
        QCOMPARE(user.currentPass(), "sccp");
        user.tick(user.pass("sccp"));
        QVERIFY2(user.shown().contains("“sccp” is unticked"), qPrintable(user.shown()));
        QCOMPARE(user.currentPass(), "mem2reg");
        user.press(Qt::Key_PageUp);
        QVERIFY(!user.shown().contains("unticked"));
        user.press(Qt::Key_PageDown);
        QVERIFY(user.shown().contains("unticked"));
        user.press(QKeySequence::Undo);
        QVERIFY(!user.shown().contains("unticked"));
        QCOMPARE(user.currentPass(), "sccp");
    }

    void notesSurviveAnotherPipeline() {
        TourUser user;
        user.openTour("pass-order");
        user.window->document.setPipelineText("function(dce),cgscc(inline),function(sroa,sccp)");
        user.tour().go(1); // While the run is under way
        user.settle();
        QCOMPARE(user.currentPass(), "inline");
        QVERIFY(user.shown().contains("another run of “inline”"));
        user.press(Qt::Key_PageDown);
        QCOMPARE(user.currentPass(), "whole run");
        QVERIFY(user.shown().contains("“mem2reg” does not run any more"));

        user.window->document.setPipelineText("no-such-pass");
        user.tour().go(0);
        user.settle();
        QCOMPARE(user.window->selection.step(), StepIndex::Input);
    }

    void aNoteIsOnlyEverText() {
        TourUser user(shortRun());
        const std::string markup = "<b>bold</b> <img src='x.png'> [a](b) &amp;";
        user.window->document.notebook().reset({{markup,
                                                 markup + " `<i>code</i>` and ` alone",
                                                 {.function = "<h1>", .view = "none", .pane = "none"}},
                                                {std::string(100'000, 'W'), std::string(1'000'000, 'w')}});
        const QSize size = user.window->size();
        user.choose("backToNote");
        QCOMPARE(user.find<QLabel>("tourTitle")->textFormat(), Qt::PlainText);
        QCOMPARE(user.shown().toStdString(),
                 markup + " <i>code</i> and ` alone\nThere is no function “<h1>” in this run.");
        user.press(Qt::Key_PageDown);
        QVERIFY(user.shown().endsWith("too long to show)"));
        QCOMPARE(user.window->size(), size);
        QVERIFY(user.find<QWidget>("tour")->height() < size.height() / 3);
    }

    void theStripAndThePanesStayAwayOncePutAway() {
        TourUser user;
        user.openTour("block-layout");
        user.click("hideNotes");
        user.press(Qt::Key_PageDown);
        QCOMPARE(user.tour().index(), 0);
        user.press(Qt::CTRL | Qt::ALT | Qt::Key_N);
        QVERIFY(user.find<QWidget>("tour")->isVisible());

        auto *details = user.find<QDockWidget>("detailsPane");
        details->hide();
        user.tour().go(4);
        QVERIFY(details->isVisible());
        for (QDockWidget *pane : user.window->findChildren<QDockWidget *>())
            pane->hide();
        user.tour().go(4);
        QVERIFY(details->isHidden());
    }

    void anySelectionIsFoundAgainInAnotherRun_data() {
        QTest::addColumn<QString>("target");
        QTest::newRow("IR and machine code") << "x86_64-linux-gnu";
        QTest::newRow("SPIR-V") << "opencl";
    }

    void anySelectionIsFoundAgainInAnotherRun() {
        QFETCH(QString, target);
        RunOptions options = optionsFor(source(target == "opencl" ? "resources/examples/shared-buffer.cl"
                                                                  : "tests/cases/lessons/unnamed.ll"),
                                        "default<O1>");
        options.settings.target.name = target.toStdString();
        std::array<Document, 2> documents;
        Selection selection(documents[0]);
        Selection other(documents[1]);
        for (Document &document : documents) {
            std::vector<std::string> warnings;
            QVERIFY(!openFile(document, options, warnings));
            document.start();
            document.wait();
        }
        BookmarkNavigator navigator(documents[1], other);
        const Trace &trace = selection.trace();
        QRandomGenerator random(1);
        int focused = 0;
        for (int round = 0; round < 300; ++round) {
            const ValueId function = trace.functions()[random() % trace.functions().size()];
            const auto history = trace.history(function);
            selection.goTo(history[random() % history.size()].step);
            selection.pinBase(round % 5 == 0 ? std::optional(StepIndex(random() % number(trace.latest())))
                                             : std::nullopt);
            selection.setFunction(round % 7 == 0 ? ValueId::None : function);
            const auto comparison = selection.comparison();
            if (!comparison->entries.empty()) {
                const Line &line =
                    comparison->lineOf(comparison->entries[random() % comparison->entries.size()]);
                selection.focus(line.block, line.value);
                focused += line.value != ValueId::None;
            }
            navigator.seek(bookmarkOf(selection));
            QVERIFY(!navigator.isBusy());
            QCOMPARE(other.step(), selection.step());
            QCOMPARE(other.base(), selection.base());
            QCOMPARE(other.function(), selection.function());
            QCOMPARE(other.block(), selection.block());
            QCOMPARE(other.value(), selection.value());
        }
        QVERIFY(focused > 100);
    }

    void aPassIsExplainedInThePaneTheTreeAndThePalette() {
        TourUser user;
        user.openTour("into-ssa");
        user.press(Qt::Key_PageDown);
        const QString explanation = QString::fromUtf8(explain("mem2reg"));
        QVERIFY(explanation.contains("SSA"));
        QVERIFY(user.find<QTextBrowser>("details")->toPlainText().contains(explanation));
        QVERIFY(user.pass("mem2reg")->toolTip(0).contains(explanation));
        user.press(Qt::CTRL | Qt::Key_K);
        QVERIFY(QTest::qWaitFor([&] { return user.window->findChild<PassPalette *>() != nullptr; }, 120'000));
        QTest::keyClicks(user.find<PassPalette>()->findChild<QLineEdit *>(), "mem2reg");
        QCOMPARE(user.find<QLabel>("aboutPass")->text(), explanation);
    }

    void theWelcomePageFitsASmallScreen() {
        TourUser user;
        user.window->resize(1280, 640);
        user.settle();
        QCOMPARE(user.find<Welcome>()->horizontalScrollBar()->maximum(), 0);
        QCOMPARE(user.find<Welcome>()->verticalScrollBar()->maximum(), 0);
    }
};

QTEST_MAIN(Notes)
#include "notes.moc"
