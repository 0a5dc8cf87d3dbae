/// Typing source in the window: the editor, the run that follows it, its errors, pasting, saving and
/// recovery.
#include "driver.h"
#include "views/shell/document_controller.h"
#include "views/shell/recovery.h"
#include "views/widgets/editor/source_editor.h"

#include <QClipboard>
#include <QDir>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QProcess>
#include <QPushButton>
#include <QStandardPaths>
#include <QStatusBar>

#include <iostream>

using namespace irscope;
using namespace irscope::test;

namespace {

constexpr int patience = 60'000;
const char *const twoFunctions =
    "int f(int a) {\n    return a + 7;\n}\nint g(int a) {\n    return a * 5;\n}\n";

const InputLanguage &languageNamed(const QString &title) {
    return *std::ranges::find_if(inputLanguages,
                                 [&](const InputLanguage &known) { return title == known.title; });
}

class EditorUser : public Driver {
public:
    using Driver::Driver;

    CodeDocument &code() { return window->source().code(); }

    /// Shows the source's editor, and clicks into it.
    SourceEditor *editor() {
        window->showView("result");
        for (SourceEditor *found : window->findChildren<SourceEditor *>())
            if (&found->code() == &code() && found->isVisible()) {
                window->activateWindow();
                found->setFocus();
                return found;
            }
        qFatal("no editor shows the source");
    }

    /// Sends keys to the widget with the focus, without waiting for the run.
    void type(const QString &text) {
        for (const QChar c : text)
            if (c == '\n')
                QTest::keyClick(window->focusWidget(), Qt::Key_Return);
            else
                QTest::keyClick(window->focusWidget(), c.toLatin1());
    }

    void retype(const QString &old, const QString &text) {
        editor()->moveCursor(QTextCursor::Start);
        QVERIFY(editor()->find(old));
        type(text);
        settle();
    }

    QString result() { return QString::fromStdString(textOf(window->selection.comparison()->after)); }
    QString strip(const char *name) {
        const auto *label = editor()->findChild<QLabel *>(name);
        return label->isVisible() ? label->text() : QString();
    }

    void choose(const QString &text) {
        for (QPushButton *button : editor()->findChildren<QPushButton *>())
            if (button->isVisible() && button->text().remove('&') == text) {
                QTest::mouseClick(button, Qt::LeftButton);
                return settle();
            }
        QFAIL(qPrintable("no button " + text));
    }

    /// Waits for the dialog `name`, and clicks one of its buttons.
    void reply(const QString &name, const QString &button) {
        QTRY_VERIFY_WITH_TIMEOUT(QApplication::activeModalWidget(), patience);
        QCOMPARE(QApplication::activeModalWidget()->objectName(), name);
        QTest::mouseClick(QApplication::activeModalWidget()->findChild<QPushButton *>(button),
                          Qt::LeftButton);
        QTest::qWait(0);
    }

    void startNew(const QString &title) {
        find<QAction>(QStringLiteral("new") + languageNamed(title).key)->trigger();
        settle();
    }
};

RunOptions small(const QString &name, const QByteArray &text) {
    return optionsFor(writeScratch(name, text), "sroa,instcombine,dce");
}

/// The program that is killed: it types into a file, and never saves.
int typeUntilKilled(const QString &path) {
    EditorUser user(optionsFor(path, "sroa"));
    enableRecovery(*user.window);
    user.retype("7", "N");
    if (QTest::qWaitFor([] { return !recoveryCopies().isEmpty(); }, 2 * patience))
        std::cout << "kept\n" << std::flush;
    QTest::qWait(2 * patience);
    return 1;
}

} // namespace

class TypingTest : public QObject {
    Q_OBJECT

private slots:
    void init() { qputenv("XDG_DATA_HOME", scratch(QTest::currentTestFunction()).toUtf8()); }

