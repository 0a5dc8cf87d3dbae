/// The History pane and the search of all steps, through the real window.
#include "driver.h"
#include "views/tabs/text/text_pane.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QContextMenuEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QTableView>
#include <QTextBrowser>

using namespace irscope;
using namespace irscope::test;

namespace {

RunOptions report() {
    RunOptions options =
        optionsFor(source("tests/cases/history/story.ll"),
                   "cgscc(inline),function(loop-mssa(licm),loop(loop-unroll-full),instsimplify)");
    options.function = "story";
    options.step = 0;
    return options;
}

QPoint pointOf(const TextPane &pane, const QString &text) {
    const TextLayout::TextPosition spot = pane.textLayout().find(text).at(0);
    const TextViewport frame = pane.textViewport();
    return QPointF(frame.left(spot.side, spot.column) + 2,
                   frame.top(pane.textLayout().visibleIndexOf(spot.row)) + 6)
        .toPoint();
}

void clickCode(Driver &user, const QString &text) {
    auto *pane = user.find<TextPane>();
    QTest::mouseClick(pane->viewport(), Qt::LeftButton, {}, pointOf(*pane, text));
    user.settle();
}

void clickLink(Driver &user, const QString &text) {
    auto *history = user.find<QTextBrowser>("history");
    QTextCursor cursor = history->document()->find(text);
    QVERIFY2(!cursor.isNull(), qPrintable(history->toPlainText()));
    cursor.setPosition(cursor.selectionStart() + 1);
    history->setTextCursor(cursor);
    QTest::mouseClick(history->viewport(), Qt::LeftButton, {}, history->cursorRect(cursor).center());
    user.settle();
}

QString historyText(Driver &user) {
    return user.find<QTextBrowser>("history")->toPlainText();
}

/// The sign and text of the selected value's line, if that is in view.
QString selectedLine(Driver &user) {
    const auto *pane = user.find<TextPane>();
    const TextLayout &layout = pane->textLayout();
    const int row = layout.rowOf(user.window->selection.value());
    if (row < 0 || layout.visibleRows()[layout.visibleIndexOf(row)].hidden > 0)
        return {};
    const Cell &last = layout.cell(row, layout.sides() - 1);
    const Cell &cell =
        last.line && last.line->value == user.window->selection.value() ? last : layout.cell(row, 0);
    return signOf(cell.mark) + QString::fromStdString(flattened(cell.line->text));
}

QStringList rowsOf(const QTableView &table) {
    QStringList rows;
    for (int row = 0; row < table.model()->rowCount(); ++row)
        rows << table.model()->index(row, 1).data().toString() + ' ' +
                    table.model()->index(row, 2).data().toString() + ' ' +
                    table.model()->index(row, 3).data().toString().section(',', 0, 0);
    return rows;
}

} // namespace

class PanesTest : public QObject {
    Q_OBJECT

private slots:
    void linksLeadToStepsReplacementsAndOriginals() {
        Driver user(report());
        clickCode(user, "%scaled = ");
        user.press(Qt::CTRL | Qt::Key_H);
        QVERIFY(user.find<QTextBrowser>("history")->isVisible());
        clickLink(user, "inline");
        QCOMPARE(user.currentPass(), "inline");
        QVERIFY(selectedLine(user).startsWith("-%scaled = call"));
        clickLink(user, "%product.i");
        QCOMPARE(selectedLine(user), "+%product.i = mul i32 %seen, %area");
        QVERIFY(historyText(user).contains("as a copy, from scale, of %product = mul"));
        clickLink(user, "%product = ");
        QVERIFY(user.textAfter().contains("@scale(i32 %x"));
        QCOMPARE(selectedLine(user), " %product = mul i32 %x, %by");
    }

    void theHistoryFollowsTheSelectionAndARerun() {
        Driver user(report());
        auto *pane = user.find<TextPane>();
        QContextMenuEvent rightClick(QContextMenuEvent::Mouse, pointOf(*pane, "%area = "), {10, 10});
        QApplication::sendEvent(pane->viewport(), &rightClick);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_H);
        user.settle();
        QVERIFY(historyText(user).contains("licm\nmoved from block loop to entry"));
        clickCode(user, "%\"gr");
        QVERIFY(historyText(user).contains(R"(%"gr\C3\B6\C3\9Fe <b>" = call i32 @sink(i32 %w, i32 0))"));
        clickCode(user, "@scale");
        QVERIFY(historyText(user).contains("define internal i32 @scale") &&
                historyText(user).endsWith("deleted"));
        user.enter(user.find<QLineEdit>("pipelineText"), "dce");
        QVERIFY(historyText(user).endsWith("loop:")); // The block stays selected.
        clickCode(user, "%area = ");
        QVERIFY(historyText(user).contains("starts in block loop") && !historyText(user).contains("moved"));
    }

    void aSearchListsStepsAndGoesToThem() {
        Driver user(report());
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_F);
        auto *table = user.find<QTableView>("searchMatches");
        const QAbstractItemModelTester tester(table->model());
        QTest::keyClicks(user.window->focusWidget(), "MUL i32");
        user.press(Qt::Key_Return);
        QCOMPARE(rowsOf(*table),
                 QStringList({"Input scale appears", "inline scale disappears", "inline story appears"}));
        for (int i = 0; i < 3; ++i)
            user.press(Qt::Key_Down);
        QCOMPARE(user.currentPass(), "inline");
        QCOMPARE(selectedLine(user), "+%product.i = mul i32 %seen, %area");

        for (const char *box : {"searchOnlyFunction", "searchAll"})
            QTest::mouseClick(user.find<QCheckBox>(box), Qt::LeftButton, {}, {8, 8});
        user.settle();
        QCOMPARE(rowsOf(*table), QStringList({"inline story appears", "loop-unroll-full story more"}));
        clickItem(*table, table->model()->index(1, 1));
        QVERIFY(selectedLine(user).startsWith("+%product.i.1 = "));
        user.enter(user.find<QLineEdit>("pipelineText"), "dce");
        QCOMPARE(rowsOf(*table), QStringList());
        QVERIFY(user.find<QLabel>("searchStatus")->text().startsWith("Not found"));
    }
};

QTEST_MAIN(PanesTest)
#include "history.moc"
