/// What a Vulkan export promises beyond ordinary values: rounding, layout, memory order, and what it tells
/// the host. Lavapipe runs one invocation after another, so memory order is checked in the text.
#include "fixture.h"
#include "support/cli.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <QTest>

#include <limits>

using namespace irscope::test;

namespace {

QByteArray cases() {
    return readFile(source("tests/cases/gpu/semantics.cl"));
}

QByteArray moduleOf(const Export &what) {
    const Outcome outcome = exportForVulkan(what);
    if (outcome.status != 0)
        qWarning("%s", outcome.err.constData());
    return outcome.out;
}

QString textOf(const Export &what) {
    return run("spirv-dis", {"-"}, moduleOf(what)).out;
}

Buffers runCase(const QString &kernel, Launch launch, const char *constants = "", unsigned vulkanMinor = 3) {
    launch.groups = {2, 1, 1};
    launch.constants = {constants};
    return runOnVulkan(moduleOf({.code = cases(), .kernel = kernel, .vulkanMinor = vulkanMinor}), kernel,
                       launch);
}

struct Reflected {
    QJsonObject json;
    QString warnings;
};

Reflected reflected(const QByteArray &code, const QString &kernel, const QStringList &options = {}) {
    const Outcome outcome =
        cli(QStringList{"export", writeScratch("reflected.cl", code), "--target=vulkan", "--kernel", kernel,
                        "-o", scratch("reflected.spv"), "--reflect", scratch("reflected.json")} +
            options);
    if (outcome.status != 0)
        return {{}, outcome.err};
    return {QJsonDocument::fromJson(readFile(scratch("reflected.json"))).object(), outcome.err};
}

QString joined(const QJsonValue &list) {
    return list.toVariant().toStringList().join(' ');
}

} // namespace

class Semantics : public QObject {
    Q_OBJECT

private slots:
    void arithmeticIsNotRearranged() {
        std::vector<float> terms(1001, 1);
        terms[0] = 16777216;
        QCOMPARE(
            runCase("kahan", {.buffers = {bytesOf(terms), bytesOf<float>({0})}, .values = {"1001"}}).value(1),
            bytesOf<float>({16777216 + 1000}));
        const QString relaxed =
            textOf({.code = cases(), .kernel = "kahan", .flags = {"-cl-fast-relaxed-math"}});
        QVERIFY(relaxed.contains("OpFAdd") && !relaxed.contains("NoContraction") &&
                !relaxed.contains("InfNan"));
    }

    void specialValuesAreKept() {
        const QByteArray out =
            runCase("special", {.buffers = {bytesOf<float>({std::numeric_limits<float>::infinity(), -0.0F}),
                                            bytesOf<float>({9, 9, 9, 9})}})
                .value(1);
        QCOMPARE(out.mid(8), bytesOf<float>({0, 1}));
        const auto *values = reinterpret_cast<const float *>(out.constData());
        QVERIFY(std::isnan(values[0]) && std::isnan(values[1]));
    }

    void aLongIsAlignedToEightBytes() {
        QCOMPARE(runCase("wide", {.buffers = {QByteArray(32, 0)}, .values = {"7", "-1", "8", "9"}}).value(0),
                 bytesOf<int>({8, 9, 7, 0, 8, 9, 7, 0}));
    }

    void bytesAreStoredAsBytesWhereVulkanCan() {
        for (const unsigned minor : {1, 2}) {
            QCOMPARE(runCase("bytes", {.buffers = {"\1\2\3\4\5\6\7\10", "abcdefgh"}}, "0=3", minor).value(1),
                     QByteArray("\376\375\374\373\372\371gh"));
            const QString text = textOf({.code = cases(), .kernel = "bytes", .vulkanMinor = minor});
            QCOMPARE(text.contains("OpAtomic"), minor == 1);
            QCOMPARE(text.contains("StorageBuffer8BitAccess"), minor == 2);
            QVERIFY(!text.contains("OpCapability Int8"));
        }
    }

