#include "client/worker.h"

#include "base/encoding.h"
#include "io/installation.h"
#include "io/temporary.h"
#include "protocol/wire.h"

#include <QCoreApplication>
#include <QDir>
#include <QElapsedTimer>

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscope {
namespace {

constexpr int sliceMilliseconds = 8;
constexpr int pauseMilliseconds = 4;
constexpr int pipeSize = 1 << 20;
constexpr qint64 maxFinalOutputBytes = qint64{1} << 20;

/// A QProcess whose destructor waits for the process. It has been killed by then, so the wait is short.
struct Process : QProcess {
    using QProcess::QProcess;
    ~Process() override {
        disconnect();
        waitForFinished();
    }
};

QString describeEnd(int code, QProcess::ExitStatus status) {
    if (status == QProcess::NormalExit)
        return QStringLiteral("exited with status %1").arg(code);
    if (code == SIGKILL)
        return QStringLiteral("was killed (SIGKILL), perhaps because the machine ran out of memory");
    return QStringLiteral("crashed (SIG%1)").arg(sigabbrev_np(code));
}

QString describeOtherProtocol(std::uint32_t version) {
    return QStringLiteral(
               "%4is not from this version of irscope: %1 gives %2, and this program needs version %3. "
               "Install irscope again, or correct IRSCOPE_WORKER")
        .arg(workerPath(),
             version == 0 ? "no protocol version" : "protocol version " + QString::number(version),
             QString::number(protocolVersion), version == 0 ? "sent damaged data, or " : "");
}

/// Returns what a new process inherits from this one.
QStringList inheritedState() {
    return QProcess::systemEnvironment() << QDir::currentPath();
}

/// A worker that waits for its first request. The application owns it.
struct Spare : QObject {
    using QObject::QObject;
    std::unique_ptr<Worker> worker = std::make_unique<Worker>([](Record &) {});
    QStringList inherited = inheritedState();
};

QPointer<Spare> &spare() {
    static QPointer<Spare> only;
    return only;
}

} // namespace

std::unique_ptr<Worker> Worker::start(std::function<void(Record &)> receive) {
    const std::unique_ptr<Spare> taken(spare().data());
    if (!taken || !taken->worker->end_.isEmpty() || taken->inherited != inheritedState())
        return std::make_unique<Worker>(std::move(receive));
    taken->worker->receive_ = std::move(receive);
    return std::move(taken->worker);
}

void Worker::startSpare() {
    if (spare())
        return;
    spare() = new Spare(QCoreApplication::instance());
    QTimer::singleShot(std::chrono::minutes(1), spare().data(), &QObject::deleteLater);
}

Worker::Worker(std::function<void(Record &)> receive, WorkerEnds &ends) : receive_(std::move(receive)) {
    std::array<int, 2> pipe{-1, -1};
    std::tie(checkpointSocket_, ends.checkpoints) = makeSocketPair();
    if (!checkpointSocket_ || pipe2(pipe.data(), O_CLOEXEC) != 0 || !openNamelessFile(output_))
        end_ =
            QStringLiteral("could not be given a pipe and a temporary file (%1)").arg(std::strerror(errno));
    records_ = Descriptor(pipe[0]);
    ends.records = Descriptor(pipe[1]);
    fcntl(pipe[0], F_SETFL, O_NONBLOCK);
    fcntl(pipe[0], F_SETPIPE_SZ, pipeSize);
    readable_.setSocket(pipe[0]);
    readable_.setEnabled(true);
    connect(&readable_, &QSocketNotifier::activated, this, &Worker::read);
    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, &Worker::read);
}

Worker::Worker(std::function<void(Record &)> receive) : Worker(std::move(receive), WorkerEnds()) {}

Worker::Worker(std::function<void(Record &)> receive, WorkerEnds &&ends) : Worker(std::move(receive), ends) {
    // The application owns the QProcess, so that ~Worker need not wait for a killed process to exit.
    process_ = new Process(QCoreApplication::instance());
    process_->setProcessChannelMode(QProcess::ForwardedChannels);
    process_->setChildProcessModifier([records = ends.records.number(),
                                       checkpoints = ends.checkpoints.number(), output = output_.handle()] {
        if (dup2(records, STDOUT_FILENO) < 0 || dup2(output, STDERR_FILENO) < 0 ||
            dup2(checkpoints, checkpointSocketNumber) < 0 || fcntl(checkpointSocketNumber, F_SETFD, 0) < 0)
            _exit(1);
    });
    connect(process_, &QProcess::finished, this, [this](int code, QProcess::ExitStatus status) {
        if (end_.isEmpty())
            end_ = describeEnd(code, status);
        read();
    });
    connect(
        process_, &QProcess::errorOccurred, this,
        [this](QProcess::ProcessError error) {
            if (error != QProcess::FailedToStart)
                return;
            end_ = QStringLiteral("could not be started from %1").arg(workerPath());
            read();
        },
        Qt::QueuedConnection);
    process_->start(workerPath(), {});
}

