/// `cost`, against llvm-nm, clang's -fstack-usage and comments, and llvm-mca.
#include "support/cli.h"

#include <QRegularExpression>
#include <QTest>

using namespace irscope::test;

namespace {

QHash<QString, int> symbolSizes(const QString &object) {
    QHash<QString, int> sizes;
    for (const QString &line :
         QString(run(llvmTool("llvm-nm"), {"-S", "--defined-only", object}).out).split('\n'))
        if (const QStringList words = line.split(' '); words.size() == 4 && words[2].toLower() == "t" &&
                                                       !words[3].startsWith('$') &&
                                                       !words[3].startsWith(".L"))
            sizes[words[3]] = words[1].toInt(nullptr, 16);
    return sizes;
}

QHash<QString, int> figures(const QJsonObject &costs, const QString &key) {
    QHash<QString, int> all;
    for (const QJsonValueConstRef function : costs["functions"].toArray())
        all[function[u"name"].toString()] = function[key].toInt(-1);
    return all;
}

/// Returns the instructions of each innermost loop by its header's label, as the comments in assembly tell.
QMap<QString, QString> innermostLoops(const QString &assembly) {
    static const QRegularExpression opensBlock(R"(\n(?=\.LBB|(#|//) %bb\.|\.Lfunc_end))");
    static const QRegularExpression instruction(R"(\n\t[a-z].*)");
    QMap<QString, QString> loops;
    const QStringList blocks = assembly.split(opensBlock);
    for (const QString &block : blocks)
        if (block.contains("This Inner Loop Header"))
            loops[block.section(':', 0, 0)];
    for (const QString &block : blocks) {
        const QString header = block.contains("in Loop: Header=")
                                   ? ".L" + block.section("Header=", 1).section(' ', 0, 0)
                                   : block.section(':', 0, 0);
        for (const QRegularExpressionMatch &match :
             instruction.globalMatch(loops.contains(header) ? block : QString()))
            loops[header] += match.captured();
    }
    return loops;
}

} // namespace

