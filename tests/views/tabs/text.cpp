/// The Diff tab, through the real window.
#include "driver.h"
#include "shell/text_spy.h"
#include "views/tabs/text/text_pane.h"

#include <QAccessible>
#include <QClipboard>
#include <QHelpEvent>
#include <QLineEdit>
#include <QMenu>
#include <QTableView>
#include <QTextDocumentFragment>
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
    const int column = spot.column + pane.textLayout().cell(spot.row, spot.side).indent;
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
    user.activate();
    user.settle();
}

/// Each remark that is on the page, after the line that it is under.
QStringList remarksOn(const TextLayout &sheet) {
    QStringList shown;
    for (const TextLayout::VisibleRow &slot : sheet.visibleRows()) {
        const RemarkRow *remark = slot.hidden > 0 ? nullptr : sheet.remarkAt(slot.row);
        if (!remark || !remark->isFirst)
            continue;
        int above = slot.row;
        while (!sheet.cell(above, remark->side).line)
            --above;
        shown << QString::fromStdString(flattened(sheet.cell(above, remark->side).line->text)) + " | " +
                     remark->label;
    }
    return shown;
}

QString shownAfter(const TextPane &pane) {
    return QString::fromStdString(textOf(pane.textLayout().comparison()->after));
}

/// A function that is longer than the window, whose first instruction is dead.
QString withLongFunction() {
    QByteArray text = "define i32 @long(i32 %v0) {\n  %dead = xor i32 %v0, 1\n";
    for (int i = 0; i < 200; ++i)
        text += QStringLiteral("  %v%2 = mul i32 %v%1, 3\n").arg(i).arg(i + 1).toUtf8();
    return writeScratch("long.ll",
                        text + "  %a = ashr i32 %v200, 1\n  %b = ashr i32 %a, 1\n  ret i32 %b\n}\n");
}