std::unique_ptr<Worker> Worker::resume(const Descriptor &checkpoint, const ResumeRequest &resumeRequest,
                                       std::function<void(Record &)> receive) {
    WorkerEnds ends;
    std::unique_ptr<Worker> worker(new Worker(std::move(receive), ends));
    Descriptor statusEnd;
    std::tie(worker->statusSocket_, statusEnd) = makeSocketPair();
    if (!sendMessage(
            checkpoint, encoding::encode(resumeRequest),
            {ends.records.number(), worker->output_.handle(), ends.checkpoints.number(), statusEnd.number()}))
        return nullptr;
    worker->statusNotifier_.setSocket(worker->statusSocket_.number());
    worker->statusNotifier_.setEnabled(true);
    connect(&worker->statusNotifier_, &QSocketNotifier::activated, worker.get(), [&self = *worker] {
        self.statusNotifier_.setEnabled(false);
        const std::optional<Message> message = receiveMessage(self.statusSocket_, Wait::No);
        const int status = message ? encoding::decode<int>(message->bytes) : SIGKILL;
        if (self.end_.isEmpty())
            self.end_ = WIFEXITED(status) ? describeEnd(WEXITSTATUS(status), QProcess::NormalExit)
                                          : describeEnd(WTERMSIG(status), QProcess::CrashExit);
        self.read();
    });
    return worker;
}

Worker::~Worker() {
    readable_.setEnabled(false);
    statusNotifier_.setEnabled(false);
    if (!process_)
        return;
    process_->disconnect(this);
    kill();
    if (process_->state() == QProcess::NotRunning)
        process_->deleteLater();
    else
        connect(process_, &QProcess::finished, process_, &QObject::deleteLater);
}

void Worker::sendRequest(Request request, std::shared_ptr<const Input> input) {
    // Encode on another thread: copying a large module would block the GUI for longer than a frame.
    auto encode = [request = std::move(request), input = std::move(input)]() mutable {
        if (input)
            std::get<RunRequest>(request).input = *input;
        std::string bytes;
        appendFrame(bytes, request);
        return QByteArray::fromStdString(bytes);
    };
    encoding_.start(inBackground(std::move(encode)), [this](const QByteArray &frame) {
        if (process_ && process_->state() != QProcess::NotRunning)
            process_->write(frame);
    });
}

Descriptor Worker::takeCheckpointSocket() {
    std::optional<Message> message = receiveMessage(checkpointSocket_, Wait::No);
    return message && !message->descriptors.empty() ? std::move(message->descriptors.front()) : Descriptor();
}

void Worker::kill() {
    if (!process_) {
        shutdown(statusSocket_.number(), SHUT_WR);
        return;
    }
    if (const qint64 id = process_->processId(); id > 0)
        ::kill(static_cast<pid_t>(-id), SIGKILL); // The whole group, including any compiler it started.
    process_->kill();
}

std::string Worker::outputFrom(std::uint64_t offset) {
    output_.seek(std::max(static_cast<qint64>(offset), output_.size() - maxFinalOutputBytes));
    return output_.readAll().toStdString();
}

bool Worker::dispatchRecords() {
    QElapsedTimer clock;
    clock.start();
    for (std::array<char, 1 << 16> chunk; clock.elapsed() < sliceMilliseconds;) {
        std::string_view rest = bytes_;
        if (const auto version = hasKnownProtocol_ ? std::nullopt : takeProtocolVersion(rest)) {
            if (*version != protocolVersion) {
                end_ = describeOtherProtocol(*version);
                isDamaged_ = true;
                kill();
                return false;
            }
            hasKnownProtocol_ = true;
        }
        while (std::optional<Record> record = hasKnownProtocol_ ? takeRecord(rest) : std::nullopt)
            receive_(*record);
        bytes_.erase(0, bytes_.size() - rest.size());
        const ssize_t count = ::read(records_.number(), chunk.data(), chunk.size());
        if (count <= 0)
            return false;
        bytes_.append(chunk.data(), count);
    }
    return true;
}

void Worker::read() {
    if (over_)
        return;
    bool more = false;
    try {
        more = dispatchRecords();
        // Only a signal can stop a worker in the middle of a record. Otherwise the record's length is wrong.
        encoding::require(more || bytes_.empty() || end_ != describeEnd(0, QProcess::NormalExit),
                          "a record is cut short");
    } catch (const std::runtime_error &error) {
        end_ = QStringLiteral("sent damaged data (%1)").arg(error.what());
        isDamaged_ = true;
        kill();
    }
    over_ = !more && !end_.isEmpty();
    // The worker writes before every step. Being woken each time would cost both sides as much as the passes
    // do, so after being woken this sleeps a little before it listens again.
    const bool polls = more || readable_.isEnabled();
    readable_.setEnabled(!polls && !over_);
    if (polls && !over_)
        pause_.start(more ? 0 : pauseMilliseconds);
    const QPointer<Worker> alive = this;
    emit received();
    if (alive && over_)
        emit ended(end_);
}

} // namespace irscope
