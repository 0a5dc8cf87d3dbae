/// Comparing with a baseline in the real window.
#include "analysis/diff/structure.h"
#include "driver.h"
#include "views/panes/functions/function_model.h"
#include "views/panes/timeline/timeline.h"
#include "views/shell/location_bar.h"
#include "views/tabs/cfg/cfg_pane.h"
#include "views/tabs/resources/resource_view.h"
#include "views/tabs/text/text_pane.h"
#include "views/tools/compare/baseline_controller.h"
#include "views/widgets/canvas.h"
#include "workspace/baseline.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QHelpEvent>
#include <QLineEdit>
#include <QTableView>

using namespace irscope;
using namespace irscope::test;

namespace {

constexpr auto passes =
    "function(sroa,instcombine<no-verify-fixpoint>,simplifycfg,tailcallelim),cgscc(inline)";

constexpr QKeyCombination pin = Qt::CTRL | Qt::SHIFT | Qt::Key_B;
constexpr QKeyCombination unpin = Qt::CTRL | Qt::ALT | Qt::Key_B;
constexpr QKeyCombination results = Qt::CTRL | Qt::Key_J;
constexpr QKeyCombination divergence = Qt::CTRL | Qt::SHIFT | Qt::Key_J;

struct User : Driver {
    explicit User(const RunOptions &options = optionsFor(source("resources/examples/tour.c"), passes))
        : Driver(options) {}

    /// As `irscope BEFORE AFTER` does.
    void openBoth(const QString &before, const QString &after) {
        window->open(optionsFor(after, ""), [&] { window->baselines().compareWith(optionsFor(before, "")); });
        settle();
    }

    /// The rows of the function list that are not marked as the same, each with its mark.
    QStringList differing() {
        const QAbstractItemModel &model = *openFunctions()->model();
        QStringList rows;
        for (int row = 0; row < model.rowCount(); ++row)
            if (const QString mark = model.index(row, FunctionModel::Difference).data().toString();
                mark != "=")
                rows << model.index(row, 0).data().toString() + (mark.toInt() > 0 ? "" : ' ' + mark);
        QTest::keyClick(find<QLineEdit>("functionFilter"), Qt::Key_Escape);
        window->activateWindow();
        return QTest::qWaitForWindowActive(window.get()) ? rows : QStringList("inactive");
    }

    void clickRow(const char *name, int row, int column) {
        auto *table = find<QAbstractItemView>(name);
        const QModelIndex index =
            table->model()->index(row < 0 ? table->model()->rowCount() + row : row, column);
        table->scrollTo(index);
        clickItem(*table, index);
        settle();
    }

    QString title() { return find<LocationBar>()->accessibleName(); }
    QString timeline() { return find<Timeline>()->accessibleDescription(); }
    QString textBefore() {
        return QString::fromStdString(textOf(find<TextPane>()->exactComparison()->before));
    }
    Selection &selection() { return window->selection; }
};

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void showsWhatAToggleChanged() {
        User user;
        const QAbstractItemModelTester functions(user.find<FunctionModel>());
        const QAbstractItemModelTester steps(user.find<QTableView>("steps")->model());
        user.chooseFunction("gcd");
        const QString pinned = user.textAfter();
        user.press(pin);
        QCOMPARE(user.differing(), QStringList());
        QVERIFY(user.timeline().startsWith("No divergence"));

        user.tick(user.pass("tailcallelim"));
        QCOMPARE(user.title(), "From the baseline to this run  ·  gcd");
        QVERIFY(user.differing().contains("gcd") && !user.differing().contains("days_in"));
        QCOMPARE(user.textBefore(), pinned);
        QVERIFY(user.textAfter().contains("call i32 @gcd") && !pinned.contains("call i32 @gcd"));
        QVERIFY2(user.timeline().contains("(tailcallelim) made a change that this run did not"),
                 qPrintable(user.timeline()));
        QVERIFY(user.selection().baseline()->settings != user.window->document.settings());

        // Stepping is as ever, and one key leads back.
        user.find<QWidget>("details")->setFocus();
        user.press(Qt::Key_Down);
        QCOMPARE(user.currentPass(), "sroa");
        QVERIFY(user.textBefore().contains("alloca"));
        QVERIFY(user.differing().contains("gcd"));
        user.press(results);
        QCOMPARE(user.textBefore(), pinned);
        user.press(Qt::Key_End);
        QCOMPARE(user.title(), "Whole run  ·  gcd");
        user.clickRow("resultRows", 1, 0);
        QCOMPARE(user.textBefore(), pinned);

        user.press(Qt::CTRL | Qt::Key_3);
        const CfgDiff &flow = user.find<CfgPane>("graph")->picture()->cfg;
        const auto loop = std::ranges::find(flow.blocks, "tailrecurse", &CfgBlock::name);
        QVERIFY(loop != flow.blocks.end() && isForeign(loop->id));
        QVERIFY(loop->changeKind == ChangeKind::Removed || loop->changeKind == ChangeKind::Merged);

        user.press(QKeySequence::Undo);
        QCOMPARE(user.differing(), QStringList());
        user.press(unpin);
        QCOMPARE(user.title(), "Whole run  ·  gcd");
        QVERIFY(user.find<QTableView>("functions")->isColumnHidden(FunctionModel::Difference));
    }