    void theFirstStartGivesAnEditorAndLaterOnesAKeyToIt() {
        EditorUser user;
        user.window->openAtStart();
        user.settle();
        QVERIFY(qobject_cast<SourceEditor *>(user.window->focusWidget()));
        QVERIFY(user.code().text().contains("int sum(") && !user.window->isWindowModified());

        // Typing passes through a text that has no function.
        user.press(QKeySequence::SelectAll);
        user.press(Qt::Key_Delete);
        QVERIFY(!user.window->isWindowModified());
        user.type("int next(int a) {\nreturn a + 1;\n}");
        user.settle();
        QVERIFY2(user.result().contains("next"), qPrintable(user.result()));

        user.window = std::make_unique<MainWindow>();
        user.window->show();
        QVERIFY(QTest::qWaitForWindowActive(user.window.get()));
        user.window->openAtStart();
        user.settle();
        QVERIFY(!user.window->document.isOpen());
        user.press(Qt::Key_Return);
        QVERIFY(qobject_cast<SourceEditor *>(user.window->focusWidget()));
    }

    void eachLanguageStartsWithAnExampleAndMarksItsErrors_data() {
        QTest::addColumn<QString>("old");
        QTest::addColumn<QString>("broken");
        QTest::addColumn<QString>("marked");
        QTest::addColumn<QString>("message");
        QTest::newRow("C") << "return total" << "return totl" << "totl" << "undeclared identifier 'totl'";
        QTest::newRow("C++") << "square(value)" << "sqr(value)" << "sqr" << "undeclared identifier 'sqr'";
        QTest::newRow("Rust") << "v * v" << "v * w" << "w" << "cannot find value `w`";
        QTest::newRow("OpenCL C") << "*= factor" << "*= facto" << "facto" << "undeclared identifier 'facto'";
        QTest::newRow("GLSL") << "value * value" << "valu" << "return valu;"
                              << "'valu' : undeclared identifier";
        QTest::newRow("LLVM IR") << "ret i32 %sum" << "ret i32 %su" << "%su" << "undefined value '%su'";
    }

    void eachLanguageStartsWithAnExampleAndMarksItsErrors() {
        QFETCH(const QString, old);
        QFETCH(const QString, broken);
        QFETCH(const QString, marked);
        QFETCH(const QString, message);
        const QString title = QTest::currentDataTag();
        if (title == "Rust" && QStandardPaths::findExecutable("rustc").isEmpty())
            QSKIP("rustc is not installed");
        EditorUser user;
        user.startNew(title);
        QCOMPARE(user.message(), "");
        QCOMPARE(user.strip("editorProblem"), "");
        QCOMPARE(guessLanguage(user.code().text()), &languageNamed(title));
        const QString good = user.result();
        QVERIFY(user.window->selection.function() != ValueId::None);

        const QPoint place = user.editor()->viewport()->mapToGlobal(QPoint());
        user.retype(old, broken);
        QVERIFY2(user.strip("editorProblem").contains(message), qPrintable(user.strip("editorProblem")));
        QCOMPARE(user.code().marks().at(0).range.selectedText(), marked);
        QCOMPARE(user.result(), good);
        QCOMPARE(user.message(), "");
        QCOMPARE(user.editor()->viewport()->mapToGlobal(QPoint()), place);

        while (user.code().isUndoAvailable())
            QTest::keySequence(user.editor(), QKeySequence::Undo);
        user.settle();
        QCOMPARE(user.strip("editorProblem"), "");
        QVERIFY(user.window->selection.isCurrent() && !user.window->isWindowModified());
    }

    void clangsDriverStartsAgainOnlyForAReloadOrOtherFlags() {
        const QString log = scratch("driver.log");
        const QString compiler =
            writeScratch("counted-clang", "#!/bin/sh\necho >>'" + log.toUtf8() + "'\nexec clang-22 \"$@\"\n");
        QVERIFY(QFile::setPermissions(compiler, QFile::ReadOwner | QFile::ExeOwner));
        RunOptions options = optionsFor(writeScratch("driver.c", twoFunctions));
        options.settings.compiler = compiler.toStdString();
        EditorUser user(options);
        user.retype("7", "8");
        const qsizetype starts = readFile(log).size();
        user.retype("8", "9");
        QVERIFY2(user.result().contains("%a, 9"), qPrintable(user.result()));
        QCOMPARE(readFile(log).size(), starts);

        Document &document = user.window->document;
        document.reload();
        user.settle();
        QCOMPARE(readFile(log).size(), starts + 1);
        document.edit("Flags", [](Settings &settings) { settings.compilerFlags = {"-Da=b"}; });
        user.settle();
        QVERIFY2(user.result().contains("%b, 9"), qPrintable(user.result()));
    }