class CostsTest : public QObject {
    Q_OBJECT

private slots:
    void figuresAreThoseOfTheTools_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("triple");
        QTest::addColumn<QString>("flag");
        QTest::newRow("stb_image") << "stb_image.c" << "x86_64-linux-gnu" << "-march=skylake";
        const QString small =
            qEnvironmentVariableIsSet("IRSCOPE_TEST_EVERYTHING") ? "stb_image.c" : "stb_rect_pack.c";
        QTest::newRow("Zen") << small << "x86_64-linux-gnu" << "-march=znver3";
        QTest::newRow("AArch64") << small << "aarch64-linux-gnu" << "-mcpu=neoverse-n1";
        QTest::newRow("RISC-V") << small << "riscv64-linux-gnu" << "-mcpu=sifive-u74";
    }

    void figuresAreThoseOfTheTools() {
        QFETCH(QString, file);
        QFETCH(QString, triple);
        QFETCH(QString, flag);
        // The host's headers serve every target, since nothing is linked.
        const QStringList flags = {
            "-O2",
            "--target=" + triple,
            flag,
            "-isystem/usr/include/x86_64-linux-gnu",
            "-isystem/usr/include",
            triple.startsWith("x86")
                ? "-DSTBI_NO_THREAD_LOCALS"
                : "-include" + writeScratch("stubs.h", "#include <stddef.h>\n#define __x86_64__ 1\n#include "
                                                       "<features.h>\n#undef __x86_64__\n"),
            source("tests/cases/sources/" + file)};
        const Outcome built =
            run(llvmTool("clang"), flags + QStringList{"-c", "-fstack-usage", "-o", scratch("a.o")});
        QVERIFY2(built.status == 0, built.err);
        const QString assembly = run(llvmTool("clang"), flags + QStringList{"-S", "-o", "-"}).out;
        const QJsonObject costs = cliJson(QStringList{"cost", "--", llvmTool("clang"), "-c"} + flags);
        QCOMPARE(costs["error"], QJsonValue());
        QCOMPARE(figures(costs, "bytes"), symbolSizes(scratch("a.o")));

        QHash<QString, int> stack;
        for (const QString &line : QString(readFile(scratch("a.su"))).split('\n', Qt::SkipEmptyParts))
            stack[line.section('\t', 0, 0).section(':', -1)] = line.section('\t', 1, 1).toInt();
        QCOMPARE(figures(costs, "stack_bytes"), stack);

        QMap<QString, double> cycles;
        for (const QJsonValueConstRef function : costs["functions"].toArray()) {
            for (const QJsonValueConstRef loop : function[u"loops"].toArray())
                cycles[loop[u"header"].toString()] = loop[u"cycles"].toDouble();
            // On other targets, saving a callee-saved register has such a comment too.
            const QString own =
                assembly.section('\n' + function[u"name"].toString() + ':', 1, 1).section(".Lfunc_end", 0, 0);
            if (triple.startsWith("x86")) {
                QCOMPARE(function[u"spills"].toInt(), own.count(" Spill\n"));
                QCOMPARE(function[u"reloads"].toInt(), own.count(" Reload\n"));
            }
        }
        const QMap<QString, QString> loops = innermostLoops(assembly);
        QCOMPARE(cycles.keys(), loops.keys());
        QString regions;
        for (const QString &loop : loops)
            regions += "# LLVM-MCA-BEGIN" + loop + "\n# LLVM-MCA-END\n";
        const Outcome mca =
            run(llvmTool("llvm-mca"),
                {"-mtriple=" + triple, "-mcpu=" + flag.section('=', 1), "-all-views=false", "-summary-view"},
                regions.toUtf8());
        QList<double> expected;
        for (const auto &match : QRegularExpression(R"(Total Cycles: +(\d+))").globalMatch(mca.out))
            expected << match.captured(1).toDouble() / 100;
        QCOMPARE(cycles.values(), expected);
        qInfo("%lld functions and %lld loops", stack.size(), expected.size());
        QVERIFY(expected.size() > 5);
    }

    void aStepCostsWhatItsExportDoes() {
        const QString file = source("tests/cases/why/sum.c");
        QSet<int> sizes;
        for (const QStringList &options : {QStringList{"--step=0"},
                                           {"--step=60", "--target=native"},
                                           {"--passes=mem2reg"},
                                           {"--target=native", "--disable=block-placement"},
                                           {"--target=thumbv7m-none-eabi"}}) {
            QCOMPARE(cli(QStringList{"export", file, "-o", scratch("step.o")} + options).status, 0);
            const QHash<QString, int> bytes = figures(cliJson(QStringList{"cost", file} + options), "bytes");
            QCOMPARE(bytes, symbolSizes(scratch("step.o")));
            sizes << bytes["total"];
        }
        QVERIFY(sizes.size() > 3);
    }

    void aVectorisedLoopCountsForItsIterations() {
        const QString file = source("tests/cases/why/sum.c");
        const QJsonObject costs = cliJson({"cost", file});
        const QJsonArray loops = costs["functions"][0][u"loops"].toArray();
        QCOMPARE(loops.size(), 2);
        QCOMPARE(loops[0][u"source_iterations"], 8);
        QCOMPARE(loops[1][u"remainder"], true);
        QCOMPARE(costs["cycles"].toDouble(), loops[0][u"cycles"].toDouble() / 8);
        const QJsonObject unrolled = cliJson({"cost", file, "--disable=loop-vectorize"});
        QCOMPARE(unrolled["functions"][0][u"loops"][0][u"source_iterations"], 4);
        QCOMPARE(unrolled["functions"][0][u"loops"][1][u"remainder"], true);
        QVERIFY(unrolled["cycles"].toDouble() > costs["cycles"].toDouble());
    }

    void unrollingAndVectorisingAreCountedWithAndWithoutDebugInformation() {
        const QString file = source("tests/cases/why/widths.c");
        const QJsonObject plain = cliJson({"cost", file, "--target=x86_64-linux-gnu"});
        const QString text = readFile(file);
        for (const QJsonValueConstRef function : plain["functions"].toArray()) {
            const QString line =
                text.section(' ' + function[u"name"].toString() + '(', 1).section('\n', 0, 0);
            QList<int> counts;
            for (const QJsonValueConstRef loop : function[u"loops"].toArray())
                if (!loop[u"remainder"].toBool())
                    counts << loop[u"source_iterations"].toInt();
            QVERIFY2(counts == QList{line.section("// ", -1).toInt()},
                     qPrintable(line + QDebug::toString(counts)));
        }
        QCOMPARE(cliJson({"cost", file, "--target=x86_64-linux-gnu", "--cflag=-g"})["functions"],
                 plain["functions"]);
    }

    void aSpillNamesOnlyTheValueThatIsStored() {
        const QString file = writeScratch(
            "g.c", "void tick(void);\n"
                   "double g(double outer) { double mine = outer + 1; tick(); return mine * 2; }\n");
        const QByteArray said = cli({"cost", file, "--function=g", "--target=x86_64-linux-gnu"}).out;
        QVERIFY2(said.contains("The variable mine, ") && said.contains("%add = fadd"), said);
    }

    void oddModulesAreMeasuredToo() {
        const QString unnamed = writeScratch("unnamed.ll", "define i32 @0(i32 %x) {\n  ret i32 %x\n}\n");
        QVERIFY(cliJson({"cost", unnamed, "--passes=", "--function=0"})["bytes"].toInt() > 0);
        // llvm-mca crashes on a call for this target.
        QVERIFY(cliJson({"cost", source("tests/cases/why/widths.c"), "--target=s390x-linux-gnu"})["bytes"]
                    .toInt() > 0);
        const QString local = writeScratch("local.c", "void use(int *);\nvoid f(void) { int x; use(&x); }\n");
        const QStringList passes =
            strings(cliJson({"steps", local, "--target=x86_64-linux-gnu"})["steps"], "pass");
        QVERIFY(cliJson({"cost", local, "--target=x86_64-linux-gnu", "--step",
                         QString::number(passes.indexOf("x86-isel") + 1)})["bytes"]
                    .toInt() > 0);
    }

    void aKernelForAmdgpuHasItsOccupancy() {
        const QStringList options = {source("tests/cases/why/divergence.cl"), "--target=amdgcn-amd-amdhsa",
                                     "--cpu=gfx90a"};
        QCOMPARE(cli(QStringList{"export", "-o", scratch("k.s")} + options).status, 0);
        const QString assembly = readFile(scratch("k.s"));
        const QJsonValue kernel = cliJson(QStringList{"cost", "--function=scale"} + options)["functions"][0];
        QVERIFY(kernel[u"bytes"].toInt() > 0);
        QVERIFY(kernel[u"occupancy"].toInt() > 0);
        QVERIFY(assembly.contains(QStringLiteral("; Occupancy: %1\n").arg(kernel[u"occupancy"].toInt())));
    }

    void whatCannotBeMeasuredSaysWhy() {
        const QString kernel = source("tests/cases/why/divergence.cl");
        QVERIFY(cliJson({"cost", kernel, "--target=opencl"})["error"].toString().contains(
            "SPIR-V is not machine code"));
        const Outcome ptx = cli({"cost", kernel, "--target=nvptx64-nvidia-cuda", "--cpu=sm_80"});
        QCOMPARE(ptx.status, 0);
        QVERIFY(ptx.err.contains("LLVM has no assembler for nvptx64"));
        QVERIFY(cliJson({"cost", source("tests/cases/why/sum.c"), "--function=twice"})["error"]
                    .toString()
                    .contains("no code is generated for twice"));
    }
};

QTEST_GUILESS_MAIN(CostsTest)
#include "costs.moc"
