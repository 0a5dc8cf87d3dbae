/// Takes each lesson as a student would, and checks all that its notes say against the run.
#include "views/tools/lessons/lessons.h"

#include "document/function_edit.h"
#include "driver.h"
#include "pipeline/edit.h"
#include "views/panes/passes/pass_tree.h"
#include "views/shell/document_controller.h"
#include "views/tools/lessons/tour.h"

#include <QDir>
#include <QDockWidget>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QRegularExpression>
#include <QTextBrowser>

using namespace irscope;
using namespace irscope::test;

#define HAS(text, part)                                                                                      \
    do {                                                                                                     \
        const QString &whole = (text);                                                                       \
        QVERIFY2(whole.contains(part), qPrintable(whole));                                                   \
    } while (false)
#define LACKS(text, part)                                                                                    \
    do {                                                                                                     \
        const QString &whole = (text);                                                                       \
        QVERIFY2(!whole.contains(part), qPrintable(whole));                                                  \
    } while (false)

namespace {

/// Opens a lesson from the welcome page. Each note that it comes to must have its place.
class Student : public Driver {
public:
    explicit Student(int lesson) {
        for (QPushButton *button : window->findChildren<QPushButton *>())
            if (button->text() == lessons().at(lesson - 1).title)
                QTest::mouseClick(button, Qt::LeftButton);
        settle();
        checkPlace();
    }

    ~Student() {
        if (!QTest::currentTestFailed())
            QCOMPARE(tour().index() + 1, tour().count()); // No note goes unchecked.
    }

    Tour &tour() { return *window->owner().findChild<Tour *>(); }
    Selection &selection() { return window->selection; }

    void nextNote() {
        const int index = tour().index();
        press(Qt::Key_PageDown);
        QCOMPARE(tour().index(), index + 1);
        checkPlace();
    }

    QString text() { return QString::fromStdString(tour().notes().at(tour().index()).text); }
    QString before() { return QString::fromStdString(textOf(selection().comparison()->before)); }
    QString after() { return QString::fromStdString(textOf(selection().comparison()->after)); }
    QString details() { return find<QTextBrowser>("details")->toPlainText(); }

    QString blocks() {
        QStringList names;
        for (const ListedBlock &block : selection().comparison()->after.blocks)
            names << QString::fromStdString(block.name);
        return names.join(' ');
    }

    QString block(const std::string &name) {
        const Listing &listing = selection().comparison()->after;
        QString lines;
        for (const ListedBlock &each : listing.blocks)
            for (std::size_t i = each.begin; each.name == name && i < each.end; ++i)
                lines += QString::fromStdString(flattened(listing.lines[i].text)) + '\n';
        return lines;
    }

    /// The passes of the steps that changed something.
    QString changers() {
        const Trace &trace = selection().trace();
        QStringList passes;
        for (StepIndex step{1}; step <= trace.latest(); step = next(step))
            if (trace[step].status() == StepStatus::Changed)
                passes << QString::fromStdString(trace[trace[step].start.pass]);
        return passes.join(' ');
    }

    void undo() { press(QKeySequence::Undo); }

    QPoint clickPass(const QString &name) {
        auto *tree = find<PassTree>();
        const QPoint at = tree->visualItemRect(pass(name)).center();
        QTest::mouseClick(tree->viewport(), Qt::LeftButton, {}, at);
        settle();
        return at;
    }

    void setParameters(const QString &name, const QString &parameters) {
        const QPoint at = clickPass(name);
        QTest::mouseDClick(find<PassTree>()->viewport(), Qt::LeftButton, {}, at);
        answer(parameters);
    }

    /// What F4 does, and then End.
    void edit(const QString &from, const QString &to) {
        FunctionEdit change = startEdit(selection().trace(), selection().function(), selection().step());
        HAS(QString::fromStdString(change.text), from);
        change.text = QString::fromStdString(change.text).replace(from, to).toStdString();
        window->document.edit("Edit", [&](Settings &settings) { putEdit(settings, change); });
        settle();
        QCOMPARE(message(), "");
        selection().showWholeRun();
    }

