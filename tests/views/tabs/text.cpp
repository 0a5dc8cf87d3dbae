/// The Text view, through the real window.
#include "driver.h"
#include "views/tabs/text/text_pane.h"

#include <QClipboard>
#include <QHelpEvent>
#include <QLineEdit>
#include <QMenu>
#include <QTableView>
#include <QToolButton>
#include <QToolTip>

using namespace irscope;
using namespace irscope::test;

namespace {

QString caseFile(const QString &name) {
    return source("tests/cases/inputs/" + name + ".ll");
}

/// Where the n-th `text` on the page starts.
QPoint pointOf(const TextPane &pane, const QString &text, int n = 0) {
    const TextLayout::TextPosition spot = pane.textLayout().find(text).at(n);
    const TextViewport frame = pane.textViewport();
    const int column = spot.column + TextViewport::indentOf(pane.textLayout().cell(spot.row, spot.side));
    return QPointF(frame.left(spot.side, column) + 2,
                   frame.top(pane.textLayout().visibleIndexOf(spot.row)) + 6)
        .toPoint();
}

int folds(const TextPane &pane) {
    return int(std::ranges::count_if(pane.textLayout().visibleRows(), &TextLayout::VisibleRow::hidden));
}

QString tipAt(TextPane &pane, QPoint point) {
    QHelpEvent hover(QEvent::ToolTip, point, pane.viewport()->mapToGlobal(point));
    QApplication::sendEvent(pane.viewport(), &hover);
    return QToolTip::text();
}

/// Ticks or unticks an entry of the Show menu, by its letter.
void toggleShown(Driver &user, Qt::Key letter) {
    auto *button = user.find<QToolButton>("shownInText");
    QTimer::singleShot(0, button, [&] { QTest::keyClick(button->menu(), letter); });
    QTest::mouseClick(button, Qt::LeftButton);
    user.window->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(user.window.get()));
    user.settle();
}

/// Each remark that is on the page, after the line that it is under.
QStringList remarksOn(const TextLayout &sheet) {
    QStringList shown;
    for (const TextLayout::VisibleRow &slot : sheet.visibleRows()) {
        const RemarkRow *remark = slot.hidden > 0 ? nullptr : sheet.remarkAt(slot.row);
        if (!remark)
            continue;
        int above = slot.row;
        while (!sheet.cell(above, remark->side).line)
            --above;
        shown << QString::fromStdString(flattened(sheet.cell(above, remark->side).line->text)) + " | " +
                     remark->label;
    }
    return shown;
}

QString withCalls() {
    QByteArray text = "define i32 @small(i32 %x) {\n  ret i32 %x\n}\n"
                      "define i32 @\"<b>\"(i32 %x) noinline {\n  ret i32 %x\n}\n"
                      "define i32 @refused(i32 %v0) {\n";
    for (int i = 0; i < 200; ++i)
        text += QStringLiteral("  %v%2 = mul i32 %v%1, 3\n").arg(i).arg(i + 1).toUtf8();
    return writeScratch("calls.ll", text + "  %kept = call i32 @\"<b>\"(i32 %v200)\n  ret i32 %kept\n}\n"
                                           "define i32 @taken(i32 %x) {\n  %gone = call i32 @small(i32 %x)\n"
                                           "  ret i32 %gone\n}\n");
}

} // namespace

