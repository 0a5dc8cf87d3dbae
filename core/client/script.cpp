#include "client/script.h"

#include "base/confinement.h"
#include "io/paths.h"

#include <QElapsedTimer>
#include <QProcess>
#include <QTimer>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <unistd.h>

namespace irscope {
namespace {

constexpr const char *shell = "/bin/sh";

class Transcript {
public:
    void add(const QByteArray &bytes) {
        text_.append(bytes.constData(), bytes.size());
        if (text_.size() <= 2 * half)
            return;
        dropped_ += text_.size() - 2 * half;
        text_.erase(half, text_.size() - 2 * half);
    }

    [[nodiscard]] std::string text() const {
        return dropped_ == 0 ? text_
                             : text_.substr(0, half) + "\n[" + std::to_string(dropped_) +
                                   " bytes left out]\n" + text_.substr(half);
    }

private:
    static constexpr std::size_t half = std::size_t{32} << 10;
    std::string text_;
    std::size_t dropped_ = 0;
};

class ProcessGroup : public QProcess {
public:
    ProcessGroup() { setChildProcessModifier(setsid); }
    ~ProcessGroup() override {
        disconnect();
        killAll();
        guard_.kill();
        waitForFinished();
        guard_.waitForFinished();
    }

    bool launch(const QStringList &arguments) {
        start(shell, arguments);
        if (!waitForStarted())
            return false;
        id_ = static_cast<pid_t>(processId());
        // However this program ends, its end of the guard's pipe is closed.
        guard_.setChildProcessModifier(setsid);
        guard_.start(shell, {"-c", R"(read -r _; kill -s KILL -- "-$1")", "sh", QString::number(id_)});
        return true;
    }

    void killAll() const {
        if (id_ > 0)
            ::kill(-id_, SIGKILL);
    }

private:
    pid_t id_ = 0;
    QProcess guard_;
};

} // namespace

std::string ScriptResult::describeExit() const {
    if (timedOut)
        return "still running after " + QString::number(seconds, 'g', 3).toStdString() + " s";
    const char *signal = status > statusOfSignals ? sigabbrev_np(status - statusOfSignals) : nullptr;
    return signal ? std::string("SIG") + signal : "exit status " + std::to_string(status);
}

Task<ScriptResult> runScript(Script script) {
    ScriptResult result;
    Transcript transcript;
    ProcessGroup group;
    if (script.readable) {
        script.readable->push_back(script.folder.toStdString());
        group.setChildProcessModifier([confinement = std::make_shared<Confinement>(*script.readable)] {
            setsid();
            if (!confinement->enter())
                _exit(1);
        });
    }
    group.setWorkingDirectory(pathForQt(script.folder));
    group.setStandardInputFile(QProcess::nullDevice());
    group.setProcessChannelMode(QProcess::MergedChannels);
    const auto read = [&] {
        const QByteArray bytes = group.readAll();
        transcript.add(bytes);
        if (script.printed)
            script.printed(bytes);
    };
    QObject::connect(&group, &QProcess::readyRead, read);
    SignalAwaiter finished(&group, &QProcess::finished);
    QElapsedTimer clock;
    clock.start();
    QStringList arguments = {"-c", QString::fromStdString(script.text), "sh"};
    if (!group.launch(arguments << script.arguments)) {
        result.status = 127;
        result.output = group.errorString().toStdString() + '\n';
        co_return result;
    }

    QTimer deadline;
    deadline.setSingleShot(true);
    deadline.callOnTimeout([&] {
        result.timedOut = group.state() != QProcess::NotRunning;
        group.killAll();
    });
    if (script.seconds > 0)
        deadline.start(static_cast<int>(std::clamp(script.seconds * 1000, 1.0, 2e9)));
    const std::stop_callback stopping(script.stop, [&] { group.killAll(); });
    co_await finished;

    read();
    result.status = group.exitCode() + (group.exitStatus() == QProcess::CrashExit ? statusOfSignals : 0);
    result.seconds = result.timedOut ? script.seconds : static_cast<double>(clock.elapsed()) / 1000;
    result.output = transcript.text();
    co_return result;
}

} // namespace irscope
