#include "support/cli.h"
#include "support/difference.h"
#include "support/host.h"
#include "support/passes_fixture.h"

// Qt 6.4's moc cannot parse the standard headers that these include.
#ifndef Q_MOC_RUN
#include "passes/resources/map_resources.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>
#endif

#include <QRegularExpression>
#include <QTest>

#include <cstring>

using namespace irscope::test;

Q_DECLARE_METATYPE(Dispatch)

namespace {

QByteArray allKernels(const QStringList &flags) {
    return compileOpenCl(readFile(source("tests/cases/gpu/kernels.cl")), flags);
}

QList<int> firstWords(const QByteArray &buffers, qsizetype count) {
    QList<int> words(std::min(count, buffers.size() / 4));
    std::memcpy(words.data(), buffers.constData(), words.size() * sizeof(int));
    return words;
}

std::vector<float> floatsOf(const QByteArray &buffers) {
    std::vector<float> values(buffers.size() / 4);
    std::memcpy(values.data(), buffers.constData(), values.size() * sizeof(float));
    return values;
}

/// What the rest of the lowering, the emitter and the validator make of a mapped module; empty if they accept
/// it.
QByteArray vulkanComplaints(const QByteArray &module) {
    const Outcome exported =
        cli({"export", writeScratch("mapped.ll", module), "--target=vulkan", "-o", scratch("mapped.spv")});
    if (exported.status != 0)
        return exported.err;
    const Outcome verdict = run("spirv-val", {"--target-env", "vulkan1.3", scratch("mapped.spv")});
    return verdict.status == 0 ? "" : "spirv-val: " + verdict.err + verdict.out;
}

} // namespace

class MapResources : public QObject {
    Q_OBJECT

    QMap<QString, QList<QByteArray>>
        stages_; ///< kernels.cl at each level: the input, then after each pipeline.

private slots:
    void initTestCase() {
        for (const QString level : {"-O0", "-O2"}) {
            const QByteArray input = allKernels({level});
            stages_[level] << input;
            for (const char *passes :
                 {"map-resources<local-size=8x8x1>",
                  "function(sroa),map-resources<local-size=8x8x1>,direct-resource-access,deadargelim",
                  "function(sroa),map-resources<local-size=8x8x1>,direct-resource-access<specialize>,"
                  "deadargelim"}) {
                const Outcome outcome = opt(passes, input);
                QVERIFY2(outcome.status == 0, outcome.err);
                stages_[level] << outcome.out;
            }
        }
        const QByteArray optimised = opt("default<O2>", stages_["-O2"].front()).out;
        stages_["optimised"] << optimised << opt("map-resources<local-size=8x8x1>", optimised).out;
    }

    void kernelsComputeTheSame_data() {
        QTest::addColumn<Dispatch>("dispatch");
        const auto row = [](const char *kernel, int buffers, const char *values, bool floats, int width = 8) {
            QTest::newRow(kernel) << Dispatch{kernel, buffers, values, floats, {width, 64 / width}};
        };
        row("saxpy", 2, "float 2.5, i32 6", true);
        row("stencil", 2, "i32 7, i32 6", true);
        row("reduce_sum", 2, "i32 50", false, 64);
        row("histogram", 2, "i32 100", false);
        row("matmul", 3, "i32 8", true);
        row("mandelbrot", 1, "i32 8, float 0.25, i32 40", false);
        row("shifted_difference", 3, "i32 8", true);
        row("smooth", 2, "i32 8", true);
        row("apply_op", 2, "i32 3", false);
        row("shade", 2, "float 0.5", true);
    }

    void kernelsComputeTheSame() {
        QFETCH(Dispatch, dispatch);
        for (const QList<QByteArray> &stages : stages_) {
            const Outcome before = runOnHost(stages.front(), dispatch);
            QVERIFY2(before.status == 0, before.err);
            QVERIFY(before.out != initialBuffers(dispatch.floats));
            for (const QByteArray &mapped : stages.mid(1)) {
                QVERIFY(!mapped.contains("spir_kernel") && !mapped.contains("addrspace(1)") &&
                        !mapped.contains("@_Z"));
                const Outcome after = runOnHost(mapped, dispatch);
                QVERIFY2(after.status == 0, after.err);
                // libclc's normalize rounds differently from the reference's, as OpenCL allows.
                if (dispatch.kernel == "shade")
                    QVERIFY(
                        std::ranges::equal(floatsOf(after.out), floatsOf(before.out),
                                           [](float a, float b) { return a == b || qFuzzyCompare(a, b); }));
                else
                    QCOMPARE(after.out, before.out);
            }
        }
    }

