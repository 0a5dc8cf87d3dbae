/// A long-lived worker that answers queries without waiting for a run: graph layouts, the pass
/// catalogue, LLVM's analyses, costs, and checks of behaviour.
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
    /// The usual time limit for one query, such as a Graphviz layout.
    static constexpr int timeoutSeconds = 30;

    /// `seconds` is the time limit for one query; 0 for none.
    explicit QueryWorker(double seconds = timeoutSeconds);
    ~QueryWorker() override;

    /// Starts the process ahead of the first query.
    void start();
    /// Sets what each process is sent before its first query. All but layouts and the catalogue need it.
    void setUp(SetUpRequest request) { setUp_ = std::move(request); }

    /// The `answer` callbacks are called asynchronously, in the order of the queries.
    void layOut(Graph graph, std::function<void(Result<Geometry>)> answer);
    void catalogue(CatalogueRequest request, std::function<void(Result<record::Catalogue>)> answer);
    void explain(Question question, std::function<void(Result<Explanation>)> answer);
    void measure(MeasureRequest request, std::function<void(Result<Costs>)> answer);
    void compile(ObjectRequest request, std::function<void(Result<record::Exported>)> answer);
    void compare(CompareRequest request, std::function<void(Result<FunctionChecks>)> answer);
    /// Drops all unanswered queries, and kills the worker if it is busy with one.
    void cancelAll();

private:
    struct Query {
        Request request;
        const char *activity; ///< What the worker does for it, as the subject of a sentence.
        bool (*isAnswer)(const Record &);
        std::function<void(Record)> answer;
    };

    template <class Answer>
    void ask(Request request, const char *activity, std::function<void(Result<Answer>)> answer);
    void askNext();
    void deliver(Record record);

    std::unique_ptr<Worker> worker_;
    std::deque<Query> queries_; ///< The first query has been sent to the worker.
    std::optional<SetUpRequest> setUp_;
    bool isSetUp_ = false; ///< True once `worker_` has answered `setUp_`.
    std::optional<Record> arrived_;
    QTimer deadline_;
};

} // namespace irscope
