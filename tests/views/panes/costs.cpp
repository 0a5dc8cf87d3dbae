/// Costs, spills, register pressure and ablation, through the real window.
#include "pipeline/edit.h"
#include "support/cli.h"
#include "syntax/machine_text.h"
#include "tabs/result_user.h"
#include "views/panes/timeline/timeline.h"

#include <QComboBox>

using namespace irscope;
using namespace irscope::test;

namespace {

void clickRow(Driver &user, QTreeWidget *table, const QString &text) {
    const QTreeWidgetItem *row = table->findItems(text, Qt::MatchContains).value(0);
    QVERIFY2(row, qPrintable(text));
    table->scrollToItem(row);
    clickItem(row);
    user.settle();
}

} // namespace

class CostsTest : public QObject {
    Q_OBJECT

    const QString sum_ = source("tests/cases/why/sum.c");
    const QString spills_ = source("tests/cases/why/spills.c");

    [[nodiscard]] int bytesWith(const QStringList &options) const {
        return cliJson(QStringList{"cost", sum_, "--function=total", "--target", x86} + options)["bytes"]
            .toInt();
    }

private slots:
    void theAssemblyHasBytesAndBottlenecks() {
        ResultUser user(sum_);
        QStringList notes;
        for (int line = 0; line < std::ssize(user.assembly->code().lines); ++line)
            if (user.assembly->notes().contains(line))
                notes << user.assembly->notes()[line].text;
        QCOMPARE(notes.size(), 3);
        QCOMPARE(notes[0], QString::number(bytesWith({})) + " bytes");
        QVERIFY2(notes[1].startsWith("≈") && notes[1].contains("Port"), qPrintable(notes[1]));
    }