    void mapsEachKindOfArgument_data() {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QStringList>("expected");
        const auto row = [](const char *name, const char *code, const QStringList &expected) {
            QTest::newRow(name) << code << expected;
        };
        row("only buffers count for bindings",
            "kernel void k(int n, global uint *a, local float *l, constant float4 *c, global short *unused) "
            "{ l[0] = c[0].x; a[n] = l[1]; }",
            {"%a of @k becomes a writable storage buffer at set 0, binding 0",
             "%c of @k becomes a read-only storage buffer at set 0, binding 1",
             "%unused of @k becomes a read-only storage buffer at set 0, binding 2",
             R"(%a.handle = call target("spirv.VulkanBuffer", [0 x i32], 12, 1))",
             R"(%c.handle = call target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0))",
             R"(%unused.handle = call target("spirv.VulkanBuffer", [0 x i16], 12, 0))",
             "(i32 0, i32 1, i32 1, i32 0, ptr @name.k.c)",
             "@k.l = internal addrspace(3) global [32 x float] undef"});
        row("push constants follow the data layout",
            "typedef struct { int i; long l; } S; kernel void k(char c, float3 v, global float *o, short h, "
            "S s) { *o = c + v.y + h + s.l; }",
            {"%k.arguments = type { i8, <3 x float>, i16, %struct.S }",
             "@k.arguments = external hidden addrspace(13) externally_initialized global %k.arguments",
             "%v of @k becomes the push constant at offset 16",
             "%h of @k becomes the push constant at offset 32",
             "%s of @k becomes the push constant at offset 40"});
        row("struct elements, written by a helper",
            "struct P { float x; int y; }; void set(global int *y) { *y = 1; } kernel void k(global struct P "
            "*p) { set(&p[2].y); }",
            {"[0 x %struct.P], 12, 1", "define internal spir_func void @set(ptr addrspace(11)"});
        row("element type from use",
            "float get(global float *f) { return *f; } kernel void k(global void *v, global int *o) { *o = "
            "get(v); }",
            {R"(%v.handle = call target("spirv.VulkanBuffer", [0 x float], 12, 0))"});
        row("size from the parameter", "kernel void k() {}",
            {"define void @k()", R"("hlsl.numthreads"="4,2,1")", R"("hlsl.shader"="compute")",
             "spirv-unknown-vulkan1.3-compute"});
        row("a required size wins", "kernel __attribute__((reqd_work_group_size(3, 5, 7))) void k() {}",
            {R"("hlsl.numthreads"="3,5,7")"});
        row("tables stay constant",
            "constant int t[2] = {1, 2}; kernel void k(constant int *c, global int *o) { *o = t[*c]; }",
            {"@t = addrspace(2) constant", "[2 x i32], ptr addrspace(2) @t",
             "load i32, ptr addrspace(11) %c"});
        row("atomic scopes and signs",
            "kernel void k(global uint *u, local int *s) { atomic_min(u, 2u); atomic_min(s, 2); "
            "atomic_dec(u); }",
            {R"(atomicrmw umin ptr addrspace(11) %u, i32 2 syncscope("device") monotonic)",
             R"(atomicrmw min ptr addrspace(3) @k.s, i32 2 syncscope("workgroup") monotonic)",
             "atomicrmw sub ptr addrspace(11) %u, i32 1"});
        row("unused helpers go, whatever they call", "void idle() { mem_fence(1); } kernel void k() {}",
            {"removed @idle: no kernel calls it"});
        row("unknown functions stay", "void log_it(int); kernel void k() { log_it(1); }",
            {"left the call of @log_it"});
    }

    void mapsEachKindOfArgument() {
        QFETCH(QString, code);
        QFETCH(QStringList, expected);
        const Outcome outcome = opt("function(sroa),map-resources<local-size=4x2x1;local-elements=32>",
                                    compileOpenCl(code.toUtf8()));
        QVERIFY2(outcome.status == 0, outcome.err);
        const QString all = outcome.out + outcome.err;
        for (const QString &text : expected)
            QVERIFY2(all.contains(text), qPrintable(text + " is not in\n" + all));
    }

