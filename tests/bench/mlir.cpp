/// bench_mlir: the time of reading a large MLIR log, against the time in which mlir-opt writes it.
#include "probes.h"
#include "support/mlir_fixture.h"

#include <QCoreApplication>
#include <QFileInfo>

using namespace irscope::test;
using namespace irscope::workbench;

namespace {

/// Returns a module of matrix products, each of another size.
QString products(int count) {
    const QString one = readFile(mlirCase("matmul.mlir"));
    QString text;
    for (int i = 0; i < count; ++i)
        text += QString(one)
                    .replace("@matmul", QString("@matmul%1").arg(i))
                    .replace("<2x", QString("<%1x").arg(i + 2));
    return writeScratch("products.mlir", text.toUtf8());
}

/// Reports one log, and returns the milliseconds that a megabyte takes to read.
double measure(const QString &title, int functions, const QStringList &flags) {
    const QString log = scratch("products.log");
    const QStringList command = QStringList{"-c",
                                            R"(exec "$@" 2>"$0")",
                                            log,
                                            llvmTool("mlir-opt"),
                                            products(functions),
                                            QString("--pass-pipeline=") + loweringToLlvm,
                                            "--mlir-print-ir-after-all",
                                            "--mlir-disable-threading",
                                            "-o",
                                            "/dev/null"} +
                                flags;
    std::vector<double> ratios;
    std::vector<double> times;
    for (int round = 0; round < 3; ++round) {
        const double peer = millisecondsOf([&] { run("sh", command); });
        Outcome steps;
        times.push_back(millisecondsOf([&] { steps = cli({"steps", log}); }));
        ratios.push_back(times.back() / peer);
        if (steps.status != 0 || !steps.out.contains(QString("of %1 steps").arg(7 * functions + 3).toUtf8()))
            qFatal("the log is not read whole: %s", steps.err.constData());
    }
    const double megabytes = double(QFileInfo(log).size()) / 1e6;
    report(QString("%1, %2 MB").arg(title).arg(qRound(megabytes)), median(ratios), "x mlir-opt", 1,
           QString("%1 s").arg(median(times) / 1000, 0, 'f', 1));
    return median(times) / megabytes;
}

} // namespace

int main(int argc, char **argv) {
    const QCoreApplication application(argc, argv);
    const double small = measure("Dumps of functions", 650, {});
    report("A megabyte of the larger log", measure("Dumps of functions", 2600, {}) / small, "x the smaller's",
           1.3);
    measure("Dumps of the module", 84, {"--mlir-print-ir-module-scope"});
    return anyTargetMissed();
}
