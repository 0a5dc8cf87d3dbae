/// Offers to build a recorder for a compiler that can only be read as a log, and shows the progress.
#include "io/installation.h"
#include "render/theme.h"
#include "toolchain/commands/command_files.h"
#include "views/shell/workbench.h"
#include "views/tools/command/compiler_menu.h"
#include "views/widgets/widgets.h"

#include <QProcess>
#include <QProgressDialog>

#include <csignal>
#include <unistd.h>

namespace irscope {
namespace {

class RecorderBuild : public QProgressDialog {
public:
    RecorderBuild(Workbench &workbench, const std::string &compiler)
        : QProgressDialog(&workbench.frame()), workbench_(workbench) {
        setObjectName("recorderBuild");
        setAttribute(Qt::WA_DeleteOnClose);
        setWindowTitle(tr("Build a recorder"));
        setLabel(new QLabel(this));
        findChild<QLabel *>()->setTextFormat(Qt::PlainText);
        setLabelText(tr("Building the recorder for the LLVM of %1. This takes a few minutes.")
                         .arg(displayName(compiler)));
        setAutoClose(false);
        setAutoReset(false);
        setRange(0, 0);
        process_.setProcessChannelMode(QProcess::MergedChannels);
        // The compilers that CMake starts can then be stopped with it.
        process_.setChildProcessModifier([] { setpgid(0, 0); });
        connect(&process_, &QProcess::readyRead, this, &RecorderBuild::readProgress);
        connect(&process_, &QProcess::finished, this, &RecorderBuild::end);
        connect(&process_, &QProcess::errorOccurred, this, &RecorderBuild::end, Qt::QueuedConnection);
        connect(this, &QProgressDialog::canceled, this, &QObject::deleteLater);
        process_.start(QString::fromStdString(commandLineProgram()),
                       {"recorder", QString::fromStdString(compiler)});
        show();
    }

    ~RecorderBuild() override {
        process_.disconnect(this);
        if (process_.processId() > 0)
            kill(-pid_t(process_.processId()), SIGTERM);
        process_.waitForFinished();
    }

private:
    void readProgress() {
        static const QRegularExpression progress(R"(^\[ *(\d+)(?:/(\d+)|%)\])");
        while (process_.canReadLine()) {
            const QString line = QString::fromUtf8(process_.readLine());
            if (const QRegularExpressionMatch match = progress.match(line); match.hasMatch()) {
                setMaximum(match.hasCaptured(2) ? match.captured(2).toInt() : 100);
                setValue(match.captured(1).toInt());
            } else {
                messages_ += line;
            }
        }
    }

    void end() {
        if (process_.error() == QProcess::UnknownError && process_.exitCode() == 0)
            workbench_.document.reload();
        else
            workbench_.showError(messages_.isEmpty() ? process_.errorString() : messages_.trimmed());
        deleteLater();
    }

    Workbench &workbench_;
    QProcess process_;
    QString messages_;
};

} // namespace

void addRecorderBuild(Workbench &workbench) {
    const auto build = [&workbench] {
        const Document &document = workbench.document;
        if (!workbench.frame().findChild<QDialog *>("recorderBuild"))
            new RecorderBuild(workbench, findProgram(compilerOf(document), document.settings().directory,
                                                     qgetenv("PATH").toStdString()));
    };
    // Queued, so that the run's warning is shown by then.
    QObject::connect(
        &workbench.document, &Document::finished, &workbench.owner(),
        [&workbench, build] {
            if (workbench.document.input().isSource() && workbench.document.host().kind == HostKind::Log &&
                !workbench.document.input().confined &&
                workbench.document.input().format != Input::Format::Rust)
                workbench.offerRemedy(QObject::tr("Build a recorder"), build);
        },
        Qt::QueuedConnection);
}

} // namespace irscope