    void typingFollowsAChangedConfigurationFile() {
        RunOptions options = optionsFor(writeScratch("configured.c", twoFunctions));
        options.settings.compilerFlags = {"--config=" + writeScratch("flags.cfg", "-Da=b\n").toStdString()};
        EditorUser user(options);
        user.retype("7", "8");
        QVERIFY2(user.result().contains("%b, 8"), qPrintable(user.result()));
        writeScratch("flags.cfg", "-Da=c\n");
        user.retype("8", "9");
        QVERIFY2(user.result().contains("%c, 9"), qPrintable(user.result()));
    }

    void theRunFollowsTypingAndKeepsItsPlace() {
        EditorUser user(small("place.c", twoFunctions));
        user.chooseFunction("g");
        user.press(Qt::Key_Home);
        user.press(Qt::Key_Down);
        user.tick(user.pass("dce"));
        const Settings settings = user.window->document.settings();
        int emptyResults = 0;
        QObject::connect(&user.window->selection, &Selection::locationChanged, user.window.get(),
                         [&] { emptyResults += !user.result().contains("@g"); });
        user.retype("a * 5", "a * 9");
        QVERIFY(user.result().contains(", 9"));
        QCOMPARE(user.currentPass(), "sroa");
        QVERIFY(user.window->document.settings() == settings);
        QCOMPARE(readFile(scratch("place.c")), twoFunctions);

        // Lines keep their links to the last good result while the text above them is broken.
        user.retype("int g", "oops\nint g");
        QVERIFY(user.code().hasErrors());
        QCOMPARE(user.code().blockOfCompiledLine(5).text(), "    return a * 9;");
        QCOMPARE(emptyResults, 0);

        // Ctrl+Z undoes what was done where the focus is.
        while (user.code().isUndoAvailable())
            user.press(QKeySequence::Undo);
        user.press(QKeySequence::Undo);
        QVERIFY(user.result().contains(", 5") && user.window->document.settings() == settings);
        user.window->showView("text");
        user.press(QKeySequence::Undo);
        QVERIFY(user.window->document.settings() != settings && !user.window->isWindowModified());
    }

    void warningsAndErrorsInHeadersAreMarked() {
        writeScratch("own.h", "static int seven(void) { return 7; }\n");
        EditorUser user(
            small("marks.c", "#include \"own.h\"\nint f(int a) {\n    /* é */ a == 1;\n    return 1;\n}\n"));
        user.retype("return 1", "return seven()");
        QVERIFY(user.result().contains("@seven"));
        QVERIFY2(user.strip("editorProblem").startsWith("Warning in line 3: equality"),
                 qPrintable(user.strip("editorProblem")));
        QCOMPARE(user.code().marks().at(0).range.selectedText(), "=");
        user.tick(user.pass("dce"));
        QCOMPARE(user.code().marks().size(), 1U);

        writeScratch("bad.h", "int x = y;\n");
        user.retype("own", "bad");
        QVERIFY(user.strip("editorProblem").contains("Error in line"));
        user.press(QKeySequence::MoveToEndOfDocument);
        user.press(Qt::Key_F8);
        QVERIFY2(user.strip("editorProblem").startsWith("Error in line 1: bad.h:1: use of undeclared"),
                 qPrintable(user.strip("editorProblem")));
    }

