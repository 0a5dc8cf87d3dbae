/// Presentation mode, small and dense screens, and the remembered layout.
#include "driver.h"
#include "text_spy.h"
#include "views/widgets/canvas.h"

#include <QAbstractButton>
#include <QDockWidget>
#include <QMenuBar>
#include <QSettings>
#include <QToolBar>

using namespace irscope;
using namespace irscope::test;

namespace {

constexpr QSize projector(1280, 720);

RunOptions example() {
    return optionsFor(source("resources/examples/tour.c"), "function(sroa,simplifycfg)");
}

/// Returns the geometry of the visible panes, and the font sizes.
QString layoutOf(const MainWindow &window) {
    QStringList facts = {window.centralWidget()->font().toString(),
                         QString::number(window.appearance.codePixels())};
    for (const QWidget *part : window.findChildren<QWidget *>(Qt::FindDirectChildrenOnly))
        if ((part->inherits("QDockWidget") || part->inherits("QToolBar")) && part->isVisible() &&
            part->x() >= 0)
            facts << part->objectName() + ' ' + QDebug::toString(part->geometry()).mid(5);
    facts.sort();
    return facts.join("; ");
}

int visiblePanes(const MainWindow &window) {
    return int(std::ranges::count_if(window.findChildren<QDockWidget *>(), &QWidget::isVisible));
}

void restart(Driver &user) {
    user.window = nullptr;
    user.window = std::make_unique<MainWindow>();
    user.window->rememberLayout();
    user.window->show();
    user.activate();
}

} // namespace

class PresentingTest : public QObject {
    Q_OBJECT

private slots:
    void allTypeIsLargeOnAProjector() {
        Driver user(example());
        user.window->resize(projector);
        user.press(QKeySequence("Shift+F5"));
        QCOMPARE(visiblePanes(*user.window), 0);
        for (const char *view : {"text", "cfg", "resources", "memory"}) {
            user.window->showView(view);
            user.settle();
            QCOMPARE(user.window->size(), projector);
            QCOMPARE(user.find<QWidget>(view)->width(), projector.width());
            QVERIFY(user.find<QWidget>(view)->height() > 560);
            const std::vector<DrawnText> texts = textsOf(*user.window);
            QVERIFY(texts.size() > 25);
            for (const DrawnText &text : texts)
                QVERIFY2(text.pixels >= 15,
                         qPrintable(
                             QStringLiteral("%1: '%2' has %3 pixels").arg(view, text.text).arg(text.pixels)));
        }
    }