    void anUntickSaysWhatItCosts() {
        ResultUser user(sum_);
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_B);
        user.tickChange("loop-vectorize");
        const int bytes = bytesWith({"--disable=loop-vectorize"});
        const QString change = QString::number(bytes - bytesWith({})).replace('-', "−");
        const QString said = user.find<Timeline>()->accessibleDescription();
        QVERIFY2(said.contains(QRegularExpression(change + " bytes, [1-9][.0-9]* times the cycles")),
                 qPrintable(said));
        user.investigate("Cost in bytes and cycles");
        QCOMPARE(user.find<QTreeWidget>("costs")->topLevelItem(0)->text(1),
                 QStringLiteral("%1 (%2)").arg(bytes).arg(change));
    }

    void theTimelineAndThePaneMeasureEachStep() {
        ResultUser user(sum_);
        auto *timeline = user.find<Timeline>();
        QTest::mouseClick(timeline, Qt::LeftButton, {}, {20, 25});
        QMenu &menu = timeline->figures().menu();
        clickItem(menu, user.find<QAction>("timeline_bytes"));
        user.investigate("Cost in bytes and cycles");
        const Selection &selection = user.window->selection;
        for (const char *pass : {"sroa", "loop-vectorize"}) {
            user.clickChange(pass);
            const int bytes = bytesWith({"--step", QString::number(number(selection.step()))});
            QCOMPARE(timeline->figures().at(CostSide::Run, selection.function(), selection.step()), bytes);
            QCOMPARE(user.find<QTreeWidget>("costs")->currentItem()->text(1), QString::number(bytes));
        }
        QCOMPARE(timeline->figures().at(CostSide::Run, selection.function(), selection.reached()),
                 bytesWith({}));
    }

    void aSpillLeadsToItsVariable() {
        ResultUser user(spills_);
        auto *page = user.find<QTextBrowser>("analysis");
        user.clickCode(user.assembly, "8(%rsp), %xmm1");
        QVERIFY2(page->toPlainText().contains(QRegularExpression("Spills or reloads\nThe variable a, in %")),
                 qPrintable(page->toPlainText()));
        user.investigate("Cost in bytes and cycles");
        auto *details = user.find<QTextBrowser>("costDetails");
        QCOMPARE(details->toPlainText().count("The variable"), 3);
        user.clickLink("%mul7", details);
        QVERIFY(!isMachineCode(user.window->selection.comparison()->after.language));
        const std::vector<LinkedLine> &lines = user.ir->code().lines;
        const auto selected = std::ranges::find(lines, user.window->selection.value(),
                                                [](const LinkedLine &one) { return one.line.value; });
        QVERIFY(selected != lines.end() && selected->line.text.starts_with("  %mul7 = "));
    }

    void aVirtualRegisterIsAValue() {
        ResultUser user(spills_);
        user.clickChange("register-coalescer");
        QPoint point = ResultUser::pointOf(user.ir, "ADDSDrr");
        const Selection &selection = user.window->selection;
        for (point.setX(0); point.x() < user.ir->width() && !isRegister(selection.value()); point.rx() += 7)
            QTest::mouseClick(user.ir->viewport(), Qt::LeftButton, {}, point);
        user.investigate("Register pressure");
        QVERIFY(user.find<QTextBrowser>("analysis")
                    ->toPlainText()
                    .contains(QRegularExpression("The variable [ab], in(.|\n)*Live range")));
        QCOMPARE(user.find<QWidget>("pressure")->accessibleDescription().section(": up to", 0, 0),
                 "floating-point and vector");
        user.investigate("History of this value");
        QVERIFY(user.find<QTextBrowser>("history")->toPlainText().contains("spilled"));
        QTest::mouseClick(user.find<QWidget>("pressure"), Qt::LeftButton);
        QVERIFY(selection.value() != ValueId::None && !isRegister(selection.value()));
    }

    void passesAreRankedAndAClickLeavesOneOut() {
        ResultUser user(sum_);
        user.investigate("Which passes matter");
        auto *table = user.find<QTreeWidget>("ablation");
        const QString first = table->topLevelItem(1)->text(0);
        QCOMPARE(
            first,
            cliJson({"ablate", sum_, "--metric=bytes", "--target", x86})["passes"][0][u"pass"].toString());
        QVERIFY(user.find<QLabel>("ablationStatus")->text().startsWith(first + " costs the most bytes."));
        const auto unticked = [&] {
            QSet<QString> names;
            forEachNode(user.window->document.settings().pipeline.passes, [&](const PassNode &node) {
                if (!node.enabled)
                    names << QString::fromStdString(node.name);
            });
            return names;
        };
        clickRow(user, table, first);
        QCOMPARE(unticked(), QSet{first});
        clickRow(user, table, "loop-vectorize");
        QCOMPARE(unticked(), QSet<QString>{"loop-vectorize"});
        clickRow(user, table, "all passes");
        QVERIFY(unticked().isEmpty());

        auto *button = user.find<QPushButton>("ablate");
        QTest::mouseClick(button, Qt::LeftButton);
        QCOMPARE(button->text(), "Cancel");
        QTest::mouseClick(button, Qt::LeftButton);
        QCOMPARE(user.find<QLabel>("ablationStatus")->text(), "Cancelled.");
    }

    void aStepListsWhatDependsOnIt() {
        ResultUser user(sum_);
        user.clickChange("inline");
        user.investigate("What depends on this step");
        clickRow(user, user.find<QTreeWidget>("ablation"), "loop-vectorize");
        QCOMPARE(user.currentPass(), "loop-vectorize");
    }

    void aMirFileOpensAsMachineCode() {
        const QByteArray ir = run(llvmTool("clang"), {"-O2", "-S", "-emit-llvm", spills_, "-o", "-"}).out;
        ResultUser user(
            writeScratch("a.mir", run(llvmTool("llc"), {"-stop-before=greedy", "-o", "-"}, ir).out), "");
        QVERIFY(user.message().contains("-start-before=greedy"));
        user.clickChange("greedy");
        QVERIFY(user.textAfter().contains("%stack.0"));
        user.investigate("Cost in bytes and cycles");
        QCOMPARE(user.find<QTreeWidget>("costs")->topLevelItem(0)->text(3), "3");
    }
};

QTEST_MAIN(CostsTest)
#include "costs.moc"
