/// A long-lived second worker for graph layouts and the pass catalogue, so that they never wait for a run.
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
    /// The time limit for one query, such as a Graphviz layout.
    static constexpr int timeoutSeconds = 30;

    QueryWorker();
    ~QueryWorker() override;

    /// The `answer` callbacks are called asynchronously, in the order of the queries.
    void layOut(Graph graph, std::function<void(Result<Geometry>)> answer);
    void catalogue(CatalogueRequest request, std::function<void(Result<record::Catalogue>)> answer);
    /// Drops all unanswered queries, and kills the worker if it is busy with one.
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
    std::deque<Query> queries_; ///< The first query has been sent to the worker.
    std::optional<Record> arrived_;
    QTimer deadline_;
};

} // namespace irscope
