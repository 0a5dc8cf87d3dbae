/// Slang's modules, HLSL, CUDA and HIP, newer SPIRV-Tools, and the stages of a pipeline on the command line.
#include "support/difference.h"
#include "support/resources_fixture.h"
#include "support/variables.h"

#include <QFile>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTest>

using namespace irscope::test;

namespace {

/// The programs that packaging/test-drivers installs; empty if it has not.
QString newerTools() {
    const QString folder =
        QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/irscope/test-drivers/bin";
    return QFile::exists(folder + "/spirv-opt") ? folder : QString();
}

/// Writes a program that notes its arguments, and has glslang compile the file among them.
QString mockCompiler(const QString &name) {
    QDir(scratch("")).mkdir("mocks");
    QString path = writeScratch("mocks/" + name, R"(#!/bin/sh
echo "$@" >"$0.arguments"
for word; do case $word in *.hlsl | *.slang) file=$word ;; esac; done
exec glslangValidator --quiet -V -D -Od -S comp -e main "$file" -o "$word"
)");
    QFile::setPermissions(path, QFile::permissions(path) | QFile::ExeOwner);
    return path;
}

QByteArray fromHlsl(const QString &path, const QString &entry, const QString &stage) {
    khronos("glslangValidator", {"-V", "--target-env", "vulkan1.1", "-D", "-Od", "--auto-map-bindings", "-S",
                                 stage, "-e", entry, path, "-o", scratch("hlsl.spv")});
    return spirvOpt(readFile(scratch("hlsl.spv")), {"--legalize-hlsl", "-O"});
}

/// Returns the names of the entry points, each with its stage.
QStringList entryPointsOf(const QStringList &arguments) {
    QStringList entries;
    for (const auto &node : Resources(arguments + QStringList{"--step=0"}).json.value("nodes").toArray())
        if (const QJsonObject one = node.toObject(); one["kind"] == "entry")
            entries << one["name"].toString() + ' ' + one["stage"].toString();
    return entries;
}

/// Uses a capability and an instruction of 2024.
constexpr auto tooNew = R"(OpCapability Shader
OpCapability ExpectAssumeKHR
OpCapability FloatControls2
OpExtension "SPV_KHR_expect_assume"
OpExtension "SPV_KHR_float_controls2"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%main = OpFunction %void None %fn
%entry = OpLabel
OpBranch %next
%next = OpLabel
OpReturn
OpFunctionEnd
)";

} // namespace

class ShaderSources : public QObject {
    Q_OBJECT

private slots:
    void aSlangModuleKeepsItsLanguage() {
        const QString text = caseFile("slang-source.spvasm");
        const QByteArray binary = exported({text});
        const QByteArray opSource = QByteArray::fromHex("030003000b00000001000000");
        QVERIFY(binary.contains(opSource));
        const QString path = writeScratch("slang.spv", binary);
        QVERIFY(cli({"show", path}).out.contains("OpSource Slang 1\n"));
        QCOMPARE(exported({path, "--passes="}), binary);
        QVERIFY(!exported({path, "--passes=--strip-debug"}).contains(opSource));
        QCOMPARE(cliJson({"steps", path})["error"], QJsonValue());
        if (!newerTools().isEmpty())
            QCOMPARE(khronos(newerTools() + "/spirv-dis", {"-"}, binary),
                     exported({path, "--passes="}, "spvasm"));
    }

    void aModuleThatIsTooNewSaysSoAndFindsNewerTools() {
        if (newerTools().isEmpty())
            QSKIP("this needs the SPIRV-Tools that packaging/test-drivers installs");
        const QByteArray binary = khronos(newerTools() + "/spirv-as", {"-", "-o", "-"}, tooNew);
        if (run("spirv-val", {"-"}, binary).status == 0)
            QSKIP("the system's SPIRV-Tools is new enough");
        const QString path = writeScratch("new.spv", binary);
        for (const QString &file : {path, writeScratch("new.spvasm", tooNew)}) {
            const Outcome refused = cli({"steps", file});
            QCOMPARE(refused.status, 1);
            QVERIFY2(refused.err.contains("too new for SPIRV-Tools") &&
                         refused.err.contains("--spirv-tools") && !refused.err.contains("damaged"),
                     refused.err);
        }
        const auto sdk = withVariable("VULKAN_SDK", newerTools() + "/..");
        QVERIFY(cliJson({"steps", path})["spirv_tools"].toString().contains("test-drivers"));
        QVERIFY(cli({"steps", path}).err.contains("so irscope uses SPIRV-Tools"));
        COMPARE_MODULES(exported({path}),
                        khronos(newerTools() + "/spirv-opt", {"-O", "-", "-o", "-"}, binary));
        QVERIFY(cliJson({"steps", caseFile("blur.comp")})["spirv_tools"].toString().endsWith("(built in)"));
    }

