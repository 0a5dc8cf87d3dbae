/// The Control flow view, through the real window.
#include "driver.h"
#include "render/routes.h"
#include "views/tabs/cfg/block_order_pane.h"
#include "views/tabs/cfg/cfg_pane.h"
#include "views/tabs/text/text_pane.h"

#include <QAccessible>
#include <QAction>
#include <QComboBox>
#include <QLineEdit>
#include <QWheelEvent>

using namespace irscope;
using namespace irscope::test;

namespace {

class GraphUser : public Driver {
public:
    explicit GraphUser(const RunOptions &options) : Driver(options), pane(find<CfgPane>("graph")) {
        press(Qt::Key_Space);
    }

    int blockNamed(const std::string &name) const {
        const std::vector<CfgBlock> &blocks = pane->picture()->cfg.blocks;
        const auto found = std::ranges::find(blocks, name, &CfgBlock::name);
        return found == blocks.end() ? -1 : int(found - blocks.begin());
    }

    /// The middle of a block's title, on the screen.
    QPoint titleOf(const std::string &name) const {
        const Rect &box = pane->picture()->geometry.nodes.at(blockNamed(name));
        return pane->toScreen({box.x + box.width / 2, box.y + 6}).toPoint();
    }

    void wheel(int turn, Qt::KeyboardModifiers modifiers, QPoint at) const {
        QWheelEvent event(at, pane->mapToGlobal(at), {}, {0, turn}, {}, modifiers, Qt::NoScrollPhase, false);
        QApplication::sendEvent(pane, &event);
    }

    CfgPane *pane;
};

RunOptions rotation() {
    return optionsFor(source("resources/examples/tour.c"),
                      "function(sroa,simplifycfg,loop(loop-rotate),simplifycfg)");
}

/// A long chain of diamonds, of which one has something to simplify.
QString diamonds(int count) {
    QString text = "declare void @use(i32)\ndefine void @f(i1 %c, i32 %x) {\nentry:\n  br label %top0\n";
    for (int i = 0; i < count; ++i)
        text += QStringLiteral(
                    "top%1:\n  br i1 %c, label %side%1, label %top%2\nside%1:\n  %v%1 = add i32 %x, %3\n"
                    "  call void @use(i32 %v%1)\n  br label %top%2\n")
                    .arg(i)
                    .arg(i + 1)
                    .arg(int(i != count / 2));
    return writeScratch("diamonds.ll",
                        (text + QStringLiteral("top%1:\n  ret void\n}\n").arg(count)).toUtf8());
}

} // namespace

class ControlFlowTest : public QObject {
    Q_OBJECT

private slots:
    void oneMergedPictureOrTwo() {
        GraphUser user(optionsFor(source("tests/cases/inputs/loop-deleted-by-pass.ll"), "loop-deletion"));
        QVERIFY(user.pane->picture()->cfg.blocks.at(user.blockNamed("spin")).changeKind ==
                ChangeKind::Removed);
        QCOMPARE(user.pane->picture()->cfg.edges.size(), 4);
        user.click("graphsSideBySide");
        QCOMPARE(user.blockNamed("spin"), -1);
        QCOMPARE(user.find<CfgPane>("graphBefore")->picture()->cfg.blocks.size(), 3);

        QTest::keyClicks(user.find<QComboBox>("layoutEngine"), "G");
        user.settle();
        for (const CfgPane *pane : {user.pane, user.find<CfgPane>("graphBefore")})
            QVERIFY(pane->picture()->geometry.edges.front().curved);
    }

    void itPansAndZooms() {
        GraphUser user(rotation());
        const QPoint entry = user.titleOf("entry");
        user.drag(user.pane, {20, 300}, {60, 330});
        QVERIFY((user.titleOf("entry") - entry - QPoint(40, 30)).manhattanLength() <= 1);
        const double zoom = user.pane->zoom();
        const QPoint held = user.titleOf("entry");
        user.wheel(240, Qt::ControlModifier, held);
        QVERIFY(user.pane->zoom() > zoom * 1.3 && (user.titleOf("entry") - held).manhattanLength() <= 2);
        user.click("fit");
        QVERIFY(user.pane->minimap().isEmpty());
    }