    void aFileThatIsBrokenWhenOpenedCanBeMended() {
        EditorUser user(small("broken.c", "int f(void) { return one; }\n"));
        QVERIFY(user.message().contains("undeclared identifier"));
        QVERIFY(user.strip("editorProblem").startsWith("Error in line 1"));
        user.retype("one", "1");
        QVERIFY(user.result().contains("ret i32 1") && user.message().isEmpty());

        // A file that is dropped on the editor is opened, and its name is not typed.
        user.dropFile(user.editor()->viewport(), writeScratch("dropped.c", twoFunctions));
        QCOMPARE(user.code().text(), twoFunctions);
    }

    void anEditedShaderIsCompiledInPlaceOfItsFile() {
        EditorUser user(
            optionsFor(writeScratch("own.comp", readFile(source("resources/examples/new.comp")))));
        user.retype("value * value", "value + value");
        QVERIFY2(user.result().contains("OpFAdd"), qPrintable(user.result()));
    }

    void theEditorIndentsMatchesBracketsAndComments() {
        EditorUser user(small("indent.c", ""));
        SourceEditor *editor = user.editor();
        user.type("int f(int a) {\nif (a) {\na = '}'; // {\n}\nwhile (a)\n--a;\nreturn a;\n}");
        const QString typed = "int f(int a) {\n    if (a) {\n        a = '}'; // {\n    }\n    while (a)\n"
                              "        --a;\n    return a;\n}";
        QCOMPARE(user.code().text(), typed);
        const QList<QTextEdit::ExtraSelection> brackets = editor->extraSelections();
        QCOMPARE(brackets.size(), 2);
        QCOMPARE(brackets[1].cursor.selectionStart(), typed.indexOf('{'));

        user.press(Qt::Key_Up);
        user.press(Qt::CTRL | Qt::Key_Slash);
        QVERIFY(user.code().text().contains("\n    // return a;"));
        user.press(Qt::CTRL | Qt::Key_Slash);
        user.press(QKeySequence::SelectAll);
        user.press(Qt::Key_Tab);
        QVERIFY(user.code().text().startsWith("    int f(int a) {\n        if"));
        user.press(QKeySequence::Undo);
        QCOMPARE(user.code().text(), typed);

        // The colours are the theme's.
        for (const Theme &theme : {Theme::dark(), Theme::light()}) {
            user.window->appearance.setTheme(theme);
            editor->grab();
            QCOMPARE(user.code().begin().layout()->formats().value(0).format.foreground().color(),
                     theme.of(Token::Kind::Type));
        }
    }

    void findAndReplaceTypeNothingIntoTheText() {
        EditorUser user(small("find.c", twoFunctions));
        SourceEditor *editor = user.editor();
        user.press(QKeySequence::Find);
        user.type("RETURN\n");
        QCOMPARE(editor->textCursor().blockNumber(), 4);
        user.type("\n");
        QCOMPARE(editor->textCursor().blockNumber(), 1);
        user.type("x");
        QCOMPARE(user.strip("editorFindOutcome"), "No match");
        QCOMPARE(user.code().text(), twoFunctions);

        user.press(Qt::CTRL | Qt::Key_H);
        user.type("a");
        user.click("editorMatchWords");
        user.press(Qt::Key_Tab);
        user.type("a1\n");
        QCOMPARE(user.code().text().count("a1"), 1);
        user.click("editorReplaceAll");
        QCOMPARE(user.code().text(), QString(twoFunctions).replace(" a", " a1"));
        user.press(Qt::Key_Escape);
        QVERIFY(editor->hasFocus());
        user.press(QKeySequence::Undo);
        QCOMPARE(user.code().text().count("a1"), 1);
    }