    /// irscope-cli on the lesson as it is now, at the selected step.
    QByteArray cli(const QString &command, const QStringList &more = {}) {
        const QString file = writeScratch("lesson.irscope", serialize(window->documents().snapshot()));
        return run(built("bin/irscope-cli"),
                   QStringList{command, file, "--step", QString::number(number(selection().step()))} + more)
            .out;
    }

    QJsonObject graph(const QString &kind) {
        return QJsonDocument::fromJson(cli("graph", {"--kind", kind, "--json"})).object();
    }

    /// Some keys of each entry of a graph's list, in sorted order.
    QString listed(const QString &kind, const QString &list, const QStringList &keys) {
        QStringList entries;
        for (const QJsonValue entry : graph(kind)[list].toArray()) {
            QStringList values;
            for (const QString &key : keys)
                values << (entry[key].isNull() ? "-" : entry[key].toVariant().toString());
            entries << values.join(' ');
        }
        entries.sort();
        return entries.join(", ");
    }

    QString bindings() { return listed("resources", "resources", {"name", "binding"}); }
    QString warnings() { return listed("resources", "warnings", {"message", "pass"}); }
    QString buffers() { return listed("memory", "allocations", {"name", "placement", "bytes", "slot"}); }

    /// Types the command into the dialog, and gives what that then says.
    QString bisect(const QString &command) {
        find<QAction>("bisect")->trigger();
        auto *field = find<QLineEdit>("testCommand");
        enter(field, command);
        QString said;
        for (const QLabel *label : field->window()->findChildren<QLabel *>())
            said += label->text() + '\n';
        field->window()->close();
        window->activateWindow();
        return QTest::qWaitForWindowActive(window.get()) ? said : QString();
    }

private:
    void checkPlace() {
        QCOMPARE(message(), "");
        QCOMPARE(tour().mismatch(), "");
        QVERIFY(!tour().isAway());
        Bookmark wanted = tour().notes().at(tour().index()).bookmark;
        if (const std::string pane = std::exchange(wanted.pane, {}); !pane.empty())
            QVERIFY(find<QDockWidget>(QString::fromStdString(pane))->isVisible());
        QVERIFY(tour().here() == wanted);
    }
};

} // namespace

class Claims : public QObject {
    Q_OBJECT

private slots:
    void thereAreTenThatNeedNoConsentAndAreInTheMenu() {
        Driver user;
        QCOMPARE(lessons().size(), 10U);
        QCOMPARE(QDir(source("resources/lessons")).entryList(QDir::Files).size(), 10);
        for (const Lesson &lesson : lessons()) {
            const QString file = source("resources" + lesson.path.mid(1));
            const Result<SavedDocument> saved = parseSaved(readFile(file), "lesson");
            QVERIFY(saved && saved->notes.size() >= 4 && saved->notes.size() <= 7);
            const Outcome outcome = run(built("bin/irscope-cli"), {"steps", file});
            QCOMPARE(outcome.err, "");
            QCOMPARE(outcome.status, 0);
        }
        user.find<QMenu>("lessons")->actions().at(1)->trigger();
        user.settle();
        HAS(user.window->windowTitle(), "Why pass order matters");
        QVERIFY(!user.window->isWindowModified());
    }

    void intoSsa() {
        Student student(1);
        QCOMPARE(student.after().count("store "), 2);
        HAS(student.after(), "%result = alloca");
        student.nextNote();
        for (const char *gone : {"alloca", "store", "load"})
            LACKS(student.after(), gone);
        QCOMPARE(student.selection().comparison()->counts.added, 1);
        student.nextNote();
        HAS(student.block("join"), "phi i32 [ %a, %take.a ], [ %b, %take.b ]");
        QCOMPARE(student.blocks(), "entry take.a take.b join");
        QCOMPARE(student.selection().comparison()->counts.removed, 4);
        student.nextNote();
        QCOMPARE(student.block("test").count("phi"), 2);
        HAS(student.block("test"), "%product.0 = phi i32 [ 1, %entry ], [ %times, %body ]");
        student.nextNote();
        QCOMPARE(student.before(), student.after());
        HAS(student.after(), "@read_number(ptr %number)");
        student.nextNote();
        QCOMPARE(student.blocks(), "entry");
        HAS(student.after(), "select");
        student.tick(student.pass("mem2reg"));
        QCOMPARE(student.changers(), "");
        student.undo();
        HAS(student.after(), "select");
    }

