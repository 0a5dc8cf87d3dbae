#include "fixture.h"

#include "document/files.h"
#include "model/listing.h"
#include "support/programs.h"

#include <QRegularExpression>

namespace irscope::test {

QString sampleSource() {
    return writeScratch("sample.c", R"(
struct Point { int x, y; };
static const int table[4] = {1, 2, 3, 4};
int report(const char *);
static int square(int x) { return x * x; }
int total(int *a, int n, struct Point *p) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += square(a[i]) + p->x;
    for (int j = 0; j < n; j++) {}
    switch (sum) {
    case 1: return report("100%d @x !1");
    case 2: return table[n];
    case -7: sum++;
    }
    return __builtin_expect(sum > 3, 0) ? report("large") : sum;
}
void clear(int *a, int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 2; j++)
            a[i * m + j] = m > 7 ? n * m : 1;
}
)");
}

QString sampleModule() {
    static const QString path = [] {
        const QString module = scratch("sample.ll");
        logOf(llvmTool("clang"), {"--target=x86_64-linux-gnu", "-O2", "-Xclang", "-disable-llvm-passes", "-S",
                                  "-emit-llvm", sampleSource(), "-o", module});
        return module;
    }();
    return path;
}

QByteArray logOf(const QString &program, const QStringList &arguments) {
    const Outcome outcome = run(program, arguments);
    if (outcome.status != 0)
        qFatal("%s failed: %s", qPrintable(program), outcome.err.right(2000).constData());
    return outcome.err;
}

QByteArray optLog(const QString &module, const QString &passes, const QStringList &options) {
    return logOf(llvmTool("opt"), QStringList{module, "-passes=" + passes, "-disable-output", "-load",
                                              built("lib/libbuffered-errors.so")} +
                                      options);
}

QString logCase(const QString &name) {
    return source("tests/cases/logs/" + name);
}

QByteArray regionLog(const QStringList &options) {
    return logOf(llvmTool("llc"),
                 QStringList{logCase("regions.ll"), "-stop-before=amdgpu-isel", "-o", scratch("a.mir")} +
                     options);
}

QByteArray outlinerLog(const QStringList &options) {
    QStringList arguments{"-Oz",         "--target=aarch64-linux-gnu", "-c", logCase("outlined.c"), "-o",
                          scratch("a.o")};
    for (const QString &option : options)
        arguments << "-mllvm" << option;
    return logOf(llvmTool("clang"), arguments);
}

std::unique_ptr<Run> traced(const QString &path, const std::string &passes) {
    auto result =
        std::make_unique<Run>(RunRequest{*readInput(path), {.pipeline = {.source = passes}}}, Limits());
    result->wait();
    return result;
}

std::unique_ptr<Run> tracedLog(const QByteArray &log) {
    return traced(writeScratch("dumps.txt", log));
}

QString withoutTags(QString text) {
    static const QRegularExpression tag(R"(([!#])\d+)");
    return text.replace(tag, "\\1");
}

QString textAt(const Trace &trace, const QString &function, StepIndex step) {
    const Result<ValueId> id = trace.findFunction(function.toStdString(), step);
    return id ? QString::fromStdString(textOf(listGlobal(trace, *id, step))) : QString();
}

QStringList stepsOf(const Run &run) {
    const Trace &trace = *run.trace();
    QStringList steps;
    for (StepIndex index{1}; index <= trace.latest(); index = next(index))
        steps << QString::fromStdString(trace[trace[index].start.pass] + ' ' +
                                        trace[trace[index].start.unit] + ' ' + nameOf(trace[index].status()));
    return steps;
}

} // namespace irscope::test
