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

constexpr int copyDelay = 1000; // Milliseconds.

QString recoveryFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/irscope/recovery";
}

class Keeper : public QObject {
public:
    explicit Keeper(Workbench &workbench)
        : QObject(&workbench.owner()), workbench_(workbench), documents_(DocumentController::of(workbench)) {
        due_.setSingleShot(true);
        connect(&due_, &QTimer::timeout, this, &Keeper::write);
        connect(&documents_, &DocumentController::changed, this, [this] {
            if (!documents_.isModified())
                remove();
            else if (!due_.isActive())
                due_.start(copyDelay);
        });
        connect(&documents_, &DocumentController::closing, this, [this] {
            documents_.disconnect(this);
            remove();
        });
        QTimer::singleShot(0, this, &Keeper::offer);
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
        due_.stop();
        if (std::exchange(isOnDisk_, false))
            recovery_->remove();
    }

    void offer() {
        if (QApplication::activeModalWidget() || documents_.isReading()) {
            QTimer::singleShot(copyDelay, this, &Keeper::offer);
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
            // It becomes this window's own copy, so the work is never without one. The others wait their
            // turn.
            if (answer == Answer::Yes && documents_.recover(orphan->path(), file, isTrusted)) {
                recovery_ = std::move(orphan);
                isOnDisk_ = true;
            }
            return;
        }
    }

    Workbench &workbench_;
    DocumentController &documents_;
    QTimer due_;
    bool isOnDisk_ = false;
    bool hasWarned_ = false;
    std::unique_ptr<Recovery> recovery_ = std::make_unique<Recovery>(recoveryFolder());
};

} // namespace

void enableRecovery(Workbench &workbench) {
    DocumentController::of(workbench).enablePrompts();
    new Keeper(workbench);
}

} // namespace irscope