    void computesWhatOpenClSays_data() {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QList<int>>("expected");
        // `in` and the push constant are n = 3 and in[i] = 100 + i; the workgroup is 4x2x1, and invocation 0
        // runs last.
        const auto row = [](const char *name, const QString &values, const QList<int> &expected,
                            const QString &before = {}) {
            QTest::newRow(name)
                << before + "kernel void k(global int *out, constant int *in, int n) { int r[] = {" + values +
                       "}; for (int i = 0; i < sizeof r / 4; i++) out[i] = r[i]; }"
                << expected;
        };
        row("sizes", "get_local_size(0), get_global_size(1), get_num_groups(2), get_global_offset(0)",
            {4, 2, 1, 0});
        row("dimensions beyond the third",
            "get_global_id(3), get_local_size(7), get_num_groups(n), get_local_id(n)", {0, 1, 1, 0});
        row("variable dimensions", "get_local_size(n - 3), get_local_size(n - 2), get_global_size(n - 1)",
            {4, 2, 1});
        row("a helper shared by kernels of two sizes", "width()", {4},
            "int width() { return get_local_size(0); } kernel __attribute__((reqd_work_group_size(9, 1, 1))) "
            "void other(global int *o) { *o = width(); }");
        row("signs",
            "min(-n, 1), min((uint)-n, 1u), max(-n, 1), abs(-n), abs((uint)-n), max((int2)(-n, 9), n).y",
            {-3, 1, 1, 3, -3, 9});
        row("bits",
            "clz(n), clz(n - 3), clz((uchar)n), clz((long)n), popcount(n), rotate(n, 31), mad24(n, n, 1)",
            {30, 32, 6, 62, 2, INT_MIN + 1, 10});
        row("truth",
            "isnan(NAN * n), isnan((float2)(NAN, n)).x, any((int2)(n, -n)), all((int2)(n, -n)), any(n)",
            {1, -1, 1, 0, 0});
        row("select",
            "select(1, 2, n), select((int2)1, (int2)2, (int2)(n, -n)).x, select((int2)1, (int2)2, (int2)(n, "
            "-n)).y",
            {2, 1, 2});
        row("conversions",
            "convert_int(-2.75f), convert_int((uchar)200), convert_int((char)200), convert_float((uint)-n) > "
            "0, convert_uchar2((int2)(256 + n)).y",
            {-2, 200, -56, 1, 3});
        row("reals",
            "sign(-2.0f * n), sign(NAN), round(degrees(M_PI_F)), 100 * radians(180.0f), fmod(7.0f, n), 8 * "
            "native_recip(4.0f), distance(1.0f, 4.0f), dot(2.0f, 4.0f)",
            {-1, 0, 180, 314, 1, 2, 3, 8});
        row("cross", "C.x, C.y, C.z, C.w", {-3, 6, -3, 0},
            "#define C cross((float4)(1, 2, n, 9), (float4)(4, 5, 6, 9))\n");
        row("vector loads and stores", "vload2(1, in).y, (vstore2((int2)(7, 8), 9, out), out[19])", {103, 8});
        row("a helper for both a table and a buffer",
            "at(t, 1), at(in, 1), at(t + n - 1, 0), (n > 2 ? t : in)[0], t[n - 1]", {8, 101, 9, 7, 9},
            "constant int t[3] = {7, 8, 9}; int at(constant int *p, int i) { return p[i]; }");
        row("pointers in structs", "get(view(out + 21)), view(0).p == 0", {21 + 13 * 4, 1},
            "typedef struct { global int *p; int pad[5]; } V; V view(global int *p) { V v = {p}; return v; } "
            "int get(V v) { return *v.p; }");
        row("struct copies", "copy(out)", {21 + 13 * 4},
            "typedef struct { int a, b; } S; int copy(global int *o) { global S *s = (global S *)o; s[20] = "
            "s[10]; return o[41]; }");
    }