class TextTest : public QObject {
    Q_OBJECT

private slots:
    void unchangedStretchesFoldAndOpen() {
        Driver user(optionsFor(caseFile("unnamed-values-renumbered"), "dce"));
        auto *pane = user.find<TextPane>();
        QCOMPARE(std::ranges::count_if(pane->textLayout().rows(), &Row::differs), 1);
        QCOMPARE(folds(*pane), 1);
        QTest::mouseClick(pane->viewport(), Qt::LeftButton, {}, pointOf(*pane, "phi"));
        QCOMPARE(folds(*pane), 0);
        QCOMPARE(pane->textLayout().sides(), 2);
        user.click("unified");
        QCOMPARE(pane->textLayout().sides(), 1);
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
        const auto highlighted = [&](const QString &text) {
            const QRect area(pointOf(*pane, text), QSize(12, 6));
            return before.copy(area) != after.copy(area);
        };
        QVERIFY(highlighted("%i.next = add") && highlighted("%i.next, %body") && highlighted("%i.next, %n"));
        QVERIFY(!highlighted("%slot = ") && !highlighted("%i = phi"));
    }

    void aMoveHasTwoEnds() {
        Driver user(optionsFor(caseFile("loop-pass-changes-outside-loop"), "licm"));
        const TextLayout &sheet = user.find<TextPane>()->textLayout();
        QCOMPARE(sheet.moves().size(), 1);
        const auto [from, to] = sheet.moves().front();
        QVERIFY(to < from && sheet.cell(from, 0).text() == "  %area = mul i32 %a, %b" &&
                sheet.cell(to, 1).text() == sheet.cell(from, 0).text());
    }

    void textIsCopiedWithoutSignsOrWrapping() {
        Driver user(optionsFor(source("resources/examples/tour.c")));
        auto *pane = user.find<TextPane>();
        QVERIFY(std::ranges::any_of(pane->textLayout().rows(), &Row::continues));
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
        const auto textBefore = [&] {
            return QString::fromStdString(textOf(user.find<TextPane>()->textLayout().comparison()->before));
        };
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
        const Row &gone = *std::ranges::find_if(pane->textLayout().rows(), &Row::differs);
        QVERIFY(gone.left.mark == LineChange::Removed &&
                gone.left.text().starts_with("define internal i32 @triple"));
    }

    void aMissedRemarkShowsUnderItsInstructionThoughNothingChanged() {
        Driver user(optionsFor(withCalls(), "cgscc(inline)"));
        user.chooseFunction("refused");
        auto *pane = user.find<TextPane>();
        QCOMPARE(remarksOn(pane->textLayout()), QStringList());
        QTest::mouseClick(user.find<QAbstractButton>("listMissed"), Qt::LeftButton, {}, {8, 8});
        user.press(Qt::Key_Down);
        QVERIFY(!pane->textLayout().comparison()->differs);
        const QString said = "Missed: '<b>' not inlined into 'refused' because it should never be inlined";
        QCOMPARE(remarksOn(pane->textLayout()).size(), 1);
        QVERIFY(remarksOn(pane->textLayout())
                    .front()
                    .startsWith("%kept = call i32 @\"<b>\"(i32 %v200) | " + said));
        const QPoint remark = pointOf(*pane, "call i32") + QPoint(0, int(pane->textViewport().style.height));
        QVERIFY(pane->viewport()->rect().contains(remark));
        QVERIFY(tipAt(*pane, remark).contains(said.toHtmlEscaped()));
        toggleShown(user, Qt::Key_R);
        QCOMPARE(remarksOn(pane->textLayout()), QStringList());
    }

    void aRemarkOnADeletedInstructionIsOnTheSideBefore() {
        Driver user(optionsFor(withCalls(), "cgscc(inline)"));
        user.chooseFunction("taken");
        user.press(Qt::Key_Down);
        const TextLayout &sheet = user.find<TextPane>()->textLayout();
        for (int layout = 0; layout < 2; ++layout) {
            QCOMPARE(remarksOn(sheet).size(), 1);
            QVERIFY(remarksOn(sheet).front().startsWith(
                "%gone = call i32 @small(i32 %x) | Done: 'small' inlined into 'taken'"));
            user.click("unified");
        }
    }

