#include "views/shell/recovery.h"

#include "document/format/recovery.h"
#include "views/shell/document_controller.h"
#include "views/shell/questions.h"
#include "views/shell/workbench.h"

#include <QApplication>
#include <QFileInfo>
#include <QStandardPaths>
#include <QWidget>

namespace irscope {
namespace {

constexpr int autosaveDelay = 1000; // Milliseconds.
constexpr int retryDelay = 100;

QString recoveryFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/irscope/recovery";
}

class Autosaver : public QObject {
public:
    explicit Autosaver(Workbench &workbench)
        : QObject(&workbench.owner()), workbench_(workbench), documents_(workbench.documents()) {
        timer_.setSingleShot(true);
        connect(&timer_, &QTimer::timeout, this, &Autosaver::write);
        connect(&documents_, &DocumentController::changed, this, [this] {
            if (!documents_.isModified())
                remove();
            else if (!timer_.isActive())
                timer_.start(autosaveDelay);
        });
        connect(&documents_, &DocumentController::closing, this, [this] {
            documents_.disconnect(this);
            remove();
        });
        offering_.start([](bool) {});
    }

private:
    void write() {
        isOnDisk_ = true;
        writing_.start(recovery_->write(documents_.snapshot(), documents_.origin()),
                       [this](const std::optional<Failure> &failure) {
                           if (failure && !std::exchange(hasWarned_, true))
                               workbench_.showWarning(tr("no copy of unsaved work can be kept: %1")
                                                          .arg(QString::fromStdString(failure->message)));
                       });
    }

    void remove() {
        timer_.stop();
        writing_.cancel();
        if (std::exchange(isOnDisk_, false))
            recovery_->remove();
    }

    /// Returns true if the user chose to recover a copy.
    Task<bool> offerRecovery() {
        const auto orphans =
            co_await inBackground([folder = recoveryFolder()] { return Recovery::orphansIn(folder); });
        for (const std::shared_ptr<Recovery> &orphan : orphans) {
            const RecoveryOrigin origin = co_await inBackground([&] { return orphan->origin(); });
            QTimer retry;
            retry.start(retryDelay);
            while (QApplication::activeModalWidget() || documents_.isBusy())
                co_await SignalAwaiter(&retry, &QTimer::timeout);
            const Answer answer = co_await askToRecover(
                workbench_.frame(), QFileInfo(origin.file.isEmpty() ? origin.input : origin.file).fileName(),
                QFileInfo(orphan->path()).lastModified());
            if (answer == Answer::No) {
                orphan->remove();
                continue;
            }
            // Reuse the recovered file as this window's autosave, so that a copy always exists. Any other
            // copies are offered at a later start.
            if (answer == Answer::Yes)
                documents_.recover(orphan->path(), origin, [this, orphan] {
                    recovery_ = orphan;
                    isOnDisk_ = true;
                });
            co_return answer == Answer::Yes;
        }
        co_return false;
    }

    Workbench &workbench_;
    DocumentController &documents_;
    QTimer timer_;
    bool isOnDisk_ = false;
    bool hasWarned_ = false;
    std::shared_ptr<Recovery> recovery_ = std::make_shared<Recovery>(recoveryFolder());
    Job<std::optional<Failure>> writing_;
    Task<bool> offering_ = offerRecovery();
};

} // namespace

void enableRecovery(Workbench &workbench) {
    workbench.documents().enablePrompts();
    new Autosaver(workbench);
}

} // namespace irscope
