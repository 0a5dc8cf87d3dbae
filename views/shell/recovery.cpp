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
        QTimer::singleShot(0, this, &Autosaver::offerRecovery);
    }

private:
    void write() {
        isOnDisk_ = true;
        const QString input = QString::fromStdString(workbench_.document.input().name);
        recovery_->write(documents_.snapshot(), {documents_.file(), input}, [this](const Failure &failure) {
            QMetaObject::invokeMethod(this, [this, failure] {
                if (!std::exchange(hasWarned_, true))
                    workbench_.showWarning(tr("no copy of unsaved work can be kept: %1")
                                               .arg(QString::fromStdString(failure.message)));
            });
        });
    }

    void remove() {
        timer_.stop();
        if (std::exchange(isOnDisk_, false))
            recovery_->remove();
    }

    void offerRecovery() {
        if (QApplication::activeModalWidget() || documents_.isReading()) {
            QTimer::singleShot(autosaveDelay, this, &Autosaver::offerRecovery);
            return;
        }
        for (std::unique_ptr<Recovery> &orphan : Recovery::orphansIn(recoveryFolder())) {
            const auto [file, input, isTrusted] = orphan->origin();
            const Answer answer =
                askToRecover(workbench_.frame(), QFileInfo(file.isEmpty() ? input : file).fileName(),
                             QFileInfo(orphan->path()).lastModified());
            if (answer == Answer::No) {
                orphan->remove();
                continue;
            }
            // Reuse the recovered file as this window's autosave, so that a copy always exists. Any other
            // copies are offered at a later start.
            if (answer == Answer::Yes && documents_.recover(orphan->path(), file, isTrusted)) {
                recovery_ = std::move(orphan);
                isOnDisk_ = true;
            }
            return;
        }
    }

    Workbench &workbench_;
    DocumentController &documents_;
    QTimer timer_;
    bool isOnDisk_ = false;
    bool hasWarned_ = false;
    std::unique_ptr<Recovery> recovery_ = std::make_unique<Recovery>(recoveryFolder());
};

} // namespace

void enableRecovery(Workbench &workbench) {
    workbench.documents().enablePrompts();
    new Autosaver(workbench);
}

} // namespace irscope
