/// The Result tab, through the real window: its columns, the links between their lines, and following a line.
#include "analysis/runs/run_diff.h"
#include "result_user.h"
#include "support/cli.h"
#include "views/shell/document_controller.h"

#include <QAccessible>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QScrollBar>
#include <QTextBlock>

using namespace irscope;
using namespace irscope::test;

namespace {

/// The opcodes of the lines that have this emphasis.
QStringList opcodes(const CodeColumn *column, Emphasis emphasis) {
    QStringList words;
    for (const LinkedLine &linked : column->code().lines)
        for (const Token &token : tokenize(linked.line))
            if (token.kind == Token::Kind::Opcode && column->emphasisOf(linked) == emphasis)
                words << QString::fromStdString(std::string(linked.line.textOf(token)));
    return words;
}

QStringList linesOf(const CodeColumn *column) {
    QStringList lines;
    for (const LinkedLine &linked : column->code().lines)
        lines << QString::fromStdString(linked.line.text).simplified();
    return lines;
}

/// The mnemonics in a listing of assembly.
QStringList mnemonics(const QStringList &lines) {
    QStringList words;
    for (const QString &line : lines)
        if (const QString word = line.simplified().section(' ', 0, 0);
            !word.isEmpty() && word[0].isLetter() && !word.endsWith(':'))
            words << word;
    return words;
}

QString program() {
    writeScratch("hé lper.h", "\n\nstatic inline int triple(int x) {\n\treturn x * 3;\n}\n");
    return writeScratch("main é.c", "\xef\xbb\xbf#include \"hé lper.h\"\r\n"
                                    "int f(int a, int b) {\r\n"
                                    "    int s = a / b;\r\n"
                                    "    return triple(s) ^ 5;\r\n"
                                    "}\r\n"
                                    "double g(double x) {\r\n"
                                    "    return x * 2.5;\r\n"
                                    "}\r\n");
}

QString loop() {
    return writeScratch("loop.c", "void scale(int *restrict a, int k, int m) {\n"
                                  "    for (int i = 0; i < 3; ++i) {\n"
                                  "        int factor = k * m;\n"
                                  "        a[i] += factor;\n"
                                  "    }\n"
                                  "}\n");
}

/// Exports from the window to a new file, and returns its content.
QByteArray exported(Driver &user, const QString &name) {
    const QString path = scratch("window-" + name);
    user.press(Qt::CTRL | Qt::Key_E);
    user.answer(path);
    return QTest::qWaitFor([&] { return QFile::exists(path); }, 60'000) ? readFile(path) : "no export";
}

QByteArray exportedByCli(const QStringList &arguments, const QString &name) {
    const QString path = scratch("cli-" + name);
    const Outcome outcome = cli(QStringList{"export", "-o", path} + arguments);
    return outcome.status == 0 ? readFile(path) : outcome.err;
}

/// Removes the lines that name the module's file.
QString withoutFileName(const QByteArray &ir) {
    return QString(ir).remove(QRegularExpression("(; ModuleID|source_filename) = .*\n"));
}

/// Checks that `exportAs` gives clang's own IR, assembly and object for a source file.
void checkExports(const QString &file, const QString &stem,
                  const std::function<QByteArray(const QString &)> &exportAs) {
    const auto compiled = [&](const QStringList &flags) {
        return run(llvmTool("clang"), QStringList{"-O2", "-o-", file} + flags).out;
    };
    // A run with an edit needs the names of values, and the assembly's comments then show those of blocks.
    const QString keepNames = "-fno-discard-value-names";
    QCOMPARE(exportAs(stem + ".s"), stem == "plain" ? compiled({"-S"}) : compiled({"-S", keepNames}));
    QCOMPARE(exportAs(stem + ".o"), compiled({"-c"}));
    QCOMPARE(withoutFileName(exportAs(stem + ".ll")).split('\n'),
             withoutFileName(compiled({"-S", "-emit-llvm", keepNames})).split('\n'));
}

} // namespace

class ResultTest : public QObject {
    Q_OBJECT

private slots:
    void sourceOpensOnTheCompilersOwnAssembly() {
        ResultUser user(program(), "");
        QCOMPARE(user.window->viewName(), "result");
        QVERIFY(user.window->document.settings().target.isNative());
        QVERIFY(!user.window->documents().isModified());
        QVERIFY(user.editor->isVisible() && user.ir->isVisible() && user.assembly->isVisible());
        const QString expected = run(llvmTool("clang"), {"-O2", "-S", "-o-", program()}).out;
        QVERIFY(!mnemonics(expected.split('\n')).isEmpty());
        QCOMPARE(mnemonics(linesOf(user.assembly)), mnemonics(expected.split('\n')));
        QVERIFY(linesOf(user.ir).filter("!dbg").isEmpty());

        // The other tabs and an export of IR have the optimised IR, without the locations.
        QVERIFY(user.window->selection.comparison()->after.language == Language::Llvm);
        user.press(Qt::CTRL | Qt::Key_E);
        user.answer(scratch("out.ll"));
        QTRY_VERIFY(QFile::exists(scratch("out.ll")));
        const QByteArray exported = readFile(scratch("out.ll"));
        QVERIFY(exported.contains("sdiv") && !exported.contains("alloca") && !exported.contains("!dbg"));
    }

