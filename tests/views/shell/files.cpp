/// What happens on disk costs the window's user no work: a watched file changes its kind or is deleted, the
/// disk is full, or an export is given the input's name.
#include "document/export.h"
#include "document/format/saved.h"
#include "document/notebook.h"
#include "driver.h"
#include "support/cli.h"
#include "views/shell/document_controller.h"
#include "views/shell/recovery.h"
#include "views/tools/compare/baseline_controller.h"

#include <QDir>
#include <QScopeGuard>

#include <sys/resource.h>

using namespace irscope;
using namespace irscope::test;

namespace {

const char *const module = "define i32 @f(i32 %a) {\n  %b = add i32 %a, 0\n  ret i32 %b\n}\n";
constexpr int patience = 60'000;

QByteArray changeLog() {
    return run(llvmTool("opt"), {"-passes=instsimplify,adce", "-print-changed", "-disable-output"}, module)
        .err;
}

} // namespace

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void init() { qputenv("XDG_DATA_HOME", scratch(QTest::currentTestFunction()).toUtf8()); }

    void aFileThatBecomesALogKeepsSettingsNotesAndUndo() {
        Driver user(optionsFor(writeScratch("kinds.ll", module), "instsimplify,adce"));
        Document &document = user.window->document;
        user.tick(user.pass("instsimplify"));
        document.edit("Isolate", [](Settings &settings) { settings.isolation = {"f"}; });
        document.notebook().edit("Note", [](std::vector<Note> &notes) { notes = {{"A", "b"}}; });
        user.settle();
        const Settings settings = document.settings();

        for (const bool isLog : {true, false}) {
            writeScratch("kinds.ll", isLog ? changeLog() : QByteArray(module));
            QTRY_COMPARE_WITH_TIMEOUT(document.input().isLog(), isLog, patience);
            user.settle();
            QVERIFY(!document.failure());
            QVERIFY(document.settings() == settings);
            QCOMPARE(document.notebook().notes().size(), 1);
            QCOMPARE(document.undoStack().index(), 3);
            QVERIFY(user.window->isWindowModified());
            for (const char *action : {"addPass", "codeGeneration"})
                QCOMPARE(user.find<QAction>(action)->isEnabled(), !isLog);
            // What would be saved now, or kept as a recovery copy, opens again.
            QVERIFY(!writeSaved(scratch("kinds.irscope"), user.window->documents().snapshot()));
            QVERIFY(readFile(scratch("kinds.irscope")).contains("isolation"));
            const Outcome reopened = cli({"steps", scratch("kinds.irscope")});
            QVERIFY2(reopened.status == 0, reopened.err);
        }
        user.chooseFunction("f");
        QVERIFY(user.textAfter().contains("add i32"));
        for (int count = 0; count < 3; ++count)
            user.press(QKeySequence::Undo);
        QVERIFY(user.textAfter().contains("ret i32 %a"));
    }

    void aBaselineDocumentAndANamedDatabaseAreInputs() {
        RunOptions options = optionsFor(writeScratch("compared.ll", module), "adce");
        const QString database = writeScratch("named.json", "[]");
        options.compileCommands = database.toStdString();
        Driver user(options);
        const QString baseline = scratch("baseline.irscope");
        const SavedDocument saved = user.window->documents().snapshot();
        QVERIFY(!writeSaved(baseline, saved));
        user.window->baselines().compareWith({.file = baseline.toStdString()});
        user.settle();
        for (const QString &path : {baseline, database})
            QVERIFY(writeSaved(path, saved).value_or(Failure()).message.find("overwrite the input") !=
                    std::string::npos);
        user.window->document.undoStack().setClean();
        user.window->open(optionsFor(writeScratch("next.ll", module), "adce"));
        user.settle();
        for (const QString &path : {baseline, database})
            QVERIFY(!writeSaved(path, saved));
    }

    void aLogThatBecomesSpirvGetsItsDefaultPasses() {
        Driver user(optionsFor(writeScratch("later.txt", changeLog())));
        writeScratch("later.txt", readFile(source("tests/cases/inputs/switch-64-bit.spvasm")));
        QTRY_VERIFY_WITH_TIMEOUT(!user.window->document.input().isLog(), patience);
        user.settle();
        QCOMPARE(user.message(), "");
        QVERIFY(user.window->document.run()->reached() != StepIndex::Input);
    }

    void aDeletedFileGivesANoticeUntilItIsBack_data() {
        QTest::addColumn<bool>("withFolder");
        QTest::newRow("file") << false;
        QTest::newRow("folder") << true;
    }

    void aDeletedFileGivesANoticeUntilItIsBack() {
        QFETCH(const bool, withFolder);
        const QString path = writeScratch("build/out/gone.ll", module);
        Driver user(optionsFor(path, "instsimplify"));
        QVERIFY(withFolder ? QDir(scratch("build")).removeRecursively() : QFile::remove(path));
        QTRY_VERIFY_WITH_TIMEOUT(user.message().contains("gone.ll was deleted"), patience);
        user.tick(user.pass("instsimplify"));
        QVERIFY(user.textAfter().contains("add i32"));
        QVERIFY(user.message().contains("gone.ll was deleted"));
        writeScratch("build/out/gone.ll", module);
        QTRY_COMPARE_WITH_TIMEOUT(user.message(), "", patience);
        user.settle();
        QCOMPARE(user.message(), "");
        QCOMPARE(user.window->document.undoStack().index(), 1);
    }

    void aShortSaveKeepsTheDocumentAndTheRecoveryCopy() {
        const QString path = scratch("full.irscope");
        QCOMPARE(cli({"save", writeScratch("full.ll", module), "-o", path}).status, 0);
        const QByteArray good = readFile(path);
        Driver user(optionsFor(path));
        enableRecovery(*user.window);
        user.tick(user.pass("gvn"));
        QTRY_COMPARE_WITH_TIMEOUT(recoveryCopies().size(), 1, patience);
        {
            // A limit on the size of files stands in for a nearly full disk.
            rlimit limit{};
            QCOMPARE(getrlimit(RLIMIT_FSIZE, &limit), 0);
            const auto restore = qScopeGuard([limit] { setrlimit(RLIMIT_FSIZE, &limit); });
            limit.rlim_cur = good.size() / 2;
            QCOMPARE(setrlimit(RLIMIT_FSIZE, &limit), 0);
            user.press(QKeySequence::Save);
        }
        QVERIFY2(user.message().contains("full.irscope: cannot write it"), qPrintable(user.message()));
        QCOMPARE(readFile(path), good);
        QVERIFY(user.window->isWindowModified());
        QCOMPARE(recoveryCopies().size(), 1);
        user.press(QKeySequence::Save);
        QVERIFY(!user.window->isWindowModified() && readFile(path) != good);
    }

    void onlyTheOpenInputIsProtected() {
        const QString path = writeScratch("own.ll", module);
        Driver user(optionsFor(path, "instsimplify"));
        const auto exportToPath = [&] {
            std::optional<Result<std::vector<WrittenFile>>> result;
            (*startExport(user.window->document, {path}, [&](auto files) {
                result = std::move(files);
            }))->wait();
            return *result ? std::string() : result->failure().message;
        };
        QVERIFY(exportToPath().find("would overwrite the input") != std::string::npos);
        QCOMPARE(readFile(path), module);
        user.window->open(optionsFor(writeScratch("other.ll", module), "instsimplify"));
        user.settle();
        QCOMPARE(exportToPath(), "");
        QVERIFY(readFile(path).contains("ret i32 %a"));
    }
};

QTEST_MAIN(FilesTest)
#include "files.moc"
