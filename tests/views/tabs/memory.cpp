/// The Memory tab in the real window, driven by key and mouse events.
#include "driver.h"
#include "views/tabs/memory/memory_pane.h"
#include "views/tabs/memory/memory_view.h"

#include <QAccessible>
#include <QLabel>
#include <QLineEdit>

using namespace irscope;

namespace {

struct Window : test::Driver {
    explicit Window(const QString &file, const std::string &passes = "")
        : Driver(test::optionsFor(file, passes)) {
        static_cast<Workbench &>(*window).showView("memory");
        settle();
    }

    [[nodiscard]] QStringList titles() const {
        QStringList titles;
        for (const MemoryRow &row : pane.chartLayout()->rows)
            titles << row.title;
        return titles;
    }

    /// On a row's name, or at a place on its axis.
    [[nodiscard]] QPointF at(const QString &title, std::optional<double> place = {}) const {
        return {place ? pane.chartLayout()->xOf(*place) : pane.visible().left() + 40,
                pane.chartLayout()->topOf(static_cast<int>(titles().indexOf(title))) +
                    MemoryChartLayout::rowHeight / 2};
    }

    void clickAt(QPointF point) {
        QTest::mouseClick(&pane, Qt::LeftButton, {}, pane.toScreen(point).toPoint());
    }

    [[nodiscard]] QString selectedLine() const {
        for (const Line &line : window->selection.comparison()->after.lines)
            if (line.value == window->selection.value())
                return QString::fromStdString(flattened(line.text));
        return {};
    }

    [[nodiscard]] QString selectedTitle() const { return titles().value(pane.selectedRow()); }

    MemoryView &view = *find<MemoryView>();
    MemoryPane &pane = *static_cast<MemoryPane *>(find<Canvas>("memoryChart"));
};

QString lowered() {
    return test::source("tests/cases/memory/lowered.ll");
}

/// Each block holds one buffer, of which sroa promotes all but every tenth.
QString large() {
    QString allocas, blocks;
    for (int i = 0; i < 400; ++i) {
        allocas += QStringLiteral("%v%1 = alloca [%2 x i8]\n").arg(i).arg(i + 1);
        blocks += QStringLiteral("br label %b%1\nb%1:\ncall void @llvm.lifetime.start.p0(ptr %v%1)\n%2\n"
                                 "call void @llvm.lifetime.end.p0(ptr %v%1)\n")
                      .arg(QString::number(i),
                           i % 10 == 0 ? QStringLiteral("call void @use(ptr %v%1)").arg(i) : "");
    }
    return test::writeScratch(
        "large.ll",
        ("declare void @use(ptr)\ndefine void @f() {\n" + allocas + blocks + "ret void\n}\n").toUtf8());
}

} // namespace

class ViewTest : public QObject {
    Q_OBJECT

private slots:
    void buffersOfOneSlotShareALane() {
        const Window window(lowered());
        QCOMPARE(window.titles(),
                 (QStringList{"Heap (1)", "image", "Pseudostack (2)", "slot 1", "row", "column", "Stack (3)",
                              "plain", "slot 0", "blur_x", "<b>blur_y & \"co\"", "Register (1)", "sum"}));
        QVERIFY(window.pane.describe(window.at("image")).contains("Heap: over the stack limit"));
        const QString tip = window.pane.describe(window.at("slot 0", 1.5));
        QVERIFY2(tip.startsWith("blur_x: 4,096 B") && tip.contains("shared with <b>blur_y") &&
                     tip.endsWith("Block across"),
                 qPrintable(tip));
    }

    void screenReadersGetTheRows() {
        const Window window(lowered());
        const QAccessibleInterface *list = QAccessible::queryAccessibleInterface(&window.pane);
        QCOMPARE(list->childCount(), window.titles().size());
        QVERIFY(list->child(1)->text(QAccessible::Name).startsWith("image"));
        QVERIFY(list->child(1)->text(QAccessible::Description).contains("Heap: over the stack limit"));
    }

