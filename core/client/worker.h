/// One worker process, seen from the program that owns it.
#pragma once

#include "base/descriptor.h"
#include "protocol/request.h"
#include "protocol/resume_request.h"

#include <QFile>
#include <QObject>
#include <QPointer>
#include <QProcess>
#include <QSocketNotifier>
#include <QTimer>

#include <functional>

namespace irscope {

class Worker : public QObject {
    Q_OBJECT

public:
    /// Records are handed over on this thread, a few milliseconds' worth at a time. `receive` must not delete
    /// this. It throws std::runtime_error for a damaged record, which ends the worker.
    explicit Worker(std::function<void(Record &)> receive);
    /// Wakes a paused copy of an earlier worker, in place of starting a new one. Null if the copy is gone.
    [[nodiscard]] static std::unique_ptr<Worker>
    resume(const Descriptor &copy, const ResumeRequest &resumeRequest, std::function<void(Record &)> receive);
    /// Kills the process without waiting for it.
    ~Worker() override;

    /// A run's input may be given apart from its request. It is then copied on another thread.
    void sendRequest(Request request, std::shared_ptr<const Input> input = {});
    /// The records that it has already sent still arrive, and then `ended`.
    void kill();
    /// The line to the paused copy that the record just received tells of.
    [[nodiscard]] Descriptor takeCheckpointSocket();
    /// What it wrote to standard output and standard error from this byte on. Only for after its end.
    [[nodiscard]] std::string outputFrom(std::uint64_t offset);
    /// Whether it ended because a record was damaged.
    [[nodiscard]] bool sentDamagedData() const { return isDamaged_; }

signals:
    /// A batch of records has been handed over.
    void received();
    /// After the last record. `how` completes "the worker ...", as in "crashed (SIGSEGV)".
    void ended(const QString &how);

private:
    /// The worker's ends of the lines to it.
    struct WorkerEnds {
        Descriptor records;
        Descriptor checkpoints;
    };

    Worker(std::function<void(Record &)> receive, WorkerEnds &ends);
    Worker(std::function<void(Record &)> receive, WorkerEnds &&ends);
    void read();
    /// Gives whether there may be more to read at once.
    bool dispatchRecords();

    std::function<void(Record &)> receive_;
    QPointer<QProcess> process_;
    QFile output_;
    Descriptor records_; ///< The pipe's reading end.
    Descriptor checkpointSocket_;
    Descriptor statusSocket_; ///< In place of `process_`, for a resumed run.
    QSocketNotifier statusNotifier_{QSocketNotifier::Read};
    QSocketNotifier readable_{QSocketNotifier::Read};
    QTimer pause_;
    std::string bytes_;
    QString end_;
    bool over_ = false;
    bool isDamaged_ = false;
};

} // namespace irscope
