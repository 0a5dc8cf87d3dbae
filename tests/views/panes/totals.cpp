/// The table of totals and missed remarks, through the real window.
#include "driver.h"
#include "views/panes/totals/totals_model.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QHeaderView>
#include <QTableView>

using namespace irscope;
using namespace irscope::test;

class TotalsTest : public QObject {
    Q_OBJECT

private slots:
    void totalsSortAndLeadToTheirSteps() {
        Driver user(optionsFor(source("resources/examples/tour.c")));
        user.press(Qt::CTRL | Qt::Key_T);
        auto *table = user.find<QTableView>("totals");
        const QAbstractItemModel &model = *table->model();
        const QAbstractItemModelTester tester(table->model());
        QHeaderView *header = table->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                          {header->sectionViewportPosition(TotalsModel::Growth) + 20, 5});
        QCOMPARE(model.index(0, TotalsModel::Pass).data(), "sroa");
        clickItem(*table, model.index(0, 0));
        QCOMPARE(user.currentPass(), "sroa");
        const Selection &selection = user.window->selection;
        QVERIFY(changes(selection.trace()[selection.step()], selection.function()));

        const int inModule = model.index(0, TotalsModel::Growth).data(TotalsModel::sortRole).toInt();
        QTest::mouseClick(user.find<QCheckBox>("totalsOfFunction"), Qt::LeftButton, {}, {8, 8});
        QVERIFY(model.index(0, TotalsModel::Growth).data(TotalsModel::sortRole).toInt() > inModule);
        user.tick(user.pass("gvn"));
        QVERIFY(model.rowCount() > 20);
        QVERIFY(model.match(model.index(0, 0), Qt::DisplayRole, "gvn", 1, Qt::MatchExactly).isEmpty());
    }

    void aMissedRemarkShowsOnItsStep() {
        Driver user(optionsFor(source("resources/examples/tour.c")));
        user.chooseFunction("gcd");
        user.chooseInPassMenu("listMissed");
        user.find<QWidget>("steps")->setFocus();
        user.press(Qt::Key_Home);
        for (int presses = 0; presses < 40 && user.currentPass() != "inline"; ++presses)
            user.press(Qt::Key_Down);
        QVERIFY(user.find<QTextEdit>("details")->toPlainText().contains("should never be inlined"));
    }
};

QTEST_MAIN(TotalsTest)
#include "totals.moc"