    void computesWhatOpenClSays() {
        QFETCH(QString, code);
        QFETCH(QList<int>, expected);
        const QByteArray input = compileOpenCl(code.toUtf8());
        for (const char *passes :
             {"map-resources<local-size=4x2x1>", "function(sroa),map-resources<local-size=4x2x1>,direct-"
                                                 "resource-access<specialize>,deadargelim"}) {
            const Outcome mapped = opt(passes, input);
            QVERIFY2(mapped.status == 0, mapped.err);
            const Outcome outcome = runOnHost(mapped.out, {.values = "i32 3", .size = {4, 2}});
            QVERIFY2(outcome.status == 0, outcome.err);
            QCOMPARE(firstWords(outcome.out, expected.size()), expected);
        }
    }

    void aStructArgumentIsTheKernelsOwnCopy() {
        const QByteArray input = compileOpenCl("typedef struct { int a[2]; } S; kernel void k(global int *o, "
                                               "int n, S s) { s.a[n] += 5; o[0] = s.a[0]; o[1] = s.a[1]; }");
        const Outcome outcome =
            runOnHost(opt("function(sroa),map-resources", input).out,
                      {.values = "i32 1, %struct.S { [2 x i32] [i32 10, i32 20] }", .size = {2, 1}});
        QCOMPARE(firstWords(outcome.out, 2), QList({10, 25}));
    }

    void theBackEndAcceptsTheResult_data() {
        QTest::addColumn<QString>("body");
        QTest::newRow("push constants") << "*f = a + v.z + n;";
        QTest::newRow("work items") << "*u = get_global_id(0) + get_local_id(1) + get_group_id(2) + "
                                       "get_num_groups(n) + get_global_size(0);";
        QTest::newRow("local memory")
            << "local int t[4]; t[n] = n; barrier(CLK_LOCAL_MEM_FENCE); *u = t[*u];";
        QTest::newRow("atomic") << "local int t[4]; atomic_add(&t[get_local_id(0)], 2);";
        QTest::newRow("helper") << "*f = twice(f);";
        QString reals;
        for (const char *name : {"sqrt",  "sin",  "cos",   "tan",  "asin",  "acos",      "atan",      "sinh",
                                 "cosh",  "tanh", "exp",   "exp2", "log",   "log2",      "log10",     "fabs",
                                 "floor", "ceil", "trunc", "rint", "rsqrt", "normalize", "native_sin"})
            reals += QString("v = %1(v);").arg(name);
        QTest::newRow("one real") << reals + "*f = length(v);";
        QTest::newRow("more reals")
            << "v = clamp(mix(fmin(v, a), fmax(v, a), a), 0.0f, 1.0f); v = fma(pow(v, v), atan2(v, v), "
               "fmod(v, v));"
               "*f = dot(step(a, v), smoothstep(a, 2.0f, v)) + distance(v, v * v) + isnan(a) + isinf(a);";
        QTest::newRow("integers") << "*u = clamp(n, 1, 5) + clamp(*u, 1u, 5u) + clz(n) + popcount(n) + "
                                     "abs(n) + min(n, 2) + any((int2)(n, -n));";
    }

    void theBackEndAcceptsTheResult() {
        QFETCH(QString, body);
        const QString code = "float twice(global float *p) { return *p * 2; }"
                             "kernel void k(global float *f, global uint *u, float a, float4 v, int n) {" +
                             body + "}";
        const Outcome mapped =
            opt("function(sroa),map-resources,direct-resource-access,deadargelim,function(dce)",
                compileOpenCl(code.toUtf8()));
        QVERIFY2(mapped.status == 0, mapped.err);
        const QByteArray complaints = vulkanComplaints(mapped.out);
        QVERIFY2(complaints.isEmpty(), complaints);
    }