    void steppingGlidesAndKeepsTheSelectedBlockStill() {
        GraphUser user(rotation());
        while (user.currentPass() != "simplifycfg")
            user.press(Qt::Key_Down);
        const QPoint body = user.titleOf("for.body");
        const QPoint entry = user.titleOf("entry");
        QTest::mouseClick(user.pane, Qt::LeftButton, {}, body);
        QTest::keyClick(user.pane, Qt::Key_Down);
        QCOMPARE(user.currentPass(), "loop-rotate");
        QVERIFY(user.pane->isAnimating());
        QVERIFY((user.titleOf("for.body") - body).manhattanLength() <= 1 && user.titleOf("entry") != entry);
        user.settle();
        user.find<QAction>("animate")->trigger();
        QTest::keyClick(user.pane, Qt::Key_Up);
        QVERIFY(!user.pane->isAnimating() && (user.titleOf("entry") - entry).manhattanLength() <= 2);
    }

    void theSelectionIsSharedWithTheTextAndTheOrder() {
        GraphUser user(rotation());
        QTest::mouseClick(user.pane, Qt::LeftButton, {}, user.titleOf("for.body"));
        const ValueId body = user.pane->picture()->cfg.blocks[user.blockNamed("for.body")].id;
        QVERIFY(user.window->selection.block() == body);
        user.press(Qt::Key_Space);
        auto *text = user.find<TextPane>();
        const int slot = text->textLayout().visibleIndexOf(text->textLayout().rowOf(body));
        QVERIFY(slot >= text->textViewport().firstSlot &&
                slot < text->textViewport().firstSlot + text->textViewport().slotsInView());
        user.press(Qt::Key_Space);
        auto *order = user.find<BlockOrderPane>();
        QVERIFY(!order->isVisible()); // No block has moved.
        user.click("blockOrder");
        QVERIFY(order->isVisible());
        QTest::mouseClick(order->viewport(), Qt::LeftButton, {},
                          {order->width() / 2 + 40, int(BlockOrderPicture::headingHeight) + 10});
        QVERIFY(user.window->selection.block() ==
                user.pane->picture()->cfg.blocks[user.blockNamed("entry")].id);
    }

    void aLoopFoldsAndUnfolds() {
        GraphUser user(optionsFor(source("resources/examples/tour.c"), "function(sroa)"));
        const std::size_t blocks = user.pane->picture()->cfg.blocks.size();
        QTest::mouseDClick(user.pane, Qt::LeftButton, {}, user.titleOf("for.cond"));
        user.settle();
        QCOMPARE(user.pane->picture()->cfg.blocks.size(), blocks - 2);
        QCOMPARE(user.pane->picture()->cfg.blocks.at(user.blockNamed("loop for.cond")).note, "3 blocks");
        QTest::mouseDClick(user.pane, Qt::LeftButton, {}, user.titleOf("loop for.cond"));
        user.settle();
        QCOMPARE(user.pane->picture()->cfg.blocks.size(), blocks);
    }

    void aLargeGraphCanBeFoundOnesWayAround() {
        GraphUser user(optionsFor(diamonds(400), "instsimplify"));
        QCOMPARE(user.pane->picture()->cfg.blocks.size(), 802);
        QVERIFY(user.pane->rect().contains(user.titleOf("side200"))); // The change.
        QVERIFY(!user.pane->minimap().isEmpty() &&
                !user.pane->minimap().intersects(user.pane->pictureArea()));
        QTest::mouseClick(user.pane, Qt::LeftButton, {},
                          (user.pane->minimap().topLeft() + QPointF(12, 0.6)).toPoint() + QPoint(0, 1));
        QVERIFY(user.pane->visible().top() < user.pane->picture()->geometry.size.height / 20);
        user.press(QKeySequence::Find);
        user.enter(user.window->focusWidget(), "top333");
        QVERIFY(user.pane->rect().contains(user.titleOf("top333")));
        user.click("onlyChanges");
        QCOMPARE(user.pane->picture()->cfg.blocks.size(), 5);
    }

    void everyStepOpensFittedOrOnItsChange() {
        GraphUser user(optionsFor(source("resources/examples/tour.c")));
        user.find<QAction>("animate")->trigger();
        int fitted = 0;
        int cut = 0;
        for (StepIndex step{1}; step <= user.window->selection.reached(); step = next(step)) {
            if (!changes(user.window->selection.trace()[step], user.window->selection.function()))
                continue;
            user.window->selection.goTo(step);
            user.settle();
            const CfgPane::Picture &picture = *user.pane->picture();
            bool showsChange = false;
            bool hasChange = false;
            for (std::size_t i = 0; i < picture.cfg.blocks.size(); ++i) {
                const bool isChanged = picture.cfg.blocks[i].changeKind != ChangeKind::Same;
                hasChange |= isChanged;
                showsChange |= isChanged && user.pane->isInView(toQt(picture.geometry.nodes[i]));
            }
            QVERIFY2(user.pane->zoom() >= 0.7 && showsChange == hasChange, qPrintable(user.currentPass()));
            const QRectF whole(0, 0, picture.geometry.size.width, picture.geometry.size.height);
            QCOMPARE(user.pane->visible().contains(whole), user.pane->minimap().isEmpty());
            ++(user.pane->minimap().isEmpty() ? fitted : cut);
        }
        QVERIFY(fitted > 0 && cut > 0);
    }

