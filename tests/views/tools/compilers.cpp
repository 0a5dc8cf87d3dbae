/// Choosing a compiler, and comparing two, in the real window.
#include "analysis/runs/run_diff.h"
#include "driver.h"
#include "views/panes/totals/totals_model.h"
#include "views/shell/location_bar.h"
#include "workspace/baseline.h"

#include <QCheckBox>

using namespace irscope;
using namespace irscope::test;

namespace {

RunOptions versions(const std::string &compiler = {}) {
    return {.file = source("tests/cases/sources/versions.c").toStdString(),
            .settings = {.compiler = compiler}};
}

void choose(Driver &user, QMenu &menu, const QString &text) {
    if (!menu.isVisible())
        menu.popup({});
    const QList<QAction *> actions = menu.actions();
    const auto action = std::ranges::find(actions, text, &QAction::text);
    QVERIFY2(action != actions.end(), qPrintable(text));
    clickItem(menu, *action);
    user.settle();
    user.window->activateWindow();
}

QString remedyOf(Driver &user) {
    const auto *button = user.find<QPushButton>("remedy");
    return button->isVisible() ? button->text() : QString();
}

} // namespace

class Compilers : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!QFile::exists(built("lib/irscope/attach/libirscope-recorder-19.1.so")))
            QSKIP("this build has no recorder for LLVM 19");
        qputenv("XDG_CACHE_HOME", scratch("cache").toUtf8());
    }

    void aMissingCompilerIsReplacedFromTheList() {
        Driver user(versions("clang-3"));
        QTRY_COMPARE(remedyOf(user), "Choose another compiler");
        user.push("remedy");
        choose(user, *user.find<QMenu>("compilers"), "clang-19");
        QCOMPARE(user.message(), "");
        QCOMPARE(user.window->document.host().kind, HostKind::Compiler);
        QCOMPARE(user.window->document.host().command.front(), "clang-19");
    }

    void aRecorderIsOfferedForAnUnknownLlvm() {
        Driver user(versions("clang-14"));
        QTRY_COMPARE(remedyOf(user), "Build a recorder");
        user.push("remedy");
        QTRY_VERIFY2_WITH_TIMEOUT(user.message().startsWith("Error: "), qPrintable(user.message()), 60'000);
        QVERIFY2(user.message().contains("llvm-14"), qPrintable(user.message()));
        QVERIFY(!user.changes().filter("loop-unroll").isEmpty());
    }

    void theRunRepeatsWhenTheCompilerIsRebuilt() {
        const QString own = scratch("own/bin/clang");
        QDir().mkpath(QFileInfo(own).path());
        QVERIFY(QFile::copy("/usr/lib/llvm-19/bin/clang", own));
        Driver user(versions(own.toStdString()));
        QVERIFY(user.changes().filter("loop-idiom").isEmpty());
        user.chooseFunction("length");
        QVERIFY(QFile::remove(own) && QFile::copy(QFileInfo(llvmTool("clang")).canonicalFilePath(), own));
        QTRY_VERIFY_WITH_TIMEOUT(!user.changes().filter("loop-idiom").isEmpty(), 30'000);
    }

    void theWindowOpensOnThePassThatDiffers_data() {
        QTest::addColumn<QString>("compiler");
        QTest::newRow("loop-unroll") << "clang-14";
        QTest::newRow("loop-vectorize") << "clang-19";
    }
    void theWindowOpensOnThePassThatDiffers() {
        QFETCH(QString, compiler);
        Driver user(versions());
        choose(user, *user.find<QAction>("compareWithCompiler")->menu(), compiler);
        const QString pass = QTest::currentDataTag();
        QTRY_COMPARE(user.currentPass(), pass);
        QVERIFY(user.find<LocationBar>()->accessibleName().contains(compiler + " at step"));
        auto *table = user.find<QTableView>("bothRuns");
        QVERIFY(table->currentIndex().data().toString().endsWith(pass));
        QVERIFY(table->currentIndex().siblingAtColumn(0).data().toString().endsWith(pass));

        const QModelIndex first = table->model()->index(0, 0);
        table->scrollTo(first);
        clickItem(*table, first);
        Selection &selection = user.window->selection;
        QCOMPARE(selection.before().step, StepIndex::Input);
        QVERIFY(!selection.comparison()->differs);
        QTest::mouseClick(user.find<QCheckBox>("exactSpelling"), Qt::LeftButton, {}, {5, 10});
        user.settle();
        QVERIFY(selection.comparison()->differs);

        user.window->showPane("totalsPane");
        const QAbstractItemModel &totals = *user.find<QTableView>("totals")->model();
        const QModelIndexList rows =
            totals.match(totals.index(0, 0), Qt::DisplayRole, "loop-unroll", 1, Qt::MatchExactly);
        QVERIFY(rows.at(0).siblingAtColumn(TotalsModel::BaselineGrowth).data().toString().startsWith('+'));

        user.chooseInMenu(Workbench::Menu::Investigate, "swapBaseline");
        QCOMPARE(user.window->document.host().command.front(), compiler.toStdString());
        QVERIFY(selection.isCurrent() && selection.runDiff()->functionsThatDiffer() > 0);
        user.press(QKeySequence::Undo);
        QCOMPARE(user.window->document.settings().compiler, "");
        QCOMPARE(selection.baseline()->settings.compiler, compiler.toStdString());
    }
};

QTEST_MAIN(Compilers)
#include "compilers.moc"
