/// A long-lived second worker for small questions, so that they never wait behind a run.
#pragma once

#include "protocol/request.h"

#include <QObject>
#include <QTimer>

#include <deque>
#include <functional>
#include <memory>
#include <optional>

namespace irscope {

class Worker;

class QueryWorker : public QObject {
    Q_OBJECT

public:
    /// Graphviz gets this long for one graph.
    static constexpr int timeoutSeconds = 30;

    QueryWorker();
    ~QueryWorker() override;

    /// Answers come later, in the order of asking.
    void layOut(Graph graph, std::function<void(Result<Geometry>)> answer);
    void catalogue(CatalogueRequest request, std::function<void(Result<record::Catalogue>)> answer);
    /// Drops the questions that are still open, and the worker if it is busy with one.
    void cancelAll();

private:
    struct Query {
        Request request;
        std::function<void(Record)> answer;
    };

    template <class Answer>
    void ask(Request request, std::function<void(Result<Answer>)> answer);
    void askNext();
    void deliver(Record record);

    std::unique_ptr<Worker> worker_;
    std::deque<Query> queries_; ///< The first is with the worker.
    std::optional<Record> arrived_;
    QTimer deadline_;
};

} // namespace irscope