    void directivesAreFilteredButUsedConstantsStay() {
        ResultUser user(program());
        const QStringList filtered = linesOf(user.assembly);
        QCOMPARE(filtered.mid(filtered.indexOf("") + 1),
                 (QStringList{"g:", "mulsd .LCPI1_0(%rip), %xmm0", "retq",
                              ".LCPI1_0:", ".quad 0x4004000000000000"}));
        user.click("directives");
        QVERIFY(linesOf(user.assembly).contains(".cfi_startproc"));
        QCOMPARE(mnemonics(linesOf(user.assembly)), mnemonics(filtered));
    }

    void linesAreLinkedThroughEveryStage() {
        ResultUser user(program());
        user.clickSource(3);
        QCOMPARE(opcodes(user.ir, Emphasis::Current), QStringList{"sdiv"});
        QCOMPARE(opcodes(user.assembly, Emphasis::Current), (QStringList{"cltd", "idivl"}));
        QCOMPARE(user.window->selection.highlighted().size(), 1);

        QTest::mouseMove(user.assembly->viewport(), ResultUser::pointOf(user.assembly, "mulsd"));
        QTRY_COMPARE(opcodes(user.ir, Emphasis::Hovered), (QStringList{"fmul", "ret"}));
        QTest::mouseMove(user.editor->viewport(), user.editor->rectOfLine(4).center());
        QTRY_COMPARE(opcodes(user.ir, Emphasis::Hovered), (QStringList{"mul", "xor", "ret"}));

        user.clickLink("x86-isel");
        QCOMPARE(user.currentPass(), "x86-isel");
        QVERIFY(opcodes(user.ir, Emphasis::Current).contains("IDIV32r"));
        QCOMPARE(opcodes(user.assembly, Emphasis::Current), (QStringList{"cltd", "idivl"}));

        user.clickSource(7);
        QCOMPARE(user.function(), "g");
    }

    void inlinedCodeLeadsToItsHeader() {
        ResultUser user(program());
        user.clickCode(user.ir, "= mul");
        QVERIFY2(user.history().startsWith("From hé lper.h:4:11, inlined at main é.c:4:12"),
                 qPrintable(user.history()));
        QVERIFY(opcodes(user.assembly, Emphasis::Current).contains("leal"));
        user.clickLink("lper.h");
        QCOMPARE(user.editor->textCursor().block().text(), "\treturn x * 3;");
        QVERIFY(user.editor->isReadOnly());
        QCOMPARE(opcodes(user.ir, Emphasis::Current), QStringList{"mul"});

        QTest::keyClick(user.find<QComboBox>("sourceFiles"), Qt::Key_M);
        user.settle();
        QVERIFY(!user.editor->isReadOnly() && user.editor->toPlainText().contains("a / b"));

        user.clickCode(user.ir, "= mul");
        user.clickLink("lper.h");
        user.ir->setFocus();
        user.press(Qt::CTRL | Qt::Key_U);
        QVERIFY(user.editor->hasFocus() && user.editor->toPlainText().contains("a / b"));
    }

    void aLineIsFollowedThroughThePasses() {
        ResultUser user(loop());
        user.clickSource(3);
        QVERIFY2(user.history().contains("licm moved 1 to entry"), qPrintable(user.history()));
        QVERIFY(!user.history().contains("loop-unroll"));
        // Hoisting drops the location, but the instruction is still the line's.
        QCOMPARE(opcodes(user.ir, Emphasis::Current), QStringList{"mul"});

        QTest::keyClick(user.editor, Qt::Key_Down);
        user.settle();
        QVERIFY2(user.history().startsWith("Line 4 in scale"), qPrintable(user.history()));
        user.clickLink("loop-unroll-full");
        QCOMPARE(user.currentPass(), "loop-unroll-full");
        QCOMPARE(opcodes(user.ir, Emphasis::Current).count("store"), 3);
        QVERIFY(std::ranges::count(user.ir->code().lines, LineChange::Added, &LinkedLine::mark) > 0);
    }

