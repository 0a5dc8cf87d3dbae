/// What a new user meets: the first start, room for the code, and names that can be read.
#include "driver.h"
#include "text_spy.h"
#include "views/tabs/result/code_column.h"
#include "views/widgets/editor/source_editor.h"
#include "views/widgets/view.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QTabBar>
#include <QTableView>
#include <QTextBrowser>

using namespace irscope;
using namespace irscope::test;

namespace {

/// Opens the file as the program does when it is given no option.
RunOptions plainly(const QString &file, std::vector<std::string> flags = {}) {
    return {.file = file.toStdString(), .settings = {.compilerFlags = std::move(flags)}};
}

class DialogCounter : public QObject {
public:
    DialogCounter() { qApp->installEventFilter(this); }

    bool eventFilter(QObject *watched, QEvent *event) override {
        count += event->type() == QEvent::Show && qobject_cast<QDialog *>(watched);
        return false;
    }

    int count = 0;
};

QString screenOf(QWidget &widget) {
    QString text;
    for (const DrawnText &drawn : textsOf(widget))
        text += drawn.text + ' ';
    return text;
}

/// Returns the controls that are cut off, too small for their text, or moved into a toolbar's overflow menu.
QStringList clippedIn(const QWidget &window) {
    QStringList faults;
    for (const QWidget *widget : window.findChildren<QWidget *>()) {
        const auto *label = qobject_cast<const QLabel *>(widget);
        const bool hasText = qobject_cast<const QAbstractButton *>(widget) ||
                             qobject_cast<const QTabBar *>(widget) ||
                             (label && !label->wordWrap() && !label->text().isEmpty());
        const bool isField =
            qobject_cast<const QLineEdit *>(widget) || qobject_cast<const QComboBox *>(widget);
        const bool isSpare =
            qobject_cast<const QTabBar *>(widget) && widget->parent() == &window &&
            !window.rect().intersects(widget->geometry()); // Qt parks the tabs of hidden docks there.
        if (!widget->isVisible() || isSpare || !(hasText || isField))
            continue;
        const bool isCut = !widget->parentWidget()->rect().contains(widget->geometry()) ||
                           !window.rect().contains(QRect(widget->mapTo(&window, QPoint()), widget->size()));
        if (isCut || widget->width() < (isField ? 60 : widget->sizeHint().width()) ||
            widget->objectName() == "qt_toolbar_ext_button")
            faults << QStringLiteral("%1 '%2' %3 in %4")
                          .arg(widget->metaObject()->className(), widget->objectName(),
                               widget->property("text").toString(),
                               widget->parent()->metaObject()->className());
    }
    return faults;
}

} // namespace

class NewcomerTest : public QObject {
    Q_OBJECT

private slots:
    void typesALoopAndUnticksThePassThatUnrolledIt() {
        const DialogCounter dialogs;
        Driver user;
        user.window->openAtStart();
        user.settle();
        QWidget *editor = user.window->focusWidget();
        QVERIFY(qobject_cast<SourceEditor *>(editor));

        user.press(QKeySequence::SelectAll);
        for (const char *line :
             {"unsigned hash(const unsigned *words, long count) {", "unsigned h = 0;",
              "for (long i = 0; i < count; ++i)", "h = (h ^ words[i]) * 16777619;", "return h;", "}"}) {
            QTest::keyClicks(editor, line);
            QTest::keyClick(editor, Qt::Key_Return);
        }
        user.settle();
        auto *assembly = user.find<CodeColumn>("finalCode");
        const auto multiplications = [&] {
            return std::ranges::count_if(assembly->code().lines, [](const LinkedLine &linked) {
                return QString::fromStdString(linked.line.text)
                    .trimmed()
                    .section(QRegularExpression("\\s"), 0, 0)
                    .contains("mul");
            });
        };
        QVERIFY(assembly->isVisible() && screenOf(*assembly).contains("hash"));
        QVERIFY(multiplications() >= 4);

        // The pass is in view without scrolling, and a click on it says what it did.
        auto *list = user.find<QTableView>("steps");
        QVERIFY2(screenOf(*list).contains("loop-unroll"), qPrintable(user.changes().join(", ")));
        user.clickChange("loop-unroll");
        QVERIFY(user.find<QTextBrowser>("details")->toPlainText().contains("unrolled loop by a factor of"));

        user.tickChange("loop-unroll");
        QCOMPARE(multiplications(), 1);
        QVERIFY(assembly->isVisible() && user.changes().contains("loop-unroll off"));
        user.tickChange("loop-unroll");
        QVERIFY(multiplications() >= 4);
        QCOMPARE(user.message(), "");
        QCOMPARE(dialogs.count, 0);
    }