    void passOrder() {
        Student student(2);
        const QString input = writeScratch("price.ll", student.cli("show"));
        for (const char *alone : {"inline", "mem2reg", "sccp", "simplifycfg"})
            HAS(QString(run(llvmTool("opt"), {"-S", QString("-passes=") + alone, input}).out),
                "call void @negotiate");
        student.nextNote();
        LACKS(student.after(), "@is_cheap");
        HAS(student.after(), "br i1");
        QVERIFY(student.after().count('\n') > student.before().count('\n'));
        student.nextNote();
        LACKS(student.after(), "%rate");
        HAS(student.after(), "icmp slt i32 8, 10");
        student.nextNote();
        HAS(student.before(), "@negotiate");
        QCOMPARE(student.blocks(), "entry plain");
        student.nextNote();
        QCOMPARE(student.blocks(), "entry");
        QCOMPARE(student.block("entry"), "%total = mul i32 %items, 8\nret i32 %total\n");
        student.nextNote();
        student.clickPass("mem2reg");
        student.press(Qt::ALT | Qt::Key_Down);
        HAS(QString::fromStdString(currentText(student.window->document.settings().pipeline)),
            "sccp,mem2reg,simplifycfg");
        student.click("backToNote");
        HAS(student.after(), "@negotiate");
        student.undo();
        student.nextNote();
        student.tick(student.pass("inline"));
        QCOMPARE(student.changers(), "");
        student.window->document.setPipelineText("default<O2>");
        student.settle();
        QVERIFY(student.pass("simplifycfg", 3));
    }

    void aLoop() {
        Student student(3);
        HAS(student.block("test"), "br i1 %more, label %body, label %done");
        HAS(student.block("body"), "load float, ptr %gain");
        student.nextNote();
        HAS(student.block("entry"), "icmp slt i64 0, %count\nbr i1 %more1, label %body.lr.ph, label %done");
        HAS(student.block("body"), "br i1 %more, label %body,");
        student.nextNote();
        HAS(student.block("body.lr.ph"), "%factor = load");
        LACKS(student.block("body"), "%gain");
        student.nextNote();
        for (const char *part : {"load <4 x float>", "fmul <4 x float>", "store <4 x float>", "%index, 4"})
            HAS(student.block("vector.body"), part);
        student.nextNote();
        HAS(student.block("middle.block"), "label %scalar.ph");
        HAS(student.block("scalar.ph"), "br label %body");
        HAS(student.block("body.lr.ph"), "icmp ult i64 %count, 4\nbr i1 %min.iters.check, label %scalar.ph");
        student.nextNote();
        student.tick(student.pass("loop-rotate"));
        LACKS(student.changers(), "licm");
        HAS(student.block("body"), "load float, ptr %gain");
        HAS(student.block("vector.body"), "load float, ptr %gain");
        student.undo();
        student.nextNote();
        student.edit("noalias ", "");
        LACKS(student.changers(), "licm");
        HAS(student.blocks(), "vector.memcheck");
    }

    void blockLayout() {
        Student student(4);
        HAS(student.block("critical"), "add i32 %old, 1");
        student.nextNote();
        QCOMPARE(student.blocks(), "entry poll grab retry critical unlock done");
        student.nextNote();
        QCOMPARE(student.block("retry"), "br label %poll\n");
        HAS(student.block("poll"), "load atomic i32, ptr %lock");
        student.nextNote();
        QCOMPARE(student.blocks(), "entry poll grab critical unlock retry done");
        student.nextNote();
        QStringList before = student.before().split('\n');
        QStringList after = student.after().split('\n');
        before.sort();
        after.sort();
        QCOMPARE(before, after);
        HAS(student.details(), "wait for its atomic write");
        student.nextNote();
        student.edit("store atomic i32 0, ptr %lock release, align 4", "store i32 0, ptr %lock");
        HAS(student.blocks(), "retry critical");
    }