    void aClickScrollsToTheLinkedLines() {
        QByteArray text = "void use(int);\nvoid f(int x) {\n";
        for (int i = 0; i < 150; ++i)
            text += "    use(x + " + QByteArray::number(1000 + i) + ");\n";
        ResultUser user(writeScratch("long.c", text + "}\n"));
        user.clickCode(user.assembly, "1120");
        QVERIFY(!user.editor->rectOfLine(123).isNull());
        const int top = user.ir->verticalScrollBar()->value();
        QVERIFY(top > 0);
        QVERIFY(user.ir->viewport()->rect().contains(ResultUser::pointOf(user.ir, "1120")));
        QCOMPARE(user.ir->verticalScrollBar()->value(), top);

        user.press(QKeySequence::Find);
        user.enter(user.window->focusWidget(), "1005");
        user.press(Qt::Key_Escape);
        user.press(QKeySequence::Copy);
        QCOMPARE(QGuiApplication::clipboard()->text().simplified(), "leal 1005(%rbx), %edi");
        QVERIFY(!user.editor->rectOfLine(8).isNull());
    }

    void columnsWithoutContentCollapse() {
        const QString file = writeScratch("gone.c", "int f(int a) { return a / 3; }\n");
        for (const char *level : {"-g0", "-g"})
            QCOMPARE(run(llvmTool("clang"),
                         {level, "-O1", "-c", "-emit-llvm", file, "-o", scratch(level + QString(".bc"))})
                         .status,
                     0);
        QVERIFY(QFile::remove(file));
        ResultUser user(scratch("-g0.bc"), "");
        QCOMPARE(user.window->viewName(), "text");
        user.press(Qt::CTRL | Qt::Key_U);
        QVERIFY(!user.editor->isVisible() && user.ir->isVisible() && !user.assembly->isVisible());

        user.window->open({.file = scratch("-g.bc").toStdString()});
        user.settle();
        user.press(Qt::CTRL | Qt::Key_U);
        QVERIFY(user.editor->isVisible());
        QVERIFY(user.editor->code().notice().text.contains("gone.c is not there"));
    }

    void aShaderHasLocationsAndUnchangedCode_data() {
        QTest::addColumn<bool>("hasOwnLocations");
        QTest::newRow("without -g") << false;
        QTest::newRow("with -g") << true;
    }

    void aShaderHasLocationsAndUnchangedCode() {
        QFETCH(bool, hasOwnLocations);
        const QString shader =
            writeScratch("one.comp", "#version 450\nlayout(binding = 0) buffer B { float v; };\n"
                                     "float twice(float x) {\n    return x * 2.0;\n}\n"
                                     "void main() {\n    v = twice(v);\n}\n");
        ResultUser user(shader, "",
                        hasOwnLocations ? std::vector<std::string>{"-g"} : std::vector<std::string>());
        user.clickSource(4);
        QVERIFY(opcodes(user.ir, Emphasis::Current).contains("OpFMul"));
        QCOMPARE(opcodes(user.assembly, Emphasis::Current), QStringList{"OpFMul"});
        if (hasOwnLocations)
            return;
        QCOMPARE(run("glslangValidator", {"-V", "--target-env", "vulkan1.3", shader, "-o", scratch("a.spv")})
                     .status,
                 0);
        QCOMPARE(run("spirv-opt", {"-O", scratch("a.spv"), "-o", scratch("b.spv")}).status, 0);
        const QString expected = QString(run("spirv-dis", {scratch("b.spv")}).out).simplified();
        QVERIFY2(expected.endsWith(linesOf(user.assembly).join(' ')),
                 qPrintable(linesOf(user.assembly).join('\n')));
    }

    void aKernelsSpirvIsLinkedToItsSource() {
        ResultUser user(writeScratch("k.cl", "kernel void k(global float *a, float s, int n) {\n"
                                             "    if (n > 3) {\n"
                                             "        float scaled = a[n] * s;\n"
                                             "        a[0] = scaled / 3;\n"
                                             "    }\n}\n"),
                        "opencl");
        user.clickSource(3);
        const QStringList linked = opcodes(user.assembly, Emphasis::Current);
        QVERIFY2(linked.contains("OpLoad") && linked.back() == "OpFMul", qPrintable(linked.join(' ')));
        user.clickSource(4);
        // clang emits a kernel's body twice.
        QCOMPARE(opcodes(user.assembly, Emphasis::Current),
                 (QStringList{"OpFDiv", "OpStore", "OpFDiv", "OpStore"}));
    }