    void goesToTheFirstDivergence() {
        User user;
        user.chooseFunction("triangle");
        user.press(Qt::Key_Down);
        user.press(Qt::Key_Down);
        const StepIndex skipped = user.selection().step();
        const QString whatItMade = user.textAfter();
        const QString whatItGot = user.textBefore();
        user.press(pin);
        QCOMPARE(user.selection().step(), skipped);
        user.click("skipStep");
        user.chooseFunction("days_in");
        QVERIFY2(user.timeline().contains("in triangle"), qPrintable(user.timeline()));

        user.press(divergence);
        QCOMPARE(user.selection().step(), skipped);
        QVERIFY(user.title().endsWith("triangle"));
        QCOMPARE(user.textBefore(), whatItMade);
        QCOMPARE(user.textAfter(), whatItGot);

        // The timeline's caption leads there too, its upper lane to the results, and its lower to a step.
        auto *timeline = user.find<Timeline>();
        const auto click = [&](int y) {
            QTest::mouseClick(timeline, Qt::LeftButton, {}, {timeline->width() - 20, y});
            return std::pair(user.selection().comparesRuns(), user.selection().isWholeRun());
        };
        QCOMPARE(click(timeline->height() - 10), std::pair(false, false));
        QCOMPARE(click(timeline->height() / 2 - 10), std::pair(true, true));
        QCOMPARE(click(8), std::pair(true, false));
        QCOMPARE(user.selection().step(), skipped);

        user.press(QKeySequence::Undo);
        QVERIFY(user.timeline().startsWith("No divergence"));
    }

    void aRunCanBePinnedWhileItIsGoing() {
        User user({});
        user.window->open(optionsFor(source("resources/examples/tour.c"), passes), [&] {
            QTest::keySequence(user.window.get(), pin);
            user.window->document.setPipelineText("sroa");
        });
        user.settle();
        QCOMPARE(user.selection().baseline()->settings.pipeline.source, passes);
        QVERIFY(user.selection().comparesRuns());
        QVERIFY(user.differing().contains("clamp new"));
    }

    void aMistakeLeavesTheComparisonOnShow() {
        User user;
        user.press(pin);
        user.tick(user.pass("inline"));
        const QStringList differing = user.differing();
        QVERIFY(differing.contains("clamp new"));
        user.window->document.setPipelineText("gnv");
        user.settle();
        QCOMPARE(user.differing(), differing);
        user.press(pin);
        QVERIFY(user.message().contains("no run to pin"));
        QCOMPARE(user.differing(), differing);

        user.window->open(optionsFor(source("resources/examples/spin-lock.ll"), ""));
        user.settle();
        QVERIFY(!user.selection().baseline() && !user.selection().comparesRuns());
    }

    void comparesWithAFile() {
        const QByteArray same = "define i8 @same(i8 %x) {\n  ret i8 %x\n}\n";
        const QByteArray load =
            "define i8 @edited(ptr %p) {\n  %v = load i8, ptr %p, !range !0\n  ret i8 %v\n}\n";
        const QString old = writeScratch("old file.ll", QByteArray(same).replace("%x", "%y") + load +
                                                            "define void @dropped() {\n  ret void\n}\n"
                                                            "!0 = !{i8 0, i8 2}\n");
        User user(optionsFor(writeScratch("new.ll", same + "define void @fresh() {\n  ret void\n}\n" +
                                                        QByteArray(load).replace(", !range !0", "")),
                             "dce"));
        const auto compareWith = [&](const QString &path) {
            QTest::keySequence(user.window.get(), Qt::CTRL | Qt::SHIFT | Qt::Key_O);
            user.answer(path);
        };
        compareWith(writeScratch("broken.ll", "define"));
        QVERIFY2(user.message().contains("broken.ll:1"), qPrintable(user.message()));
        QVERIFY(!user.selection().baseline());

        compareWith(old);
        QCOMPARE(user.title(), "From old file.ll to new.ll  ·  edited");
        QCOMPARE(user.differing(), (QStringList{"fresh new", "edited", "dropped gone"}));
        // The open file has no metadata that the baseline's could be looked up among.
        QWidget *text = user.find<TextPane>()->viewport();
        for (int y = 4; y < 80; y += 8)
            for (int x = 0; x < text->width() / 2; x += 6) {
                QHelpEvent hover(QEvent::ToolTip, {x, y}, text->mapToGlobal(QPoint(x, y)));
                QApplication::sendEvent(text, &hover);
            }

        user.press(Qt::Key_F6);
        QCOMPARE(user.title(), "From old file.ll to new.ll  ·  dropped");
        QVERIFY(user.textBefore().contains("@dropped") && user.textAfter().isEmpty());
        user.press(Qt::Key_F5);
        QVERIFY(user.title().endsWith("dropped"));
        user.clickRow("steps", 0, 0);
        QCOMPARE(user.title(), "Input  ·  [module]");

        user.openFunctions();
        auto *only = user.find<QCheckBox>("onlyDifferent");
        QTest::mouseClick(only, Qt::LeftButton, {}, {8, only->height() / 2});
        QCOMPARE(user.find<QTableView>("functions")->model()->rowCount(), 3);
        user.clickRow("functions", -1, FunctionModel::Name);
        QCOMPARE(user.title(), "From old file.ll to new.ll  ·  dropped");
    }

