/// Runs all of the project's passes on seeded random input, under the sanitizers and the assertions of LLVM's
/// headers. IRSCOPE_SANITIZED_SEEDS sets the number of seeds.
#include "pipeline/gpu_stages.h"
#include "support/passes_fixture.h"
#include "support/random_inputs.h"
#include "support/random_program.h"

#include <QTest>

#include <random>

using namespace irscope;
using namespace irscope::test;

namespace {

QString vulkanStage(bool inlines = true) {
    return QString::fromStdString(gpu_stages::vulkan(!inlines));
}

/// Users can reorder passes and switch them off, so any sequence must end in a valid module or an error.
QString randomPipeline(std::mt19937 &random) {
    static const QStringList passes{"function(block-layout)",
                                    "map-resources<local-elements=64>",
                                    "direct-resource-access",
                                    "direct-resource-access<specialize>",
                                    "wrap-kernels",
                                    "legalize-vectors",
                                    "legalize-vectors<vulkan>",
                                    "legalize-vulkan",
                                    "legalize-opencl",
                                    "keep-kernel",
                                    "raise-allocations",
                                    "lower-allocations<stack-limit=100>",
                                    "function(sroa)",
                                    "function(instcombine<no-verify-fixpoint>)",
                                    "function(simplifycfg)",
                                    "cgscc(inline)",
                                    "function(reg2mem)"};
    QStringList chosen;
    for (int left = 5; left > 0; --left)
        chosen << passes[random() % passes.size()];
    return chosen.join(',');
}

/// The first pipelines must take the module. The others, and two random ones, may refuse it with an error.
void check(const QByteArray &module, const QStringList &taking, const QStringList &others = {}) {
    QFETCH_GLOBAL(unsigned, seed);
    std::mt19937 random(seed + qChecksum(QByteArrayView(QTest::currentTestFunction())));
    const QStringList pipelines =
        taking + others + QStringList{randomPipeline(random), randomPipeline(random)};
    const Outcome outcome = run(built("tests/bin/sanitized-opt"), pipelines, module);
    const QByteArrayList results = outcome.out.split('\n');
    QVERIFY2(outcome.status == 0, pipelines.value(results.size() - 1).toUtf8() + "\n" + outcome.err);
    QCOMPARE(results.size(), pipelines.size() + 1);
    for (qsizetype index = 0; index < taking.size(); ++index)
        QVERIFY2(results[index] == "done", taking[index].toUtf8() + "\n" + results[index]);
}

QByteArray compileC(const QByteArray &code, const QStringList &flags = {}) {
    const Outcome outcome =
        run(llvmTool("clang"),
            flags + QStringList{"-O2", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-S",
                                "-emit-llvm", "-isystem", source("resources/include"), "-I",
                                source("tests/cases/allocations"), "-x", "c", "-", "-o", "-"},
            code);
    if (outcome.status != 0)
        qFatal("clang failed: %s", outcome.err.constData());
    return outcome.out;
}

} // namespace