    void directResourceAccess() {
        Student student(5);
        QCOMPARE(student.bindings(), "level.gain -, level.out -, level.signal -");
        student.nextNote();
        HAS(student.after(), "@level()");
        QCOMPARE(student.bindings(), "level.gain 1, level.out 2, level.signal 0");
        HAS(student.after(), "@sample(ptr addrspace(11) %signal");
        student.nextNote();
        HAS(student.details(), "@sample now fetches binding 0 (level.signal)");
        QCOMPARE(student.after().count(QRegularExpression("%data[^.]")), 1);
        student.nextNote();
        HAS(student.after(), "@sample(i32 %i)");
        HAS(QString(student.cli("show")), "call spir_func float @sample(i32 %i)");
        student.tick(student.pass("deadargelim"));
        HAS(student.after(), "%data, i32 %i)");
        student.undo();
        student.nextNote();
        QCOMPARE(student.before(), student.after());
        HAS(student.details(), "kept %data a parameter of @first");
        student.nextNote();
        student.setParameters("direct-resource-access", "specialize");
        student.click("backToNote");
        const QStringList defined = QString(student.cli("show")).split('\n').filter("define ");
        HAS(defined.join('\n'), "@first.signal()");
        HAS(defined.join('\n'), "@first.gain()");
        LACKS(defined.join('\n'), "ptr");
    }

    void illegalVectors() {
        Student student(6);
        HAS(student.after(), "mul <5 x i32>");
        student.nextNote();
        for (const char *operation : {"load i32", "mul i32", "store i32"})
            QCOMPARE(student.after().count(operation), 5);
        student.nextNote();
        HAS(student.block("entry"),
            "extractelement <3 x i64> %longs, i32 2\n%1 = lshr i64 %0, 32\n%last = trunc");
        LACKS(student.after(), "<6 x");
        student.nextNote();
        QCOMPARE(student.before(), student.after());
        student.setParameters("legalize-vectors", "vulkan");
        QCOMPARE(student.after().count("mul i32"), 8);
        student.undo();
        student.nextNote();
        QCOMPARE(student.after().count("OpIMul %uint"), 5);
        student.cli("export", {"-o", scratch("vectors.spv")});
        QCOMPARE(run("spirv-val", {scratch("vectors.spv")}).status, 0);
        student.tick(student.pass("legalize-vectors"));
        HAS(student.message(), "Illegal number of components (5)");
    }

    void wrappingAKernel() {
        Student student(7);
        HAS(student.after(), "load float, ptr @gain");
        student.nextNote();
        HAS(student.after(), "define void @entry_brighten()");
        QCOMPARE(student.after().count("call i32 @llvm.spv.thread.id"), 3);
        QCOMPARE(student.after().count("i32 %index)"), 2);
        HAS(student.after(), "call float @brighten");
        student.nextNote();
        QCOMPARE(student.bindings(), "__GPUBlock 0, brighten.in.pixel 3, brighten.out 2");
        LACKS(QString(student.cli("show")), "@gain");
        student.nextNote();
        LACKS(student.after(), "@brighten(");
        HAS(student.after(), "fmul");
        student.nextNote();
        HAS(student.after(), "%gl_GlobalInvocationID");
        QCOMPARE(student.after().count("OpAccessChain %_ptr_StorageBuffer"),
                 student.after().count("OpAccessChain"));
        QCOMPARE(student.after().count("OpFMul"), 1);
        student.nextNote();
        student.tick(student.pass("wrap-kernels"));
        HAS(student.message(), "legalize-vulkan");
        HAS(student.message(), "the module has no kernel");
        student.undo();
        QCOMPARE(student.message(), "");
    }

