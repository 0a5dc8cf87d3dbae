/// Saving, opening, trusting and recovering documents in the window.
#include "driver.h"
#include "pipeline/edit.h"
#include "support/cli.h"
#include "support/consent.h"
#include "views/shell/document_controller.h"
#include "views/shell/recovery.h"
#include "workspace/baseline.h"

#include <QDir>
#include <QDropEvent>
#include <QProcess>

#include <deque>
#include <iostream>
#include <sys/stat.h>

using namespace irscope;
using namespace irscope::test;

namespace {

QString tour() {
    return source("resources/examples/tour.c");
}

/// A user who answers the dialogs that wait for it: with a button's name, "escape", or a file's path.
class User : public Driver {
public:
    explicit User(const RunOptions &options = {}) : Driver(options) {
        QObject::connect(&poll_, &QTimer::timeout, [this] { reply(); });
        poll_.start(10);
        enableRecovery(*window);
    }

    void save() {
        press(QKeySequence::Save);
        refocus();
    }

    void open(const QString &path) {
        window->open(optionsFor(path));
        refocus();
    }

    /// Returns true if the window has closed once all questions are answered.
    bool close() {
        window->close();
        settle();
        return !window->isVisible();
    }

    void refocus() {
        settle();
        activate();
    }

    std::deque<QString> replies;
    QStringList asked; ///< The dialogs' names.
    QString listed;

private:
    void reply() {
        QWidget *dialog = QApplication::activeModalWidget();
        if (!dialog)
            return;
        if (replies.empty())
            qFatal("nobody expected the dialog %s", qPrintable(dialog->windowTitle()));
        const QString answer = replies.front();
        replies.pop_front();
        asked << dialog->objectName();
        if (const auto *list = dialog->findChild<QPlainTextEdit *>())
            listed = list->toPlainText();
        if (answer == "escape") {
            QTest::keyClick(dialog, Qt::Key_Escape);
        } else if (auto *file = dialog->findChild<QLineEdit *>("fileNameEdit")) {
            file->setText(answer);
            QTest::keyClick(file, Qt::Key_Return);
        } else {
            QTest::mouseClick(dialog->findChild<QPushButton *>(answer), Qt::LeftButton);
        }
    }

