#include "client/query_worker.h"

#include "base/encoding.h"
#include "client/worker.h"
#include "model/record_check.h"

namespace irscope {

QueryWorker::QueryWorker(double seconds) {
    deadline_.setSingleShot(true);
    deadline_.setInterval(static_cast<int>(seconds > 0 ? std::clamp(seconds * 1000, 1.0, 2e9) : 2e9));
    connect(&deadline_, &QTimer::timeout, this, [this, seconds] {
        deliver(Failure{std::string(queries_.front().activity) + " did not finish within " +
                            QString::number(seconds).toStdString() + " s",
                        Failure::Kind::CompilerCrash});
    });
}

QueryWorker::~QueryWorker() = default;

template <class Answer>
void QueryWorker::ask(Request request, const char *activity, std::function<void(Result<Answer>)> answer) {
    queries_.push_back({std::move(request), activity,
                        [](const Record &record) { return std::holds_alternative<Answer>(record); },
                        [answer = std::move(answer)](Record record) {
                            if (Answer *wanted = std::get_if<Answer>(&record))
                                answer(std::move(*wanted));
                            else
                                answer(std::get<Failure>(record));
                        }});
    if (!deadline_.isActive())
        askNext();
}

void QueryWorker::layOut(Graph graph, std::function<void(Result<Geometry>)> answer) {
    ask(LayoutRequest{std::move(graph)}, "Graphviz", std::move(answer));
}

void QueryWorker::catalogue(CatalogueRequest request, std::function<void(Result<record::Catalogue>)> answer) {
    ask(std::move(request), "listing the passes", std::move(answer));
}

void QueryWorker::explain(Question question, std::function<void(Result<Explanation>)> answer) {
    ask(std::move(question), "LLVM's analysis", std::move(answer));
}

void QueryWorker::measure(MeasureRequest request, std::function<void(Result<Costs>)> answer) {
    ask(std::move(request), "measuring the code", std::move(answer));
}

void QueryWorker::compile(ObjectRequest request, std::function<void(Result<record::Exported>)> answer) {
    ask(std::move(request), "compiling the module", std::move(answer));
}

void QueryWorker::compare(CompareRequest request, std::function<void(Result<FunctionChecks>)> answer) {
    ask(std::move(request), "calling the functions", std::move(answer));
}

void QueryWorker::cancelAll() {
    if (!queries_.empty())
        worker_.reset();
    queries_.clear();
    deadline_.stop();
}

void QueryWorker::start() {
    if (worker_)
        return;
    isSetUp_ = false;
    worker_ = std::make_unique<Worker>([this](Record &record) {
        if (std::holds_alternative<record::Output>(record))
            return;
        encoding::require(!queries_.empty(), "there is an answer without a request");
        if (setUp_ && std::holds_alternative<record::Done>(record) && !std::exchange(isSetUp_, true))
            return worker_->sendRequest(queries_.front().request);
        encoding::require(std::holds_alternative<Failure>(record) || queries_.front().isAnswer(record),
                          "the answer is of the wrong kind");
        if (const auto *geometry = std::get_if<Geometry>(&record))
            checkGeometry(*geometry, std::get<LayoutRequest>(queries_.front().request).graph);
        arrived_ = std::move(record);
    });
    connect(worker_.get(), &Worker::received, this, [this] {
        if (arrived_)
            deliver(*std::exchange(arrived_, std::nullopt));
    });
    connect(worker_.get(), &Worker::ended, this, [this](const QString &how) {
        deliver(Failure{"the worker " + how.toStdString(), Failure::Kind::CompilerCrash});
    });
}

void QueryWorker::askNext() {
    if (queries_.empty() || deadline_.isActive())
        return;
    start();
    worker_->sendRequest(setUp_ && !isSetUp_ ? Request(*setUp_) : queries_.front().request);
    deadline_.start();
}

void QueryWorker::deliver(Record record) {
    deadline_.stop();
    // Restart the worker after a failure, or after it loaded a plugin, which may be rebuilt but not unloaded.
    const auto *catalogue =
        queries_.empty() ? nullptr : std::get_if<CatalogueRequest>(&queries_.front().request);
    if (std::holds_alternative<Failure>(record) || (catalogue && !catalogue->plugins.empty()))
        worker_.reset();
    if (queries_.empty())
        return;
    const Query answered = std::move(queries_.front());
    queries_.pop_front();
    askNext();
    answered.answer(std::move(record));
}

} // namespace irscope
