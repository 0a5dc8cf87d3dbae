/// The window by keyboard alone, and as a screen reader finds it.
#include "driver.h"
#include "views/tabs/cfg/cfg_pane.h"

#include <QAbstractSpinBox>
#include <QAccessible>
#include <QComboBox>
#include <QDockWidget>
#include <QFileDialog>
#include <QMenuBar>
#include <QPointer>
#include <QTabBar>
#include <QTextBrowser>
#include <QTreeWidget>

using namespace irscope;
using namespace irscope::test;

namespace {

RunOptions program(const std::string &passes = "function(sroa,simplifycfg)") {
    return optionsFor(writeScratch("program.ll", R"(
define i32 @sum(i32 %n) {
entry:
  %slot = alloca i32
  %spare = alloca [4 x i32]
  store i32 %n, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %limit = load i32, ptr %slot
  br label %latch
latch:
  %next = call i32 @bump(i32 %i)
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
define i32 @bump(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
)"),
                      passes);
}

void press(Driver &user, const QString &keys) {
    for (const QString &key : keys.split(' '))
        user.press(QKeySequence(key));
}

QString selectedLine(Driver &user) {
    Selection &selection = user.window->selection;
    const std::vector<Line> &lines = selection.comparison()->after.lines;
    const auto line = std::ranges::find(lines, selection.value(), &Line::value);
    return line == lines.end() ? QString() : QString::fromStdString(flattened(line->text));
}

QString selectedBlock(Driver &user) {
    Selection &selection = user.window->selection;
    const std::vector<ListedBlock> &blocks = selection.comparison()->after.blocks;
    const auto block = std::ranges::find(blocks, selection.block(), &ListedBlock::id);
    return block == blocks.end() ? QString() : QString::fromStdString(block->name);
}

void reactivate(Driver &user) {
    user.activate();
    user.settle();
}

void command(Driver &user, const QString &words) {
    press(user, "Ctrl+Shift+P");
    auto *field = user.find<QDialog>("commandPalette")->findChild<QLineEdit *>();
    QTest::keyClicks(field, words);
    QTest::keyClick(field, Qt::Key_Return);
    reactivate(user);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

QStringList sharedMnemonics(const QStringList &texts) {
    QStringList faults;
    QMap<QKeySequence, QString> owners;
    for (const QString &text : texts)
        if (const QKeySequence key = QKeySequence::mnemonic(text); owners.contains(key))
            faults << owners[key] + " and " + text;
        else if (!key.isEmpty())
            owners[key] = text;
    return faults;
}

QStringList nameless(const QWidget &window) {
    QStringList faults;
    for (QWidget *widget : window.findChildren<QWidget *>()) {
        const QWidget *parent = widget->parentWidget();
        const bool isPart = qobject_cast<const QComboBox *>(parent) ||
                            qobject_cast<const QAbstractSpinBox *>(parent) ||
                            qobject_cast<const QAbstractScrollArea *>(parent);
        if (!(widget->focusPolicy() & Qt::TabFocus) || widget->focusProxy() || isPart ||
            widget->window() != &window)
            continue;
        if (const auto *bar = qobject_cast<QTabBar *>(widget); bar && bar->count() == 0)
            continue; // A window's spare one, with no tab yet whose name it could take.
        const QAccessibleInterface *seen = QAccessible::queryAccessibleInterface(widget);
        // A combo box gives its value for a name, and a button may get its text only when it is shown.
        const bool isNamed =
            qobject_cast<QComboBox *>(widget)
                ? !widget->accessibleName().isEmpty() || !seen->relations(QAccessible::Label).isEmpty()
                : !seen->text(QAccessible::Name).isEmpty() ||
                      (widget->inherits("QAbstractButton") && widget->isHidden());
        if (!isNamed)
            faults << QStringLiteral("%1 '%2' in %3 of '%4'")
                          .arg(widget->metaObject()->className(), widget->objectName(),
                               parent->metaObject()->className(), window.windowTitle());
    }
    return faults;
}

} // namespace

class KeyboardTest : public QObject {
    Q_OBJECT

private slots:
    void noTwoActionsShareAShortcut() {
        Driver user(program());
        QMap<QKeySequence, QString> owners;
        for (const QAction *menu : user.window->menuBar()->actions())
            owners[QKeySequence::mnemonic(menu->text())] = menu->text();
        QSet<QAction *> actions;
        for (const QWidget *widget : QApplication::allWidgets())
            for (QAction *action : widget->actions())
                // One for a single field is out of the way of the others.
                if (action->shortcutContext() != Qt::WidgetShortcut || qobject_cast<const QMenu *>(widget))
                    actions << action;
        QStringList faults;
        for (const QAction *action : std::as_const(actions))
            for (const QKeySequence &keys : action->shortcuts())
                if (const QString other = std::exchange(owners[keys], action->text()); !other.isEmpty())
                    faults << keys.toString() + ": " + other + " and " + action->text();
        QVERIFY(owners.size() > 45);
        QCOMPARE(faults.join("; "), "");
    }

    void noTwoItemsOfAMenuShareAMnemonic() {
        Driver user(program());
        QStringList faults;
        QList<QWidget *> menus = {user.window->menuBar()};
        for (QMenu *menu : user.window->findChildren<QMenu *>())
            menus << menu;
        for (QWidget *widget : std::as_const(menus)) {
            if (auto *menu = qobject_cast<QMenu *>(widget))
                emit menu->aboutToShow();
            QStringList texts;
            for (const QAction *action : widget->actions())
                texts << action->text();
            faults << sharedMnemonics(texts);
        }
        QVERIFY(menus.size() > 10);
        QCOMPARE(faults.join("; "), "");
    }

    void allThatTakesTheFocusHasAName() {
        Driver user(optionsFor(source("resources/examples/tour.c"), "function(sroa)"));
        user.window->selection.goTo(StepIndex{1});
        user.pass("sroa")->treeWidget()->setCurrentItem(user.pass("sroa"));
        user.window->appearance.setPresenting(true);
        QStringList faults = nameless(*user.window);
        user.window->appearance.setPresenting(false);

        QStringList dialogs;
        const QList<QAction *> all = user.window->findChildren<QAction *>();
        for (QAction *action : QList<QPointer<QAction>>(all.begin(), all.end())) {
            if (!action || !action->text().endsWith(u'…') || !action->isEnabled() ||
                action->text().startsWith("Export graph"))
                continue;
            // From a timer, since some actions return only once their dialog has closed.
            QTimer poll;
            connect(&poll, &QTimer::timeout, [&] {
                for (QDialog *dialog : user.window->findChildren<QDialog *>()) {
                    if (!dialog->isVisible())
                        continue;
                    if (!qobject_cast<QFileDialog *>(dialog)) {
                        dialogs << dialog->windowTitle();
                        faults << nameless(*dialog);
                    }
                    poll.stop();
                    return dialog->reject();
                }
            });
            poll.start(10);
            action->trigger();
            QVERIFY2(QTest::qWaitFor([&] { return !poll.isActive(); }, 60'000), qPrintable(action->text()));
            reactivate(user);
        }
        QVERIFY2(dialogs.size() >= 10, qPrintable(dialogs.join(", ")));
        for (const QString &fault : std::as_const(faults))
            qWarning() << fault;
        QVERIFY(faults.isEmpty());
    }

    void thePaletteRunsAnyCommand() {
        Driver user(program());
        command(user, "theme high");
        QCOMPARE(user.window->appearance.theme().kind, Theme::Kind::HighContrast);
        command(user, "light");
        QCOMPARE(user.window->appearance.theme().kind, Theme::Kind::Light);
        command(user, "preset O1");
        QCOMPARE(user.window->document.settings().pipeline.source, "default<O1>");
        command(user, "target riscv");
        QCOMPARE(user.window->document.settings().target.name, "riscv64-linux-gnu");
        command(user, "dominators");
        QCOMPARE(user.window->viewName(), "cfg");
        QVERIFY(user.find<QAction>("dominators")->isChecked());

        int runs = 0;
        QAction *late =
            user.window->menu(Workbench::Menu::Edit).addMenu("&Later")->addAction("Salt && &pepper", [&] {
                ++runs;
            });
        command(user, "later salt & pepper");
        QCOMPARE(runs, 1);
        late->setEnabled(false);
        command(user, "pepper");
        QCOMPARE(runs, 1);
        QVERIFY(user.find<QDialog>("commandPalette")->isVisible());
    }

    void thePalettesArrowsChoose() {
        Driver user(program());
        press(user, "Ctrl+Shift+P");
        auto *field = user.find<QDialog>("commandPalette")->findChild<QLineEdit *>();
        QTest::keyClicks(field, "view theme");
        for (const Qt::Key key : {Qt::Key_Up, Qt::Key_Down, Qt::Key_Return})
            QTest::keyClick(field, key);
        reactivate(user);
        QCOMPARE(user.window->appearance.theme().kind, Theme::Kind::Dark);
    }

    void theSheetHasEveryShortcut() {
        Driver user(program());
        press(user, "F1");
        const QStringList lines =
            user.find<QDialog>("shortcutSheet")->findChild<QTextBrowser *>()->toPlainText().split('\n');
        for (const QAction *action : user.window->findChildren<QAction *>())
            if (!action->shortcut().isEmpty() && action->shortcutContext() != Qt::WidgetShortcut)
                QVERIFY2(lines.contains(action->shortcut().toString(QKeySequence::NativeText)),
                         qPrintable(action->text()));
        QVERIFY(lines.contains("Ctrl+Down, Ctrl+Up"));
    }

    void theFocusGoesRoundThePanes() {
        Driver user(program());
        user.window->showPane("totalsPane");
        user.find<QWidget>("text")->setFocus();
        QStringList visited;
        for (const char *keys : {"Ctrl+Tab", "Ctrl+Tab", "Ctrl+Tab", "Ctrl+Tab", "Ctrl+Shift+Tab"}) {
            press(user, keys);
            visited << user.window->focusWidget()->accessibleName();
        }
        QCOMPARE(visited.join(", "), "Changes, This step, Totals by pass, Text, Totals by pass");
    }

    void keysSelectInstructionsAndFollowOperands() {
        Driver user(program(""));
        for (int i = 0; i < 20 && !selectedLine(user).startsWith("%more"); ++i)
            press(user, "Ctrl+Down");
        QCOMPARE(selectedBlock(user), "latch");
        press(user, "Ctrl+Right Ctrl+Right");
        QCOMPARE(selectedLine(user), "%limit = load i32, ptr %slot, align 4");
        press(user, "Ctrl+Up"); // From the line of the use.
        QCOMPARE(selectedLine(user), "%next = call i32 @bump(i32 %i)");
        press(user, "Ctrl+Right Return");
        QVERIFY(user.textAfter().startsWith("define i32 @bump"));
        press(user, "Ctrl+PgUp");
        QVERIFY(user.textAfter().startsWith("define i32 @sum"));
    }

    void keysSelectBlocksAndFoldLoops() {
        Driver user(program(""));
        press(user, "Ctrl+3 Ctrl+Down Ctrl+Down Ctrl+Right Ctrl+Right");
        QCOMPARE(selectedBlock(user), "loop");
        QVERIFY(selectedLine(user).startsWith("%limit"));
        press(user, "Return");
        QCOMPARE(user.find<CfgPane>("graph")->picture()->cfg.blocks.size(), 3U);
        user.click("blockOrder");
        press(user, "Return Tab Ctrl+Down");
        QCOMPARE(user.window->focusWidget()->accessibleName(), "Block order");
        QCOMPARE(selectedBlock(user), "latch");
    }

    void keysSelectBuffers() {
        Driver user(program(""));
        press(user, "Ctrl+5 Ctrl+Down Ctrl+Down Ctrl+Down");
        QVERIFY(selectedLine(user).startsWith("%spare"));
        press(user, "Ctrl+Up");
        QVERIFY(selectedLine(user).startsWith("%slot"));
        press(user, "Ctrl+Right");
        QCOMPARE(selectedBlock(user), "loop");
        press(user, "Return");
        QCOMPARE(user.window->viewName(), "text");
    }

    void keysSelectResources() {
        Driver user(optionsFor(
            writeScratch("global.ll", "@counter = global i32 0\n"
                                      "define void @reset() {\n  store i32 0, ptr @counter\n  ret void\n}\n"),
            ""));
        press(user, "Ctrl+4 Ctrl+Up Ctrl+Up");
        for (int i = 0; i < 3 && !user.window->focusWidget()->accessibleDescription().contains("counter");
             ++i)
            press(user, "Ctrl+Down");
        press(user, "Return");
        QCOMPARE(user.window->viewName(), "text");
        QCOMPARE(selectedLine(user), "store i32 0, ptr @counter, align 4");
    }
};

QTEST_MAIN(KeyboardTest)
#include "keyboard.moc"