    QTimer poll_;
};

/// The program that is killed: it changes a document, and never saves.
int workUntilKilled(const QString &path) {
    User user(optionsFor(path));
    user.tick(user.pass("gvn"));
    if (QTest::qWaitFor([] { return !recoveryCopies().isEmpty(); }, 120'000))
        std::cout << "kept\n" << std::flush;
    QTest::qWait(120'000);
    return 1;
}

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void init() { qputenv("XDG_DATA_HOME", scratch(QTest::currentTestFunction()).toUtf8()); }

    void theWindowLivesWhileAPipeIsRead() {
        QFile pipe(scratch("slow.ll"));
        QCOMPARE(mkfifo(qPrintable(pipe.fileName()), S_IRUSR | S_IWUSR), 0);
        User user;
        // Nothing comes unless the window's thread gets to its timers.
        QTimer::singleShot(50, &pipe, [&] {
            QVERIFY(pipe.open(QIODevice::WriteOnly));
            pipe.write("define i32 @late() {\n  ret i32 7\n}\n");
            pipe.close();
            QVERIFY(user.window->isBusy());
        });
        user.open(pipe.fileName());
        QVERIFY(user.textAfter().contains("ret i32 7"));
    }

    void allComesBack() {
        const QString file = writeScratch("kept.c", readFile(tour()));
        User first(optionsFor(file));
        first.press(Qt::CTRL | Qt::SHIFT | Qt::Key_B);
        first.tick(first.pass("loop-vectorize"));
        first.chooseFunction("triangle");
        for (int i = 0; i < 3; ++i)
            first.press(Qt::Key_Down);
        first.press(Qt::CTRL | Qt::Key_3);
        first.window->document.notebook().edit("Note",
                                               [](std::vector<Note> &notes) { notes = {{"A", "b"}}; });
        QVERIFY(first.window->isWindowModified());
        first.replies = {scratch("größe")};
        first.save();
        QVERIFY(!first.window->isWindowModified());
        QVERIFY(first.window->windowTitle().startsWith("größe.irscope"));
        QCOMPARE(Opener::recentFiles().value(0), scratch("größe.irscope"));
        const Settings settings = first.window->document.settings();
        const StepIndex step = first.window->selection.step();
        const QString text = QString::fromStdString(textOf(first.window->selection.comparison()->after));
        QVERIFY(first.window->close());
        first.window.reset();

        writeScratch("kept.c", "no C at all");
        User second;
        second.dropFile(second.window.get(), scratch("größe.irscope"));
        second.press(QKeySequence::Refresh);
        MainWindow &window = *second.window;
        QCOMPARE(second.message(), "");
        QVERIFY(window.document.settings() == settings);
        QCOMPARE(window.selection.step(), step);
        QCOMPARE(QString::fromStdString(textOf(window.selection.comparison()->after)), text);
        QCOMPARE(window.viewName(), "cfg");
        QCOMPARE(window.document.notebook().notes().size(), 1U);
        QVERIFY(window.selection.baseline() && isUnedited(window.selection.baseline()->settings.pipeline));
        QVERIFY(!window.isWindowModified());

        second.press(Qt::CTRL | Qt::Key_J);
        second.save();
        second.open(scratch("größe.irscope"));
        QVERIFY(window.selection.comparesRuns());
        second.press(Qt::CTRL | Qt::ALT | Qt::Key_B);
        QVERIFY(window.isWindowModified());
    }

    void onlyChangesAreAskedAbout() {
        User user(optionsFor(tour()));
        user.chooseFunction("gcd");
        user.press(Qt::Key_Down);
        user.tick(user.pass("gvn"));
        user.press(QKeySequence::Undo);
        user.open(tour());
        QCOMPARE(user.asked, QStringList());

        user.tick(user.pass("gvn"));
        const Settings changed = user.window->document.settings();
        user.replies = {"escape", "escape", "yes", "escape", "yes", scratch("nowhere.irscope"), "no"};
        user.open(tour());
        QVERIFY(!user.close());
        QVERIFY(!user.close());
        QVERIFY(user.window->document.settings() == changed);
        user.open(scratch("nowhere.irscope"));
        QVERIFY(user.window->document.settings() == changed);
        QVERIFY(!user.window->isWindowModified());

        user.tick(user.pass("gvn"));
        QTRY_COMPARE_WITH_TIMEOUT(recoveryCopies().size(), 1, 60'000);
        QVERIFY(user.close());
        QVERIFY(user.replies.empty());
        user.window.reset();
        QCOMPARE(recoveryCopies(), QStringList());
    }

    void anEditDuringASaveIsNotLost() {
        const QString path = scratch("racing.irscope");
        QCOMPARE(cli({"save", tour(), "--passes=sroa", "-o", path}).status, 0);
        User user(optionsFor(path));
        Document &document = user.window->document;
        QAction *save = user.find<QAction>("save");
        save->trigger();
        document.edit("Verify", [](Settings &settings) { settings.verifyEach = true; });
        user.settle();
        QVERIFY(user.window->isWindowModified());
        QVERIFY(!parseSaved(readFile(path), "")->settings.verifyEach);

        // Closing waits for both saves, and then has nothing to ask.
        save->trigger();
        document.notebook().edit("Note", [](std::vector<Note> &notes) { notes = {{"A", "b"}}; });
        save->trigger();
        QVERIFY(user.close());
        QCOMPARE(parseSaved(readFile(path), "")->notes.size(), 1U);
    }

    void anEditWhileAFileIsReadIsAskedAbout() {
        User user(optionsFor(tour(), "sroa"));
        user.replies = {"escape"};
        user.window->open(optionsFor(tour(), "dce"));
        user.window->document.setPipelineText("gvn");
        user.settle();
        QCOMPARE(user.asked, QStringList("saveChanges"));
        QCOMPARE(user.window->document.settings().pipeline.source, "gvn");
    }

    void aFailedSaveKeepsTheWindowOpen() {
        QVERIFY(QDir().mkpath(scratch("gone")));
        User user(optionsFor(tour(), "sroa"));
        user.replies = {scratch("gone/a.irscope"), "yes"};
        user.save();
        QVERIFY(QDir(scratch("gone")).removeRecursively());
        user.tick(user.pass("sroa"));
        QVERIFY(!user.close());
        QVERIFY(user.message().contains("cannot write it"));
        QVERIFY(user.window->isWindowModified());
    }

    void decliningLosesNothing() {
        const QString plugin = built("lib/libfaulty-passes.so");
        const QString path = scratch("asks.irscope");
        QVERIFY(QDir::setCurrent(scratch("")));
        QCOMPARE(cli({"save", tour(), "--passes=sroa,dot-cfg,dce", "--cflag=-DA=<b>",
                      "--cflag=-Wp,-D_B=<b>,-P", "--load-pass-plugin", plugin, "-o", path})
                     .status,
                 0);
        QVERIFY(QFile::remove(".gcd.dot"));
        forgetConsent();
        const SavedDocument before = *parseSaved(readFile(path), "");
        {
            Driver unattended(optionsFor(path));
            QVERIFY(!unattended.window->document.isOpen());
            QVERIFY(unattended.message().contains("--trust"));
        }
        User user;
        const Document &document = user.window->document;
        user.replies = {"escape", "no", "yes"};
        user.open(path);
        QVERIFY(!document.isOpen());
        QVERIFY2(user.listed.contains(plugin) && user.listed.contains("-D_B=<b>") &&
                     user.listed.contains("dot-cfg"),
                 qPrintable(user.listed));
        user.open(path);
        QVERIFY(document.isOpen() && !document.failure());
        QVERIFY(document.settings().plugins.empty());
        QCOMPARE(document.settings().compilerFlags, std::vector<std::string>{"-DA=<b>"});
        user.tick(user.pass("dce"));
        user.save();
        QVERIFY(!QFile::exists(".gcd.dot"));

        SavedDocument after = *parseSaved(readFile(path), "");
        QCOMPARE(currentText(after.settings.pipeline), "function(sroa,dot-cfg)");
        after.settings.pipeline = before.settings.pipeline;
        QVERIFY(after.settings == before.settings && after.input.compiled == before.input.compiled);
        user.open(path);
        QVERIFY(document.settings().plugins == before.settings.plugins);
        QVERIFY(QFile::exists(".gcd.dot"));
        // The user is not asked a second time.
        user.open(path);
        QVERIFY(document.settings().plugins == before.settings.plugins);
    }

    void aLaterCompileAsksBeforeItReads() {
        QVERIFY(QDir::setCurrent(scratch("")));
        writeScratch("later.h", "static int g(void) { return 42; } // SECRET\n");
        const QString file = writeScratch("later.c", "#include \"later.h\"\nint f(void) { return g(); }\n");
        const QString path = scratch("later.irscope");
        QCOMPARE(cli({"save", file, "-o", path}).status, 0);
        for (const char *answer : {"no", "yes"}) {
            forgetConsent();
            User user;
            Document &document = user.window->document;
            user.open(path);
            QVERIFY(!document.failure() && user.asked.isEmpty());
            user.replies = {answer};
            document.setTarget("aarch64-linux-gnu");
            QTRY_COMPARE_WITH_TIMEOUT(user.asked, QStringList("trust"), 120'000);
            QVERIFY2(user.listed.contains("later.h"), qPrintable(user.listed));
            user.refocus();
            QCOMPARE(document.failure().has_value(), answer == QByteArray("no"));
        }
        QCOMPARE(cli({"steps", path, "--cflag=-DAGAIN"}).status, 0);
    }

    void theResultTabReadsNoFileUntilTheDocumentIsTrusted() {
        const QString file = writeScratch("pane.c", "int f(void) { return 1; } // SECRET\n");
        const QByteArray module = run(llvmTool("clang"), {"-g", "-S", "-emit-llvm", file, "-o", "-"}).out;
        forgetConsent();
        User user;
        user.open(writeScratch("pane.irscope",
                               serialize({.input = {"a.ll", "", Input::Format::Ir, module.toStdString()},
                                          .selection = {.function = "f"}})));
        user.press(Qt::CTRL | Qt::Key_U);
        user.settle();
        const auto *message = user.window->findChild<QLabel *>("editorNotice");
        QTRY_VERIFY(message->text().contains("Trust this document"));
        user.replies = {"yes"};
        auto *action = user.window->findChild<QAction *>("trustDocument");
        action->trigger();
        user.refocus();
        QTRY_VERIFY2(!message->text().contains("pane.c"), qPrintable(message->text()));
        QVERIFY(!action->isEnabled());
    }

    void aDamagedDocumentLeavesTheOpenOne() {
        User user(optionsFor(tour(), "sroa"));
        user.open(writeScratch("newer.irscope", R"({"format": "irscope", "version": 99})"));
        QVERIFY(user.message().contains("from a newer irscope"));
        QCOMPARE(user.window->document.settings().pipeline.source, "sroa");
    }

    void workSurvivesAKilledProcess() {
        const QString path = scratch("killed.irscope");
        QCOMPARE(cli({"save", tour(), "--passes=sroa,gvn", "-o", path}).status, 0);
        QProcess other;
        other.start(QCoreApplication::applicationFilePath(), {"--work-until-killed", path});
        QVERIFY(other.waitForReadyRead(240'000));
        // The copy of a process that is still running is not offered.
        User().settle();
        other.kill();
        QVERIFY(other.waitForFinished());
        {
            User later;
            later.replies = {"escape"};
            QTRY_COMPARE(later.asked, QStringList("recover"));
        }
        User user;
        user.replies = {"yes"};
        QTRY_VERIFY(user.window->document.isOpen());
        user.refocus();
        QCOMPARE(currentText(user.window->document.settings().pipeline), "function(sroa)");
        QVERIFY(user.window->isWindowModified());
        user.save();
        QCOMPARE(currentText(parseSaved(readFile(path), "")->settings.pipeline), "function(sroa)");
        QTRY_COMPARE_WITH_TIMEOUT(recoveryCopies(), QStringList(), 60'000);
    }
};

int main(int argc, char **argv) {
    const QApplication application(argc, argv);
    if (QApplication::arguments().value(1) == "--work-until-killed")
        return workUntilKilled(QApplication::arguments().value(2));
    WindowTest test;
    return QTest::qExec(&test, argc, argv);
}

#include "documents.moc"
