/// MLIR in the window: the tree of passes, the palette, and the chart of dialects.
#include "driver.h"
#include "support/mlir_fixture.h"

#include <QDockWidget>
#include <QLineEdit>
#include <QTreeWidget>

using namespace irscope;
using namespace irscope::test;

class MlirTest : public QObject {
    Q_OBJECT

private slots:
    void untickingAndMovingRunMlirOptAgain() {
        Driver user(optionsFor(mlirCase("matmul.mlir"),
                               "builtin.module(func.func(convert-linalg-to-loops,cse),convert-scf-to-cf)"));
        const auto isResultOf = [&](const QString &passes) {
            user.window->selection.reveal(user.window->selection.trace().latest());
            user.settle();
            const QString expected = mlirOpt(mlirCase("matmul.mlir"), "builtin.module(" + passes + ')').out;
            return "module { " + user.textAfter().simplified() + " }" == expected.simplified();
        };
        QVERIFY(isResultOf("convert-linalg-to-loops,cse,convert-scf-to-cf"));
        user.showPasses(true);
        user.tick(user.pass("convert-scf-to-cf"));
        QVERIFY(isResultOf("convert-linalg-to-loops,cse"));
        QTreeWidgetItem *item = user.pass("convert-scf-to-cf");
        user.tick(item);
        item = user.pass("convert-linalg-to-loops");
        QTest::mouseClick(item->treeWidget()->viewport(), Qt::LeftButton, {},
                          item->treeWidget()->visualItemRect(item).center());
        user.press(Qt::ALT | Qt::Key_Down);
        QVERIFY(isResultOf("cse,convert-linalg-to-loops,convert-scf-to-cf"));
        QCOMPARE(user.find<QLineEdit>("pipelineText")->text(),
                 "builtin.module(func.func(cse,convert-linalg-to-loops),convert-scf-to-cf)");
    }

    void aClickOnABarOfTheChartSelectsItsStep() {
        Driver user(optionsFor(mlirCase("matmul.mlir"), loweringToLlvm));
        user.chooseInMenu(Workbench::Menu::View, user.find<QDockWidget>("dialectsPane")->toggleViewAction());
        auto *chart = user.find<QWidget>("dialects");
        QTRY_VERIFY(chart->isVisible());
        QStringList seen;
        for (int x = 0; x < chart->width(); x += 20) {
            QTest::mouseClick(chart, Qt::LeftButton, {}, {x, chart->height() / 2});
            user.settle();
            if (user.currentPass() == "lower-affine")
                seen = chart->accessibleDescription().split('\n').sliced(1);
        }
        QVERIFY2(seen.contains("scf: 10") && seen.filter("affine").isEmpty(), qPrintable(seen.join(", ")));
    }
};

QTEST_MAIN(MlirTest)
#include "mlir.moc"
