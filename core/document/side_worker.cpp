#include "document/side_worker.h"

#include "document/worker.h"
#include "model/encoding.h"
#include "model/record_check.h"

namespace irscope {
namespace {

/// Throws std::runtime_error unless the record answers the request.
void checkAnswer(const Record &record, const Request &request) {
    if (std::holds_alternative<Failure>(record))
        return;
    const auto *layout = std::get_if<LayoutRequest>(&request);
    encoding::require(layout ? std::holds_alternative<Geometry>(record)
                             : std::holds_alternative<record::Catalogue>(record),
                      "the answer is of the wrong kind");
    if (layout)
        checkGeometry(std::get<Geometry>(record), layout->graph);
}

} // namespace

SideWorker::SideWorker() {
    deadline_.setSingleShot(true);
    deadline_.setInterval(patienceSeconds * 1000);
    connect(&deadline_, &QTimer::timeout, this, [this] {
        deliver(Failure{"Graphviz did not finish within " + std::to_string(patienceSeconds) + " s",
                        Failure::Kind::Broken});
    });
}

SideWorker::~SideWorker() = default;

template <class Answer>
void SideWorker::ask(Request request, std::function<void(Result<Answer>)> answer) {
    questions_.push_back({std::move(request), [answer = std::move(answer)](Record record) {
                              if (Answer *wanted = std::get_if<Answer>(&record))
                                  answer(std::move(*wanted));
                              else
                                  answer(std::get<Failure>(record));
                          }});
    if (!deadline_.isActive())
        askNext();
}

void SideWorker::layOut(Graph graph, std::function<void(Result<Geometry>)> answer) {
    ask(LayoutRequest{std::move(graph)}, std::move(answer));
}

void SideWorker::catalogue(CatalogueRequest request, std::function<void(Result<record::Catalogue>)> answer) {
    ask(std::move(request), std::move(answer));
}

void SideWorker::forget() {
    if (!questions_.empty())
        worker_.reset();
    questions_.clear();
    deadline_.stop();
}

void SideWorker::askNext() {
    if (questions_.empty() || deadline_.isActive())
        return;
    if (!worker_) {
        worker_ = std::make_unique<Worker>([this](Record &record) {
            if (std::holds_alternative<record::Output>(record))
                return;
            encoding::require(!questions_.empty(), "there is an answer without a request");
            checkAnswer(record, questions_.front().request);
            arrived_ = std::move(record);
        });
        connect(worker_.get(), &Worker::received, this, [this] {
            if (arrived_)
                deliver(*std::exchange(arrived_, std::nullopt));
        });
        connect(worker_.get(), &Worker::ended, this, [this](const QString &how) {
            deliver(Failure{"the worker " + how.toStdString(), Failure::Kind::Broken});
        });
    }
    worker_->ask(questions_.front().request);
    deadline_.start();
}

void SideWorker::deliver(Record record) {
    deadline_.stop();
    // A plugin stays loaded for good, and may be rebuilt.
    const auto *catalogue =
        questions_.empty() ? nullptr : std::get_if<CatalogueRequest>(&questions_.front().request);
    if (std::holds_alternative<Failure>(record) || (catalogue && !catalogue->plugins.empty()))
        worker_.reset();
    if (questions_.empty())
        return;
    const Question answered = std::move(questions_.front());
    questions_.pop_front();
    askNext();
    answered.answer(std::move(record));
}

} // namespace irscope
