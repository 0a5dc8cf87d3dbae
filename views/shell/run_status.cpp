#include "views/shell/run_status.h"

#include "demangle/readable_names.h"
#include "io/paths.h"
#include "render/theme.h"
#include "views/shell/banner.h"
#include "views/shell/source_buffer.h"
#include "views/widgets/icons.h"
#include "views/widgets/widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace irscope {
namespace {

bool skipsOptnone(const Trace &trace) {
    for (StepIndex index{1}; index <= trace.latest(); index = next(index))
        if (trace[index].start.runReason == RunReason::SkippedOptnone)
            return true;
    return false;
}

/// Returns a warning if the input file no longer exists, else an empty string.
QString noticeOfDeletion(const Input &input) {
    const QString path = QString::fromStdString(input.path);
    return path.isEmpty() || QFileInfo::exists(pathForQt(path))
               ? QString()
               : QObject::tr("%1 was deleted or moved. Its last version is shown until the file is back.")
                     .arg(path);
}

} // namespace

RunStatus::RunStatus(Document &document, Selection &selection, const SourceBuffer &source, Banner &banner)
    : document_(document), selection_(selection), source_(source), banner_(banner),
      text_(named("activity", plainLabel())), bar_(new QProgressBar),
      cancel_(new QAction(icon("stop"), tr("Cancel"), this)), cancelButton_(buttonFor(cancel_)) {
    text_->setForegroundRole(QPalette::PlaceholderText);
    text_->setIndent(10);
    bar_->setFixedSize(80, 8);
    bar_->setTextVisible(false);
    cancel_->setObjectName("cancel");
    cancel_->setToolTip(tr("Stop the run; the steps so far stay"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    hbox({{text_, 1}, bar_, cancelButton_}, this)->setContentsMargins({});
    delay_.setSingleShot(true);
    delay_.setInterval(300);
    connect(&delay_, &QTimer::timeout, this, &RunStatus::showProgress);

    connect(cancel_, &QAction::triggered, this, [this] {
        if (Run *run = busyRun())
            run->cancel();
    });
    connect(&document, &Document::opened, this, [this] {
        expectedSteps_ = 0;
        text_->clear();
    });
    connect(&document, &Document::runStarted, this, [this] {
        // A warning that came and went with each key would move the editor up and down.
        showsWarnings_ &= source_.isTypedRun();
        if (!showsWarnings_)
            banner_.hide();
    });
    connect(&document, &Document::runStarted, &delay_, qOverload<>(&QTimer::start));
    connect(&document, &Document::progressed, this, &RunStatus::showProgress);
    connect(&document, &Document::finished, this, &RunStatus::showEnd);
    showProgress();
}

void RunStatus::follow(Run &run) {
    export_ = &run;
    connect(&run, &Run::progressed, this, &RunStatus::showProgress);
    connect(&run, &Run::finished, this, &RunStatus::showProgress);
    showProgress();
}

Run *RunStatus::busyRun() const {
    if (export_ && export_->isRunning())
        return export_;
    return document_.run() && document_.run()->isRunning() ? document_.run() : nullptr;
}

void RunStatus::showProgress() {
    const Run *run = busyRun();
    if (run && run != export_ && delay_.isActive())
        return;
    bar_->setVisible(run);
    cancelButton_->setVisible(run);
    if (const record::Progress read = run ? run->progress() : record::Progress(); read.total != 0) {
        constexpr int parts = 1000;
        bar_->setRange(0, parts);
        bar_->setValue(int(read.done * parts / read.total));
        text_->setText(tr("Reading the log: %1 of %2")
                           .arg(locale().formattedDataSize(qint64(read.done)),
                                locale().formattedDataSize(qint64(read.total))));
    } else if (run) {
        // The previous run's step count is the best estimate for this run.
        bar_->setRange(0, expectedSteps_);
        bar_->setValue(std::min(int(number(run->trace()->latest())), expectedSteps_));
        text_->setText((run == export_ ? tr("Exporting, %1") : QStringLiteral("%1"))
                           .arg(displayName(readableName(run->activity()))));
    } else if (source_.showsFailure()) {
        text_->setText(tr("The text has errors"));
    } else {
        const Run *last = document_.run();
        text_->setText(!last ? QString()
                             : (last->failure()                ? tr("Stopped at step %L1")
                                : number(last->reached()) == 1 ? tr("%L1 step")
                                                               : tr("%L1 steps"))
                                   .arg(number(last->reached())));
    }
}

void RunStatus::showEnd() {
    showProgress();
    if (source_.showsFailure())
        return;
    if (std::exchange(showsWarnings_, false))
        banner_.hide();
    const Run &run = *document_.run();
    const StepIndex last = run.trace()->latest();
    const QString deletion = noticeOfDeletion(document_.input());
    if (const std::optional<Failure> failure = document_.failure()) {
        Banner::Button remedy;
        if (run.wasCancelled())
            remedy = {tr("Run again"), [this] { document_.start(); }};
        else if ((*run.trace())[last].failed)
            remedy = {tr("Go to the step"), [this, last] { selection_.reveal(last); }};
        const bool showsOld = !selection_.isCurrent() && selection_.trace().hasInput();
        banner_.showMessage(run.wasCancelled() ? Banner::Kind::Warning : Banner::Kind::Error,
                            QString::fromStdString(failure->message) +
                                (showsOld ? tr("\nThe last good run stays on show.") : QString()) +
                                (deletion.isEmpty() ? QString() : '\n' + deletion),
                            remedy);
        return;
    }
    expectedSteps_ = int(number(last));
    QStringList warnings;
    if (!deletion.isEmpty())
        warnings << deletion;
    for (const std::string &warning : run.warnings())
        warnings << QString::fromStdString(warning);
    if (const std::optional<std::string> warning = document_.moduleWarningFor(document_.settings()))
        warnings << QString::fromStdString(*warning);
    Banner::Button remedy;
    if (skipsOptnone(*run.trace())) {
        warnings << tr("passes skip the functions that are marked optnone, as clang marks all at -O0.");
        remedy = {tr("Strip optnone"), [this] {
                      document_.edit(tr("Strip optnone"),
                                     [](Settings &settings) { settings.stripOptnone = true; });
                  }};
    }
    showsWarnings_ = !warnings.isEmpty();
    if (showsWarnings_)
        banner_.showMessage(Banner::Kind::Warning, warnings.join('\n'), remedy);
}

} // namespace irscope