    void whereBuffersLive() {
        Student student(8);
        QCOMPARE(student.buffers(), "curve requested 256 -, histogram requested 1024 -, image requested - -, "
                                    "weights requested 324 -");
        student.nextNote();
        QCOMPARE(student.buffers(),
                 "curve stack 256 1, histogram stack 1024 0, image heap - -, weights stack 324 0");
        student.nextNote();
        QCOMPARE(student.listed("memory", "functions", {"stack_bytes"}), "1280");
        student.nextNote();
        for (const char *block : {"image.too_large", "image.no_memory"})
            HAS(student.block(block), "@irscope_allocation_error");
        HAS(student.after(), "ret i32 %code");
        student.nextNote();
        student.setParameters("lower-allocations", "stack-limit=512");
        QCOMPARE(student.buffers(),
                 "curve stack 256 0, histogram heap 1024 -, image heap - -, weights stack 324 1");
        QCOMPARE(student.listed("memory", "functions", {"stack_bytes"}), "580");
    }

    void aBindingCollision() {
        Student student(9);
        QCOMPARE(student.listed("resources", "resources", {"name", "binding", "count"}),
                 "layers 0 2, mask 1 1");
        QCOMPARE(student.warnings(), "");
        student.nextNote();
        QCOMPARE(student.before().count("OpAccessChain"), 2);
        LACKS(student.after(), "OpAccessChain");
        student.nextNote();
        QCOMPARE(student.bindings(), "layers[0] 0, layers[1] 1, mask 1");
        student.nextNote();
        QCOMPARE(
            student.warnings(),
            "layers[1] and mask share set 0, binding 1 in entry point main descriptor-scalar-replacement");
        student.cli("export", {"-o", scratch("layers.spv")});
        QCOMPARE(run("spirv-val", {"--target-env", "vulkan1.0", scratch("layers.spv")}).status, 0);
        student.nextNote();
        student.tick(student.pass("descriptor-scalar-replacement"));
        QCOMPARE(student.bindings(), "layers 0, mask 1");
        QCOMPARE(student.warnings(), "");

        const QByteArray spaced = QByteArray::fromStdString(student.window->document.input().bytes)
                                      .replace("%mask Binding 1", "%mask Binding 2");
        const QJsonDocument graph = QJsonDocument::fromJson(
            run(built("bin/irscope-cli"),
                {"graph", writeScratch("spaced.spvasm", spaced), "--passes=--descriptor-scalar-replacement",
                 "--kind", "resources", "--json"})
                .out);
        QCOMPARE(graph["resources"].toArray().size(), 3);
        QVERIFY(graph["warnings"].toArray().isEmpty());
    }

    void bisectingAMiscompile() {
        Student student(10);
        HAS(QString(student.cli("show")), "global i32 2147483647");
        student.nextNote();
        QCOMPARE(student.block("entry"), "ret i32 1\n");
        QVERIFY(number(student.selection().reached()) > 100);
        student.nextNote();
        HAS(student.text(), student.find<QAction>("bisect")->iconText().remove(u'…'));
        const QString command = student.text().section('`', 1, 1);
        QString said = student.bisect(command);
        HAS(said, "(early-cse on would_overflow)");
        const auto *tries = student.find<QTreeWidget>("tries");
        HAS(tries->topLevelItem(0)->text(3), "passes"); // The input
        QVERIFY(tries->topLevelItemCount() <= 7);
        const StepIndex guilty = student.selection().step();
        student.nextNote();
        QCOMPARE(student.selection().step(), guilty);
        HAS(student.after(), "ret i1 false");
        student.nextNote();
        student.tick(student.pass("early-cse"));
        said = student.bisect(command);
        HAS(said, "(instcombine on would_overflow)");
        student.undo();
        student.nextNote();
        student.edit("nsw ", "");
        said = student.bisect(command);
        HAS(said, "none breaks it");
    }
};

QTEST_MAIN(Claims)
#include "lessons.moc"
