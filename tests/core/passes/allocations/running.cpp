/// What lowered code does, as objects that irscope-cli exports, linked and run.
#include "fixture.h"
#include "support/cli.h"
#include "support/random_program.h"

#include <QDir>
#include <QFile>
#include <QHash>
#include <QTest>

using namespace irscope::test;

namespace {

constexpr const char *lower = "function(sroa),lower-allocations";

QString here(const QString &name) {
    return source("tests/cases/allocations/" + name);
}

struct Build {
    const char *name;
    const char *laterPasses;
    bool sanitized;
};
/// In the last, the lowered code itself is instrumented, so that slots are poisoned between their buffers.
constexpr Build builds[] = {{"plain", "", false},
                            {"optimised", ",default<O2>", false},
                            {"sanitized", ",asan<use-after-scope>", true}};

QString buildProgram(const QString &input, const Build &build, const QString &passes = lower) {
    const QString sanitize = build.sanitized ? "-fsanitize=address" : "-fno-sanitize=address";
    static QHash<QString, QString> allocators;
    if (!allocators.contains(sanitize))
        allocators[sanitize] = link({"-c", "-O1", sanitize, here("counting.c")});
    return link(
        {"--driver-mode=g++", sanitize, allocators[sanitize],
         exportObject(input, passes + build.laterPasses, {"--cflag=" + sanitize, "--cflag=-I" + here("")})});
}

void addBuilds() {
    QTest::addColumn<int>("build");
    for (int i = 0; i < std::ssize(builds); ++i)
        QTest::newRow(builds[i].name) << i;
}

} // namespace

