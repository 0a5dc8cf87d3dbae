/// Code generation through the real window.
#include "driver.h"
#include "syntax/tokens.h"
#include "views/panes/passes/pass_tree.h"
#include "views/tabs/cfg/block_order_pane.h"
#include "views/tabs/cfg/cfg_pane.h"
#include "views/tabs/text/text_pane.h"

#include <QAbstractItemView>
#include <QAction>
#include <QComboBox>
#include <QCompleter>
#include <QLineEdit>

using namespace irscope;
using namespace irscope::test;

namespace {

class MachineUser : public Driver {
public:
    MachineUser() : Driver(options()) { chooseFunction("checked_sum"); }

    static RunOptions options() {
        RunOptions options = optionsFor(source("tests/cases/codegen/branches.c"));
        options.settings.target.name = "x86_64-linux-gnu";
        return options;
    }

    void clickOn(const QString &name) {
        clickItem(pass(name));
        settle();
    }

    /// The kind of the first token after the step that reads so.
    std::optional<Token::Kind> kindOf(std::string_view word) {
        for (const Line &line : find<TextPane>()->textLayout().comparison()->after.lines)
            for (const Token &token : tokenize(line))
                if (line.text.substr(token.begin, token.length) == word)
                    return token.kind;
        return std::nullopt;
    }
};

} // namespace

class Window : public QObject {
    Q_OBJECT

private slots:
    void blockPlacementShowsInEachView() {
        MachineUser user;
        user.clickOn("block-placement");
        QCOMPARE(user.currentPass(), "block-placement");
        QVERIFY(user.textAfter().contains("successors: %bb."));
        QCOMPARE(user.kindOf("CALL64pcrel32"), Token::Kind::Opcode);
        QCOMPARE(user.kindOf("renamable"), Token::Kind::Keyword);
        user.find<QWidget>("details")->setFocus();
        user.press(Qt::Key_Space);
        const CfgDiff &flow = user.find<CfgPane>("graph")->picture()->cfg;
        QCOMPARE(std::ranges::count(flow.edges, "<1%", &CfgEdge::label), 1);
        QCOMPARE(std::ranges::count(flow.blocks, "if.then", &CfgBlock::note), 1);
        const BlockOrderPicture::Column &after = user.find<BlockOrderPane>()->picture().after();
        QVERIFY(std::ranges::any_of(after.entries, &BlockOrderPicture::Column::Entry::moved));
        QVERIFY(std::ranges::any_of(
            after.entries, [&](const auto &entry) { return after.describe(entry).contains(">99% to bb."); }));
    }

    void bothLanguagesAreHighlighted() {
        MachineUser user;
        user.clickOn("x86-isel");
        QCOMPARE(user.kindOf("PHI"), Token::Kind::Opcode);
        QCOMPARE(user.kindOf("gr32"), Token::Kind::Type);
        QCOMPARE(user.kindOf("$esi"), Token::Kind::Global);
        user.clickOn("x86-asm-printer");
        QCOMPARE(user.kindOf("callq"), Token::Kind::Opcode);
        QCOMPARE(user.kindOf("%eax"), Token::Kind::Local);
        QCOMPARE(user.kindOf(".cfi_startproc"), Token::Kind::Keyword);
        QCOMPARE(user.kindOf("Loop"), Token::Kind::Comment);
    }

    void optionalPassesCanOnlyBeUntickedAndRequiredOnesNotEvenThat() {
        MachineUser user;
        const Pipeline opened = user.window->document.settings().pipeline;
        QVERIFY(user.pass("greedy")->toolTip(0).contains("Required"));
        user.tick(user.pass("greedy"));
        const QTreeWidgetItem *folder = user.pass("branch-folder");
        const QPoint from = folder->treeWidget()->visualItemRect(folder).center();
        user.drag(folder->treeWidget()->viewport(), from, from - QPoint(0, 60));
        user.press(Qt::ALT | Qt::Key_Up);
        user.press(QKeySequence::Delete);
        QVERIFY(user.window->document.settings().pipeline == opened);

        user.clickOn("x86-asm-printer");
        const QString placed = user.textAfter();
        user.tick(user.pass("block-placement"));
        user.clickOn("x86-asm-printer");
        QVERIFY(user.textAfter().contains("callq") && user.textAfter() != placed);
    }

    void theDialogReopensTheStageAndKeepsTheTicks() {
        MachineUser user;
        user.tick(user.pass("machine-sink"));
        user.find<QAction>("codeGeneration")->trigger();
        auto *cpu = user.find<QComboBox>("cpu");
        QTRY_VERIFY_WITH_TIMEOUT(cpu->findText("haswell") >= 0, 60'000);
        auto *features = user.find<QLineEdit>("features");
        features->setFocus();
        QTest::keyClicks(features, "+bmi,-avx512vnn");
        QTest::keyClick(features->completer()->popup(), Qt::Key_Down);
        QCOMPARE(features->text(), "+bmi,-avx512vnni");
        QTest::keyClick(features->completer()->popup(), Qt::Key_Escape);
        QTest::keyClicks(cpu->lineEdit(), "haswell");
        QTest::keyClick(cpu->completer()->popup(), Qt::Key_Escape);
        QVERIFY(user.find<QComboBox>("codegenLevel")->currentText().startsWith("Default"));
        QTest::keyClick(user.find<QComboBox>("codegenLevel"), Qt::Key_Down);
        QTest::keyClick(user.find<QComboBox>("codegenLevel"), Qt::Key_Down);
        QTest::keyClick(user.find<QComboBox>("codegenLevel"), Qt::Key_Return);
        user.settle();
        const Settings &settings = user.window->document.settings();
        QCOMPARE(settings.cpu, "haswell");
        QCOMPARE(settings.codegenLevel, 1);
        QCOMPARE(user.pass("machine-sink")->checkState(0), Qt::Unchecked);
        user.chooseFunction("scaled");
        user.clickOn("x86-asm-printer");
        QVERIFY2(user.textAfter().contains("vmovss"), qPrintable(user.textAfter()));

        user.enter(user.find<QComboBox>("targets")->lineEdit(), "aarch64-linux-gnu");
        QCOMPARE(user.message(), "");
        user.clickOn("aarch64-asm-printer");
        QVERIFY(user.textAfter().contains("x29"));
    }
};

QTEST_MAIN(Window)
#include "machine.moc"
