/// Takes the lessons on memory and GPUs, follows each instruction, and checks each claim against the run.
#include "student.h"

#include <QListWidget>

using namespace irscope;
using namespace irscope::test;

namespace {

QString bindings(Student &student) {
    return student.listed("resources", "resources", {"name", "binding"});
}

QString buffers(Student &student) {
    return student.listed("memory", "allocations", {"name", "placement", "bytes", "slot"});
}

QString resourceNotes(Student &student) {
    const auto *notes = student.find<QListWidget>("resourceNotes");
    QString text;
    for (int row = 0; notes->isVisible() && row < notes->count(); ++row)
        text += notes->item(row)->text() + '\n';
    return text;
}

bool isValidSpirv(Student &student, const QStringList &flags = {}) {
    student.cli("export", {"-o", scratch("module.spv")});
    return run("spirv-val", flags + QStringList{scratch("module.spv")}).status == 0;
}

} // namespace

class GpuLessonsTest : public QObject {
    Q_OBJECT

private slots:
    void whereBuffersLive() {
        Student student("Where buffers live");
        student.predict("image");
        QCOMPARE(buffers(student), "curve requested 256 -, histogram requested 1024 -, image requested - -, "
                                   "weights requested 324 -");
        HAS(student.cliWith("\"curve\", 256", "\"curve\", 16384", "show"), "alloca [16384 x i8]");
        HAS(student.cliWith("\"curve\", 256", "\"curve\", 16385", "show"), "%curve = call");
        student.nextNote();
        student.predict("1,280");
        QCOMPARE(buffers(student),
                 "curve stack 256 1, histogram stack 1024 0, image heap - -, weights stack 324 0");
        QCOMPARE(student.listed("memory", "functions", {"stack_bytes"}), "1280");
        student.nextNote();
        for (const char *block : {"image.too_large", "image.no_memory"})
            HAS(student.block(block), "@irscope_allocation_error");
        HAS(student.block("buffers.failed"), "ret i32 %code");
        student.nextNote();
        student.setParameters("lower-allocations", "stack-limit=512");
        QCOMPARE(buffers(student),
                 "curve stack 256 0, histogram heap 1024 -, image heap - -, weights stack 324 1");
        QCOMPARE(student.listed("memory", "functions", {"stack_bytes"}), "580");
        student.finish();
    }

    void blockLayout() {
        Student student("Block layout for a GPU");
        student.predict("The loop never ends");
        QCOMPARE(student.blocks(), "entry for.cond lor.lhs.false if.then if.end for.end");
        QCOMPARE(student.block("if.then"), "br label %for.cond\n");
        HAS(student.block("if.end"), "store atomic i32 0, ptr %lock");
        student.nextNote();
        QCOMPARE(student.blocks(), "entry for.cond lor.lhs.false if.end if.then for.end");
        HAS(student.block("for.cond"), "load atomic i32, ptr %lock");
        HAS(student.cliHere("graph", {"--kind", "cfg", "--function", "increment", "--json"}),
            R"("split_loops": 1)");
        student.nextNote();
        QStringList before = student.before().split('\n');
        QStringList after = student.after().split('\n');
        before.sort();
        after.sort();
        QCOMPARE(before, after);
        HAS(student.details(), "wait for its atomic write");
        student.nextNote();
        student.retype(student.quoted("atomic_store"), student.quoted("(int *)"));
        HAS(student.blocks(), "if.then if.end");
        student.finish();
    }

    void directResourceAccess() {
        Student student("Direct resource access");
        HAS(student.after(), "@sample(ptr addrspace(1)");
        student.nextNote();
        HAS(student.after(), "@level()");
        QCOMPARE(bindings(student), "level.gain 1, level.out 2, level.signal 0");
        student.predict("sample");
        HAS(student.details(), "@sample now fetches binding 0 (level.signal)");
        QCOMPARE(student.after().count(QRegularExpression("%data[^.]")), 1);
        student.nextNote();
        HAS(student.after(), "@sample(i32 noundef %i)");
        HAS(student.cliHere("show"), "call spir_func float @sample(i32 ");
        student.nextNote();
        QCOMPARE(student.before(), student.after());
        HAS(resourceNotes(student), "kept %data a parameter of @first");
        student.nextNote();
        student.setParameters("direct-resource-access", "specialize");
        const QString defined = student.cli("show").split('\n').filter("define ").join('\n');
        HAS(defined, "@first.signal()");
        HAS(defined, "@first.gain()");
        LACKS(defined, "ptr");
        student.finish();
    }

