#include "probes.h"

#include "support/programs.h"

#include <QCoreApplication>
#include <QDir>
#include <QProcess>

#include <condition_variable>
#include <cstdio>

namespace irscope::workbench {
namespace {

bool missed = false;

QByteArray mark() {
    return "IRSCOPE_BENCH=" + QByteArray::number(QCoreApplication::applicationPid());
}

QByteArray contentOf(const QString &path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

double pssOf(const QString &process) {
    const QByteArray text = contentOf("/proc/" + process + "/smaps_rollup");
    const qsizetype at = text.indexOf("\nPss:");
    return at < 0 ? 0 : std::strtod(text.constData() + at + 5, nullptr) / 1024;
}

} // namespace

void markWorkers() {
    qputenv("IRSCOPE_BENCH", mark().split('=').back());
}

Footprint footprint() {
    Footprint sum{pssOf("self"), 0, 1, int(QDir("/proc/self/fd").count())};
    sum.ownMegabytes = sum.megabytes;
    for (const QString &process : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs))
        if (contentOf("/proc/" + process + "/comm").startsWith("irscope-worker") &&
            contentOf("/proc/" + process + "/environ").split('\0').contains(mark())) {
            sum.megabytes += pssOf(process);
            ++sum.processes;
        }
    return sum;
}

PeakMemory::PeakMemory(std::function<double()> megabytes)
    : measure_(std::move(megabytes)), thread_([this](const std::stop_token &stop) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          for (std::condition_variable_any never; !stop.stop_requested();) {
              peak_ = std::max<double>(peak_, measure_());
              never.wait_for(lock, stop, std::chrono::milliseconds(500), [] { return false; });
          }
      }) {}

Stalls::Stalls() {
    beat_.setTimerType(Qt::PreciseTimer);
    QObject::connect(&beat_, &QTimer::timeout, [this] {
        const double gap = clock_.nsecsElapsed() / 1e6;
        passed_ += gap / 1000;
        if (gap > longest_)
            std::tie(longest_, endOfLongest_) = std::tie(gap, passed_);
        clock_.start();
    });
    clock_.start();
    beat_.start(2);
}

Cost costOfOpt(const QString &module, const QStringList &more) {
    QProcess opt;
    opt.setEnvironment(QProcess::systemEnvironment() << "LD_PRELOAD=libtcmalloc_minimal.so.4");
    opt.setStandardErrorFile(QProcess::nullDevice());
    QElapsedTimer clock;
    clock.start();
    opt.start(test::llvmTool("opt"), QStringList{"-passes=default<O2>", "-disable-output", module} + more);
    const PeakMemory peak([id = QString::number(opt.processId())] { return pssOf(id); });
    if (!opt.waitForFinished(-1) || opt.exitCode() != 0)
        qFatal("opt failed on %s", qPrintable(module));
    return {clock.nsecsElapsed() / 1e9, peak.megabytes()};
}

double millisecondsOf(const std::function<void()> &work) {
    QElapsedTimer clock;
    clock.start();
    work();
    return clock.nsecsElapsed() / 1e6;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.at(values.size() / 2);
}

void report(const QString &measure, double value, const QString &unit, std::optional<double> limit,
            const QString &detail) {
    const bool misses = limit && value > *limit;
    missed |= misses;
    std::printf("%-52s %8.*f %-3s %-12s %-7s %s\n", qPrintable(measure), value < 10 ? 2 : 0, value,
                qPrintable(unit), limit ? qPrintable(QStringLiteral("at most %1").arg(*limit)) : "",
                misses ? "MISSED" : "", qPrintable(detail));
    std::fflush(stdout);
}

bool anyTargetMissed() {
    return missed;
}

} // namespace irscope::workbench
