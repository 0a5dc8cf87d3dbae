/// Tests predictions, experiments and saving in lessons, apart from what each lesson teaches.
#include "student.h"
#include "views/shell/document_controller.h"
#include "views/tools/lessons/goal.h"
#include "views/tools/lessons/lessons.h"
#include "workspace/html_report_builder.h"

#include <QDir>
#include <QMenu>
#include <QScrollBar>
#include <QTextEdit>

using namespace irscope;
using namespace irscope::test;

class ExercisesTest : public QObject {
    Q_OBJECT

private slots:
    void eachLessonIsInTheMenuAndHasAPredictionAndAnExperiment() {
        Driver user;
        QCOMPARE(std::ssize(lessons()), QDir(source("resources/lessons")).entryList(QDir::Files).size());
        const QList<QAction *> items = user.find<QMenu>("lessons")->actions();
        for (int i = 0; const Lesson &lesson : lessons()) {
            QVERIFY(lesson.title.startsWith(QString::number(i + 1) + ". "));
            QCOMPARE(items.at(i++)->text(), lesson.title);
            const Result<SavedDocument> saved = parseSaved(readFile(lesson.path), "lesson");
            QVERIFY(saved);
            for (const bool asks : {true, false})
                QVERIFY(std::ranges::any_of(saved->notes, [asks](const Note &note) {
                    return note.exercise && note.exercise->goal.empty() == asks;
                }));
        }
        items.at(1)->trigger();
        user.settle();
        HAS(user.window->windowTitle(), "Why pass order matters");
    }

    void aLongNoteFitsInASmallWindowWithoutEnlargingIt() {
        Driver user;
        user.window->resize(1100, 700);
        openSaved(*user.window, ":/lessons/12-block-layout.irscope");
        user.settle();
        QCOMPARE(user.window->size(), QSize(1100, 700));
        QCOMPARE(user.find<QTextEdit>("tourText")->verticalScrollBar()->maximum(), 0);
    }

    void aWrongChoiceIsCorrectedAndTheAnswerStays() {
        Student student("Into SSA");
        QCOMPARE(student.selection().step(), StepIndex::Input);
        student.press(Qt::ALT | Qt::Key_1);
        QTRY_VERIFY(student.tour().isDone()); // The button is shown pressed first.
        student.settle();
        HAS(student.feedback(), "Wrong. The answer is “A phi”. All slots");
        QCOMPARE(student.currentPass(), "mem2reg");
        student.nextNote();
        QCOMPARE(student.feedback(), "");
        student.press(Qt::Key_PageUp);
        HAS(student.feedback(), "Wrong.");
    }

    void nextShowsTheAnswerBeforeItGoesOn() {
        Student student("Into SSA");
        QCOMPARE(student.find<QAction>("nextNote")->iconText(), "Show the answer");
        student.press(Qt::Key_PageDown);
        QCOMPARE(student.tour().index(), 0);
        QVERIFY(student.feedback().startsWith("The answer is “A phi”."));
        student.press(Qt::Key_PageDown);
        QCOMPARE(student.tour().index(), 1);
    }

    void anotherChangeDoesNotCountAndCanBeTakenBack() {
        Student student("Into SSA");
        student.tour().go(4);
        student.settle();
        const std::string original = student.window->document.input().bytes;
        HAS(student.feedback(), "Try it.");
        student.tickChange("simplifycfg");
        HAS(student.feedback(), "Not yet.");
        student.retype("return result;", "return result");
        HAS(student.feedback(), "Not yet.");
        student.click("restartExperiment");
        QCOMPARE(student.window->document.input().bytes, original);
        HAS(student.after(), "select");
        HAS(student.feedback(), "Try it.");
        student.tickChange("mem2reg");
        HAS(student.feedback(), "Done.");
        student.click("restartExperiment");
        HAS(student.feedback(), "Try it.");
    }

    void whatAnExperimentChangedComesBackWithUndo() {
        Student student("Into SSA");
        student.tour().go(4);
        student.settle();
        student.tickChange("mem2reg");
        student.click("previousNote");
        HAS(student.changers(), "mem2reg");
        student.press(QKeySequence::Undo);
        LACKS(student.changers(), "mem2reg");
    }