    void refusesWithACause_data() {
        QTest::addColumn<QByteArray>("module");
        QTest::addColumn<QString>("error");
        const auto row = [](const char *name, const QByteArray &code, const char *error) {
            QTest::newRow(name) << (code.startsWith("kernel") ? compileOpenCl(code) : code) << error;
        };

        row("multisampled image", "kernel void k(read_only image2d_msaa_t i) {}",
            "in @k: argument %i is a multisampled image");
        row("printf", "kernel void k() { printf(\"a\"); }", "the builtin printf");
        row("builtin of the wrong type",
            "declare float @_Z3sinf(i32) define spir_kernel void @k() { call float @_Z3sinf(i32 0) ret void "
            "}",
            "in @k: the builtin sin");
        row("private pointer", "define spir_kernel void @k(ptr %p) { ret void }",
            "points into address space 0");
        row("pointer in a struct",
            "define spir_kernel void @k(ptr byval({ ptr addrspace(1) }) %s) { ret void }",
            "cannot be a push constant");
        row("buffer of pointers",
            "define spir_kernel void @k(ptr addrspace(1) %p) { load ptr, ptr addrspace(1) %p  ret void }",
            "points to pointers");
        row("global variable",
            "@g = addrspace(1) global i32 0  define spir_kernel void @k() { store i32 1, ptr addrspace(1) @g "
            " ret void }",
            "@g is a variable in global memory");
        row("called kernel",
            "define spir_kernel void @k() { ret void } define spir_kernel void @j() { call void @k()  ret "
            "void }",
            "an entry point cannot be called");
        row("empty workgroup",
            "define spir_kernel void @k() !reqd_work_group_size !{i32 0, i32 1, i32 1} { ret void }",
            "not made of positive numbers");
    }

    void refusesWithACause() {
        QFETCH(QByteArray, module);
        QFETCH(QString, error);
        const Outcome outcome = opt("map-resources", module);
        QCOMPARE(outcome.status, 1);
        QVERIFY2(QString(outcome.err).contains("error: ") && QString(outcome.err).contains(error),
                 outcome.err);
    }

    /// opt stops at the first error, so this needs a program that carries on.
    void reportsEveryErrorAndChangesNothing() {
        const QByteArray input =
            compileOpenCl("kernel void fine(global int *p) { *p = get_global_id(0); }"
                          "kernel void k(read_only image2d_msaa_t i) { printf(\"a\"); }");
        llvm::LLVMContext context;
        int errors = 0;
        context.setDiagnosticHandlerCallBack(
            [](const llvm::DiagnosticInfo *, void *count) { ++*static_cast<int *>(count); }, &errors, true);
        llvm::SMDiagnostic problem;
        const auto module = llvm::parseAssemblyString(input.toStdString(), problem, context);
        const auto text = [&] {
            std::string printed;
            llvm::raw_string_ostream(printed) << *module;
            return printed;
        };
        const std::string before = text();
        llvm::ModuleAnalysisManager analyses;
        QVERIFY(irscope::MapResourcesPass().run(*module, analyses).areAllPreserved());
        QCOMPARE(errors, 2);
        QCOMPARE(text(), before);
    }

    void theDefaultWorkgroupIsOneInvocation() {
        QVERIFY(opt("map-resources", compileOpenCl("kernel void k() {}"))
                    .out.contains(R"("hlsl.numthreads"="1,1,1")"));
    }

    void changesNothingWithoutOpenClKernels() {
        QVERIFY(reportsChange("map-resources", stages_["-O2"][0]));
        for (const QByteArray &module :
             {stages_["-O2"][1], readFile(source("resources/examples/spin-lock.ll"))}) {
            QVERIFY(!reportsChange("map-resources", module));
            COMPARE_MODULES(opt("map-resources", module).out, opt("verify", module).out);
        }
    }

    void bothPassesKeepDebugLocationsAndRepeatThemselves() {
        const QByteArray input = allKernels({"-O2", "-g"});
        const QString passes = "function(sroa),map-resources,direct-resource-access<specialize>";
        const Outcome outcome = opt(passes, input);
        QVERIFY2(outcome.status == 0 && !outcome.err.contains("warning"), outcome.err);
        QVERIFY(outcome.err.contains("<stdin>:11:"));
        // libclc has no debug information.
        const QRegularExpression ofLibclc(R"(define [^\n]*@libclc\..*?\n\}\n)",
                                          QRegularExpression::DotMatchesEverythingOption);
        const QStringList made = QString(outcome.out)
                                     .remove(ofLibclc)
                                     .split('\n')
                                     .filter(QRegularExpression("^  .*(call |atomicrmw |load )"));
        QVERIFY(made.size() > 100);
        QCOMPARE(made.filter("!dbg"), made);
        COMPARE_MODULES(opt(passes, input).out, outcome.out);
    }
};

QTEST_GUILESS_MAIN(MapResources)
#include "map_resources.moc"
