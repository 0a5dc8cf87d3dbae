/// The Text view, through the real window.
#include "driver.h"
#include "views/text/text_pane.h"

#include <QClipboard>
#include <QLineEdit>
#include <QTableView>

using namespace irscope;
using namespace irscope::test;

namespace {

QString caseFile(const QString &name) {
    return source("tests/cases/inputs/" + name + ".ll");
}

/// Where the n-th `text` on the page starts.
QPoint pointOf(const TextPane &pane, const QString &text, int n = 0) {
    const Sheet::Spot spot = pane.sheet().find(text).at(n);
    const SheetFrame frame = pane.frame();
    const int column = spot.column + SheetFrame::indentOf(pane.sheet().cell(spot.row, spot.side));
    return QPointF(frame.left(spot.side, column) + 2, frame.top(pane.sheet().slotOf(spot.row)) + 6).toPoint();
}

int folds(const TextPane &pane) {
    return int(std::ranges::count_if(pane.sheet().page(), &Sheet::Slot::hidden));
}

} // namespace

class TextTest : public QObject {
    Q_OBJECT

private slots:
    void unchangedStretchesFoldAndOpen() {
        Driver user(optionsFor(caseFile("unnamed-values-renumbered"), "dce"));
        auto *pane = user.find<TextPane>();
        QCOMPARE(std::ranges::count_if(pane->sheet().rows(), &Row::differs), 1);
        QCOMPARE(folds(*pane), 1);
        QTest::mouseClick(pane->viewport(), Qt::LeftButton, {}, pointOf(*pane, "phi"));
        QCOMPARE(folds(*pane), 0);
        QCOMPARE(pane->sheet().sides(), 2);
        user.click("unified");
        QCOMPARE(pane->sheet().sides(), 1);
        QCOMPARE(folds(*pane), 1);
        user.click("foldUnchanged");
        QCOMPARE(folds(*pane), 0);
    }

    void findReachesIntoFolds() {
        Driver user(optionsFor(caseFile("unnamed-values-renumbered"), "dce"));
        auto *pane = user.find<TextPane>();
        user.press(QKeySequence::Find);
        QTest::keyClicks(user.window->focusWidget(), "ASHR i32");
        QCOMPARE(folds(*pane), 0);
        QCOMPARE(user.find<QAction>("matches")->text(), "1 of 2");
        user.press(Qt::Key_Return);
        QCOMPARE(user.find<QAction>("matches")->text(), "2 of 2");
        user.press(Qt::Key_Escape);
        user.press(QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "ashr i32");
    }

    void aClickLightsAValueAtItsDefinitionAndUses() {
        Driver user(optionsFor(caseFile("loop-pass-changes-outside-loop"), ""));
        auto *pane = user.find<TextPane>();
        const QImage before = pane->viewport()->grab().toImage();
        QTest::mouseClick(pane->viewport(), Qt::LeftButton, {}, pointOf(*pane, "%i.next, %n"));
        const QImage after = pane->viewport()->grab().toImage();
        const auto lit = [&](const QString &text) {
            const QRect area(pointOf(*pane, text), QSize(12, 6));
            return before.copy(area) != after.copy(area);
        };
        QVERIFY(lit("%i.next = add") && lit("%i.next, %body") && lit("%i.next, %n"));
        QVERIFY(!lit("%slot = ") && !lit("%i = phi"));
    }

    void aMoveHasTwoEnds() {
        Driver user(optionsFor(caseFile("loop-pass-changes-outside-loop"), "licm"));
        const Sheet &sheet = user.find<TextPane>()->sheet();
        QCOMPARE(sheet.moves().size(), 1);
        const auto [from, to] = sheet.moves().front();
        QVERIFY(to < from && sheet.cell(from, 0).text() == "  %area = mul i32 %a, %b" && sheet.cell(to, 1).text() == sheet.cell(from, 0).text());
    }

    void textIsCopiedWithoutSignsOrWrapping() {
        Driver user(optionsFor(source("resources/examples/tour.c")));
        auto *pane = user.find<TextPane>();
        QVERIFY(std::ranges::any_of(pane->sheet().rows(), &Row::continues));
        user.press(QKeySequence::SelectAll);
        user.press(QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text() + '\n', user.textAfter().replace("\n\n", "\n"));
        user.drag(pane->viewport(), pointOf(*pane, "alloca ptr"), pointOf(*pane, " = alloca i32"));
        user.press(QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "alloca ptr, align 8\n  %count.addr");
    }

    void anyTwoStepsCanBeCompared() {
        Driver user(optionsFor(source("resources/examples/tour.c")));
        for (int i = 0; i < 3; ++i)
            user.press(Qt::Key_Down);
        const QString pinned = user.textAfter();
        user.click("pinBase");
        for (int i = 0; i < 5; ++i)
            user.press(Qt::Key_Down);
        const auto textBefore = [&] { return QString::fromStdString(textOf(user.find<TextPane>()->sheet().comparison()->before)); };
        QCOMPARE(textBefore(), pinned);
        QVERIFY(user.textAfter() != pinned);
        user.click("pinBase");
        QVERIFY(textBefore() != pinned);
    }

    void aDoubleClickGoesToTheCalleeAndTheModuleShowsItsOutline() {
        Driver user(optionsFor(caseFile("function-erased-by-inliner"), ""));
        user.chooseFunction("caller");
        auto *pane = user.find<TextPane>();
        QTest::mouseDClick(pane->viewport(), Qt::LeftButton, {}, pointOf(*pane, "@triple"));
        QVERIFY(user.textAfter().startsWith("define internal i32 @triple"));
        user.enter(user.find<QLineEdit>("pipelineText"), "cgscc(inline)");
        user.chooseFunction("[module]");
        const Row &gone = *std::ranges::find_if(pane->sheet().rows(), &Row::differs);
        QVERIFY(gone.left.mark == Mark::Removed && gone.left.text().starts_with("define internal i32 @triple"));
    }

    void namesStayPlainText() {
        Driver user(optionsFor(caseFile("awkward-names"), "instsimplify"));
        user.press(Qt::Key_Down);
        const QString name = "vec<b>::at(\"k\") & größe";
        const QModelIndex row = user.find<QTableView>("functions")->currentIndex();
        QCOMPARE(row.data(), name);
        QVERIFY(row.data(Qt::ToolTipRole).toString().contains(name.toHtmlEscaped()));
        QVERIFY(user.find<QWidget>("details")->property("plainText").toString().contains("Changed " + name));
    }
};

QTEST_MAIN(TextTest)
#include "text.moc"
