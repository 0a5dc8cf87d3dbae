/// Runs a function on another thread, and gives its result to a callback (Job) or a coroutine (co_await).
#pragma once

#include <QFutureWatcher>
#include <QtConcurrent/qtconcurrentrun.h> // Only templates, so the Concurrent library is not linked.

#include <coroutine>

namespace irscope {

/// Returns a pool with so many threads that a save never waits for a long layout. The program waits for its
/// work before it exits.
[[nodiscard]] QThreadPool *backgroundPool();
/// Returns the pool on which to read `path`. A pipe may never end, so the program does not wait for one.
[[nodiscard]] QThreadPool *poolForReading(const QString &path);

/// Starts `work`. It returns its result, or takes a QPromise if it reports progress or can stop early.
template <class Work>
auto inBackground(Work work, QThreadPool *pool = backgroundPool()) {
    return QtConcurrent::run(pool, std::move(work));
}

/// Gives the result of a future to a callback, from the event loop. Destroying or restarting the job cancels
/// the future and drops the callback. It does not wait for the thread, so the work must own all that it uses.
///
/// QFuture::then is no substitute: nothing drops its callback at once when a newer request replaces it.
template <class T>
class Job {
public:
    ~Job() { cancel(); }

    /// `done` may restart or destroy the job.
    void start(const QFuture<T> &future, std::function<void(T)> done) {
        cancel();
        watcher_ = std::make_unique<QFutureWatcher<T>>();
        // Queued, since the slot deletes the sender.
        QObject::connect(
            watcher_.get(), &QFutureWatcherBase::finished, watcher_.get(),
            [this, done = std::move(done)] {
                T result = std::exchange(watcher_, nullptr)->future().takeResult();
                done(std::move(result));
            },
            Qt::QueuedConnection);
        watcher_->setFuture(future);
    }
    void cancel() {
        if (const auto watcher = std::exchange(watcher_, nullptr))
            watcher->cancel();
    }
    [[nodiscard]] bool isRunning() const { return watcher_ != nullptr; }
    /// Returns the source of progress signals; null unless the job is running.
    [[nodiscard]] const QFutureWatcherBase *watcher() const { return watcher_.get(); }

private:
    std::unique_ptr<QFutureWatcher<T>> watcher_;
};

/// Awaits a future in a Task. Destroying the task does not wait for the thread.
template <class T>
class Detached {
public:
    explicit Detached(QFuture<T> future) : future_(std::move(future)) {}

    [[nodiscard]] bool await_ready() const { return false; }
    void await_suspend(std::coroutine_handle<> waiting) {
        job_.start(future_, [this, waiting](T result) {
            result_.emplace(std::move(result));
            waiting.resume();
        });
    }
    T await_resume() { return std::move(*result_); }

protected:
    QFuture<T> future_;
    Job<T> job_;

private:
    std::optional<T> result_;
};

/// Awaits a future in a Task. Destroying the task waits for the work, which may thus use the task's
/// variables.
template <class T>
auto operator co_await(QFuture<T> future) {
    struct Joined : Detached<T> {
        using Detached<T>::Detached;
        ~Joined() {
            if (this->job_.isRunning()) // Once its result is taken, a future no longer counts as finished.
                this->future_.waitForFinished();
        }
    };
    return Joined(std::move(future));
}

} // namespace irscope