    void aFileOpensWithTheStepKeysAtHand() {
        Driver user(plainly(source("resources/examples/new.c")));
        QCOMPARE(user.window->viewName(), "result");
        user.press(Qt::Key_Home);
        user.press(Qt::Key_Down);
        const StepIndex first = user.window->selection.step();
        QVERIFY(first != StepIndex::Input);
        // In the editor, they move the cursor.
        QTest::mouseClick(user.find<SourceEditor>("source")->viewport(), Qt::LeftButton, {}, {60, 8});
        user.press(Qt::Key_Down);
        QCOMPARE(user.window->selection.step(), first);
    }

    void theCodeHasTheRoomAndNothingIsClipped() {
        Driver user;
        user.window->resize(1440, 900);
        user.window->open(plainly(source("resources/examples/tour.c")));
        user.settle();
        for (const char *view : viewNames) {
            user.window->showView(view);
            user.settle();
            QVERIFY2(user.window->currentView().width() >= 1440 * 70 / 100, view);
        }
        user.window->resize(1280, 720);
        QTest::mouseClick(user.find<QTableView>("steps")->viewport(), Qt::LeftButton, {},
                          user.changeRow("loop-rotate").center());
        for (const bool all : {false, true})
            for (const char *view : viewNames) {
                user.showPasses(all);
                user.window->showView(view);
                user.settle();
                QCOMPARE(user.window->size(), QSize(1280, 720));
                QCOMPARE(clippedIn(*user.window).join("; "), "");
            }
    }

    void noMangledNameIsOnScreen_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("function");
        QTest::newRow("std::map") << source("tests/cases/sources/counts.cpp") << "Counter::~Counter";
        QTest::newRow("Rust iterators")
            << writeScratch("sums.rs", "pub fn total(v: &[u32]) -> u32 {\n"
                                       "    v.iter().filter(|x| **x % 2 == 0).map(|x| x * 3).sum()\n}\n")
            << "sums::total";
    }

    void noMangledNameIsOnScreen() {
        QFETCH(QString, file);
        QFETCH(QString, function);
        if (file.endsWith(".rs") && !run("rustc", {"-vV"}).out.contains("LLVM version: 22."))
            QSKIP("this needs a rustc with LLVM 22, which packaging/test-rust installs");
        Driver user(plainly(file, {"-g"}));
        QCOMPARE(user.message(), "");
        QCOMPARE(user.find<QAbstractButton>("function")->text(), function);
        const QRegularExpression mangled(R"(.{0,30}(_Z[NSLTn\d]|_R[NI]|\$LT\$|17h[0-9a-f]{16}).{0,60})");
        const auto mangledIn = [&](QWidget &widget) { return mangled.match(screenOf(widget)).captured(); };
        for (const bool atInlining : {false, true}) {
            if (atInlining)
                QTest::mouseClick(user.find<QTableView>("steps")->viewport(), Qt::LeftButton, {},
                                  user.changeRow("inline").center());
            for (const char *view : viewNames) {
                user.window->showView(view);
                user.settle();
                QCOMPARE(mangledIn(*user.window), "");
            }
        }
        QTableView *functions = user.openFunctions();
        QVERIFY(screenOf(*functions).contains("library"));
        QCOMPARE(mangledIn(*functions), "");
    }
};

QTEST_MAIN(NewcomerTest)
#include "newcomer.moc"