    void itSaysWhereItIsAndMovesOn() {
        Driver user(example());
        user.press(QKeySequence("Shift+F5"));
        user.chooseFunction("gcd");
        user.find<QWidget>("text")->setFocus();
        user.press(Qt::Key_Home);
        user.press(Qt::Key_Down);
        QCOMPARE(user.currentPass(), "sroa");
        QString shown;
        for (const DrawnText &text : textsOf(*user.window))
            shown += text.text;
        QVERIFY2(shown.remove(' ').contains("sroa·gcd"), qPrintable(shown));

        auto *function = user.find<QAbstractButton>("presentedFunction");
        QCOMPARE(function->text(), "gcd");
        user.press(QKeySequence("Ctrl+PgUp"));
        QCOMPARE(function->text(), "triangle");
        QTest::mouseClick(function, Qt::LeftButton);
        for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Return})
            QTest::keyClick(QApplication::activePopupWidget()->focusWidget(), key);
        user.settle();
        QVERIFY(user.textAfter().contains("@gcd("));
        user.click("leavePresentation");
        QVERIFY(!user.window->appearance.isPresenting());
    }

    void leavingRestoresEverything() {
        Driver user(example());
        user.window->resize(projector);
        for (const char *pane : {"historyPane", "totalsPane"})
            user.window->showPane(pane);
        user.find<QDockWidget>("stepsPane")->close();
        user.press(QKeySequence("Ctrl+3"));
        user.press(Qt::Key_Plus);
        const double zoom = user.find<Canvas>("graph")->zoom();
        const QString before = layoutOf(*user.window);

        user.press(QKeySequence("Shift+F5"));
        QVERIFY(user.find<Canvas>("graph")->zoom() > 1.5 * zoom);
        user.press(QKeySequence("Ctrl+="));
        QCOMPARE(user.window->appearance.codePixels(), 20);
        user.press(QKeySequence("Ctrl+T"));
        QCOMPARE(visiblePanes(*user.window), 1);
        user.press(Qt::Key_Escape);
        QCOMPARE(layoutOf(*user.window), before);
        QCOMPARE(user.find<Canvas>("graph")->zoom(), zoom);
        QCOMPARE(user.window->size(), projector);
    }

    void aFileOpenedWhilePresentingBringsNoPanes() {
        const QString usual = layoutOf(*Driver(example()).window);
        Driver user;
        user.press(QKeySequence("Shift+F5"));
        for (int i = 0; i < 2; ++i) {
            user.window->open(example());
            user.settle();
            QCOMPARE(visiblePanes(*user.window), 0);
        }
        user.press(Qt::Key_Escape);
        QCOMPARE(layoutOf(*user.window), usual);
    }

    void anIsolatedFunctionIsStillSaidToBe() {
        Driver user(example());
        const QWidget *notice = user.window->menuBar()->cornerWidget();
        user.press(QKeySequence("Shift+F5"));
        QVERIFY(!notice->isVisible());
        user.press(QKeySequence("Shift+F4"));
        QVERIFY(notice->isVisible());
        user.press(QKeySequence("Shift+F5"));
        QVERIFY(notice->isVisible());
        QCOMPARE(user.window->menuBar()->cornerWidget(), notice);
    }

    void theUsualWindowFitsASmallScreen() {
        Driver user(example());
        for (const QDockWidget *pane : user.window->findChildren<QDockWidget *>())
            user.window->showPane(pane->objectName());
        user.window->resize(projector);
        for (const char *view : {"text", "cfg", "resources", "memory"}) {
            user.window->showView(view);
            user.settle();
            QCOMPARE(user.window->size(), projector);
        }
    }

    void theLayoutOutlivesAPresentationAndTheProgram() {
        Driver user;
        restart(user);
        user.window->resize(790, 700); // Within the screen that tests get.
        user.window->open(example());
        user.settle();
        user.find<QDockWidget>("stepsPane")->close();
        for (const char *pane : {"historyPane", "totalsPane"})
            user.window->showPane(pane);
        user.window->appearance.setTheme(Theme::highContrast());
        user.press(QKeySequence("Ctrl+="));
        const QString before = layoutOf(*user.window);
        user.press(QKeySequence("Shift+F5"));
        QVERIFY(user.window->close());
        user.window->appearance.setDark(false);

        restart(user);
        user.window->open(example());
        user.settle();
        QCOMPARE(user.window->appearance.theme().kind, Theme::Kind::HighContrast);
        QCOMPARE(layoutOf(*user.window), before);
    }

    void aLayoutWithOtherPanesIsIgnored() {
        const QString usual = layoutOf(*Driver(example()).window);
        Driver user;
        QMainWindow older;
        for (const char *name : {"pipelinePane", "functionsPane", "stepsPane", "detailsPane"}) {
            auto *pane = new QDockWidget;
            pane->setObjectName(name);
            older.addDockWidget(Qt::RightDockWidgetArea, pane);
        }
        QSettings().setValue("window/panes", older.saveState());
        const QSize size = user.window->size();
        restart(user);
        user.window->resize(size);
        user.window->open(example());
        user.settle();
        QCOMPARE(layoutOf(*user.window), usual);
    }

    void theOptionsGiveAScreenshotWithEveryPixelOfADenseScreen() {
        const QString out = scratch("dense.png");
        const Outcome outcome = run("env", {"QT_SCALE_FACTOR=1.5", built("bin/irscope"),
                                            source("resources/examples/spin-lock.ll"), "--present", "--theme",
                                            "high-contrast", "--size", "1280x720", "--screenshot", out});
        QVERIFY2(outcome.status == 0, outcome.err);
        const QImage image(out);
        QCOMPARE(image.size(), projector * 1.5);
        QCOMPARE(image.pixelColor(image.width() / 2, 2), Theme::highContrast().panel);
        for (const char *size : {"wide", "1280", "0x0"})
            QCOMPARE(run(built("bin/irscope"), {"--size", size, "--screenshot", out}).status, 2);
    }
};

QTEST_MAIN(PresentingTest)
#include "presenting.moc"