    void aRemarkFallsBackOnItsBlockAndThenItsFunction() {
        Driver user(optionsFor(caseFile("loop-pass-changes-outside-loop"), ""));
        const auto comparison = user.window->selection.comparison();
        const ValueId function = user.window->selection.function();
        const ValueId body = std::ranges::find(comparison->after.blocks, "body", &ListedBlock::name)->id;
        const ValueId unknown{999'999};
        std::vector<Remark> remarks = {
            {.message = "a", .functionId = function, .block = body, .instruction = unknown},
            {.message = "b", .functionId = function, .block = unknown},
            {.message = "b", .functionId = function},
            {.message = "of another function", .functionId = unknown, .block = body}};
        const QStringList shown = remarksOn(TextLayout(comparison, {}, remarks, function));
        QCOMPARE(shown.size(), 2);
        QVERIFY(shown[0].startsWith("define ") && shown[0].endsWith(" | 2× Done: b"));
        QVERIFY(shown[1].startsWith("body:") && shown[1].endsWith(" | Done: a"));
        for (int i = 0; i < 100; ++i)
            remarks.push_back({.message = std::to_string(i), .functionId = function, .block = body});
        QVERIFY(
            remarksOn(TextLayout(comparison, {}, remarks, function)).back().endsWith("and 97 more remarks"));
    }

    void aChangeThatIsHiddenIsNoChange() {
        RunOptions options =
            optionsFor(source("resources/examples/tour.c"), "function(sroa),strip-nonlinetable-debuginfo");
        options.settings.compilerFlags = {"-g"};
        Driver user(options);
        user.press(Qt::Key_Down);
        const TextLayout &sheet = user.find<TextPane>()->textLayout();
        QVERIFY(user.textAfter().contains("#dbg_value") && user.textAfter().contains("!tbaa"));
        user.press(Qt::Key_Down);
        QCOMPARE(user.currentPass(), "strip-nonlinetable-debuginfo");
        const auto marked = [&](LineChange mark) {
            return std::ranges::count(sheet.comparison()->entries, mark, &Comparison::Entry::mark);
        };
        QVERIFY(marked(LineChange::Removed) > 0 && marked(LineChange::Changed) > 0);
        toggleShown(user, Qt::Key_D);
        QVERIFY(marked(LineChange::Removed) == 0 && marked(LineChange::Changed) > 0);
        toggleShown(user, Qt::Key_M);
        QVERIFY(!sheet.comparison()->differs);
        QVERIFY(!user.textAfter().contains('!'));
        user.press(Qt::Key_Up);
        QVERIFY(marked(LineChange::Changed) > 0 && !user.textAfter().contains("#dbg_"));
        user.chooseFunction("[module]");
        QVERIFY(user.textAfter().contains("@amplify") && !user.textAfter().contains('!'));
        toggleShown(user, Qt::Key_M);
        QVERIFY(user.textAfter().contains("!llvm.module.flags"));
    }

    void aClickInTheBlameGutterGoesToTheStep() {
        Driver user(optionsFor(caseFile("loop-pass-changes-outside-loop"), "licm,instnamer"));
        auto *pane = user.find<TextPane>();
        user.click("unified");
        user.click("blame");
        const auto gutterOf = [&](const QString &text) {
            return QPoint(int(pane->textViewport().blameColumn().center().x()), pointOf(*pane, text).y());
        };
        QVERIFY(tipAt(*pane, gutterOf("%area = "))
                    .contains(QRegularExpression("In the input\nLast moved by step \\d+ \\(licm\\)")));
        QTest::mouseClick(pane->viewport(), Qt::LeftButton, {}, gutterOf("%area = "));
        QCOMPARE(user.currentPass(), "licm");
        const TextLayout &sheet = pane->textLayout();
        QCOMPARE(sheet.cell(sheet.rowOf(user.window->selection.value()), 0).mark, LineChange::MovedTo);
        QTest::mouseClick(pane->viewport(), Qt::LeftButton, {}, gutterOf("define "));
        QCOMPARE(user.window->selection.step(), StepIndex::Input);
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
