/// The rows on how soon `check` gives its verdict, against compiling and linking the same program.
#include "probes.h"
#include "support/cli.h"

#include <QCoreApplication>

using namespace irscope::test;
using namespace irscope::workbench;

int main(int argc, char **argv) {
    const QCoreApplication application(argc, argv);
    const QString file = source("tests/cases/check/words.c");
    for (const auto &[verdict, macro] : {std::pair("same", "-DPLAIN"), {"undefined", "-DOVERFLOWS"}}) {
        std::vector<double> ratios;
        for (int turn = 0; turn < 9; ++turn) {
            const double peer =
                millisecondsOf([&] { run(llvmTool("clang"), {"-O2", macro, file, "-o", scratch("words")}); });
            ratios.push_back(millisecondsOf([&] {
                                 if (cliJson({"check", file, QString("--cflag=") + macro, "--stdin",
                                              file})["verdict"] != verdict)
                                     qFatal("the verdict is not %s", verdict);
                             }) /
                             peer);
        }
        report(QStringLiteral("Verdict '%1' against compiling and linking").arg(verdict), median(ratios), "x",
               30);
    }
    return anyTargetMissed();
}
