/// File > Export as HTML: writes the tour or the selected function's steps on a background thread.
#include "client/background.h"
#include "client/query_worker.h"
#include "client/task.h"
#include "document/files.h"
#include "document/notebook.h"
#include "render/html/page.h"
#include "views/shell/document_controller.h"
#include "views/shell/workbench.h"
#include "views/widgets/save_dialog.h"
#include "views/widgets/widgets.h"
#include "workspace/baseline.h"
#include "workspace/html_report_builder.h"

#include <QFileInfo>
#include <QMenu>
#include <QPointer>
#include <QProgressDialog>

#include <stop_token>

namespace irscope {
namespace {

class HtmlExport : public QObject {
public:
    explicit HtmlExport(Workbench &workbench) : QObject(&workbench.owner()), workbench_(workbench) {
        QMenu *menu = workbench.menu(Workbench::Menu::File).addMenu(tr("Export as &HTML"));
        steps_ = menu->addAction(tr("This &function's steps…"), this, [this] { ask(false); });
        steps_->setObjectName("exportStepsAsHtml");
        tour_ = named("exportTourAsHtml", menu->addAction(tr("The &tour…"), this, [this] { ask(true); }));
        connect(&workbench.document.notebook(), &Notebook::changed, this, &HtmlExport::updateActions);
        connect(&workbench.document, &Document::opened, this, &HtmlExport::updateActions);
        workbench.waitFor([this] { return task_.isRunning(); });
        updateActions();
    }
    ~HtmlExport() override { stop_.request_stop(); }

private:
    void updateActions() {
        steps_->setEnabled(workbench_.document.isOpen() && !task_.isRunning());
        tour_->setEnabled(steps_->isEnabled() && !workbench_.document.notebook().notes().empty());
    }

    void ask(bool isTour) {
        const Document &document = workbench_.document;
        const Selection &selection = workbench_.selection;
        if (document.isBusy() || selection.isBusy())
            return workbench_.showWarning(
                tr("the run is still going. Export once it has ended, or cancel it."));
        if (!selection.isCurrent() || !selection.trace().hasInput())
            return workbench_.showError(tr("there is nothing to export, since the last run could not start"));
        HtmlReport report = isTour ? reportOfNotes(document, selection.baseline())
                                   : reportOfChanges(document, selection.function(), selection.reached());
        const QString stem =
            isTour || selection.function() == ValueId::None
                ? QFileInfo(QString::fromStdString(report.title)).completeBaseName()
                : QString::fromStdString(selection.trace().nameAt(selection.function(), selection.step()));
        if (const std::string &title = workbench_.documents().title(); !title.empty())
            report.title = title;
        askWhereToSave(workbench_.frame(), tr("Export as HTML"), stem, {tr("Web page (*.html)")},
                       [this, report = std::move(report)](const QString &path) { write(report, path); });
    }

    /// Runs Graphviz for the export thread, and waits. The worker must be called from the GUI thread.
    Result<Geometry> layOut(Graph graph) {
        const auto promise = std::make_shared<QPromise<Result<Geometry>>>();
        promise->start();
        const std::stop_callback onStop(stop_.get_token(), [&] { promise->finish(); });
        QMetaObject::invokeMethod(this, [this, promise, graph = std::move(graph)] {
            graphviz_.layOut(graph, [promise](Result<Geometry> geometry) {
                promise->addResult(std::move(geometry));
                promise->finish();
            });
        });
        return promise->future().results().value(0, Failure{"the export was cancelled"});
    }

    Task<std::optional<Failure>> writePage(HtmlReport report, QString path) {
        co_return co_await inBackground([&]() -> std::optional<Failure> {
            const Result<std::string> page = pageOf(
                report, [this](Graph graph) { return layOut(std::move(graph)); },
                [this](std::size_t sections) {
                    QMetaObject::invokeMethod(this, [this, sections] {
                        if (progress_ && !stop_.stop_requested())
                            progress_->setValue(int(sections));
                    });
                    return !stop_.stop_requested();
                });
            return page ? writeFile(path, *page) : page.failure();
        });
    }

    void write(const HtmlReport &report, const QString &path) {
        stop_ = {};
        // One more than the sections, since the file is written last. The dialog shows only if that takes
        // time.
        progress_ =
            named("htmlProgress", new QProgressDialog(tr("Writing the page…"), tr("Cancel"), 0,
                                                      int(report.sections.size()) + 1, &workbench_.frame()));
        progress_->setWindowTitle(tr("Export as HTML"));
        progress_->setMinimumDuration(300);
        progress_->setValue(0);
        connect(progress_, &QProgressDialog::canceled, this, [this] { stop_.request_stop(); });
        task_ = writePage(report, path);
        task_.start([this, path](const std::optional<Failure> &failure) {
            delete progress_;
            workbench_.showStatus(failure ? QString() : tr("Wrote %1").arg(path));
            if (failure && !stop_.stop_requested())
                workbench_.showError(QString::fromStdString(failure->message));
            updateActions();
        });
        updateActions();
    }

    Workbench &workbench_;
    QAction *steps_ = nullptr;
    QAction *tour_ = nullptr;
    QPointer<QProgressDialog> progress_;
    QueryWorker graphviz_;
    std::stop_source stop_;
    Task<std::optional<Failure>> task_;
};

} // namespace

void addHtmlExport(Workbench &workbench) {
    new HtmlExport(workbench);
}

} // namespace irscope