    void illegalVectors() {
        Student student("Illegal vectors");
        HAS(student.before(), "mul <5 x i32>");
        for (const char *operation : {"load i32", "mul i32", "store i32"})
            QCOMPARE(student.after().count(operation), 5);
        student.nextNote();
        student.predict("The high half of element 2");
        HAS(student.block("entry"),
            "extractelement <3 x i64> %longs, i32 2\n%1 = lshr i64 %0, 32\n%last = trunc");
        LACKS(student.after(), "<6 x");
        student.nextNote();
        HAS(student.after(), "mul <8 x i32>");
        student.showPasses(true);
        student.setParameters("legalize-vectors", "vulkan");
        QCOMPARE(student.after().count("mul i32"), 8);
        student.nextNote();
        QCOMPARE(student.finalCode().count("OpIMul %uint"), 5);
        QVERIFY(isValidSpirv(student));
        student.tick(student.pass("legalize-vectors"));
        HAS(student.message(), "Illegal number of components (5)");
        student.finish();
    }

    void wrappingAKernel() {
        Student student("Wrapping a kernel for Vulkan");
        student.predict("None");
        HAS(student.after(), "define void @entry_brighten()");
        QCOMPARE(student.after().count("call i32 @llvm.spv.thread.id"), 3);
        QCOMPARE(student.after().count("i32 %index)"), 2);
        HAS(student.after(), "float @brighten(");
        student.nextNote();
        student.predict("Three");
        const QString three = "__GPUBlock 0, brighten.in.pixel 3, brighten.out 2";
        QCOMPARE(bindings(student), three);
        HAS(student.details(), "@gain lies at offset 0 of binding 0");
        student.nextNote();
        LACKS(student.after(), "@brighten(");
        HAS(student.after(), "fmul");
        QCOMPARE(student.finalCode().count("OpAccessChain %_ptr_StorageBuffer"), 3);
        QCOMPARE(student.finalCode().count("OpAccessChain"), 3);
        QCOMPARE(student.finalCode().count("OpFMul"), 1);
        student.nextNote();
        student.retype("1.0f;", "1.0f;\n" + student.quoted("float"));
        student.retype("pixel * gain", student.quoted("pixel"));
        QCOMPARE(bindings(student), three);
        HAS(student.cli("remarks"), "@offset lies at offset 4 of binding 0");
        student.nextNote();
        student.tickChange("wrap-kernels");
        HAS(student.message(), "legalize-vulkan");
        student.finish();
    }

    void aBindingCollision() {
        Student student("A binding collision");
        QCOMPARE(student.listed("resources", "resources", {"name", "binding", "count"}),
                 "layers 0 2, mask 1 1");
        student.predict("1");
        QCOMPARE(bindings(student), "layers[0] 0, layers[1] 1, mask 1");
        student.nextNote();
        QCOMPARE(student.before().count("OpAccessChain"), 2);
        LACKS(student.after(), "OpAccessChain");
        HAS(student.after(), "%layers_1_");
        student.predict("No");
        QVERIFY(isValidSpirv(student, {"--target-env", "vulkan1.1"}));
        HAS(resourceNotes(student), "layers[1] and mask share set 0, binding 1");

        student.nextNote();
        student.retype("binding = 1", "binding = 2");
        student.press(Qt::CTRL | Qt::Key_4);
        QCOMPARE(student.window->viewName(), "resources");
        QCOMPARE(bindings(student), "layers[0] 0, layers[1] 1, mask 2");
        LACKS(resourceNotes(student), "share");
        student.finish();
    }
};

QTEST_MAIN(GpuLessonsTest)
#include "lessons_gpu.moc"