    void theHostSetsTheWorkgroupSizeAndLocalLengths() {
        std::vector<int> values(16), reversed(16);
        for (int index = 0; index < 16; ++index)
            reversed[index ^ 7] = values[index] = 1000 * index;
        for (const unsigned minor : {1, 3})
            QCOMPARE(runCase("reverse", {.buffers = {bytesOf(values)}}, "0=8,3=8,4=8", minor).value(0),
                     bytesOf(reversed));

        const auto [json, warnings] = reflected(cases(), "reverse");
        QCOMPARE(joined(json["entry_points"][0]["workgroup_size_ids"]), "0 1 2");
        QCOMPARE(strings(json["entry_points"][0]["specialization_constants"], "name").join(' '),
                 "workgroup.size.x workgroup.size.y workgroup.size.z reverse.low.length reverse.high.length");
        QCOMPARE(strings(json["local_arrays"], "name"), QStringList({"reverse.low", "reverse.high"}));
        QCOMPARE(strings(json["local_arrays"], "length_id"), QStringList({"3", "4"}));
        QCOMPARE(strings(json["local_arrays"], "element_size"), QStringList({"2", "32"}));
        QVERIFY2(warnings.contains("workgroup size of reverse") &&
                     warnings.contains("length of reverse.high"),
                 qPrintable(warnings));

        const auto [fixed, none] = reflected(
            cases(), "reverse", {"--passes=function(sroa),map-resources<local-size=8x1x1;local-elements=8>"});
        QCOMPARE(joined(fixed["entry_points"][0]["workgroup_size"]), "8 1 1");
        QVERIFY(fixed["entry_points"][0]["workgroup_size_ids"].isNull());
        QCOMPARE(none, "");
    }

    void theReflectionNamesEveryArgument() {
        const QJsonObject json = reflected(cases(), "narrow", {"--spirv-passes=-O --strip-debug"}).json;
        const QJsonValue members = json["push_constants"][0]["members"];
        QCOMPARE(strings(members, "name"), QStringList({"flag", "count", "gain", "ignored"}));
        QCOMPARE(strings(members, "offset"), QStringList({"0", "2", "4", "8"}));
        QCOMPARE(strings(members, "type"), QStringList({"uint8_t", "uint16_t", "float", "uint"}));
        QCOMPARE(strings(json["bindings"], "name"), QStringList({"narrow.out", "narrow.unused"}));
        QCOMPARE(joined(json["entry_points"][0]["features"]), "");
        QCOMPARE(joined(json["entry_points"][0]["properties"]),
                 "shaderRoundingModeRTEFloat32 shaderSignedZeroInfNanPreserveFloat32");
        const Launch launch{.buffers = {bytesOf<float>({0})},
                            .pushed = bytesOf<short>({200, -2}) + bytesOf<float>({0.5})};
        QCOMPARE(runCase("narrow", launch).value(0), bytesOf<float>({199}));
    }

    void indicesOfTheTypeSizeTNeedNoWideIntegers() {
        const auto features = [](const QByteArray &index) {
            const QByteArray code =
                "kernel void k(global int *v, int n) { size_t i = get_global_id(0); v[" + index + "] = n; }";
            return joined(reflected(code, "k").json["entry_points"][0]["features"]);
        };
        QCOMPARE(features("(i << 2) * n + 1"), "");
        QCOMPARE(features("i * n >> 33"), "shaderInt64");
    }

    void aLocalArrayMayHoldPointers() {
        const QByteArray module = moduleOf({.code = R"(kernel void k(global int *a, global int *b, int n) {
            global int *rows[9] = {0};
            rows[0] = a, rows[1] = b, rows[2] = a + 2;
            rows[n] = b + 1;
            for (int i = 0; i < 3; ++i)
                *rows[i] += i + 1; })"});
        const QByteArray zeros = bytesOf<int>({0, 0, 0});
        QCOMPARE(runOnVulkan(module, "k", {.groups = {1, 1, 1}, .buffers = {zeros, zeros}, .values = {"0"}}),
                 Buffers({bytesOf<int>({0, 0, 3}), bytesOf<int>({2, 1, 0})}));
    }

    void aLocalArrayMayPointToTables() {
        const QByteArray module = moduleOf({.code = "constant int a[] = {1, 2}, b[] = {3, 4};"
                                                    "kernel void k(global int *o, int n) { constant int "
                                                    "*tables[] = {a, b}; *o = tables[n][n]; }"});
        QCOMPARE(runOnVulkan(module, "k", {.buffers = {bytesOf<int>({0})}, .values = {"1"}}).value(0),
                 bytesOf<int>({4}));
    }