    void addedLocationsAreNoDifferenceFromABaseline() {
        ResultUser user(loop(), "");
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_B);
        user.editor->setFocus();
        user.press(Qt::CTRL | Qt::Key_Home);
        user.press(Qt::Key_Return);
        user.clickSource(4);
        QVERIFY2(user.history().contains("licm moved 1"), qPrintable(user.history()));
        Selection &selection = user.window->selection;
        selection.compareResults();
        QVERIFY(selection.comparesRuns() && !selection.comparison()->differs);
        QCOMPARE(selection.runDiff()->functionsThatDiffer(), 0);
    }

    void theWindowsDefaultsLeaveNoTraceInAnyOutput() {
        const QByteArray text = "int f(const int *a, int n) {\n"
                                "    int s = 0;\n"
                                "#pragma nounroll\n"
                                "    for (int i = 0; i < n; ++i)\n"
                                "        s = s / a[i] + 77;\n"
                                "    return s;\n"
                                "}\n"
                                "int g(int a, int b) { return b ? g(b, a % b) : a; }\n";
        QVERIFY(QDir().mkpath(scratch("edited")));
        const QString file = writeScratch("sum.c", text);
        const QString editedFile = writeScratch("edited/sum.c", QByteArray(text).replace("77", "99"));
        const QByteArray folder = QFileInfo(file).path().toUtf8();
        ResultUser user(file, "");
        Selection &selection = user.window->selection;
        const auto inWindow = [&](const QString &name) { return exported(user, name); };
        QVERIFY(user.textAfter().contains("!dbg"));
        checkExports(file, "plain", inWindow);
        checkExports(file, "plain", [&](const QString &name) { return exportedByCli({file}, name); });

        user.find<QAction>("exportStepsAsHtml")->trigger();
        user.answer(scratch("sum.html"));
        const QByteArray page = readFile(scratch("sum.html"));
        QVERIFY(page.contains("sdiv") && !page.contains(folder));
        QVERIFY(!page.contains("!dbg"));

        user.press(Qt::Key_Home);
        user.press(Qt::Key_Down);
        QCOMPARE(user.currentPass(), "simplifycfg");
        const QString skipped = QString::number(number(selection.step()));
        user.press(Qt::CTRL | Qt::Key_D);
        QVERIFY(selection.trace()[selection.step()].skipped());
        user.press(Qt::Key_End);
        QCOMPARE(inWindow("skipped.ll"), exportedByCli({file, "--skip", skipped}, "skipped.ll"));
        user.press(QKeySequence::Undo);

        user.press(Qt::Key_Home);
        user.press(Qt::Key_Down);
        user.press(Qt::Key_F4);
        auto *editor = user.find<QPlainTextEdit>("editText");
        QVERIFY(editor->find(QRegularExpression("(?<=, )77(?=,)")));
        QTest::keyClicks(editor, "99");
        QTest::keyClick(editor, Qt::Key_Return, Qt::ControlModifier);
        user.settle();
        QCOMPARE(user.currentPass(), "edit");
        user.press(Qt::Key_End);
        checkExports(editedFile, "edited", inWindow);

        const QString document = scratch("sum.irscope");
        QTest::keySequence(user.window->focusWidget(), Qt::CTRL | Qt::SHIFT | Qt::Key_S);
        user.answer(document);
        QVERIFY(readFile(document).contains("sdiv"));
        QVERIFY(!readFile(document).contains(folder) &&
                !readFile(document).contains(QDir::currentPath().toUtf8()));
        checkExports(editedFile, "saved",
                     [&](const QString &name) { return exportedByCli({document}, name); });
        const QStringList assembly = linesOf(user.assembly);
        user.window->open({.file = document.toStdString()});
        user.settle();
        QCOMPARE(linesOf(user.assembly), assembly);
        user.clickSource(5);
        QVERIFY(opcodes(user.assembly, Emphasis::Current).contains("idivl"));
        user.ir->setFocus();
        checkExports(editedFile, "reopened", inWindow);

        user.chooseFunction("g");
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_B);
        user.tickChange("tailcallelim");
        user.tickChange("tailcallelim", 1);
        selection.compareResults();
        QCOMPARE(selection.runDiff()->functionsThatDiffer(), 1);
        const std::shared_ptr<const Comparison> comparison = selection.comparison();
        QVERIFY(comparison->before.language == Language::Llvm &&
                comparison->after.language == Language::Llvm);
        QVERIFY(textOf(comparison->before).find("call i32 @g") == std::string::npos);
        QVERIFY(textOf(comparison->after).find("call i32 @g") != std::string::npos);