    void savingChangesOnlyWhatWasTyped_data() {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("after");
        const auto wide = [](const char *text) {
            return "\xFF\xFE" + QByteArray(QStringEncoder(QStringEncoder::Utf16LE)(QString(text)));
        };
        QTest::newRow("CRLF and a mark") << QByteArray("\xEF\xBB\xBF; 7\r\n; \xC2\xA0x\r\n")
                                         << QByteArray("\xEF\xBB\xBF; 8\r\n; 9\r\n; \xC2\xA0x\r\n");
        QTest::newRow("Latin-1") << QByteArray("; 7\n; \xE9") << QByteArray("; 8\n; 9\n; \xE9");
        QTest::newRow("UTF-16") << wide("; 7\n; é\n") << wide("; 8\n; 9\n; é\n");
        QTest::newRow("mixed ends") << QByteArray("; 7\n; a\r\n; b\n")
                                    << QByteArray("; 8\n; 9\n; a\r\n; b\n");
    }

    void savingChangesOnlyWhatWasTyped() {
        QFETCH(const QByteArray, before);
        QFETCH(const QByteArray, after);
        EditorUser user(small("format.ll", before));
        user.retype("7", "8\n; 9");
        QVERIFY(user.window->isWindowModified());
        QCOMPARE(user.find<QAction>("save")->text(), "&Save format.ll");
        for (int count = 0; count < 2; ++count)
            user.press(QKeySequence::Save);
        QCOMPARE(readFile(scratch("format.ll")), after);
        QVERIFY(!user.window->isWindowModified());
    }

    void aChangeOnDiskNeverOverwritesUnsavedText() {
        EditorUser user(small("disk.c", twoFunctions));
        user.editor()->goToLine(5);
        const auto changeOnDisk = [](const char *number) {
            writeScratch("disk.c", QByteArray(twoFunctions).replace("7", number));
        };
        changeOnDisk("70");
        QTRY_VERIFY_WITH_TIMEOUT(user.code().text().contains("70"), patience);
        QCOMPARE(user.editor()->textCursor().blockNumber(), 4);
        QVERIFY(!user.window->isWindowModified());

        // Saving notices the change before the watcher does.
        user.retype("70", "71");
        changeOnDisk("72");
        user.press(QKeySequence::Save);
        QVERIFY(readFile(scratch("disk.c")).contains("72"));
        QVERIFY(user.strip("editorNotice").contains("disk.c has changed on disk"));
        user.press(QKeySequence::Refresh);
        QVERIFY(user.code().text().contains("71") && user.result().contains("71"));
        user.choose("Keep my text");
        QCOMPARE(user.strip("editorNotice"), "");
        user.press(QKeySequence::Save);
        QVERIFY(readFile(scratch("disk.c")).contains("71"));

        user.retype("71", "73");
        changeOnDisk("74");
        QTRY_VERIFY_WITH_TIMEOUT(!user.strip("editorNotice").isEmpty(), patience);
        user.choose("Load the file");
        QVERIFY(user.result().contains("74") && !user.window->isWindowModified());
        user.press(QKeySequence::Undo);
        QVERIFY(user.result().contains("73") && user.window->isWindowModified());
    }

    void savingWritesADeletedFileAgain() {
        EditorUser user(small("deleted.ll", "; 7\n"));
        user.retype("7", "8");
        user.press(QKeySequence::Save);
        QVERIFY(QFile::remove(scratch("deleted.ll")));
        user.press(QKeySequence::Save);
        QCOMPARE(readFile(scratch("deleted.ll")), "; 8\n");
    }

    void cutAndPasteKeepEveryCharacter() {
        const QString text = QString::fromUtf16(u"; x\u00A0y\u2028z\n; w\n");
        EditorUser user(small("moved.ll", text.toUtf8()));
        user.editor()->selectAll();
        user.press(QKeySequence::Cut);
        QCOMPARE(user.code().text(), "");
        user.press(QKeySequence::Paste);
        QCOMPARE(user.code().text(), text);
    }

    void typingNeverAsksForTrust() {
        const QString header = writeScratch("private.h", "#define N 42\n");
        const QByteArray text = "// HERE\nint f(void) { return 1; }\n";
        EditorUser user;
        enableRecovery(*user.window);
        user.window->open(optionsFor(writeScratch(
            "foreign.irscope", serialize({.input = {"a.c", "", Input::Format::C, text.toStdString()}}))));
        user.settle();
        user.retype("// HERE", "#include \"" + header + '"');
        QTest::qWait(0);
        QVERIFY(user.window->document.failure() && user.window->document.input().confined);
        QVERIFY(!QApplication::activeModalWidget());
        QVERIFY(user.window->statusBar()->currentMessage().contains("Trust this document"));
    }

