/// Runs an asynchronous Task until it finishes or a signal such as Ctrl+C interrupts it.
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

    /// Ends the program by raising the last received signal with its default handler.
    [[noreturn]] static void reraise();

private:
    QSocketNotifier notifier_{QSocketNotifier::Read};
};

/// Runs `task` and returns its result. A signal cancels the task, with its processes and temporary files,
/// and ends the program. If `requestStop` is given, the first signal only calls that callback.
template <class T>
T await(Task<T> task, std::function<void()> requestStop = {}) {
    std::optional<T> result;
    QEventLoop loop;
    const Interrupts interrupts([&] { requestStop ? std::exchange(requestStop, nullptr)() : loop.quit(); });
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