    void chosenToolsGiveTheirOwnStepsAndBytes() {
        if (newerTools().isEmpty())
            QSKIP("this needs the SPIRV-Tools that packaging/test-drivers installs");
        const QString shader = caseFile("light.frag");
        const QStringList arguments = {shader, "--spirv-tools", newerTools()};
        const QByteArray expected =
            khronos(newerTools() + "/spirv-opt", {"-O", "-", "-o", "-"}, binaryOf(shader));
        COMPARE_MODULES(exported(arguments), expected);
        const QString text = khronos(newerTools() + "/spirv-dis", {"--no-indent", "-"}, expected);
        const QString shown = cli(QStringList{"show", "--function", "main"} + arguments).out;
        QCOMPARE(shown.simplified(), text.sliced(text.indexOf("%main = OpFunction")).simplified());

        // Where both have the same passes, names that move up must not read as changes.
        const QStringList removal = {
            "diff", shader, "--step=3",
            "--passes=--merge-return --inline-entry-points-exhaustive --eliminate-dead-functions",
            "--function=main"};
        QCOMPARE(cliJson(removal + arguments.sliced(1))["changed"], cliJson(removal)["changed"]);
        QCOMPARE(
            cli(QStringList{"steps", "--passes=-O --compact-ids --ccp --strip-debug"} + arguments).status, 0);
        QVERIFY(cli(QStringList{"steps", "--passes=--merge-block"} + arguments).err.contains("Did you mean"));
        QVERIFY(cli({"steps", shader, "--spirv-tools", scratch("")}).err.contains("it has no spirv-opt"));
    }

    void stepsWithAnInvalidModuleAreMarkedAndTheRunGoesOn() {
        const QString shader = caseFile("shader-debug-info.frag");
        khronos("glslangValidator",
                {"-V", "--target-env", "vulkan1.3", "-gVS", shader, "-o", scratch("debug.spv")});
        const QByteArray input = readFile(scratch("debug.spv"));
        COMPARE_MODULES(exported({shader, "--cflag=-gVS"}), spirvOpt(input, {"-O"}));
        const QJsonObject result = cliJson({"steps", shader, "--cflag=-gVS"});
        QCOMPARE(result["error"], QJsonValue());
        QStringList flags;
        QString firstInvalid;
        for (const auto &element : result["steps"].toArray()) {
            const QJsonObject step = element.toObject();
            flags << "--" + step["pass"].toString();
            const bool isValid = run("spirv-val", {"-"}, spirvOpt(input, flags)).status == 0;
            QCOMPARE(step.contains("invalid"), !isValid);
            if (!isValid && firstInvalid.isEmpty())
                firstInvalid = QString::number(flags.size());
        }
        if (firstInvalid.isEmpty())
            QSKIP("this SPIRV-Tools keeps the module valid");
        QCOMPARE(
            cli({"export", shader, "--cflag=-gVS", "--step", firstInvalid, "-o", scratch("a.spv")}).status,
            1);
        for (const char *strict : {"--verify-each", "--passes=-O --validate-after-all"}) {
            const Outcome stopped = cli({"export", shader, "--cflag=-gVS", strict, "-o", scratch("a.spv")});
            QCOMPARE(stopped.status, 3);
            QVERIFY2(stopped.err.contains("step " + firstInvalid.toUtf8()), stopped.err);
        }
    }

    void hlslIsLegalisedStepByStep() {
        const QString path = caseFile("source-hlsl.hlsl");
        const QByteArray binary = exported({path, "--compiler=glslangValidator"});
        COMPARE_MODULES(binary, fromHlsl(path, "main", "comp"));
        QCOMPARE(run("spirv-val", {"--target-env", "vulkan1.3", "-"}, binary).status, 0);
        QVERIFY(cli({"show", path, "--step=0"}).out.contains("OpFunctionCall"));
        for (const char *name : {"stage.comp", "CAPITALS.HLSL"})
            QCOMPARE(
                entryPointsOf({writeScratch(name, "\xEF\xBB\xBF" + readFile(path).replace("\n", "\r\n"))}),
                QStringList{"main compute 8x1x1"});
    }

