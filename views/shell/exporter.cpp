#include "views/shell/exporter.h"

#include "debugging/bisect/step_facts.h"
#include "document/export.h"
#include "pipeline/stages.h"
#include "views/widgets/save_dialog.h"
#include "views/widgets/widgets.h"

#include <QAction>
#include <QDir>
#include <QFileInfo>
#include <QWidget>

namespace irscope {

Exporter::Exporter(const Document &document, const Selection &selection, QWidget &window)
    : reflects(new QAction(tr("Write reflection beside SPIR-V"), &window)), document_(document),
      selection_(selection), window_(window) {
    reflects->setCheckable(true);
    connect(&document, &Document::settingsChanged, this, [this] {
        reflects->setEnabled(document_.whyNot(Capability::Export).isEmpty());
        reflects->setStatusTip(document_.whyNot(Capability::Export));
    });
}

void Exporter::askForFile() {
    // A step number is valid only in the run that it comes from.
    if (!selection_.isWholeRun() && !selection_.isCurrent()) {
        emit failed(
            tr("the step on show is from before the last change. Export when the new run has reached it."));
        return;
    }
    const StepIndex step = selection_.isWholeRun() ? lastStep : selection_.step();
    QStringList filters = {"SPIR-V (*.spv)", "SPIR-V assembly (*.spvasm)"};
    const QStringList ir = {"LLVM IR (*.ll)", "LLVM bitcode (*.bc)"};
    const Pipeline &pipeline = document_.settings().pipeline;
    if (document_.settings().target.isGpu())
        filters += ir;
    else if (runsPassesOf(pipeline, Language::Llvm))
        filters = ir + QStringList{"Assembly (*.s)", "Object file (*.o)", "Machine IR (*.mir)"} + filters;
    if (document_.input().isMlir()) {
        const bool isTranslated =
            StageIndex(pipeline, selection_.trace())[std::min(step, selection_.reached())] != Stage::Mlir;
        filters = isTranslated ? filters << "MLIR (*.mlir)" : QStringList("MLIR (*.mlir)");
    } else if (!document_.settings().command.empty() && !document_.settings().target.isGpu())
        filters << "What the command makes (*)";
    const QString stem = QFileInfo(QString::fromStdString(document_.input().name)).completeBaseName();
    askWhereToSave(window_,
                   step == lastStep
                       ? tr("Export the result")
                       : tr("Export the module after %1").arg(stepTitle(selection_.trace(), step)),
                   step == lastStep ? stem + "-out" : stem + "-step" + QString::number(number(step)), filters,
                   [this, step](const QString &path) { exportTo(path, step); });
}

void Exporter::exportTo(const QString &path, StepIndex step) {
    ExportOptions options{path, step};
    if (const QFileInfo file(path);
        reflects->isChecked() && file.suffix().startsWith("spv", Qt::CaseInsensitive))
        options.reflectionPath = file.dir().filePath(file.completeBaseName() + ".json");
    Result<std::unique_ptr<Run>> result =
        startExport(document_, options, [this, path](const Result<std::vector<WrittenFile>> &files) {
            if (!files)
                emit failed(
                    tr("%1 was not written: %2").arg(path, QString::fromStdString(files.failure().message)));
            else if (files->size() == 1)
                emit done(tr("Exported %1").arg(files->front().path));
            else
                emit done(tr("Exported %1 and %2 more").arg(files->front().path).arg(files->size() - 1));
        });
    if (!result) {
        emit failed(QString::fromStdString(result.failure().message));
        return;
    }
    Run *run = result->release();
    run->setParent(this);
    connect(run, &Run::finished, this, [this, run] {
        run->deleteLater();
        if (!run->failure() && !run->warnings().empty())
            emit warningRaised(QString::fromStdString(run->warnings().back()));
    });
    emit started(*run);
}

} // namespace irscope
