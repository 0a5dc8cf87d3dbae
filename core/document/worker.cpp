#include "document/worker.h"

#include "model/wire.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QTimer>

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace irscope {
namespace {

constexpr int sliceMilliseconds = 8;
constexpr int pauseMilliseconds = 4;
constexpr int pipeSize = 1 << 20;
constexpr qint64 lastWordsLimit = qint64{1} << 20;

/// By the time it goes it has been killed, so the wait is short.
struct Process : QProcess {
    using QProcess::QProcess;
    ~Process() override {
        disconnect();
        waitForFinished();
    }
};

QString workerPath() {
    return qEnvironmentVariable("IRSCOPE_WORKER", QCoreApplication::applicationDirPath() + "/irscope-worker");
}

QString describeEnd(int code, QProcess::ExitStatus status) {
    if (status == QProcess::NormalExit)
        return QStringLiteral("exited with status %1").arg(code);
    if (code == SIGKILL)
        return QStringLiteral("was killed (SIGKILL), perhaps because the machine ran out of memory");
    return QStringLiteral("crashed (SIG%1)").arg(sigabbrev_np(code));
}

} // namespace

// The application owns the process, so that one that is killed can take its time to go.
Worker::Worker(std::function<void(Record &)> receive)
    : receive_(std::move(receive)), process_(new Process(QCoreApplication::instance())) {
    std::array<int, 2> pipe{-1, -1};
    if (pipe2(pipe.data(), O_CLOEXEC) != 0 || !output_.open())
        end_ =
            QStringLiteral("could not be given a pipe and a temporary file (%1)").arg(std::strerror(errno));
    records_ = pipe[0];
    fcntl(records_, F_SETFL, O_NONBLOCK);
    fcntl(records_, F_SETPIPE_SZ, pipeSize);
    process_->setProcessChannelMode(QProcess::ForwardedChannels);
    process_->setChildProcessModifier([records = pipe[1], output = output_.handle()] {
        if (dup2(records, STDOUT_FILENO) < 0 || dup2(output, STDERR_FILENO) < 0)
            _exit(1);
    });
    readable_.setSocket(records_);
    readable_.setEnabled(true);
    connect(&readable_, &QSocketNotifier::activated, this, &Worker::read);
    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, &Worker::read);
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
    close(pipe[1]);
}

Worker::~Worker() {
    readable_.setEnabled(false);
    close(records_);
    if (!process_)
        return;
    process_->disconnect(this);
    kill();
    if (process_->state() == QProcess::NotRunning)
        process_->deleteLater();
    else
        connect(process_, &QProcess::finished, process_, &QObject::deleteLater);
}

void Worker::ask(const Request &request) {
    std::string frame;
    appendFrame(frame, request);
    if (process_->state() != QProcess::NotRunning)
        process_->write(frame.data(), std::ssize(frame));
}

void Worker::kill() {
    if (const qint64 id = process_->processId(); id > 0)
        ::kill(static_cast<pid_t>(-id), SIGKILL); // Its group, which takes in a compiler that it has started.
    process_->kill();
}

std::string Worker::outputFrom(std::uint64_t offset) {
    output_.seek(std::max(static_cast<qint64>(offset), output_.size() - lastWordsLimit));
    return output_.readAll().toStdString();
}

bool Worker::handOver() {
    QElapsedTimer clock;
    clock.start();
    for (std::array<char, 1 << 16> chunk; clock.elapsed() < sliceMilliseconds;) {
        std::string_view rest = bytes_;
        while (std::optional<Record> record = takeRecord(rest))
            receive_(*record);
        bytes_.erase(0, bytes_.size() - rest.size());
        const ssize_t count = ::read(records_, chunk.data(), chunk.size());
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
        more = handOver();
    } catch (const std::runtime_error &error) {
        end_ = QStringLiteral("sent damaged data (%1)").arg(error.what());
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