    void entryPointsAreFoundOrAskedFor_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QString>("expected");
        const QByteArray both = readFile(caseFile("two-stages.hlsl"));
        const QByteArray bare = "float4 shade(float4 c : COLOR) : COLOR { return c; }";
        const auto row = [](const char *name, const QByteArray &text, const QStringList &options,
                            const char *expected) {
            QTest::addRow("%s %s", name, qPrintable(options.join(' ')))
                << name << text << options << expected;
        };
        row("both.hlsl", both, {}, "VSMain vertex, PSMain fragment");
        row("both.hlsl", both, {"--entry=PSMain"}, "PSMain fragment");
        row("both.hlsl", both, {"--cflag=-e", "--cflag=VSMain"}, "VSMain vertex");
        row("both_ps.hlsl", both, {"--entry=:vertex"}, "VSMain vertex");
        row("out.hlsl", "void f(float4 p : SV_Position, out float4 c : SV_Target0) { c = p; }", {},
            "f fragment");
        row("gs.hlsl",
            "struct V { float4 p : SV_Position; };\n[maxvertexcount(1)]\n"
            "void g(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }",
            {}, "g geometry");
        writeScratch("types.hlsli", "struct V { float4 p : SV_Position; };\n");
        const QByteArray branches =
            "#include \"types.hlsli\"\nV unused(V v, float s) { return v; }\n#ifdef VERTEX\n"
            "V first(float4 p : POSITION) { V v = {p}; return v; }\n#else\n"
            "float4 first(V v) : SV_Target { return v.p; }\n#endif\n";
        row("branches.hlsl", branches, {}, "first fragment");
        row("branches.hlsl", branches, {"--cflag=-DVERTEX"}, "first vertex");
        row("bare.hlsl", bare, {"--entry=shade:pixel"}, "shade fragment");
        row("bare_ps.hlsl", bare, {"--entry=shade"}, "shade fragment");
        row("bare.hlsl", bare, {}, "no entry point was found. Give --entry NAME:STAGE");
        row("bare.hlsl", bare, {"--entry=shade"}, "cannot tell the stage of shade");
        row("bare.hlsl", bare, {"--entry=shade:paint"}, "'paint' is not a shader stage");
        row("bare.hlsl", bare, {"--entry=other:frag"}, "Entry point not found");
        row("broken.hlsl", "[numthreads(1,1,1)] void main() { x = ; }", {}, "broken.hlsl:1");
    }

    void entryPointsAreFoundOrAskedFor() {
        QFETCH(QString, name);
        QFETCH(QByteArray, text);
        QFETCH(QStringList, options);
        QFETCH(QString, expected);
        options << writeScratch(name, text) << "--compiler=glslangValidator";
        const Outcome outcome = cli(QStringList{"steps"} + options);
        if (outcome.status == 0)
            QCOMPARE(entryPointsOf(options).join(", "), expected);
        else
            QVERIFY2(QString(outcome.err).contains(expected), outcome.err);
    }

    void illegalHlslIsNotExported() {
        const QString path =
            writeScratch("illegal.hlsl",
                         "StructuredBuffer<float> all : register(t0);\nRWBuffer<float> to : register(u1);\n"
                         "float first(StructuredBuffer<float> b) { return b[0]; }\n"
                         "[numthreads(1, 1, 1)] void main() { to[0] = first(all); }\n");
        QCOMPARE(run("spirv-val", {"--target-env", "vulkan1.3", "-"}, exported({path})).status, 0);
        QCOMPARE(cli({"steps", path, "--passes="}).status, 0);
        const Outcome outcome = cli({"export", path, "--passes=", "-o", scratch("a.spv")});
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains("--legalize-hlsl"), outcome.err);
    }

    void dxcAndSlangcAreUsedIfTheyAreThere() {
        const QString hlsl = caseFile("source-hlsl.hlsl");
        const QString slang = writeScratch("soft.slang", "\xEF\xBB\xBF" + readFile(hlsl));
        if (QStandardPaths::findExecutable("slangc").isEmpty())
            QVERIFY(cli({"steps", slang}).err.contains("slangc is not installed"));
        const QString dxc = mockCompiler("dxc");
        const QString slangc = mockCompiler("slangc");
        const auto path = withVariable("PATH", scratch("mocks") + ':' + qEnvironmentVariable("PATH"));
        QVERIFY(!exported({hlsl, "--cflag=-DA=1"}).isEmpty());
        QVERIFY(readFile(dxc + ".arguments")
                    .startsWith("-spirv -fspv-target-env=vulkan1.3 -fcgl -Vd -T cs_6_6 -E main -DA=1 " +
                                hlsl.toUtf8() + " -Fo "));
        QVERIFY(!exported({slang}).isEmpty());
        QVERIFY(readFile(slangc + ".arguments")
                    .contains("soft.slang -target spirv -O0 -fvk-use-entrypoint-name -profile spirv_1_6 "
                              "-entry main -stage compute "));
        QVERIFY(
            cli({"steps", caseFile("blur.comp"), "--compiler=dxc"}).err.contains("dxc cannot compile it"));
    }

    void eachStageOfAPipelineIsOptimisedOnItsOwn() {
        const QString fragment = writeScratch("scene.frag", readFile(caseFile("scene.frag")));
        const QStringList arguments = {caseFile("scene.vert"), "--shader", fragment};
        QCOMPARE(cli(QStringList{"export", "-o", scratch("p.spv")} + arguments).status, 0);
        COMPARE_MODULES(readFile(scratch("p.vert.spv")), spirvOpt(binaryOf(caseFile("scene.vert")), {"-O"}));
        const QByteArray expected = spirvOpt(binaryOf(fragment), {"-O"});
        COMPARE_MODULES(readFile(scratch("p.frag.spv")), expected);
        COMPARE_MODULES(exported(arguments + QStringList{"--kernel=frag"}), expected);
        const QString hlsl = caseFile("two-stages.hlsl");
        COMPARE_MODULES(exported({hlsl, "--compiler=glslangValidator", "--kernel=PSMain"}),
                        fromHlsl(hlsl, "PSMain", "frag"));
        QVERIFY(cli(QStringList{"show", "--function=frag::main"} + arguments).out.contains("%albedo"));
        QVERIFY(cli(QStringList{"show", "--function=main"} + arguments).err.contains("frag::main"));
        QVERIFY(cli(QStringList{"export", "-o", fragment + ".spv", "--kernel=geom"} + arguments)
                    .err.contains("vert, frag"));

        QCOMPARE(cli(QStringList{"save", "-o", scratch("p.irscope")} + arguments).status, 0);
        QVERIFY(QFile::remove(fragment));
        COMPARE_MODULES(exported({scratch("p.irscope"), "--kernel=frag"}), expected);

        const QString binary = writeScratch("v.spv", binaryOf(caseFile("scene.vert")));
        QCOMPARE(
            cli({"save", binary, "--shader", writeScratch("f.spv", expected), "-o", scratch("b.irscope")})
                .status,
            0);
        QCOMPARE(entryPointsOf({scratch("b.irscope")}),
                 QStringList({"vert.main vertex", "frag.main fragment"}));
        const QString header = writeScratch("tint.h", "#define TINT 1\n");
        const QString including =
            writeScratch("i.frag", "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "
                                   "\"tint.h\"\nvoid main() {}\n");
        QCOMPARE(cli({"save", binary, "--shader", including, "-o", scratch("i.irscope")}).status, 0);
        QVERIFY(QFile::remove(header));
        QCOMPARE(entryPointsOf({scratch("i.irscope")}).size(), 2);
        QCOMPARE(entryPointsOf({writeScratch("a.glsl", readFile(caseFile("scene.frag"))), "--cflag=-S",
                                "--cflag=frag", "--shader", caseFile("scene.vert")}),
                 QStringList({"frag.main fragment", "vert.main vertex"}));
        QCOMPARE(cli({"steps", binary, "--shader", source("resources/examples/tour.c")}).status, 1);
    }

    void aDocumentAsksBeforeItRunsOtherPrograms() {
        const QString shader = caseFile("source-hlsl.hlsl");
        QCOMPARE(
            cli({"save", shader, "--compiler", mockCompiler("dxc"), "-o", scratch("dxc.irscope")}).status, 0);
        QCOMPARE(cli({"save", shader, "--spirv-tools=/usr/bin", "-o", scratch("tools.irscope")}).status, 0);
        const auto stranger = withVariable("XDG_DATA_HOME", scratch("stranger"));
        QVERIFY(cli({"steps", scratch("dxc.irscope")}).err.contains("run the compiler"));
        QVERIFY(cli({"steps", scratch("tools.irscope")})
                    .err.contains("run the programs of SPIRV-Tools in /usr/bin"));
    }

    void assemblyForGpusIsClangs_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("processor");
        QTest::addColumn<bool>("hasOwnKeywords");
        QTest::newRow("CUDA") << "k.cu" << "" << false;
        QTest::newRow("CUDA sm_80") << "k.cu" << "sm_80" << false;
        QTest::newRow("CUDA with its own keywords") << "k.cu" << "" << true;
        QTest::newRow("HIP") << "k.hip" << "" << false;
        QTest::newRow("HIP gfx1030") << "k.hip" << "gfx1030" << false;
    }

    void assemblyForGpusIsClangs() {
        QFETCH(QString, name);
        QFETCH(QString, processor);
        QFETCH(bool, hasOwnKeywords);
        const QString path = writeScratch(
            name, hasOwnKeywords ? "#define __global__ __attribute__((global))\nstruct dim3 {};\n"
                                   "__global__ void k(int *p) { p[__nvvm_read_ptx_sreg_tid_x()] *= 3; }\n"
                                 : readFile(caseFile("reduce.cu")));
        // HIP names a symbol after a hash of its command line.
        QStringList ours = {path, "--cflag=-fuse-cuid=none", "--cflag=-nogpuinc"};
        QStringList clang = {
            "-O2", "--offload-device-only", "-nogpuinc", "-nogpulib", "-fuse-cuid=none", "-S", path, "-o",
            "-"};
        if (!hasOwnKeywords)
            clang << "-include" << source("resources/include/irscope/gpu_runtime.h") << "-isystem"
                  << source("resources/include");
        if (!processor.isEmpty()) {
            ours << "--cpu=" + processor;
            clang << "--offload-arch=" + processor;
            if (name.endsWith(".cu"))
                clang << "--cuda-feature=+ptx88";
        }
        const Outcome expected = run(llvmTool("clang"), clang);
        QVERIFY2(expected.status == 0, expected.err);
        COMPARE_MODULES(exported(ours, "s"), expected.out);
        QCOMPARE(cli(QStringList{"export", "-o", scratch("k.o")} + ours).status,
                 name.endsWith(".cu") ? 1 : 0);
        const QByteArray byOpt = exported(ours + QStringList{"--passes=module(default<O2>)"}, "s");
        const QRegularExpression header(R"(\.version .*\n\.target .*|\.amdgcn_target .*)");
        QCOMPARE(header.match(byOpt).captured(), header.match(expected.out).captured());
        QVERIFY(cli(QStringList{"steps", "--target=vulkan"} + ours).err.contains("its kernels compile for"));
        const QString target = name.endsWith(".cu") ? "nvptx64-nvidia-cuda" : "amdgcn-amd-amdhsa";
        const QJsonObject steps = cliJson(QStringList{"steps", "--target", target} + ours);
        QCOMPARE(steps["error"], QJsonValue());
        QVERIFY(!strings(steps["steps"], "pass").filter("isel").isEmpty());
    }

    void anInstalledSdkIsUsed() {
        const Outcome expected =
            run(llvmTool("clang"), {"-O2", "--offload-device-only", "-S", caseFile("reduce.cu"), "-o", "-"});
        if (expected.status != 0)
            QSKIP("clang finds no CUDA SDK that it can use");
        COMPARE_MODULES(exported({caseFile("reduce.cu")}, "s"), expected.out);
    }

    void hostCodeAndTheSdksIncludeCompileWithoutTheSdk() {
        for (const auto &[name, api, header] :
             {std::tuple("all.cu", "cuda", "cuda_runtime.h"), {"all.hip", "hip", "hip/hip_runtime.h"}}) {
            const QString text =
                QStringLiteral(
                    "#include <%1>\n#include <cstdio>\n#include <vector>\n"
                    "__global__ void k(float4 *p) { p->x = fminf(p->y, min(threadIdx.x, 3U)); }\n"
                    "int main() { float4 *p; %2Malloc(&p, 16); k<<<1, dim3(4)>>>(p); puts(\"\"); }\n")
                    .arg(header, api);
            const QByteArray assembly =
                exported({writeScratch(name, text.toUtf8()), "--cflag=-nogpuinc"}, "s");
            QVERIFY(assembly.contains("min") && !assembly.contains("__nv_") && !assembly.contains("__ocml"));
        }
    }
};

QTEST_GUILESS_MAIN(ShaderSources)
#include "shader_sources.moc"
