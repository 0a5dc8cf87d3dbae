/// Pass plugins and LLVM's options, through the real window, with the example plugin built as its page says.
#include "driver.h"
#include "pipeline/edit.h"
#include "pipeline/text.h"
#include "support/cli.h"

#include <QDir>
#include <QMenu>
#include <QTreeWidget>

using namespace irscope;
using namespace irscope::test;

namespace {

const QString &plugin() {
    static const QString path = scratch("my build/libstrength.so");
    return path;
}

QString sample() {
    return source("resources/plugin/scale.c");
}

void build(const QByteArray &code) {
    writeScratch("strength.cpp", code);
    const Outcome outcome = run("cmake", {"--build", scratch("my build")});
    QVERIFY2(outcome.status == 0, outcome.out);
}

RunOptions withPlugin(const QString &file, std::optional<std::string> passes = std::nullopt) {
    RunOptions options = optionsFor(file, std::move(passes));
    options.settings.plugins = {plugin().toStdString()};
    return options;
}

QString smallLibrary(const QString &name, const QByteArray &code, const QStringList &flags = {}) {
    const QString path = scratch(name + ".so");
    const Outcome outcome =
        run(llvmTool("clang"),
            QStringList{"-shared", "-fPIC", writeScratch(name + ".c", code), "-o", path} + flags);
    return outcome.status == 0 ? path : QString(outcome.err);
}

int passesNamed(const Pipeline &pipeline, const std::string &name) {
    int count = 0;
    forEachNode(pipeline.passes, [&](const PassNode &node) { count += node.name == name; });
    return count;
}

} // namespace

class PluginsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        writeScratch("CMakeLists.txt", readFile(source("resources/plugin/CMakeLists.txt")));
        writeScratch("strength.cpp", {});
        QCOMPARE(run("cmake", {"-S", scratch(""), "-B", scratch("my build"), "-G", "Ninja",
                               "-DCMAKE_CXX_COMPILER=" + llvmTool("clang++")})
                     .status,
                 0);
        build(readFile(source("resources/plugin/strength.cpp")));
    }

    void itsPresetIsOpts() {
        const QString module = unoptimised("stb_rect_pack.c");
        const Outcome opt =
            run(llvmTool("opt"), {"-load-pass-plugin", plugin(), "-passes=default<O1>", "-S", module});
        QCOMPARE(cli({"show", module, "--load-pass-plugin", plugin(), "--passes=default<O1>"}).out, opt.out);
        QVERIFY(strings(cliJson({"steps", sample(), "--load-pass-plugin", plugin()})["steps"], "pass")
                    .contains("strength"));
    }

    void loadingAddsItsPassToAnEditedPresetAndUnloadingTakesItOut() {
        Driver user(optionsFor(sample()));
        const Pipeline &pipeline = user.window->document.settings().pipeline;
        user.tick(user.pass("instcombine"));
        const std::string edited = printPipeline(pipeline.passes);
        user.press(Qt::CTRL | Qt::Key_L);
        user.answer(plugin());
        QCOMPARE(user.message(), "");
        QCOMPARE(user.pass("instcombine")->checkState(0), Qt::Unchecked);
        QCOMPARE(passesNamed(pipeline, "strength"), 1);
        clickItem(user.pass("strength"));
        QCOMPARE(user.currentPass(), "strength");
        QVERIFY(user.textAfter().contains("shl i32 %x, 3"));

        auto *unload = user.find<QMenu>("unloadPlugin");
        unload->popup({});
        clickItem(*unload, unload->actions().at(0));
        user.settle();
        QCOMPARE(user.message(), "");
        QCOMPARE(printPipeline(pipeline.passes), edited);
    }

    void itsPassCanBePlacedAndToggled() {
        Driver user(withPlugin(sample(), "sroa"));
        QVERIFY(!user.textAfter().contains("shl"));
        user.press(Qt::CTRL | Qt::Key_K);
        user.answer("strenth");
        QTRY_VERIFY_WITH_TIMEOUT(user.message().contains("no pass named 'strenth'"), 60'000);
        user.press(Qt::CTRL | Qt::Key_K);
        user.answer("strength");
        QTRY_VERIFY_WITH_TIMEOUT(user.textAfter().contains("shl"), 60'000);
        QCOMPARE(user.pass("strength")->parent()->text(0), "function");
        user.tick(user.pass("strength"));
        QVERIFY(!user.textAfter().contains("shl"));
    }

    void llvmsOptionsCanBeSet() {
        Driver user(optionsFor(writeScratch(
            "calls.c",
            "int g(int a) { return a / 3 + a / 7 + a % 11; }\nint f(int a) { return g(a) + 1; }\n")));
        user.chooseFunction("f");
        QVERIFY(!user.textAfter().contains("@g("));
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_L);
        user.answer("-inline-threshold=-1000");
        QVERIFY(user.textAfter().contains("@g("));
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_L);
        user.answer("-inline-treshold=1");
        QVERIFY2(user.message().contains("inline-threshold"), qPrintable(user.message()));
    }

    void whatCannotBeLoadedSaysWhy_data() {
        QTest::addColumn<QString>("library");
        QTest::addColumn<QString>("cause");
        const QByteArray info =
            "struct Info { unsigned api; const char *name, *version; void *callbacks[2]; };\n"
            "struct Info llvmGetPassPluginInfo(void) { return (struct Info){API, \"old\", \"1\"}; }\n";
        const QString older = smallLibrary("older", "int x;", {"-Wl,-soname,libLLVM-14.so.1"});
        const QString newer = smallLibrary("newer", "int x;", {"-Wl,-soname,libLLVM.so.23.1"});
        QTest::newRow("linked with 14")
            << smallLibrary("with14", info, {"-DAPI=1", "-Wl,--no-as-needed", older}) << "built for LLVM 14";
        QTest::newRow("linked with 23")
            << smallLibrary("with23", info, {"-DAPI=2", "-Wl,--no-as-needed", newer}) << "built for LLVM 23";
        QTest::newRow("old interface") << smallLibrary("api1", info, {"-DAPI=1"}) << "built for another LLVM";
        QTest::newRow("missing symbol")
            << smallLibrary("symbol",
                            info + "void _ZN4llvm4goneEv(void); void f(void) { _ZN4llvm4goneEv(); }",
                            {"-DAPI=2"})
            << "needs llvm::gone()";
        QTest::newRow("no plugin") << smallLibrary("plain", "int x;") << "no llvmGetPassPluginInfo";
        QTest::newRow("no library") << writeScratch("text.so", "hello")
                                    << "cannot read it as a shared library";
        QTest::newRow("no file") << scratch("absent.so") << "No such file";
    }

    void whatCannotBeLoadedSaysWhy() {
        QFETCH(const QString, library);
        QFETCH(const QString, cause);
        const Outcome outcome = cli({"steps", sample(), "--load-pass-plugin", library});
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains(cause.toUtf8()) && outcome.err.contains(library.toUtf8()), outcome.err);
    }

    /// Last, since it leaves the plugin changed.
    void aRebuildIsPickedUpInPlace() {
        Driver user(
            withPlugin(writeScratch("two.c", "int first(int x) { return x * 4; }\n" + readFile(sample()))));
        user.chooseFunction("scale");
        user.press(Qt::Key_Home);
        for (int presses = 0; presses < 20 && user.currentPass() != "strength"; ++presses)
            user.press(Qt::Key_Down);
        QVERIFY(user.textAfter().contains("mul nsw i32 %y, 9"));

        // The page's edit; and one more pass before it, so that its step gets another number.
        QByteArray code = readFile(source("resources/plugin/strength.cpp"));
        const QByteArray page = readFile(source("docs/plugins.md"));
        const qsizetype snippet = page.indexOf("```cpp\n") + 7;
        code.replace("    return nullptr;",
                     page.mid(snippet, page.indexOf("```", snippet) - snippet) + "return nullptr;");
        code.replace("void offerPasses(",
                     "struct Idle : PassInfoMixin<Idle> { PreservedAnalyses run(Module &, "
                     "ModuleAnalysisManager &) { return PreservedAnalyses::all(); } };\nvoid offerPasses(");
        code.replace("passes.addPass(createModule", "passes.addPass(Idle()); passes.addPass(createModule");
        const StepIndex step = user.window->selection.step();
        build(code);
        QTRY_VERIFY_WITH_TIMEOUT(user.textAfter().contains("shl i32 %y, 3"), 60'000);
        user.settle();
        QCOMPARE(user.message(), "");
        QCOMPARE(user.currentPass(), "strength");
        QCOMPARE(user.window->selection.step(), next(step));
        QVERIFY(user.textAfter().contains("@scale"));
        QCOMPARE(passesNamed(user.window->document.settings().pipeline, "Idle"), 1);
    }
};

QTEST_MAIN(PluginsTest)
#include "plugins.moc"