        const QString test = "! grep -q dbg {} && grep -q alloca {}";
        user.find<QAction>("bisect")->trigger();
        user.enter(user.find<QLineEdit>("testCommand"), test);
        QCOMPARE(user.currentPass(), "sroa");
        QCOMPARE(number(selection.step()), cliJson({"bisect", document, "--test", test})["step"].toInt());
    }

    void comparingWithTheBaselineGoesToDiff() {
        ResultUser user(loop());
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_B);
        QCOMPARE(user.window->viewName(), "result");
        user.press(Qt::CTRL | Qt::Key_J);
        QCOMPARE(user.window->viewName(), "text");
    }

    void aNewKernelShowsItsSpirv() {
        ResultUser user(loop());
        user.find<QAction>("newOpenCl")->trigger();
        user.settle();
        QVERIFY(user.assembly->isVisible() && linesOf(user.assembly).join(' ').contains("OpFMul"));
    }

    void anUntickedMachinePassIsComparedByAssembly() {
        ResultUser user(loop());
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_B);
        Selection &selection = user.window->selection;
        QVERIFY(selection.comparesRuns() && selection.comparison()->after.language == Language::Llvm);
        user.tick(user.pass("block-placement"));
        QVERIFY(selection.comparison()->before.language == Language::Assembly);
        QVERIFY(selection.comparison()->after.language == Language::Assembly);
    }

    void aDocumentThatNamesTheSourcePaneOpensOnResult() {
        ResultUser user(loop());
        user.press(Qt::CTRL | Qt::Key_2);
        QTest::keySequence(user.window->focusWidget(), Qt::CTRL | Qt::SHIFT | Qt::Key_S);
        user.answer(scratch("pane.irscope"));
        QByteArray saved = readFile(scratch("pane.irscope"));
        QCOMPARE(saved.count(R"("view": "text")"), 1);
        saved.replace(R"("view": "text")", R"("view": "text", "pane": "sourcePane")");
        user.window->open({.file = writeScratch("old.irscope", saved).toStdString(), .trust = true});
        user.settle();
        QCOMPARE(user.window->viewName(), "result");
        user.clickSource(3);
        QCOMPARE(opcodes(user.ir, Emphasis::Current), QStringList{"mul"});
    }

    void anUntrustedDocumentShowsNoFileOfTheUsers() {
        const QString file = writeScratch("private.c", "int f(int secret) { return secret / 3; }\n");
        const QString module = run(llvmTool("clang"), {"-g", "-O1", "-S", "-emit-llvm", "-o-", file}).out;
        ResultUser user(writeScratch("own.ll", module.toUtf8()), "");
        user.press(Qt::CTRL | Qt::Key_U);
        QVERIFY(user.editor->toPlainText().contains("secret / 3"));

        Document &document = user.window->document;
        document.open({.name = "foreign.ll", .bytes = module.toStdString(), .confined = true}, {});
        document.start();
        user.settle();
        QCOMPARE(user.editor->toPlainText(), "");
        QVERIFY(user.editor->code().notice().text.contains("private.c is not in the document"));
        document.endConfinement();
        user.settle();
        QVERIFY(user.editor->toPlainText().contains("secret / 3"));
    }

    void screenReadersGetTheLines() {
        ResultUser user(program());
        QAccessibleInterface *list = QAccessible::queryAccessibleInterface(user.assembly);
        QCOMPARE(list->role(), QAccessible::List);
        QCOMPARE(list->childCount(), linesOf(user.assembly).size());
        QAccessibleInterface *division = list->child(int(linesOf(user.assembly).indexOf("idivl %esi")));
        QCOMPARE(division->text(QAccessible::Name).simplified(), "idivl %esi");
        QCOMPARE(division->text(QAccessible::Description), "from source line 3");
        QCOMPARE(list->childAt(division->rect().center().x(), division->rect().center().y()), division);
        division->actionInterface()->doAction(QAccessibleActionInterface::pressAction());
        QVERIFY(division->state().selected);
        QCOMPARE(opcodes(user.ir, Emphasis::Current), QStringList{"sdiv"});
    }
};

QTEST_MAIN(ResultTest)
#include "result.moc"
