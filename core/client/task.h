/// Coroutines on Qt's event loop, for work that waits for one process, question or thread after another.
#pragma once

#include <QCoreApplication>
#include <QEventLoop>

#include <coroutine>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

namespace irscope {

/// A coroutine that does nothing until it is started or awaited. Destroying it cancels it, and destroys its
/// local variables, including the runs and processes that it owns. It must not be destroyed from a callback
/// that it is calling, other than `done`.
template <class T>
class [[nodiscard]] Task {
public:
    struct promise_type;
    using Handle = std::coroutine_handle<promise_type>;

    struct FinalAwaiter : std::suspend_always {
        std::coroutine_handle<> await_suspend(Handle ended) noexcept {
            promise_type &promise = ended.promise();
            if (promise.caller)
                return promise.caller;
            std::exchange(promise.done, nullptr)(std::move(*promise.value));
            return std::noop_coroutine();
        }
    };

    struct promise_type {
        Task get_return_object() { return Task(Handle::from_promise(*this)); }
        std::suspend_always initial_suspend() { return {}; }
        FinalAwaiter final_suspend() noexcept { return {}; }
        void return_value(T result) { value.emplace(std::move(result)); }
        void unhandled_exception() { std::terminate(); }

        std::optional<T> value;
        std::coroutine_handle<> caller;
        std::function<void(T)> done;
    };

    Task() = default;
    Task(Task &&other) noexcept : handle_(std::exchange(other.handle_, {})) {}
    Task &operator=(Task other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Task() {
        if (handle_)
            handle_.destroy();
    }

    /// Starts the coroutine. `done` receives the result, possibly before this function returns.
    void start(std::function<void(T)> done) {
        handle_.promise().done = std::move(done);
        handle_.resume();
    }
    [[nodiscard]] bool isRunning() const { return handle_ && !handle_.done(); }

    [[nodiscard]] bool await_ready() const { return false; }
    Handle await_suspend(std::coroutine_handle<> caller) {
        handle_.promise().caller = caller;
        return handle_;
    }
    T await_resume() { return std::move(*handle_.promise().value); }

private:
    explicit Task(Handle handle) : handle_(handle) {}

    Handle handle_;
};

/// Runs an event loop until the task has ended. This is for programs without a window.
template <class T>
T resultOf(Task<T> task) {
    std::optional<T> result;
    QEventLoop loop;
    task.start([&](T value) {
        result.emplace(std::move(value));
        loop.quit();
    });
    if (!result)
        loop.exec();
    return std::move(*result);
}

/// Awaits a Qt signal. The coroutine is resumed from the event loop, so it may delete the sender.
class SignalAwaiter {
public:
    template <class Sender, class Signal>
    SignalAwaiter(const Sender *sender, Signal signal)
        : connection_(QObject::connect(
              sender, signal, QCoreApplication::instance(),
              [weak = std::weak_ptr(waiting_)] {
                  if (const auto waiting = weak.lock(); waiting && *waiting)
                      std::exchange(*waiting, {}).resume();
              },
              Qt::QueuedConnection)) {}
    SignalAwaiter(const SignalAwaiter &) = delete;
    ~SignalAwaiter() { QObject::disconnect(connection_); }

    [[nodiscard]] bool await_ready() const { return false; }
    void await_suspend(std::coroutine_handle<> waiting) { *waiting_ = waiting; }
    void await_resume() const {}

private:
    std::shared_ptr<std::coroutine_handle<>> waiting_ = std::make_shared<std::coroutine_handle<>>();
    QMetaObject::Connection connection_;
};

} // namespace irscope
