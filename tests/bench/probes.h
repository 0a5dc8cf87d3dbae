/// Instruments for the speed benchmark, and its table.
#pragma once

#include <QElapsedTimer>
#include <QStringList>
#include <QTimer>

#include <atomic>
#include <functional>
#include <thread>

namespace irscope::workbench {

/// Of this process and all its workers, paused ones included.
struct Footprint {
    double megabytes = 0; ///< Summed PSS.
    double ownMegabytes = 0;
    int processes = 0;
    int descriptors = 0; ///< Of this process.
};

/// Call it before any worker is started: they are known by a mark in their environment.
void markWorkers();
[[nodiscard]] Footprint footprint();

/// Looks at the memory twice a second, from a thread of its own.
class PeakMemory {
public:
    explicit PeakMemory(std::function<double()> megabytes = [] { return footprint().megabytes; });
    [[nodiscard]] double megabytes() const { return std::max<double>(peak_, measure_()); }

private:
    std::function<double()> measure_;
    std::atomic<double> peak_ = 0;
    std::jthread thread_;
};

/// The longest time for which the event loop did not come round.
class Stalls {
public:
    Stalls();
    [[nodiscard]] double longestMilliseconds() const { return longest_; }
    /// In seconds from the start.
    [[nodiscard]] double endOfLongest() const { return endOfLongest_; }

private:
    QTimer beat_;
    QElapsedTimer clock_;
    double passed_ = 0;
    double longest_ = 0;
    double endOfLongest_ = 0;
};

struct Cost {
    double seconds = 0;
    double megabytes = 0;
};

/// `opt -passes='default<O2>' -disable-output` with the worker's allocator, and its peak PSS.
[[nodiscard]] Cost costOfOpt(const QString &module, const QStringList &more = {});
[[nodiscard]] double millisecondsOf(const std::function<void()> &work);
[[nodiscard]] double median(std::vector<double> values);

/// Prints a row. Without a limit it is only for comparison.
void report(const QString &measure, double value, const QString &unit,
            std::optional<double> limit = std::nullopt, const QString &detail = {});
[[nodiscard]] bool anyTargetMissed();

// Each measures some rows. `inputs` is the folder of the modules.
void measureRecording(const QString &inputs);
void measureScaling(const QString &inputs);
void measureHtml(const QString &inputs);
void measureToggling(const QString &inputs);
void measureTyping(const QString &inputs);
void measureExplaining(const QString &inputs);
void measureSqlite(const QString &inputs);

} // namespace irscope::workbench
