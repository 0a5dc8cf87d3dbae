#include "views/widgets/layout_runner.h"

#include "layout/layered.h"

namespace irscope {
namespace {

/// Up to this many edges, the layout takes less time than a frame.
constexpr std::size_t smallGraph = 300;

} // namespace

void LayoutRunner::request(Graph graph, LayoutEngine engine, Callback callback) {
    const bool same = engine == engine_ && graph == graph_;
    if (same && result_)
        return callback(*result_);
    if (std::exchange(callback_, std::move(callback)) && same)
        return;
    worker_.cancelAll();
    result_.reset();
    graph_ = std::move(graph);
    engine_ = engine;
    if (engine == LayoutEngine::Graphviz)
        worker_.layOut(graph_, [this](Result<Geometry> result) { deliver(std::move(result)); });
    else if (graph_.edges.size() <= smallGraph)
        deliver(layOut(graph_));
    else if (!job_.isRunning())
        startThread();
}

void LayoutRunner::cancel() {
    worker_.cancelAll();
    callback_ = nullptr;
}

void LayoutRunner::startThread() {
    job_.start(inBackground([graph = graph_] { return layOut(graph); }),
               [this, graph = graph_](Geometry geometry) {
                   if (!callback_ || engine_ != LayoutEngine::Layered)
                       return;
                   if (graph == graph_)
                       deliver(std::move(geometry));
                   else
                       startThread();
               });
}

void LayoutRunner::deliver(Result<Geometry> result) {
    result_ = std::move(result);
    std::exchange(callback_, nullptr)(*result_);
}

} // namespace irscope