    void anArgumentMayBeALongVector() {
        const QByteArray module = moduleOf(
            {.code = "kernel void k(global int *o, int a, int2 b, int8 c) { *o = a + b.y * c.s6; }"});
        const Launch launch{.groups = {1, 1, 1},
                            .buffers = {bytesOf<int>({0})},
                            .pushed = bytesOf<int>({1, 0, 0, 10, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7})};
        QCOMPARE(runOnVulkan(module, "k", launch).value(0), bytesOf<int>({61}));
    }

    void vectorsOfBytesNeedNoByteArithmetic_data() {
        QTest::addColumn<QByteArray>("body");
        QTest::newRow("whole") << QByteArray(
            "*(global char4 *)o = convert_char4(convert_float4(*(global char4 *)i) / 2).wzyx;");
        QTest::newRow("constants") << QByteArray("o[0] = 4; o[1] = -1; o[2] = 63; o[3] = -64;");
        QTest::newRow("by lanes") << QByteArray(
            "vstore4(convert_char4(convert_int4(vload4(0, i).wzyx) / 2), 0, o);");
    }

    void vectorsOfBytesNeedNoByteArithmetic() {
        QFETCH(QByteArray, body);
        const Export what{.code = "kernel void k(global char *o, global char *i) { " + body + " }"};
        QVERIFY(!textOf(what).contains("OpCapability Int8"));
        const Launch launch{.groups = {1, 1, 1},
                            .buffers = {"abcd", bytesOf<std::int8_t>({-128, 126, -3, 9})}};
        QCOMPARE(runOnVulkan(moduleOf(what), "k", launch).value(0), bytesOf<std::int8_t>({4, -1, 63, -64}));
    }

    void invocationsMeetAtABarrierAfterTurnsOfTheirOwn() {
        const QByteArray module = moduleOf({.code = R"(kernel void k(global int *o, int n) {
            local int t[4];
            int me = get_local_id(0), x = 0, round = 0;
            for (;;) {
                if (++x < (me + 1) * (round + 1))
                    continue;
                t[me] = x;
                barrier(CLK_LOCAL_MEM_FENCE);
                o[me] += t[3 - me];
                barrier(CLK_LOCAL_MEM_FENCE);
                if (++round >= n)
                    break;
            } })"});
        const Launch launch{
            .groups = {1, 1, 1}, .buffers = {QByteArray(16, 0)}, .values = {"3"}, .constants = {"0=4"}};
        QCOMPARE(runOnVulkan(module, "k", launch).value(0), bytesOf<int>({24, 18, 12, 6}));
    }

    void linearIdsCountRowByRow() {
        const QByteArray module = moduleOf(
            {.code = "kernel void k(global int *o) { o[get_global_linear_id()] = get_local_linear_id(); }",
             .flags = {"-cl-std=CL2.0"}});
        const Launch launch{.groups = {2, 1, 1}, .buffers = {QByteArray(32, 0)}, .constants = {"0=2", "1=2"}};
        QCOMPARE(runOnVulkan(module, "k", launch).value(0), bytesOf<int>({0, 1, 0, 1, 2, 3, 2, 3}));
    }

    void compareAndExchangeReportsOnlyFailure() {
        const Export what{.code = "kernel void k(global atomic_int *a, global int *e) {"
                                  "e[2] = atomic_compare_exchange_strong(a, e, 7); e[3] = "
                                  "atomic_compare_exchange_strong(a, e + 1, 8); }",
                          .flags = {"-cl-std=CL2.0"}};
        QCOMPARE(
            runOnVulkan(moduleOf(what), "k",
                        {.groups = {1, 1, 1}, .buffers = {bytesOf<int>({5}), bytesOf<int>({5, 5, 9, 9})}}),
            Buffers({bytesOf<int>({7}), bytesOf<int>({5, 7, 1, 0})}));
        QCOMPARE(textOf(what).count("OpBranchConditional"), 2);
    }

    void compareAndSwapAndWideAtomicsCount() {
        QCOMPARE(runCase("count", {.buffers = {bytesOf<float>({0}), QByteArray(8, 0)}}, "0=20"),
                 Buffers({bytesOf<float>({40}), bytesOf<int>({0, 40})}));
        QVERIFY(joined(reflected(cases(), "count").json["entry_points"][0]["features"])
                    .contains("shaderBufferInt64Atomics"));
    }

