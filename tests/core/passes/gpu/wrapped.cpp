#include "fixture.h"
#include "support/passes_fixture.h"

#include <QTest>

using namespace irscope::test;

namespace {

constexpr const char *types = R"(
#define VECTOR(T, n) typedef T T##n __attribute__((ext_vector_type(n)));
#define BUILTIN __attribute__((overloadable))
typedef unsigned char uchar;
VECTOR(uchar, 4) VECTOR(float, 3) VECTOR(float, 4)
typedef struct { int a; float b; int c[3]; } Record;
)";

/// A grid of 4 x 3 x 2 elements.
Launch gridOf(int bindings, bool floats) {
    Launch launch{.groups = {4, 3, 2}};
    for (int binding = 0; binding < bindings; ++binding)
        launch.buffers << randomBuffer(binding, floats);
    return launch;
}

/// `statement` computes one element from `b`, the buffers by binding.
Buffers expectedOf(const QByteArray &code, const QByteArray &statement, const Launch &launch) {
    return runOnProcessor(
        code +
            "\nBUILTIN unsigned long get_global_id(unsigned);\n#define AT(T, n) ((T *)b[n])[x + 4 * (y + 3 * "
            "z)]\n"
            "void invoke(void **b) { int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2); " +
            statement + " }",
        "c", launch);
}

QByteArray listing(const QByteArray &name, const QByteArray &signature) {
    return "!\\23rs_export_foreach_name = !{!900, !901}\n!\\23rs_export_foreach = !{!902, !903}\n"
           "!900 = !{!\"root\"}\n!901 = !{!\"" +
           name + "\"}\n!902 = !{!\"0\"}\n!903 = !{!\"" + signature + "\"}\n";
}

} // namespace

class Wrapped : public QObject {
    Q_OBJECT

private slots:
    void plainFunctionsAreRight_data() {
        QTest::addColumn<QString>("function");
        QTest::addColumn<QString>("statement");
        QTest::addColumn<bool>("floats");
        for (int subset = 0; subset < 8; ++subset) {
            QStringList parameters;
            QStringList arguments;
            QString sum = "7";
            for (int input = 0; input < subset % 4; ++input) {
                parameters << QString("int in%1").arg(input);
                arguments << QString("AT(int, %1)").arg(3 + input);
                sum = QString("(%1) * 3 + in%2").arg(sum).arg(input);
            }
            for (int axis = 0; axis < 3; ++axis)
                if (const QString name(QChar("xyz"[axis])); subset >> axis & 1) {
                    parameters << (axis == 1 ? "unsigned " : "int ") + name;
                    arguments << name;
                    sum = QString("(%1) * 5 + %2").arg(sum, name);
                }
            QTest::addRow("(%s)", qPrintable(parameters.join(", ")))
                << QString("int k(%1) { return %2; }").arg(parameters.join(", "), sum)
                << "AT(int, 2) = k(" + arguments.join(", ") + ");" << false;
        }
        QTest::newRow("uchar4") << "uchar4 k(uchar4 p) { p.xyz = 255 - p.zyx; return p; }"
                                << "AT(uchar4, 2) = k(AT(uchar4, 3));" << false;
        QTest::newRow("uchar") << "uchar k(uchar p, int x) { return p + x; }"
                               << "AT(uchar, 2) = k(AT(uchar, 3), x);" << false;
        QTest::newRow("float3")
            << "float sqrtf(float); float3 k(float3 v) { return v.zxy * sqrtf(v.x * v.x); }"
            << "float3 v = k(AT(float3, 3)); for (int i = 0; i < 3; i++) AT(float4, 2)[i] = v[i];" << true;
        QTest::newRow("struct") << "Record k(Record r, int y) { r.c[y] += r.a; return r; }"
                                << "AT(Record, 2) = k(AT(Record, 3), y);" << false;
        QTest::newRow("global") << "int gain[3]; int k(int v, int y) { return v * gain[y]; }"
                                << "gain[y] = ((int *)b[0])[y]; AT(int, 2) = k(AT(int, 3), y);" << false;
    }

    void plainFunctionsAreRight() {
        QFETCH(QString, function);
        QFETCH(QString, statement);
        QFETCH(bool, floats);
        const QByteArray code = types + function.toUtf8();
        Launch launch = gridOf(6, floats);
        const Buffers expected = expectedOf(code, statement.toUtf8(), launch);
        QVERIFY(expected != launch.buffers);
        for (const bool optimised : {false, true}) {
            const Outcome module = exportForVulkan(
                {code, "c", "entry_k",
                 optimised ? "default<O2>,wrap-kernels<kernel=k;local-size=2x3x1>" : "wrap-kernels<kernel=k>",
                 optimised});
            QVERIFY2(module.status == 0, module.err);
            launch.groups = optimised ? std::array{2, 1, 2} : std::array{4, 3, 2};
            QCOMPARE(difference(runOnVulkan(module.out, "entry_k", launch), expected, floats), "");
        }
    }

    void renderScriptIsRight_data() {
        QTest::addColumn<QString>("triple");
        QTest::addColumn<QString>("front");
        for (const char *triple : {"armv7-none-linux-gnueabi", "aarch64-none-linux-gnueabi"})
            for (const char *front : {"", "default<O2>"})
                QTest::addRow("%s %s", triple, front) << triple << front;
    }