    void aRotatedLoopIsOneRegion() {
        GraphUser user(rotation());
        QCOMPARE(user.pane->picture()->geometry.regions.size(), 2); // The old cycle and the new.
        QCOMPARE(user.pane->picture()->shadedRegions.size(), 1);
        const Rect &body = user.pane->picture()->geometry.nodes.at(user.blockNamed("for.body"));
        QVERIFY(toQt(user.pane->picture()->shadedRegions.front().bounds).contains(toQt(body)));
    }

    void screenReadersGetTheBlocks() {
        GraphUser user(optionsFor(diamonds(1), ""));
        const QAccessibleInterface *list = QAccessible::queryAccessibleInterface(user.pane);
        QCOMPARE(list->childCount(), 4);
        QAccessibleInterface *side = list->child(user.blockNamed("side0"));
        QCOMPARE(side->text(QAccessible::Name), "side0:");
        QVERIFY(side->text(QAccessible::Description).endsWith("br label %top1\nEdge to top1"));
        QVERIFY(side->rect().contains(user.pane->mapToGlobal(user.titleOf("side0"))));
        QTest::mouseClick(user.pane, Qt::LeftButton, {}, user.titleOf("side0"));
        QCOMPARE(list->focusChild(), side);
    }

    void dominatorsAreDrawnOverTheGraph() {
        GraphUser user(optionsFor(diamonds(2), ""));
        QTest::mouseClick(user.pane, Qt::LeftButton, {}, user.titleOf("top1"));
        const QImage plain = user.pane->grab().toImage();
        user.click("dominators");
        const QImage overlaid = user.pane->grab().toImage();
        const auto tinted = [&](const std::string &name) {
            const QPoint at = user.titleOf(name) + QPoint(25, -3);
            return plain.pixel(at) != overlaid.pixel(at);
        };
        QVERIFY(tinted("side1") && tinted("top2") && !tinted("side0") && !tinted("top0"));
    }

    void theOrderShowsWhatBlockLayoutMoved() {
        GraphUser user(optionsFor(source("resources/examples/spin-lock.ll"), "block-layout"));
        QVERIFY(user.find<BlockOrderPane>()->isVisible());
        const BlockOrderPicture &order = user.find<BlockOrderPane>()->picture();
        QStringList names;
        for (const BlockOrderPicture::Column::Entry &entry : order.after().entries)
            names << entry.name;
        QVERIFY(names.indexOf("unlock") < names.indexOf("retry"));
        const QAccessibleInterface *list = QAccessible::queryAccessibleInterface(user.find<BlockOrderPane>());
        QCOMPARE(list->childCount(), names.size());
        QVERIFY(list->child(int(names.indexOf("retry")))->text(QAccessible::Name).startsWith("retry"));
        QCOMPARE(std::ranges::count(order.after().entries, true, &BlockOrderPicture::Column::Entry::moved),
                 1);
        QCOMPARE((QList{order.before().order.splitLoops, order.after().order.splitLoops}), (QList{0, 1}));
        user.press(Qt::Key_Down);
        QVERIFY(
            user.find<QWidget>("details")->property("plainText").toString().contains("Remark on increment"));
    }

    void theGraphIsExported() {
        GraphUser user(rotation());
        for (const char *name : {"graph.svg", "graph.png", "graph.dot"}) {
            user.find<QAction>("exportGraph")->trigger();
            user.answer(scratch(name));
        }
        QVERIFY(readFile(scratch("graph.svg")).contains(">for.body</text>"));
        QVERIFY(QImage(scratch("graph.png")).height() > 400);
        QCOMPARE(run("dot", {"-Tplain", scratch("graph.dot")}).out.count("\nnode "),
                 std::ssize(user.pane->picture()->cfg.blocks));
    }
};

QTEST_MAIN(ControlFlowTest)
#include "control_flow.moc"