class Sanitized : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() {
        QTest::addColumn<unsigned>("seed");
        const unsigned asked = qEnvironmentVariableIntValue("IRSCOPE_SANITIZED_SEEDS");
        for (unsigned seed = 0; seed < (asked ? asked : 4); ++seed)
            QTest::addRow("%u", seed) << seed;
    }

    void initTestCase() { qputenv("ASAN_OPTIONS", "handle_segv=1:handle_sigfpe=1:handle_abort=1"); }

    void kernelsWithPointers() {
        QFETCH_GLOBAL(unsigned, seed);
        const QStringList flags = seed % 4 == 3 ? QStringList{"-O0", "-g"} : QStringList{"-O2"};
        check(compileOpenCl(randomPointerKernel(seed), flags),
              {(seed % 4 == 2 ? "default<O2>," : "") + vulkanStage(seed % 2) + ",keep-kernel"});
    }

    void kernelsWithGotos() {
        QFETCH_GLOBAL(unsigned, seed);
        check(compileOpenCl(randomGotoKernel(seed)), {"function(block-layout)," + vulkanStage()});
    }

    void controlFlow() {
        QFETCH_GLOBAL(unsigned, seed);
        check(RandomModule(20, true, seed).text + "declare i32 @step(i32)\n", {"function(block-layout)"});
    }

    void vectors() {
        QFETCH_GLOBAL(unsigned, seed);
        check(randomVectorProgram(seed), {seed % 3 ? "legalize-vectors" : "legalize-vectors<vulkan>"});
    }

    void llvmStress() {
        QFETCH_GLOBAL(unsigned, seed);
        const Outcome stress = run(llvmTool("llvm-stress"), {"-size=60", "-seed=" + QString::number(seed)});
        QCOMPARE(stress.status, 0);
        const QString entry = QString(R"(
            @words = internal global [64 x i32] zeroinitializer
            @reals = internal global [8 x <4 x float>] zeroinitializer
            define void @entry() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
              %own = alloca [64 x i64]
              %x = call i32 @llvm.spv.thread.id.i32(i32 0)
              call void @autogen_SD%1(ptr @words, ptr @reals, ptr %own, i32 %x, i64 3, i8 5)
              ret void
            })")
                                  .arg(seed);
        check("target triple = \"spirv-unknown-vulkan1.3-compute\"\n" +
                  QByteArray(stress.out).replace("define void", "define internal void") + entry.toUtf8(),
              {"function(block-layout)"}, {"legalize-vectors", "legalize-vulkan"});
    }

    void elementFunctions() {
        QFETCH_GLOBAL(unsigned, seed);
        std::mt19937 random(seed);
        const QStringList types{"char",   "short",  "int",    "long", "float",
                                "double", "float3", "uchar4", "Pair"};
        QString code = R"(
            typedef float float3 __attribute__((ext_vector_type(3)));
            typedef unsigned char uchar4 __attribute__((ext_vector_type(4)));
            typedef struct { int key; short parts[2]; } Pair;
            $ shared[3];
            static $ own;
            $ k($ first, $ second, unsigned x, unsigned y) {
                union { $ other; __typeof__(k(first, second, 0, 0)) result; char bytes[16]; } all = {0};
                __builtin_memcpy(all.bytes, &first, sizeof first);
                __builtin_memcpy(&own, all.bytes, sizeof own);
                all.bytes[x % 16] += ((char *)shared)[y % 3] + *(char *)&second + *(char *)&own;
                return all.result;
            })";
        for (qsizetype at = 0; (at = code.indexOf('$', at)) >= 0;)
            code.replace(at, 1, types[random() % types.size()]);
        check(compileC(code.toUtf8()), {"function(sroa),wrap-kernels<kernel=k>"},
              {"function(sroa),wrap-kernels<kernel=k;local-size=4x2x1>," + vulkanStage()});
    }

    void markers() {
        QFETCH_GLOBAL(unsigned, seed);
        check(compileC(randomProgram(seed, 3), seed % 2 ? QStringList{"-g", "-fexceptions"} : QStringList{}),
              {"function(sroa),lower-allocations"});
    }

    void mallocAndFree() {
        QFETCH_GLOBAL(unsigned, seed);
        QByteArray code = randomProgram(seed, 3);
        code.replace("#include \"counting.h\"", R"(
            #include <stdlib.h>
            #define IRSCOPE_ALLOCATE_IN(where, type, name, ...) malloc(sizeof(type) __VA_OPT__(* __VA_ARGS__))
            #define IRSCOPE_FREE free
            #define begin(id, buffer, bytes) snprintf((char *)buffer, bytes, "%s", "text")
            #define end(id)
            #define roll(limit) (rand() % (limit))
        )");
        check(compileC(code.left(code.indexOf("static int (*const functions")).replace("static ", "")),
              {"function(sroa),inferattrs,cgscc(function-attrs),raise-allocations,lower-allocations"});
    }
};

QTEST_GUILESS_MAIN(Sanitized)
#include "sanitized.moc"