    void newTextIsSavedAsSourceOrAsADocument() {
        EditorUser user;
        user.startNew("LLVM IR");
        user.retype("%x, %x", "%x, 1");
        QTest::keySequence(user.editor(), QKeySequence::Save);
        user.answer(scratch("mine"));
        QCOMPARE(QString(readFile(scratch("mine.ll"))), user.code().text());
        QVERIFY(user.window->windowTitle().startsWith("mine.ll") && !user.window->isWindowModified());

        user.startNew("LLVM IR");
        QTest::keySequence(user.editor(), QKeySequence::Save);
        user.answer(scratch("mine.irscope"));
        user.retype("%x, %x", "%x, 2");
        user.press(QKeySequence::Save);
        QVERIFY(!user.window->isWindowModified());
        user.startNew("LLVM IR");
        user.window->open(optionsFor(scratch("mine.irscope")));
        user.settle();
        QVERIFY2(user.code().text().contains("%x, 2"), qPrintable(user.message()));
    }

    void undoingAnEditBringsBackADocumentsModule() {
        const QString header = writeScratch("gone.h", "#define N 42\n");
        EditorUser user(small("gone.c", "#include \"gone.h\"\nint f(void) { return N; }\n"));
        QTest::keySequence(user.editor(), QKeySequence::Save);
        user.answer(scratch("gone.irscope"));
        user.window->open(optionsFor(scratch("gone.irscope")));
        user.settle();
        QVERIFY(QFile::remove(header));
        user.retype("return N", "return 1");
        QVERIFY(user.strip("editorProblem").contains("'gone.h' file not found"));
        while (user.code().isUndoAvailable())
            user.press(QKeySequence::Undo);
        QVERIFY(!user.window->document.failure() && user.result().contains("42"));
        QCOMPARE(user.strip("editorProblem"), "");
    }

    void closingAsksAboutTheTextAndThenTheSettings() {
        EditorUser user(small("close.c", twoFunctions));
        enableRecovery(*user.window);
        user.tick(user.pass("dce"));
        user.retype("7", "8");
        user.window->close();
        user.reply("saveChanges", "yes");
        QTRY_VERIFY_WITH_TIMEOUT(readFile(scratch("close.c")).contains("a + 8"), patience);
        QVERIFY(user.window->isVisible());
        user.reply("saveChanges", "no");
        QTRY_VERIFY_WITH_TIMEOUT(!user.window->isVisible(), patience);
    }

    void unsavedTextSurvivesAKilledProcess() {
        writeScratch("killed.h", "#define N 42\n");
        const QByteArray text = QByteArray("#include \"killed.h\"\n") + twoFunctions;
        const QString path = writeScratch("killed.c", text);
        QProcess other;
        other.start(QCoreApplication::applicationFilePath(), {"--type-until-killed", path});
        QVERIFY(other.waitForReadyRead(4 * patience));
        other.kill();
        QVERIFY(other.waitForFinished());
        writeScratch("killed.c", text + "// Changed since.\n");

        EditorUser user;
        enableRecovery(*user.window);
        user.reply("recover", "yes");
        QTRY_VERIFY_WITH_TIMEOUT(user.window->document.hasConflict(), patience);
        user.settle();
        QVERIFY(user.result().contains("42") && user.window->isWindowModified());
        user.choose("Keep my text");
        QVERIFY(QTest::qWaitForWindowActive(user.window.get()));
        user.press(QKeySequence::Save);
        QCOMPARE(readFile(path), QByteArray(text).replace("7", "N"));
        QTRY_COMPARE_WITH_TIMEOUT(recoveryCopies(), QStringList(), patience);
    }

