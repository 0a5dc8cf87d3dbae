#include "document/worker.h"

#include "model/wire.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QTimer>

#include <csignal>
#include <cstring>
#include <unistd.h>

namespace irscope {
namespace {

constexpr int sliceMilliseconds = 8;
constexpr qint64 lastWordsLimit = qint64{1} << 20;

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
    : receive_(std::move(receive)), process_(new QProcess(QCoreApplication::instance())) {
    process_->setProcessChannelMode(QProcess::ForwardedErrorChannel);
    if (output_.open())
        process_->setChildProcessModifier([file = output_.handle()] { dup2(file, STDERR_FILENO); });
    connect(process_, &QProcess::readyReadStandardOutput, this, &Worker::read);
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

Worker::~Worker() {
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

void Worker::read() {
    if (scheduled_ || over_)
        return;
    if (process_->isOpen()) {
        const QByteArray arrived = process_->readAllStandardOutput();
        bytes_.append(arrived.constData(), arrived.size());
    }
    QElapsedTimer clock;
    clock.start();
    std::string_view rest = std::string_view(bytes_).substr(taken_);
    try {
        for (int count = 1; std::optional<Record> record = takeRecord(rest); ++count) {
            receive_(*record);
            scheduled_ = count % 256 == 0 && clock.elapsed() >= sliceMilliseconds;
            if (scheduled_)
                break;
        }
    } catch (const std::runtime_error &error) {
        end_ = QStringLiteral("sent damaged data (%1)").arg(error.what());
        rest = {};
        kill();
    }
    taken_ = bytes_.size() - rest.size();
    if (taken_ > rest.size())
        bytes_.erase(0, std::exchange(taken_, 0));

    if (scheduled_)
        QTimer::singleShot(0, this, [this] {
            scheduled_ = false;
            read();
        });
    over_ = !scheduled_ && !end_.isEmpty();
    const QPointer<Worker> alive = this;
    emit received();
    if (alive && over_)
        emit ended(end_);
}

} // namespace irscope