    void theSelectionIsSharedBothWays() {
        Window window(lowered());
        window.clickAt(window.at("plain"));
        QVERIFY(window.selectedLine().startsWith("%plain = alloca"));
        window.clickAt(window.at("slot 0", 1 + 2.0 / 3));
        QVERIFY(window.selectedLine().startsWith("call void @llvm.lifetime.end"));
        QCOMPARE(window.selectedTitle(), "blur_x");

        Selection &selection = window.window->selection;
        for (const Line &line : selection.comparison()->after.lines)
            if (line.text.find("@irscope_free") != std::string::npos)
                selection.focus(line.block, line.value);
        QCOMPARE(window.selectedTitle(), "image");

        window.clickAt(window.at("row"));
        QTest::mouseDClick(&window.pane, Qt::LeftButton, {},
                           window.pane.toScreen(window.at("row")).toPoint());
        QVERIFY(!window.view.isVisible());
        QVERIFY(window.selectedLine().startsWith("%row = "));
    }

    void findGoesFromBufferToBufferAndThenToBlocks() {
        Window window(lowered());
        window.press(QKeySequence::Find);
        auto *field = window.find<QLineEdit>("findBuffer");
        QVERIFY(field->hasFocus());
        QTest::keyClicks(field, "BLUR");
        QCOMPARE(window.selectedTitle(), "blur_x");
        QTest::keyClick(field, Qt::Key_Return);
        QCOMPARE(window.selectedTitle(), "<b>blur_y & \"co\"");
        window.enter(field, "%down");
        QCOMPARE(window.window->selection.block(), window.pane.chartLayout()->chart.columns[3].id);
    }

    void aLargeFrameScrollsUnderItsHeader() {
        Window window(large(), "sroa");
        QCOMPARE(window.find<QLabel>("memorySummary")->text(),
                 "Stack: 80,200 B → 7,840 B (−72,360 B) in 40 slots, at most 391 B live at once");
        QCOMPARE(window.titles().filter("("), (QStringList{"Stack (40)", "Gone (360)"}));
        QVERIFY(window.pane.chartLayout()->size.width() <= window.pane.width());

        window.click("wideBlocks");
        QCOMPARE(window.pane.chartLayout()->labelledColumns.size(), 401U);
        window.enter(window.find<QLineEdit>("findBuffer"), "v399");
        QVERIFY(window.pane.visible().contains(window.at("v399", 400.5)));
        QVERIFY(window.pane.describe(window.at("v399")).contains("Promoted to registers by sroa (step 1)"));
        window.pane.setFocus();
        window.press(Qt::Key_PageDown);
        QVERIFY(window.pane.visible().bottom() <= window.pane.chartLayout()->size.height() + 1);
        window.press(Qt::Key_0);
        QCOMPARE(window.pane.visible().topLeft(), QPointF());

        window.click("largestFirst");
        QCOMPARE(window.titles().at(1), "v390");
        window.click("onlyChangedBuffers");
        QCOMPARE(window.titles().filter("("), QStringList{"Gone (360)"});
        window.click("memoryChanges");
        QCOMPARE(window.titles().filter("("), QStringList{"Stack (40)"});
    }

    void thePictureCanBeSaved() {
        Window window(lowered());
        window.click("exportMemory");
        window.answer(test::scratch("memory.svg"));
        QVERIFY(test::readFile(test::scratch("memory.svg")).contains("blur_x"));
    }

    void whatHasNoBuffersShowsNoChart() {
        Window spirv(test::source("tests/cases/inputs/switch-64-bit.spvasm"));
        QVERIFY(!spirv.pane.chartLayout());
        spirv.click("exportMemory");
        QCOMPARE(spirv.message(), "Error: There is no graph to export.");
    }
};

QTEST_MAIN(ViewTest)
#include "memory.moc"
