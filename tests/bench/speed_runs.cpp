/// The rows on what a run costs.
#include "pipeline/edit.h"
#include "probes.h"
#include "stage.h"
#include "support/cli.h"

#include <QTest>

#include <cstdlib>

namespace irscope::workbench {
namespace {

/// They take turns, so that a busy spell on the machine slows both alike. This is the turn with the median
/// ratio.
void compareWith(const std::function<double()> &peer, const QString &measure, const RunOptions &options,
                 double limit, int turns) {
    std::vector<std::pair<double, double>> times;
    StepIndex steps{};
    for (int turn = 0; turn < turns; ++turn) {
        Stage stage;
        const double seconds = peer();
        times.emplace_back(stage.record(options), seconds);
        steps = stage.window.selection.reached();
    }
    std::ranges::sort(times, {}, [](const auto &turn) { return turn.first / turn.second; });
    const auto [ours, theirs] = times[times.size() / 2];
    report(measure, ours / theirs, "x", limit,
           QStringLiteral("%1 s against %2 s, %3 steps")
               .arg(ours, 0, 'f', 2)
               .arg(theirs, 0, 'f', 2)
               .arg(number(steps)));
}

void compareWithOpt(const QString &measure, const QString &module, double limit, int turns) {
    compareWith([&] { return costOfOpt(module).seconds; }, measure, Stage::optionsFor(module), limit, turns);
}

QString compiled(const QString &name, const QByteArray &source) {
    const QString module = test::scratch(name + ".ll");
    if (test::run(test::llvmTool("clang"),
                  {"-O2", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-S", "-emit-llvm",
                   "-x", "c", "-", "-o", module},
                  source)
            .status != 0)
        qFatal("%s does not compile", qPrintable(name));
    return module;
}

/// Each has a loop and a branch, and calls the one before it.
QByteArray functions(int count) {
    QByteArray source = "int f0(int *a, int n);\n";
    for (int i = 1; i <= count; ++i)
        source +=
            QStringLiteral(
                "__attribute__((noinline)) int f%1(int *a, int n) { int s = f%2(a, n - 1); "
                "for (int i = 0; i < n; ++i) { if (a[i] > %1) s += a[i] * %1; else a[i] = s; } return s; }\n")
                .arg(i)
                .arg(i - 1)
                .toLatin1();
    return source;
}

QByteArray loops(int count) {
    QByteArray source = "int use(int);\nint many(int *a, int n) {\nint s = 0;\n";
    for (int i = 1; i <= count; ++i)
        source += QStringLiteral("for (int i = 0; i < n; ++i) s += use(a[i] + %1);\n").arg(i).toLatin1();
    return source + "return s;\n}\n";
}

} // namespace

void measureRecording(const QString &inputs) {
    for (const QString name : {"stb_image", "stb_image-g", "regex", "containers-g", "iterators"})
        compareWithOpt("Full trace against opt: " + name, inputs + '/' + name + ".ll", 1.3, 5);
    const QStringList flags = {"-O2", "-c", test::source("tests/cases/sources/stb_image.c"), "-o",
                               test::scratch("a.o")};
    RunOptions attached{.command = {test::llvmTool("clang").toStdString()}};
    for (const QString &flag : flags)
        attached.command.push_back(flag.toStdString());
    compareWith([&] { return millisecondsOf([&] { test::run(test::llvmTool("clang"), flags); }) / 1000; },
                "Attached to clang, against it alone: stb_image", attached, 1.5, 5);
    const QString module = inputs + "/stb_image.ll";
    report("opt -print-changed against opt: stb_image",
           costOfOpt(module, {"-print-changed"}).seconds / costOfOpt(module).seconds, "x");
}

void measureScaling(const QString &) {
    const auto costOf = [](const QString &module, int runs) {
        std::vector<double> seconds(runs);
        const PeakMemory peak;
        for (double &run : seconds)
            run = Stage().record(module);
        return Cost{median(seconds), peak.megabytes()};
    };
    // They take turns too. Memory is the first turn's, since the allocator keeps what the large run took.
    const QString small = compiled("few", functions(300));
    const QString large = compiled("many", functions(3000));
    std::array<std::pair<Cost, Cost>, 3> turns;
    for (auto &turn : turns)
        turn = {costOf(small, 5), costOf(large, 1)};
    const auto [least, most] = turns.front();
    std::ranges::sort(turns, {}, [](const auto &turn) { return turn.second.seconds / turn.first.seconds; });
    const auto [few, many] = turns[1];
    report("Ten times the functions: time", many.seconds / few.seconds, "x", 12,
           QStringLiteral("%1 s against %2 s").arg(many.seconds, 0, 'f', 2).arg(few.seconds, 0, 'f', 2));
    report("Ten times the functions: memory", most.megabytes / least.megabytes, "x", 12,
           QStringLiteral("%1 MB against %2 MB").arg(qRound(most.megabytes)).arg(qRound(least.megabytes)));
    compareWithOpt("One function of 1,000 loops, against opt", compiled("loops", loops(1000)), 1.8, 3);
}

void measureHtml(const QString &) {
    const auto costOf = [](int count) {
        QByteArray source = "int c(int);\nvoid f(int n) {\n";
        for (int i = 0; i < count; ++i)
            source += "for (int i = 0; i < n; i++) c(i * " + QByteArray::number(i + 2) + ");\n";
        const QStringList command = {"html", test::writeScratch("loops.c", source + "}\n"), "-o",
                                     test::scratch("loops.html")};
        std::vector<double> seconds(3);
        for (double &run : seconds)
            run = millisecondsOf([&] {
                      if (test::cli(command).status != 0)
                          qFatal("the page is not written");
                  }) /
                  1000;
        return Cost{median(seconds), double(test::readFile(command.back()).size()) / 1e6};
    };
    const Cost few = costOf(40);
    const Cost many = costOf(160);
    report("A page of the steps on 40 loops: time", few.seconds, "s", 2);
    report("A page of the steps on 40 loops: size", few.megabytes, "MB", 3);
    report("Four times the loops: time", many.seconds / few.seconds, "x", 5);
    report("Four times the loops: size", many.megabytes / few.megabytes, "x", 5);
}

void measureToggling(const QString &) {
    const QString module = compiled("small", test::readFile(test::source("resources/examples/tour.c")));
    Stage stage;
    Document &document = stage.window.document;
    stage.record(module);
    NodeId gvn{};
    forEachNode(document.settings().pipeline.passes,
                [&](const PassNode &node) { gvn = node.name == "gvn" ? node.id : gvn; });
    std::vector<double> times;
    const auto toggle = [&](int count) {
        for (int i = 0; i < count; ++i) {
            times.push_back(millisecondsOf([&] {
                document.edit("toggle",
                              [&](Settings &settings) { setEnabled(settings.pipeline, gvn, i % 2); });
                stage.settle();
            }));
            QTest::qWait(int(times.size()) <= 20 ? 200
                                                 : 0); // At first as a person would, then without a pause.
        }
        QTest::qWait(500);
        return footprint();
    };
    // Enough to fill the undo history.
    const Footprint before = toggle(200);
    report("Toggle a pass, to the updated view", median({times.begin(), times.begin() + 20}), "ms", 100,
           QStringLiteral("%1 lines; %2 ms without pauses")
               .arg(test::readFile(module).count('\n'))
               .arg(qRound(median(times))));
    const Footprint after = toggle(1000);
    // A megabyte is how far the allocator's own figure wanders.
    report("1,000 more toggles: growth of memory", after.ownMegabytes - before.ownMegabytes, "MB", 1);
    report("1,000 more toggles: more descriptors", after.descriptors - before.descriptors, "", 0);
    report("1,000 more toggles: more processes", after.processes - before.processes, "", 0);
}

} // namespace irscope::workbench