    void renderScriptIsRight() {
        QFETCH(QString, triple);
        QFETCH(QString, front);
        const QByteArray script = QByteArray(types) + R"(
            typedef struct rs_allocation { float *p;
            #ifdef __LP64__
                long *unused[3];
            #endif
            } rs_allocation;
            BUILTIN float rsGetElementAt_float(rs_allocation, unsigned, unsigned, unsigned);
            BUILTIN void rsSetElementAt_float(rs_allocation, float, unsigned, unsigned, unsigned);
            BUILTIN unsigned rsAllocationGetDimX(rs_allocation);
            BUILTIN float clamp(float, float, float);
            float4 tint = {1}, bias = {1}; float gain = 1; int mask = 1;
            rs_allocation from = {0}, to = {0};
            static float mirrored(rs_allocation a, int x, int y, int z) {
                return rsGetElementAt_float(a, rsAllocationGetDimX(a) - 1 - x, y, z);
            }
            float4 k(float4 in, int x, int y, int z) {
                rsSetElementAt_float(to, clamp(in.y, 0, 9) + (mask >> 20), x, y, z);
                return in * tint + bias * gain + mirrored(from, x, y, z);
            })";
        Launch launch = gridOf(6, true);
        const std::array<int, 8> sizes{4, 6, 5, 2, 4, 6, 5, 2};
        launch.buffers[1] = QByteArray(reinterpret_cast<const char *>(sizes.data()), sizeof sizes);
        const Buffers expected = expectedOf(
            script + R"(
            #define CELL a.p[x + 6 * (y + 5 * z)]
            BUILTIN float rsGetElementAt_float(rs_allocation a, unsigned x, unsigned y, unsigned z) { return CELL; }
            BUILTIN void rsSetElementAt_float(rs_allocation a, float v, unsigned x, unsigned y, unsigned z) { CELL = v; }
            BUILTIN unsigned rsAllocationGetDimX(rs_allocation a) { return 6; }
            BUILTIN float clamp(float v, float low, float high) { return v < low ? low : v > high ? high : v; })",
            "tint = ((float4 *)b[0])[0]; bias = ((float4 *)b[0])[1]; gain = ((float *)b[0])[8]; "
            "mask = ((int *)b[0])[9]; from.p = b[4]; to.p = b[5]; AT(float4, 2) = k(AT(float4, 3), x, y, z);",
            launch);

        const Outcome compiled = run(llvmTool("clang"),
                                     {"-target", triple, "-O2", "-Xclang", "-disable-llvm-passes", "-S",
                                      "-emit-llvm", "-xc", "-", "-o", "-"},
                                     script);
        QVERIFY2(compiled.status == 0, compiled.err);
        QByteArray variables = "!\\23rs_export_var = !{!910, !911, !912, !913, !914}\n";
        for (int node = 910; const char *name : {"gain", "tint", "from", "mask", "bias"})
            variables += "!" + QByteArray::number(node++) + " = !{!\"" + name + "\"}\n";
        const Outcome module = exportForVulkan(
            {compiled.out + listing("k", "123") + variables, "ll", "entry_k", front, front.isEmpty()});
        QVERIFY2(module.status == 0, module.err);
        QVERIFY(module.out.contains(".rsov.ExportedVars:32;0;-1;36;16;"));
        QVERIFY(module.out.contains(".rsov.GlobalSize:48"));
        QCOMPARE(difference(runOnVulkan(module.out, "entry_k", launch), expected, true), "");
    }

    void refusalsNameTheKernel_data() {
        QTest::addColumn<QString>("module");
        const QString plain = "define i32 @k(i32 %v) { ret i32 %v }\n";
        const auto row = [](const char *cause, const QString &code, const char *signature) {
            QTest::newRow(cause) << code + listing("k", signature);
        };
        const QString allocations =
            "%struct.rs_allocation = type { ptr }\n@a = global %struct.rs_allocation zeroinitializer\n"
            "declare i32 @_Z19rsAllocationGetDimX13rs_allocation(i32)\n";
        row("does not define it", "", "35");
        row("old style", plain, "3");
        row("user data", plain, "39");
        row("context parameter", plain, "163");
        row("no signature", plain, "many");
        row("more coordinates", plain, "58");
        row("has one already", plain + "define void @entry_k() { ret void }\n", "35");
        row("recursion", "define i32 @k(i32 %v) { %r = call i32 @k(i32 %v) ret i32 %r }\n", "35");
        row("neither an element", "define i32 @k(ptr %v) { ret i32 0 }\n", "35");
        row("its result", "define ptr @k(i32 %v) { ret ptr null }\n", "35");
        row("@rsRand is not defined",
            "declare i32 @rsRand()\ndefine i32 @k() { %r = call i32 @rsRand() ret i32 %r }\n", "34");
        row("same rs_allocation global",
            allocations + "define i32 @k(i32 %v) { %r = call i32 @_Z19rsAllocationGetDimX13rs_allocation(i32 "
                          "%v) ret i32 %r }\n",
            "35");
        row("cannot be assigned", allocations + "define void @k() { store ptr null, ptr @a ret void }\n",
            "32");
        row("out differently",
            "target datalayout = \"i64:32\"\n@g = global {i32, i64} zeroinitializer\ndefine i32 @k() { %r = "
            "load i32, ptr @g ret i32 %r }\n",
            "34");
        row("entry point already", plain + "define spir_kernel void @k2() { ret void }\n", "35");
    }

    void refusalsNameTheKernel() {
        QFETCH(QString, module);
        const Outcome outcome = opt("wrap-kernels", module.toUtf8());
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains("@k") && outcome.err.contains(QTest::currentDataTag()), outcome.err);
    }
};

QTEST_GUILESS_MAIN(Wrapped)
#include "wrapped.moc"
