#include "views/window/exporter.h"

#include "document/files.h"
#include "views/common/save_dialog.h"
#include "views/common/widgets.h"

#include <QFileInfo>

namespace irscope {

Exporter::Exporter(const Document &document, const Selection &selection, QWidget &window)
    : document_(document), selection_(selection), window_(window) {}

void Exporter::askForFile() {
    // A step's number means something only in the run that it is from.
    if (!selection_.isWholeRun() && !selection_.isCurrent()) {
        emit failed(
            tr("the step on show is from before the last change. Export when the new run has reached it."));
        return;
    }
    const StepIndex step = selection_.isWholeRun() ? lastStep : selection_.step();
    QStringList filters = {"SPIR-V (*.spv)", "SPIR-V assembly (*.spvasm)"};
    if (document_.input().language() == Language::Llvm)
        filters =
            QStringList{"LLVM IR (*.ll)", "LLVM bitcode (*.bc)", "Assembly (*.s)", "Object file (*.o)"} +
            filters;
    const QString stem = QFileInfo(QString::fromStdString(document_.input().name)).completeBaseName();
    askWhereToSave(window_,
                   step == lastStep
                       ? tr("Export the result")
                       : tr("Export the module after %1").arg(stepTitle(selection_.trace(), step)),
                   step == lastStep ? stem + "-out" : stem + "-step" + QString::number(number(step)), filters,
                   [this, step](const QString &path) { exportTo(path, step); });
}

void Exporter::exportTo(const QString &path, StepIndex step) {
    const Result<ExportFormat> format = exportFormatOf(path);
    if (!format) {
        emit failed(QString::fromStdString(format.failure().message));
        return;
    }
    Run *run = document_.exportAt(step, *format).release();
    run->setParent(this);
    connect(run, &Run::finished, this, [this, run, path] {
        run->deleteLater();
        if (const std::optional<Failure> failure =
                run->failure() ? run->failure() : writeFile(path, run->exported())) {
            emit failed(tr("%1 was not written: %2").arg(path, QString::fromStdString(failure->message)));
            return;
        }
        emit done(tr("Exported %1").arg(path));
        for (const std::string &warning : run->warnings())
            emit warned(QString::fromStdString(warning));
    });
    emit started(*run);
}

} // namespace irscope