/// The mangled names that the widget draws, that its lists hold, or that open one of its tooltips.
QStringList mangledIn(QWidget &widget) {
    static const QRegularExpression mangled(R"(_Z[A-Z0-9]|_R[NI]|\$(LT|u\d)|\bh[0-9a-f]{16})");
    const auto firstLine = [](const QString &tip) {
        return QTextDocumentFragment::fromHtml(tip).toPlainText().section('\n', 0, 0);
    };
    QStringList texts{widget.windowTitle()};
    for (const DrawnText &drawn : textsOf(widget))
        texts << drawn.text;
    for (const QWidget *child : widget.findChildren<QWidget *>()) {
        texts << firstLine(child->toolTip());
        const auto *list = qobject_cast<const QAbstractItemView *>(child);
        for (int row = 0; list && list->isVisible() && row < list->model()->rowCount(); ++row)
            texts << list->model()->index(row, 0).data().toString()
                  << firstLine(list->model()->index(row, 0).data(Qt::ToolTipRole).toString());
    }
    return texts.filter(mangled);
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
    void unchangedStretchesFoldOnlyBeyondTheRoom() {
        Driver user(optionsFor(withLongFunction(), "dce"));
        auto *pane = user.find<TextPane>();
        QCOMPARE(std::ranges::count_if(pane->textLayout().rows(), &Row::differs), 1);
        QCOMPARE(folds(*pane), 1);
        const int room = pane->textViewport().slotsInView();
        QCOMPARE(std::ssize(pane->textLayout().visibleRows()), room);
        QTest::mouseClick(pane->viewport(), Qt::LeftButton, {}, pointOf(*pane, "ashr"));
        QCOMPARE(folds(*pane), 0);
        user.click("sideBySide");
        QCOMPARE(folds(*pane), 1);
        toggleShown(user, Qt::Key_F);
        QCOMPARE(folds(*pane), 0);

        Driver second(optionsFor(caseFile("unnamed-values-renumbered"), "dce"));
        QCOMPARE(folds(*second.find<TextPane>()), 0);
    }

    void columnsNeedRoomAndContent() {
        Driver user(optionsFor(caseFile("unnamed-values-renumbered"), "dce"));
        const TextLayout &layout = user.find<TextPane>()->textLayout();
        QCOMPARE(layout.sides(), 1); // Nothing is opposite the deleted line.
        user.click("sideBySide");
        QCOMPARE(layout.sides(), 2);
        user.click("unified");
        QCOMPARE(layout.sides(), 1);

        Driver second(optionsFor(caseFile("loop-pass-changes-outside-loop"), "licm"));
        const auto moved = second.window->selection.comparison();
        QCOMPARE(TextLayout(moved, {.columns = {140, 70}}).sides(), 2);
        QCOMPARE(TextLayout(moved, {.columns = {50, 25}}).sides(), 1);
    }

    void findReachesIntoFolds() {
        Driver user(optionsFor(withLongFunction(), "dce"));
        auto *pane = user.find<TextPane>();
        user.click("sideBySide");
        QCOMPARE(folds(*pane), 1);
        user.press(QKeySequence::Find);
        QTest::keyClicks(user.window->focusWidget(), "%B = ASHR");
        QCOMPARE(folds(*pane), 0);
        QCOMPARE(user.find<QAction>("matches")->text(), "1 of 2");
        user.press(Qt::Key_Return);
        QCOMPARE(user.find<QAction>("matches")->text(), "2 of 2");
        user.press(Qt::Key_Escape);
        user.press(QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "%b = ashr");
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
        user.press(Qt::Key_F9);
        user.click("sideBySide");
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
            return QString::fromStdString(textOf(user.find<TextPane>()->exactComparison()->before));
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
        user.chooseInPassMenu("listMissed");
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
        for (const char *layout : {"sideBySide", "unified"}) {
            user.click(layout);
            QCOMPARE(remarksOn(sheet).size(), 1);
            QVERIFY(remarksOn(sheet).front().startsWith(
                "%gone = call i32 @small(i32 %x) | Done: 'small' inlined into 'taken'"));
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

        const QString words = QString("because ").repeated(20).trimmed();
        const TextLayout narrow(
            comparison, {.columns = {40, 20}},
            std::vector<Remark>{{.message = words.toStdString(), .functionId = function}});
        QStringList rows;
        for (int row = 0; row < std::ssize(narrow.rows()); ++row)
            if (const RemarkRow *remark = narrow.remarkAt(row))
                rows << remark->text;
        QVERIFY(rows.size() > 2);
        QCOMPARE(rows.join(' '), "Done: " + words);
    }

    void debugInformationShowsWhenNothingElseChanged() {
        RunOptions options =
            optionsFor(source("resources/examples/tour.c"), "function(sroa),strip-nonlinetable-debuginfo");
        options.settings.compilerFlags = {"-g"};
        Driver user(options);
        user.press(Qt::Key_Down);
        const TextPane &pane = *user.find<TextPane>();
        QVERIFY(user.textAfter().contains("#dbg_value") && user.textAfter().contains("!tbaa"));
        QVERIFY(!shownAfter(pane).contains(QRegularExpression("[#!]|noundef")));
        for (const auto &[letter, word] :
             {std::pair(Qt::Key_D, "#dbg_value"), {Qt::Key_M, "!tbaa"}, {Qt::Key_A, "noundef"}}) {
            toggleShown(user, letter);
            QVERIFY(shownAfter(pane).contains(word));
            toggleShown(user, letter);
            QVERIFY(!shownAfter(pane).contains(word));
        }
        user.press(Qt::Key_Down);
        QCOMPARE(user.currentPass(), "strip-nonlinetable-debuginfo");
        const QString before = QString::fromStdString(textOf(pane.textLayout().comparison()->before));
        QVERIFY(before.contains("#dbg_value") && before.contains("!dbg") && !before.contains("!tbaa"));
        user.press(Qt::Key_Up);
        user.chooseFunction("[module]");
        QVERIFY(shownAfter(pane).contains("@amplify") && !shownAfter(pane).contains('!'));
        toggleShown(user, Qt::Key_M);
        QVERIFY(shownAfter(pane).contains("!llvm.module.flags"));
    }

    void oneKeyShowsTheExactTextAndHoverExplains() {
        Driver user(
            optionsFor(writeScratch("mangled.ll",
                                    "define i32 @_ZN2ns5outerEi(i32 noundef %x) {\n  %y = add nsw i32 %x, 1\n"
                                    "  %z = call i32 @_ZN2ns5innerEi(i32 %y)\n  ret i32 %z\n}\n"
                                    "define i32 @_ZN2ns5innerEi(i32 %x) {\n  ret i32 %x\n}\n"),
                       ""));
        auto *pane = user.find<TextPane>();
        QVERIFY(shownAfter(*pane).startsWith("define i32 @ns::outer(i32 %x) {"));
        QVERIFY(tipAt(*pane, pointOf(*pane, "inner")).contains(">ns::inner(int)\n@_ZN2ns5innerEi<"));
        QVERIFY(tipAt(*pane, pointOf(*pane, "nsw")).contains("No signed wrap"));
        QCOMPARE(pointOf(*pane, "_ZN2ns5innerEi"), pointOf(*pane, "@ns::inner"));
        user.press(Qt::Key_F9);
        QCOMPARE(shownAfter(*pane), user.textAfter());
        QVERIFY(Appearance().readable() == ReadableOptions()); // It is remembered.
        user.press(Qt::Key_F9);
        QTest::mouseDClick(pane->viewport(), Qt::LeftButton, {}, pointOf(*pane, "inner"));
        QVERIFY(shownAfter(*pane).startsWith("define i32 @ns::inner("));
    }

    void noMangledNameIsOnScreen_data() {
        QTest::addColumn<QString>("file");
        QTest::newRow("C++") << source("tests/cases/sources/counts.cpp");
        QTest::newRow("Rust, legacy") << source("tests/cases/sources/iterators-legacy.ll");
        QTest::newRow("Rust, v0") << source("tests/cases/sources/iterators-v0.ll");
    }

    void noMangledNameIsOnScreen() {
        QFETCH(QString, file);
        RunOptions options = optionsFor(file);
        options.settings.target.name = Target::native;
        if (file.endsWith(".cpp"))
            options.settings.compilerFlags = {"-g"};
        Driver user(options);
        Selection &selection = user.window->selection;
        const Trace &trace = selection.trace();
        user.window->showPane("totalsPane");
        QStringList found = mangledIn(*user.openFunctions()->window());
        user.press(Qt::Key_Escape);
        const auto look = [&] {
            for (const char *view : {"result", "cfg", "resources", "memory", "text"}) {
                user.window->showView(view);
                user.settle();
                for (const QString &text : mangledIn(*user.window))
                    found << view + (": " + text);
            }
        };
        const ValueId function = selection.function();
        look();
        // The last step of each of these passes that changed the function, with the history of its first
        // instruction.
        std::map<std::string, StepIndex> steps{{"input", {}}};
        for (const Trace::Change &change : trace.history(function))
            if (const std::string &pass = trace[trace[change.step].start.pass];
                pass == "inline" || pass == "greedy" || pass.ends_with("asm-printer"))
                steps[pass] = change.step;
        QCOMPARE(steps.size(), 4);
        for (const auto &[pass, step] : steps) {
            selection.goTo(step);
            const Listing &code = selection.comparison()->after;
            const Line &line = *std::ranges::find(code.lines, LineKind::Instruction, &Line::kind);
            selection.focus(line.block, line.value);
            look();
        }
        selection.goTo(StepIndex::Input);
        selection.setFunction(ValueId::None);
        look();
        found.removeDuplicates();
        QCOMPARE(found.join('\n'), QString());
        user.window->appearance.exactTextAction()->trigger();
        user.settle();
        QVERIFY(!mangledIn(*user.window).isEmpty());
    }

    void beforeNamesTheLastChangeOfTheFunction() {
        Driver user(optionsFor(caseFile("unnamed-values-renumbered"), "dce,no-op-function,instnamer"));
        Selection &selection = user.window->selection;
        user.press(Qt::Key_Down);
        QCOMPARE(selection.titleOf(selection.before()), "the input");
        user.press(Qt::Key_Down);
        QCOMPARE(selection.titleOf(selection.after()), "step 3 (instnamer)");
        QCOMPARE(selection.titleOf(selection.before()), "step 1 (dce)");
    }

    void aScreenReaderHearsEachLineAndItsChange() {
        Driver user(optionsFor(caseFile("unnamed-values-renumbered"), "dce"));
        auto *pane = user.find<TextPane>();
        const QAccessibleInterface &list = *QAccessible::queryAccessibleInterface(pane);
        QCOMPARE(list.childCount(), std::ssize(pane->exactComparison()->entries));
        QCOMPARE(list.child(1)->text(QAccessible::Name), "Removed: %3.old = xor i32 %0, 99");
        QCOMPARE(list.child(2)->text(QAccessible::Name), "%3 = add i32 %0, %1");
        QVERIFY(list.child(2)->rect().contains(pane->viewport()->mapToGlobal(pointOf(*pane, "add i32"))));
        list.child(2)->actionInterface()->doAction(QAccessibleActionInterface::pressAction());
        QCOMPARE(user.window->selection.value(), pane->exactComparison()->after.lines[1].value);
        pane->setFocus();
        user.press(Qt::CTRL | Qt::Key_Down);
        QCOMPARE(list.focusChild(), list.child(3));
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
        const QModelIndex row = user.openFunctions()->currentIndex();
        QCOMPARE(row.data(), name);
        QVERIFY(row.data(Qt::ToolTipRole).toString().contains(name.toHtmlEscaped()));
        QVERIFY(user.find<QWidget>("details")->property("plainText").toString().contains("Changed " + name));
    }
};

QTEST_MAIN(TextTest)
#include "text.moc"
