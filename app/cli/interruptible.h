/// Runs a task to its end, or until Ctrl+C.
#pragma once

#include "client/task.h"

#include <QEventLoop>
#include <QSocketNotifier>

namespace irscope::cli {

/// While it exists, SIGINT, SIGTERM and SIGHUP call `handle` from the event loop.
class Interrupts {
public:
    explicit Interrupts(std::function<void()> handle);
    Interrupts(const Interrupts &) = delete;
    ~Interrupts();

    /// Ends the program as the last of these signals would have.
    [[noreturn]] static void reraise();

private:
    QSocketNotifier notifier_{QSocketNotifier::Read};
};

/// An interrupt cancels the task, which takes its processes and temporary files along, and ends the program.
/// With `windUp` the first one only calls that.
template <class T>
T await(Task<T> task, std::function<void()> windUp = {}) {
    std::optional<T> result;
    QEventLoop loop;
    const Interrupts interrupts([&] { windUp ? std::exchange(windUp, nullptr)() : loop.quit(); });
    task.start([&](T value) {
        result.emplace(std::move(value));
        loop.quit();
    });
    if (!result)
        loop.exec();
    task = {};
    if (!result)
        Interrupts::reraise();
    return std::move(*result);
}

} // namespace irscope::cli