class Running : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        // With a fake stack, `onStack` would not know a frame.
        qputenv("ASAN_OPTIONS", "detect_stack_use_after_return=0:symbolize=0");
    }

    void casesHold_data() {
        QTest::addColumn<QString>("program");
        QTest::addColumn<QString>("name");
        for (const Build &build : builds) {
            const QString program = buildProgram(here("cases.c"), build);
            for (const char *name : {"limit", "padding", "sizes", "hugeExtents", "alignment", "condition",
                                     "nullForNothing", "failures", "pseudostack", "variableLengthArrays"})
                QTest::addRow("%s, %s", name, build.name) << program << name;
        }
        QTest::newRow("large-buffers")
            << buildProgram(here("cases.c"), builds[0], QString(lower) + "<large-buffers>") << "largeSizes";
    }

    void casesHold() {
        QFETCH(QString, program);
        QFETCH(QString, name);
        const Outcome outcome = run(program, {name});
        QVERIFY2(outcome.status == 0, outcome.err);
    }

    void anExtentIsAnythingThatCastsToAnInteger() {
        const Outcome outcome = run(buildProgram(here("extents.cc"), builds[0]), {});
        QVERIFY2(outcome.status == 0, outcome.err);
    }

    void unwindingFreesWhatIsLive_data() { addBuilds(); }
    void unwindingFreesWhatIsLive() {
        QFETCH(int, build);
        const Outcome outcome = run(buildProgram(here("unwinding.cc"), builds[build]), {});
        QVERIFY2(outcome.status == 0, outcome.err);
    }

    void randomProgramsNeitherOverlapNorLeak_data() { addBuilds(); }
    void randomProgramsNeitherOverlapNorLeak() {
        QFETCH(int, build);
        const int rounds = std::max(qEnvironmentVariableIntValue("IRSCOPE_RANDOM_PROGRAMS"), 1);
        for (int round = 0; round < rounds; ++round) {
            const QByteArray code = randomProgram(round * std::size(builds) + build, build == 0 ? 30 : 12);
            const QString input = writeScratch("random.c", code);
            const Outcome outcome = run(buildProgram(input, builds[build]), {});
            QVERIFY2(outcome.status == 0, outcome.err);
            QVERIFY2(outcome.out.toInt() > 50, outcome.out);
            const QByteArray remarks = transform(lower, compileSource(code, {"-I" + here("")})).err;
            QVERIFY(remarks.count("can share a slot") > 10);
        }
    }

    void theSanitizerSeesAStackBufferUsedAfterItsFree() {
        const QString input = writeScratch("late.c", R"(#include <irscope/allocations.h>
            int main(int count, char **) {
                volatile char *buffer = IRSCOPE_ALLOCATE(char, "buffer", 64);
                buffer[count] = 0;
                IRSCOPE_FREE(buffer);
                return buffer[count];
            })");
        QVERIFY(run(buildProgram(input, builds[2]), {}).err.contains("stack-use-after-scope"));
    }

    void anObjectLinksAsItIsAndReportsFailures() {
        const QString input = writeScratch("alone.c", R"(#include <irscope/allocations.h>
            #include <stdio.h>
            #include <stdlib.h>
            static void loud(void *block) { fputs("freed\n", stderr); free(block); }
            static int coded(long n) { *(volatile char *)IRSCOPE_ALLOCATE(char, "100%s", n) = 1; return 0; }
            static void uncoded(long n) {
                IRSCOPE_ADOPT("held", malloc(1), loud);
                IRSCOPE_ALLOCATE(int, "huge", n);
            }
            int main(void) {
                if (coded(100) != 0 || coded(1L << 62) != IRSCOPE_OUT_OF_MEMORY)
                    return 1;
                uncoded(1L << 62);
            })");
        const QString second = writeScratch(
            "second.c",
            "#include <irscope/allocations.h>\nvoid f(int n) { IRSCOPE_ALLOCATE(int, \"x\", n); }");
        const Outcome outcome = run(
            link({exportObject(input, QString(lower) + "<large-buffers>"), exportObject(second, lower)}), {});
        QCOMPARE(outcome.err,
                 "out of memory for buffer '100%s' (-11)\nbuffer 'huge' is too large (-5)\nfreed\n");
        QCOMPARE(outcome.status, -1);
    }

    void theExampleHasEveryPlacementAndSharesSlots() {
        const Outcome outcome = cli({"export", source("resources/examples/image-pipeline.c"),
                                     QString("--passes=") + lower, "-o", scratch("example.ll")});
        QVERIFY2(outcome.status == 0, outcome.err);
        QCOMPARE(buffersOf(readFile(scratch("example.ll"))),
                 QStringList({"blurred heap -1 3 -1", "curve stack 256 0 1", "grey heap -1 3 -1",
                              "histogram stack 1024 0 0", "row pseudostack -1 12 2",
                              "slopes pseudostack -1 6 2", "sum register 4 0 -1", "weights stack 324 0 0"}));
    }

    void anInstalledTreeFindsItsHeaderAfterAMove() {
        QCOMPARE(
            run(CMAKE_COMMAND, {"--install", built(""), "--component", "headers", "--prefix", scratch("old")})
                .status,
            0);
        const QString prefix = scratch("new pläce");
        QVERIFY(QDir().rename(scratch("old"), prefix) && QDir(prefix).mkdir("bin"));
        QVERIFY(QFile::exists(prefix + "/include/irscope/allocations.h"));
        QVERIFY(QFile::copy(built("bin/irscope-worker"), prefix + "/bin/irscope-worker"));
        const auto compile = [&] {
            return run("env", {"IRSCOPE_WORKER=" + prefix + "/bin/irscope-worker", built("bin/irscope-cli"),
                               "show", source("resources/examples/image-pipeline.c"), "--passes="});
        };
        // The copy is the one that is read.
        QFile header(prefix + "/share/irscope/include/irscope/allocations.h");
        QCOMPARE(compile().status, 0);
        QVERIFY(header.open(QIODevice::Append) && header.write("#error the moved copy\n") > 0 &&
                header.flush());
        QVERIFY(compile().err.contains("the moved copy"));
    }
};

QTEST_GUILESS_MAIN(Running)
#include "running.moc"
