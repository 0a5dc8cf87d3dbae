/// bench_passes: times the project's passes on very large modules, as ratios to reading the same module.
/// Quadratic work would take some hundred times as long.
#include "passes/resources/access.h"
#include "probes.h"
#include "support/large_modules.h"
#include "support/passes_fixture.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

#include <QCoreApplication>

using namespace irscope;
using namespace irscope::workbench;

namespace {

double millisecondsOfOpt(const QString &passes, const QByteArray &module) {
    return millisecondsOf([&] {
        if (test::opt(passes, module, {"-disable-output", "-pass-remarks=none"}).status != 0)
            qFatal("opt failed on %s", qPrintable(passes));
    });
}

void measureFindingAccesses() {
    const QByteArray text = test::manyAccesses(50'000);
    llvm::LLVMContext context;
    llvm::SMDiagnostic error;
    std::unique_ptr<llvm::Module> module;
    const double parsing =
        millisecondsOf([&] { module = llvm::parseAssemblyString(text.constData(), error, context); });
    const double finding = millisecondsOf([&] { std::ignore = findAccesses(*module->getFunction("f")); });
    report("Finding the accesses to 50,000 globals, against parsing", finding / parsing, "x", 10);
}

} // namespace

int main(int argc, char **argv) {
    const QCoreApplication application(argc, argv);
    measureFindingAccesses();
    for (const QString shape : {"chain", "atomics", "switch"}) {
        const QByteArray module = test::largeFunction(shape, 100'000);
        const double reading = millisecondsOfOpt("function(require<loops>,require<postdomtree>)", module);
        report("block-layout on 100,000 blocks (" + shape + "), against reading",
               millisecondsOfOpt("block-layout", module) / reading, "x", 10);
    }
    const QByteArray chains = test::longChains(20'000);
    report("direct-resource-access on chains of 20,000, against reading",
           millisecondsOfOpt("direct-resource-access<specialize>", chains) /
               millisecondsOfOpt("verify", chains),
           "x", 20);
    return anyTargetMissed();
}