    void eitherOfTwoFilesMayBeMissing() {
        const QString file = source("resources/examples/spin-lock.ll");
        User user(optionsFor({}));
        user.openBoth("/dev/null", file);
        QCOMPARE(user.title(), "From /dev/null to spin-lock.ll  ·  increment");
        QVERIFY(user.differing().contains("increment new"));
        user.openBoth(file, "/dev/null");
        QCOMPARE(user.title(), "From spin-lock.ll to /dev/null  ·  increment");
        QVERIFY(user.textBefore().contains("@increment"));
    }

    void theProgramTakesTwoFiles() {
        const QString file = source("resources/examples/spin-lock.ll");
        const auto status = [](const QStringList &arguments) {
            return run(built("bin/irscope"), arguments + QStringList{"--screenshot", scratch("two.png")})
                .status;
        };
        QCOMPARE(status({file, "/dev/null", "--function", "increment", "--view", "cfg"}), 0);
        QCOMPARE(status({file, file, "--function", "absent"}), 1);
        QCOMPARE(status({scratch("absent.ll"), file}), 1);
        QCOMPARE(status({file, writeScratch("bad.ll", "define")}), 1);
    }

    void resourcesAreComparedAcrossRuns() {
        const QString shader = source("tests/cases/gpu/blur.comp");
        const QString rebound = writeScratch(
            "rebound.comp", readFile(shader)
                                .replace("binding = 2", "binding = 7")
                                .replace("result.pixels[at.y * params.size.x + at.x] =", "sum ="));
        User user({});
        user.window->showView("resources");
        const auto changed = [&] {
            QStringList notes;
            const ResourceGraph &graph = user.find<ResourceView>()->picture()->graph;
            for (const ResourceNode &node : graph.nodes)
                if (node.changeKind != ChangeKind::Same)
                    notes << QString::fromStdString(node.name + ' ' + node.note);
            for (const ResourceEdge &edge : graph.edges)
                if (edge.changeKind != ChangeKind::Same)
                    notes << nameOf(edge.changeKind);
            return notes;
        };
        user.openBoth(shader, rebound);
        QCOMPARE(changed(), (QStringList{"result rebound from set 0, binding 2", "removed"}));

        // A click on the buffer leads to the access that only the baseline has.
        const auto picture = user.find<ResourceView>()->picture();
        const auto node = std::ranges::find(picture->graph.nodes, "result", &ResourceNode::name);
        const Rect &box = picture->geometry.nodes.at(node - picture->graph.nodes.begin());
        auto *canvas = user.find<Canvas>("resourceGraph");
        canvas->fit();
        QTest::mouseClick(canvas, Qt::LeftButton, {},
                          canvas->toScreen({box.x + box.width / 2, box.y + box.height / 2}).toPoint());
        user.settle();
        const std::vector<Line> &lines = user.selection().comparison()->before.lines;
        const auto line = std::ranges::find(lines, user.selection().value(), &Line::value);
        QVERIFY(line != lines.end());
        QVERIFY2(line->text.find("OpStore") != std::string::npos ||
                     line->text.find("%result") != std::string::npos,
                 line->text.c_str());

        const QString kernel = source("resources/examples/shared-buffer.cl");
        user.window->showView("resources");
        user.openBoth(kernel, writeScratch("renamed.cl",
                                           readFile(kernel).replace("signal", "input").replace("data", "d")));
        QCOMPARE(changed(), QStringList());
    }
};

QTEST_MAIN(WindowTest)
#include "compare.moc"
