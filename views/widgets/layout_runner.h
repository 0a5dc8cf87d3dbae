/// Gets graphs laid out without ever making the window wait. Only the latest request is answered.
#pragma once

#include "client/query_worker.h"

namespace irscope {

enum class LayoutEngine : std::uint8_t { Layered, Graphviz };

class LayoutRunner : public QObject {
    Q_OBJECT

public:
    using Answer = std::function<void(const Result<Geometry> &)>;

    /// A small graph, or the same one again, is answered before this returns.
    void request(Graph graph, LayoutEngine engine, Answer answer);
    void cancel();
    [[nodiscard]] bool isBusy() const { return answer_ != nullptr; }

private:
    void startThread();
    void deliver(Result<Geometry> result);

    QueryWorker worker_;
    Graph graph_;
    LayoutEngine engine_ = LayoutEngine::Layered;
    std::optional<Result<Geometry>> result_;
    Answer answer_;
    bool threadBusy_ = false;
};

} // namespace irscope
