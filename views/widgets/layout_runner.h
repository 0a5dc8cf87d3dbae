/// Runs graph layouts without blocking the GUI thread. Only the latest request's callback is called.
#pragma once

#include "client/background.h"
#include "client/query_worker.h"

namespace irscope {

enum class LayoutEngine : std::uint8_t { Layered, Graphviz };

class LayoutRunner : public QObject {
public:
    using Callback = std::function<void(const Result<Geometry> &)>;

    /// Starts a layout. For a small or unchanged graph, the callback is called before this returns.
    void request(Graph graph, LayoutEngine engine, Callback callback);
    void cancel();
    [[nodiscard]] bool isBusy() const { return callback_ != nullptr; }

private:
    void startThread();
    void deliver(Result<Geometry> result);

    QueryWorker worker_;
    Graph graph_;
    LayoutEngine engine_ = LayoutEngine::Layered;
    std::optional<Result<Geometry>> result_;
    Callback callback_;
    Job<Geometry> job_; ///< A layout cannot be stopped, so only one runs at a time.
};

} // namespace irscope
