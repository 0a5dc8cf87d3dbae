/// The command bar, and a document that follows its compiler: levels, headers, modules and capabilities.
#include "driver.h"
#include "pipeline/edit.h"
#include "views/panes/passes/pass_tree.h"
#include "views/tabs/result/code_column.h"

#include <QClipboard>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QSignalSpy>
#include <QTextBrowser>

using namespace irscope;
using namespace irscope::test;

namespace {

constexpr int patience = 60'000;

RunOptions optionsOf(const QStringList &command) {
    RunOptions options;
    for (const QString &word : command)
        options.command.push_back(word.toStdString());
    return options;
}

/// The command in use, as the inspector shows it for the whole run.
QString inUse(Driver &user) {
    return user.find<QTextBrowser>("details")
        ->toPlainText()
        .section("Command in use\n", 1)
        .section('\n', 0, 0);
}

} // namespace

class CommandTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        QVERIFY(QDir::setCurrent(scratch("")));
        writeScratch("main.c", "int g(int);\nint main(int a, char **b) { return g(a) * 1; }\n");
        writeScratch("g.c", "int g(int a) { return a + 42; }\n");
    }

    void flagsChooseTheLevelAndCanBeUndone() {
        Driver user(optionsFor("g.c"));
        const Document &document = user.window->document;
        auto *flags = user.find<QLineEdit>("flags");
        QCOMPARE(inUse(user), "clang-22 -O2 -c g.c");
        user.enter(flags, "-Oz '-DA=b c'");
        QCOMPARE(document.settings().pipeline.source, "default<Oz>");
        QCOMPARE(inUse(user), "clang-22 -Oz '-DA=b c' -c g.c");
        user.click("copyCompilerCommand");
        QCOMPARE(QGuiApplication::clipboard()->text(), inUse(user));
        user.press(QKeySequence::Undo);
        QCOMPARE(flags->text(), "");
        QCOMPARE(inUse(user), "clang-22 -O2 -c g.c");

        flags->setFocus();
        QTest::keyClicks(flags, "-O0");
        user.press(Qt::Key_Escape);
        QCOMPARE(flags->text(), "");
        user.enter(user.find<QLineEdit>("pipelineText"), "default<O0>");
        QCOMPARE(inUse(user), "clang-22 -O0 -c g.c");
        QVERIFY(document.request().input.compiled.find("optnone") != std::string::npos);

        user.window->open(optionsFor(writeScratch("a.ll", "declare void @f()")));
        user.settle();
        QVERIFY(!user.find<QWidget>("commandBar")->isVisible());
    }

    void theFrontEndRunsOnlyWhenItsInputsChange() {
        writeScratch("n.h", "#define N 1\n");
        Driver user(optionsFor(writeScratch("n.c", "#include \"n.h\"\nint f(void) { return N; }\n")));
        const QSignalSpy compilations(&user.window->document, &Document::dependenciesChanged);
        user.tick(user.pass("instcombine"));
        user.window->document.setTarget("native");
        user.settle();
        user.window->document.setTarget("");
        user.enter(user.find<QLineEdit>("pipelineText"), "sroa");
        QVERIFY(user.textAfter().contains("ret i32 1"));
        QCOMPARE(compilations.count(), 0);
        writeScratch("n.h", "#define N 1 +\n");
        QTRY_VERIFY_WITH_TIMEOUT(user.message().contains("expected expression"), patience);
        writeScratch("n.h", "#define N 23\n");
        QTRY_VERIFY_WITH_TIMEOUT(user.textAfter().contains("ret i32 23"), patience);
    }

    void aCommandIsEditedWhole() {
        Driver user;
        user.window->open(optionsOf({"clang-22", "-O1", "-c", "g.c"}));
        user.settle();
        auto *command = user.find<QLineEdit>("command");
        QVERIFY(command->isVisible() && !user.find<QLineEdit>("flags")->isVisible());
        user.enter(command, "clang-22 -O3 -c g.c");
        QCOMPARE(user.window->document.settings().pipeline.source, "default<O3>");
        user.enter(command, "clang-22 -O3 -c main.c");
        QVERIFY(user.message().contains("must still compile g.c"));
        QCOMPARE(user.window->document.host().command.back(), "g.c");
    }

    void aModuleIsChosenAndKept() {
        RunOptions options = optionsOf({"clang-22", "-O1", "-c", "main.c", "g.c"});
        options.function = "g";
        Driver user;
        user.window->open(options);
        user.settle();
        Document &document = user.window->document;
        QCOMPARE(document.modules().all.size(), 2);
        QCOMPARE(document.settings().module, "g.c");
        document.setModule("main.c");
        user.settle();
        QVERIFY(document.run()->trace()->findFunction("main", StepIndex::Input));
        user.press(QKeySequence::Undo);
        QCOMPARE(document.modules().chosen, "g.c");
        const QSignalSpy compilations(&document, &Document::dependenciesChanged);
        user.press(QKeySequence::Refresh);
        QVERIFY(!compilations.isEmpty() && !document.failure());
        user.enter(user.find<QLineEdit>("command"), "clang-22 -O1 -c main.c");
        QVERIFY2(!document.failure(), qPrintable(user.message()));
        QVERIFY(document.modules().all.empty());
    }

    void lldSkipsPassesAndSaysWhyTheRestIsOff() {
        QCOMPARE(run(llvmTool("clang"), {"-O2", "-flto", "-c", "main.c", "g.c"}).status, 0);
        Driver user;
        user.window->open(optionsOf({"clang-22", "-O2", "-flto", "-fuse-ld=lld", "main.o", "g.o"}));
        user.settle();
        Document &document = user.window->document;
        QVERIFY(user.find<QLabel>("whyNoPipeline")->isVisible());
        for (const char *name : {"addPass", "editFunction", "isolate"}) {
            const QAction *action = nullptr;
            for (const QWidget *widget : user.window->findChildren<QWidget *>())
                for (const QAction *offered : widget->actions())
                    action = offered->objectName() == name ? offered : action;
            QVERIFY2(action && !action->isEnabled() && action->statusTip().contains("lld"), name);
        }
        const NodeId inliner = PassTree::idOf(user.pass("inline"));
        const Settings before = document.settings();
        document.edit("Move", [&](Settings &settings) { moveNodeByOne(settings.pipeline, inliner, -1); });
        QVERIFY(document.settings() == before && user.message().contains("lld lets a plugin skip"));
        user.tick(user.pass("inline"));
        QVERIFY(!willRun(document.settings().pipeline, inliner) && !document.failure());
    }

    void rustHasItsSourceShown() {
        const QString file =
            writeScratch("lib.rs", "#[no_mangle]\npub fn f(a: u32) -> u32 {\n    a ^ 5\n}\n");
        Driver user({.file = file.toStdString()});
        QVERIFY(inUse(user).startsWith("rustc "));
        QVERIFY(user.find<QWidget>("source")->property("plainText").toString().contains("a ^ 5"));
        QCOMPARE(user.message(), "");
        const std::vector<LinkedLine> &lines = user.find<CodeColumn>("intermediateCode")->code().lines;
        const auto operation = std::ranges::find_if(lines, [](const LinkedLine &linked) {
            return linked.line.text.find("xor") != std::string::npos;
        });
        QVERIFY(operation != lines.end() && !operation->locations.empty());
        QCOMPARE(operation->locations.front().line, 3U);
    }
};

QTEST_MAIN(CommandTest)
#include "command.moc"
