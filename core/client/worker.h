/// Starts a worker process, sends requests to it, and decodes the records that it sends back.
#pragma once

#include "base/descriptor.h"
#include "client/background.h"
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
    /// Starts the process. `receive` gets each record on this thread, in batches of a few milliseconds, and
    /// must not delete this object. If it throws std::runtime_error (a damaged record), the worker is killed.
    explicit Worker(std::function<void(Record &)> receive);
    /// Like the constructor, but takes the spare process if there is one.
    [[nodiscard]] static std::unique_ptr<Worker> start(std::function<void(Record &)> receive);
    /// Starts a spare process for the next `start`, so that a run need not wait for LLVM to be loaded. It
    /// ends after a minute without use.
    static void startSpare();
    /// Resumes a checkpoint instead of starting a new process. Returns null if its process is gone.
    [[nodiscard]] static std::unique_ptr<Worker> resume(const Descriptor &checkpoint,
                                                        const ResumeRequest &resumeRequest,
                                                        std::function<void(Record &)> receive);
    /// Kills the process without waiting for it.
    ~Worker() override;

    /// Sends a request, once the one before it has been answered.
    /// A run's input may be passed separately, so that it is copied on another thread.
    void sendRequest(Request request, std::shared_ptr<const Input> input = {});
    /// Kills the process. Records that it has already sent still arrive, and then `ended` is emitted.
    void kill();
    /// Returns the socket of the checkpoint that the record just received announces.
    [[nodiscard]] Descriptor takeCheckpointSocket();
    /// Returns the worker's standard output and standard error from byte `offset` on. Call it after `ended`.
    [[nodiscard]] std::string outputFrom(std::uint64_t offset);
    /// Returns true if the worker was killed because a record was damaged or of another protocol version.
    [[nodiscard]] bool sentDamagedData() const { return isDamaged_; }

signals:
    /// Emitted after a batch of records has been passed to the callback.
    void received();
    /// Emitted after the last record. `how` completes "the worker ...", as in "crashed (SIGSEGV)".
    void ended(const QString &how);

private:
    /// The worker's ends of the record pipe and the checkpoint socket.
    struct WorkerEnds {
        Descriptor records;
        Descriptor checkpoints;
    };

    Worker(std::function<void(Record &)> receive, WorkerEnds &ends);
    Worker(std::function<void(Record &)> receive, WorkerEnds &&ends);
    void read();
    /// Reads records and passes them to the callback. Returns true if more may be ready to read.
    bool dispatchRecords();

    std::function<void(Record &)> receive_;
    QPointer<QProcess> process_;
    QFile output_;
    Descriptor records_; ///< The pipe's reading end.
    Descriptor checkpointSocket_;
    Descriptor statusSocket_; ///< Replaces `process_` for a resumed run: it delivers the exit status.
    QSocketNotifier statusNotifier_{QSocketNotifier::Read};
    QSocketNotifier readable_{QSocketNotifier::Read};
    QTimer pause_;
    Job<QByteArray> encoding_;
    std::string bytes_;
    QString end_;
    bool hasKnownProtocol_ = false;
    bool over_ = false;
    bool isDamaged_ = false;
};

} // namespace irscope