    void conditionsReadTheirLinesInOrderAndNeedTheFunction() {
        Student student("Into SSA");
        const auto holds = [&](const Condition &condition) {
            return isReached({&condition, 1}, student.window->document, student.selection());
        };
        QVERIFY(holds({.function = "larger", .has = "icmp\nselect", .lacks = "alloca\nphi"}));
        QVERIFY(!holds({.function = "larger", .has = "select\nicmp"}));
        QVERIFY(!holds({.function = "larger", .has = "select\nselect"}));
        QVERIFY(!holds({.function = "larger", .lacks = "alloca\nselect"}));
        QVERIFY(!holds({.function = "absent", .lacks = "alloca"}));
        QVERIFY(holds({.has = "@read_number"}));
        QVERIFY(!holds({.subject = Condition::Subject::Selection, .has = "mem2reg"}));
    }

    void aLessonClosesWithoutAQuestionUntilItsNotesAreEdited() {
        Student student("Into SSA");
        student.retype("a > b", "a < b");
        QVERIFY(!student.window->isWindowModified());
        const Exercise exercise = *student.tour().exercise();
        student.press(Qt::CTRL | Qt::SHIFT | Qt::Key_N);
        student.answer("My title");
        QCOMPARE(student.tour().notes().front().title, "My title");
        QVERIFY(*student.tour().exercise() == exercise);
        QVERIFY(student.window->isWindowModified());
        student.window->document.undoStack().undo();
        QVERIFY(student.window->close());
    }

    void aSavedCopyOfALessonIsAnOrdinaryDocument() {
        Student student("Into SSA");
        QTest::keySequence(student.window.get(), Qt::CTRL | Qt::SHIFT | Qt::Key_S);
        student.answer(scratch("mine.irscope"));
        student.tickChange("mem2reg");
        QVERIFY(student.window->isWindowModified());
    }

    void codeOfOnesOwnInALessonIsNotLost() {
        Student student("Into SSA");
        student.tour().go(student.tour().count() - 1);
        student.settle();
        auto &code = student.window->source().code();
        const QString own = code.text() + "int a;\nint b;\nint c;\nint d;\n";
        code.replaceText(own);
        student.settle();
        student.tour().go(0);
        student.settle();
        QCOMPARE(code.text(), own);
        QVERIFY(student.window->isWindowModified());
    }

    void aWebPageHasEachAnswerAfterItsQuestion() {
        Student student("Into SSA");
        const HtmlReport report = reportOfNotes(student.window->document, nullptr);
        QVERIFY(report.sections.at(0).text.ends_with("1. A select\n2. A phi\n3. Nothing: the load stays"));
        QCOMPARE(report.sections.at(0).step, StepIndex::Input);
        QCOMPARE(report.sections.at(1).title, "Answer: A phi");
        QCOMPARE(report.sections.at(1).step, StepIndex{1});
        HAS(QString::fromStdString(report.sections.back().text), "The branch is back.");
    }

    void theMlirLessonSaysWhatToInstallWhenItsToolsAreMissing() {
        Driver user;
        const auto lesson = std::ranges::find(lessons(), ":/lessons/10-mlir.irscope", &Lesson::path);
        user.window->open({.file = lesson->path.toStdString(),
                           .settings = {.compiler = "no-such-mlir-opt"},
                           .trust = true,
                           .givenOptions = {"--compiler"}});
        user.settle();
        HAS(user.message(), "Install the package mlir-22-tools");
        QVERIFY(user.find<QTextEdit>("tourText")->isVisible());
        HAS(user.find<QTextEdit>("tourText")->toPlainText(), "install the package mlir-22-tools");
    }

    void theExamplePluginIsNotCopiedOverOtherFiles() {
        Student student("Into SSA");
        QVERIFY(QDir().mkpath(scratch("taken")));
        writeScratch("taken/strength.cpp", "mine");
        student.choose(Workbench::Menu::Pipeline, "Copy the example plugin");
        student.answer(scratch("taken"));
        HAS(student.message(), "is not empty");
        QCOMPARE(readFile(scratch("taken/strength.cpp")), "mine");
    }
};

QTEST_MAIN(ExercisesTest)
#include "lessons_exercises.moc"