    void pasteFindsTheLanguageOrAsks() {
        EditorUser user;
        const Document &document = user.window->document;
        QApplication::clipboard()->setText("#version 450\nvoid main() { gl_Position = vec4(0); }\n");
        user.press(QKeySequence::Paste);
        QCOMPARE(document.input().name, "pasted.vert");
        QVERIFY(!document.failure());

        // Pasting over all of a text that has no file changes its language.
        QApplication::clipboard()->setText(
            "template <int N> int f() { return N; }\nint g() { return f<3>(); }");
        user.press(QKeySequence::SelectAll);
        user.press(QKeySequence::Paste);
        QCOMPARE(document.input().format, Input::Format::Cxx);
        QApplication::clipboard()->setText(twoFunctions);
        user.press(QKeySequence::SelectAll);
        user.press(QKeySequence::Paste);
        QCOMPARE(document.input().format, Input::Format::Cxx);
        QCOMPARE(user.code().text(), twoFunctions);

        user.window->showView("text");
        QApplication::clipboard()->setText("int a = 1;");
        user.press(QKeySequence::Paste);
        user.reply("pasteLanguage", "OpenCl");
        QTRY_COMPARE_WITH_TIMEOUT(document.input().name, "pasted.cl", patience);
    }

    void commentsAndStringsDoNotTellTheLanguage() {
        QCOMPARE(guessLanguage("/* fn a() std::b */\nchar *f(void) { return \"gl_Position\"; }"),
                 &languageNamed("C"));
        QCOMPARE(guessLanguage("#include <vector>\n"), &languageNamed("C++"));
        QCOMPARE(guessLanguage("Dear reader, define this."), nullptr);
    }

    void stringsAndCommentsContinueOnLaterLines_data() {
        QTest::addColumn<QString>("language");
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("comment") << "C" << QByteArray("/* /* (\n( */ x");
        QTest::newRow("open string") << "C" << QByteArray("\"(\n'\"' x");
        QTest::newRow("raw string") << "C++" << QByteArray("R\"a( )\" (\n( )a\" 1'0 x");
        QTest::newRow("nested comment") << "Rust" << QByteArray("/* /* */ (\n( */ 'a x");
        QTest::newRow("Rust string") << "Rust" << QByteArray("r#\" \" (\n( \"# '(' x");
    }

    void stringsAndCommentsContinueOnLaterLines() {
        QFETCH(const QString, language);
        QFETCH(const QByteArray, text);
        int state = 0;
        QByteArray code;
        for (const QByteArray &line : text.split('\n'))
            for (const Token &token :
                 tokenizeSource(line.toStdString(), languageNamed(language).language, state))
                if (token.kind == Token::Kind::Plain || token.kind == Token::Kind::Local)
                    code += line.mid(token.begin, token.length);
        QCOMPARE(code, "x");
        QCOMPARE(state, 0);
    }

    void largeAndBinaryInputsAreReadOnly() {
        constexpr int lines = 40'000;
        const QByteArray module = readFile(source("resources/examples/new.ll"));
        EditorUser user(
            small("large.ll", QByteArray("; a comment that fills the line\n").repeated(lines) + module));
        user.editor()->revealLine(lines + 2);
        user.type("x");
        user.settle();
        QVERIFY(user.strip("editorNotice").contains("larger than 1 MiB"));
        QVERIFY(!user.editor()->rectOfLine(lines + 2).isNull());
        QVERIFY(user.code().text().endsWith(module) && !user.window->isWindowModified());

        user.window->open(small("binary.bc", run(llvmTool("llvm-as"), {"-o", "-"}, module).out));
        user.settle();
        QVERIFY(user.code().isReadOnly() && user.code().isEmpty() && !user.window->source().hasText());
    }
};

int main(int argc, char **argv) {
    const QApplication application(argc, argv);
    if (QApplication::arguments().value(1) == "--type-until-killed")
        return typeUntilKilled(QApplication::arguments().value(2));
    TypingTest test;
    return QTest::qExec(&test, argc, argv);
}

#include "typing.moc"