    void memoryIsOrderedAsTheSourceSays_data() {
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("present");
        QTest::addColumn<QString>("absent");
        const auto row = [](const char *name, const char *body, const char *present, const char *absent) {
            QTest::newRow(name) << QByteArray(body) << present << absent;
        };
        // The scopes are 1 for the device and 2 for the workgroup. The semantics are 2, 4 or 8 for acquire,
        // release or both, plus 64 for buffers and 256 for workgroup memory.
        row("local barrier", "a[0] = 1; barrier(CLK_LOCAL_MEM_FENCE);",
            "OpControlBarrier %uint_2 %uint_2 %uint_264", "Coherent");
        row("global barrier", "a[0] = 1; barrier(CLK_GLOBAL_MEM_FENCE);",
            "%k_a Coherent.*OpControlBarrier %uint_2 %uint_2 %uint_72", "Aliased");
        row("fence", "a[0] = 1; mem_fence(CLK_GLOBAL_MEM_FENCE);",
            "Coherent.*OpMemoryBarrier %uint_[12] %uint_72", "OpControlBarrier");
        row("relaxed", "atomic_add(a, 2);", R"(OpAtomicIAdd %uint \S+ %uint_1 %uint_0 )", "Coherent");
        row("release",
            "atomic_store_explicit((global atomic_int *)a, 1, memory_order_release, memory_scope_device);",
            R"(Coherent.*OpAtomicStore \S+ %uint_1 %uint_324 )", "OpMemoryBarrier");
        row("acquire",
            "a[1] = atomic_load_explicit((global atomic_int *)a, memory_order_acquire, "
            "memory_scope_work_group);",
            R"(OpAtomicLoad %uint \S+ %uint_2 %uint_322)", "OpMemoryBarrier");
        row("sequential", "atomic_fetch_add((global atomic_int *)a, 3);",
            R"(OpMemoryBarrier %uint_1 %uint_328\s+\S+ = OpAtomicIAdd %uint \S+ %uint_1 %uint_328)",
            "NonWritable");
        row("volatile", "while (!*(volatile global int *)a) {}", "%k_a Coherent.*Volatile", "Aliased");
        row("volatile beside a byte", "*(global char *)a = ((volatile global int *)a)[1];",
            R"(OpLoad %uint \S+ Volatile)", "uchar");
        row("one buffer twice", "a[0] = b[0] + c[0];", "%k_b Aliased", "%k_c Aliased");
        row("written under another name", "a[0] = b[0];", "%k_b Aliased", "NonWritable");
        row("only read", "if (a[0] + b[0]) c[0] = 1;", "%k_a NonWritable", "Aliased");
    }

    void memoryIsOrderedAsTheSourceSays() {
        QFETCH(QByteArray, body);
        QFETCH(QString, present);
        QFETCH(QString, absent);
        const QString text = textOf(
            {.code = "kernel void k(global int *a, global int *b, global int *restrict c) { " + body + " }",
             .flags = {"-cl-std=CL2.0"}});
        QVERIFY2(text.contains(QRegularExpression(present, QRegularExpression::DotMatchesEverythingOption)) &&
                     !text.contains(absent),
                 qPrintable(text));
    }

    void goingPastAGuaranteedLimitWarns() {
        const QString warnings = reflected("typedef global int *P;\n"
                                           "kernel __attribute__((reqd_work_group_size(2, 1, 65))) void k(P "
                                           "a, P b, P c, P d, P e, long16 v, char w) {\n"
                                           "  local int t[4097]; t[*b] = *c; *a = t[*d]; }",
                                           "k")
                                     .warnings;
        for (const char *words : {"130 invocations", "65 invocations along z", "129 bytes of push",
                                  "16388 bytes of workgroup", "5 storage buffers"})
            QVERIFY2(warnings.contains(words), qPrintable(warnings));
    }

    void aDocumentWithARepairStageStillExports() {
        const Outcome outcome = cli(
            {"export", source("tests/cases/documents/format-1-vulkan.irscope"), "-o", scratch("old.spv")});
        QVERIFY2(outcome.status == 0, outcome.err);
        QCOMPARE(runOnVulkan(readFile(scratch("old.spv")), "k",
                             {.groups = {1, 1, 1}, .buffers = {bytesOf<int>({21})}})
                     .value(0),
                 bytesOf<int>({42}));
    }
};

QTEST_GUILESS_MAIN(Semantics)
#include "semantics.moc"
