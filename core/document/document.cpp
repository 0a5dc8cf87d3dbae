#include "document/document.h"

#include "client/background.h"
#include "client/checkpoint_store.h"
#include "document/changes.h"
#include "document/file_watch.h"
#include "document/files.h"
#include "document/function_edit.h"
#include "document/notebook.h"
#include "document/opt_arguments.h"
#include "io/paths.h"
#include "pipeline/edit.h"
#include "pipeline/stages.h"

#include <QEventLoop>
#include <QFileInfo>

namespace irscope {

constexpr int maxUndoSteps = 200;

class Document::Edit : public QUndoCommand {
public:
    Edit(const QString &description, Document &document, Settings other)
        : QUndoCommand(description), document_(document), other_(std::move(other)) {}

    void undo() override { redo(); }
    void redo() override {
        std::swap(document_.settings_, other_);
        document_.pendingOptions_ = {};
        emit document_.settingsChanged();
        document_.start();
    }

private:
    Document &document_;
    Settings other_;
};

Document::Document()
    : notebook_(std::make_unique<Notebook>(undo_)), checkpoints_(std::make_unique<CheckpointStore>()),
      reading_(std::make_unique<Job<std::optional<Result<Input>>>>()) {
    undo_.setUndoLimit(maxUndoSteps);
    connect(this, &Document::settingsChanged, this, &Document::watchFiles);
}

Document::~Document() = default;

void Document::open(Input input, Settings settings, PendingOptions pendingOptions) {
    reading_->cancel();
    run_.reset();
    input_ = std::make_shared<Input>(std::move(input));
    settings_ = std::move(settings);
    settings_.pipeline.language = input_->language();
    pendingOptions_ = std::move(pendingOptions);
    compiledKey_.clear();
    isolatedKey_.clear();
    editFiles_.clear();
    savedTextHash_.reset();
    conflict_.reset();
    undo_.clear();
    notebook_->reset({});
    checkpoints_->clear();
    emit opened();
    emit settingsChanged();
}

std::vector<std::string> Document::isolationKey() const {
    std::vector<std::string> key = input_->isSource() ? compileKeyOf(settings_) : std::vector<std::string>();
    key.push_back(settings_.isolation.function);
    return key;
}

void Document::setCompiled(std::string module) {
    compiled_ = asInput(std::move(module));
    compiledKey_ = cacheKeyOf(*input_, settings_);
}

const std::string *Document::compiled() const {
    return input_->isSource() && cacheKeyMatches(compiledKey_, settings_) ? &compiled_->bytes : nullptr;
}

std::shared_ptr<const Input> Document::asInput(std::string module) const {
    return std::make_shared<Input>(
        Input{input_->name, input_->path, Input::Format::Ir, std::move(module), {}, input_->confined});
}

std::pair<RunRequest, std::shared_ptr<const Input>> Document::requestAndInput() const {
    RunRequest wanted{{}, settings_, pendingOptions_.disabled};
    if (isolatedKey_ != isolationKey())
        return {std::move(wanted), compiled() ? compiled_ : input_};
    wanted.settings.isolation = {};
    return {std::move(wanted), isolated_};
}

RunRequest Document::request() const {
    auto [wanted, input] = requestAndInput();
    wanted.input = *input;
    return std::move(wanted);
}

QString Document::whyNot(Capability capability) const {
    return QString::fromUtf8(input_->capabilities()(capability));
}

void Document::start() {
    if (!isOpen())
        return;
    inputError_.reset();
    auto [wanted, input] = requestAndInput();
    bool compiles = input->isSource();
    wanted.checkpointMilliseconds = static_cast<std::uint32_t>(checkpointSeconds * 1000);
    run_.reset();
    const std::optional<ResumePoint> resumePoint =
        pendingOptions_.disabled.empty() ? checkpoints_->resumePointFor(settings_) : std::nullopt;
    run_ = std::make_unique<Run>(std::move(wanted), limits, resumePoint ? &*resumePoint : nullptr,
                                 std::move(input));
    std::optional<Settings> built;
    if (run_->resumedAfter() != StepIndex::Input)
        built = checkpoints_->builtFrom(resumePoint->from);
    run_->keepCheckpoint = [this, built](Checkpoint checkpoint) {
        checkpoints_->add(std::move(checkpoint), settings_, built.value_or(settings_));
    };
    // `compiled` is emitted first for the compiled source, then for the module of an isolated function.
    connect(run_.get(), &Run::compiled, this, [this, compiles](const std::string &module) mutable {
        if (std::exchange(compiles, false)) {
            setCompiled(module);
        } else {
            isolated_ = asInput(module);
            isolatedKey_ = isolationKey();
        }
    });
    connect(run_.get(), &Run::pipelineExpanded, this, [this](const Pipeline &pipeline) {
        pendingOptions_.disabled.clear();
        if (std::exchange(settings_.pipeline, pipeline) != pipeline)
            emit settingsChanged();
    });
    connect(run_.get(), &Run::progressed, this, &Document::progressed);
    // Queued, since it may replace the run that is sending the signal.
    connect(run_.get(), &Run::finished, run_.get(), [this] { runEnded(); }, Qt::QueuedConnection);
    emit runStarted();
}

void Document::runEnded() {
    const Trace &trace = *run_->trace();
    // A checkpoint can be killed after it accepted the request, for example if memory runs out. Start again.
    if (run_->failure() && !run_->wasCancelled() && run_->resumedAfter() != StepIndex::Input &&
        run_->resumedAfter() == trace.latest()) {
        checkpoints_->clear();
        start();
        return;
    }
    const StepIndex needed = !pendingOptions_.skipped.empty() ? std::ranges::max(pendingOptions_.skipped)
                             : hasPendingOptions()            ? pendingOptions_.edits.front().after
                                                              : StepIndex::Input;
    inputError_ = failureOfEditFile();
    const bool fellShort = run_->failure() && (needed > trace.latest() || !trace.hasInput());
    if (hasPendingOptions() && !inputError_ && !run_->wasCancelled() && !fellShort) {
        if (!pendingOptions_.skipped.empty())
            resolveSkips(trace);
        else
            resolveEdit(trace);
        emit settingsChanged();
        if (!inputError_) {
            start();
            return;
        }
    }
    pendingOptions_.skipped.clear();
    pendingOptions_.edits.clear();
    emit finished();
}

void Document::resolveSkips(const Trace &trace) {
    for (const StepIndex step : std::exchange(pendingOptions_.skipped, {})) {
        if (step == StepIndex::Input || step > trace.latest())
            inputError_ = noSuchStep(step, trace.latest());
        else if (const std::string why =
                     whyNotSkippable(trace[step].start.runReason, trace[trace[step].start.pass]);
                 !why.empty())
            inputError_ = {"cannot skip step " + std::to_string(number(step)) + ": " + why};
        else
            settings_.skips.push_back(trace.keyOf(step));
    }
}

void Document::resolveEdit(const Trace &trace) {
    PendingOptions::Edit option = std::move(pendingOptions_.edits.front());
    pendingOptions_.edits.erase(pendingOptions_.edits.begin());
    const Result<FunctionEdit> edit =
        option.after > trace.latest()
            ? noSuchStep(option.after, trace.latest())
            : editFrom(std::move(option.text), trace, settings_.pipeline, option.after);
    if (!edit) {
        inputError_ = {option.file + ": cannot edit after step " + std::to_string(number(option.after)) +
                       ": " + edit.failure().message};
        return;
    }
    putEdit(settings_, *edit);
    editFiles_.emplace_back(*edit, option.file);
}

std::optional<Failure> Document::failureOfEditFile() const {
    const Trace &trace = *run_->trace();
    const std::optional<Failure> &failure = run_->failure();
    if (failure && !run_->wasCancelled() && trace[trace.latest()].failed)
        for (const auto &[edit, file] : editFiles_)
            if (std::ranges::count(settings_.edits, edit) > 0 && findEditStep(trace, edit) == trace.latest())
                return inFile(*failure, file);
    return std::nullopt;
}

std::optional<Failure> Document::failure() const {
    return inputError_ || !run_ ? inputError_ : run_->failure();
}

void Document::wait() {
    QEventLoop loop;
    connect(this, &Document::finished, &loop, &QEventLoop::quit);
    if (isBusy())
        loop.exec();
}

void Document::edit(const QString &description, const std::function<void(Settings &)> &change) {
    Settings changed = settings_;
    change(changed);
    // Compare the pipeline by structure: moving a pass to where it already is still changes its node.
    Settings apartFromPipeline = changed;
    apartFromPipeline.pipeline = settings_.pipeline;
    if (apartFromPipeline != settings_ || !hasSameStructure(changed.pipeline, settings_.pipeline))
        undo_.push(new Edit(description, *this, std::move(changed)));
}

void Document::setPipelineText(const std::string &text) {
    edit(tr("Change the pipeline"), [&](Settings &settings) {
        if (input_->language() != Language::Llvm || !applyOptCommand(settings, text))
            changePipelineText(settings, text);
    });
}

void Document::setTarget(const std::string &target) {
    edit(tr("Change the target"), [&](Settings &settings) { changeTarget(settings, {target}); });
}

void Document::setSpirvPasses(const std::string &flags) {
    if (input_->language() == Language::Spirv) {
        setPipelineText(flags);
        return;
    }
    edit(tr("Change the SPIR-V passes"), [&](Settings &settings) {
        resetStages(settings, Stage::OptimiseSpirv, Stage::OptimiseSpirv);
        settings.spirvPasses = flags;
    });
}

std::optional<Failure> Document::toggleSkip(const Trace &trace, StepIndex step) {
    if (step == StepIndex::Input)
        return Failure{"the input is not a step that can be skipped"};
    const StepKey key = trace.keyOf(step);
    if (const std::string why = whyNotSkippable(trace[step].start.runReason, key.pass); !why.empty())
        return Failure{why};
    const bool skipped = std::ranges::count(settings_.skips, key) > 0;
    edit((skipped ? tr("Run %1 again") : tr("Skip %1")).arg(QString::fromStdString(key.pass)),
         [&](Settings &settings) {
             if (std::erase(settings.skips, key) == 0)
                 settings.skips.push_back(key);
         });
    return std::nullopt;
}

std::unique_ptr<Run> Document::exportAt(StepIndex step, ExportFormat format,
                                        const std::string &kernel) const {
    auto [wanted, input] = requestAndInput();
    wanted.exportFormat = format;
    wanted.exportStep = step;
    wanted.exportKernel = kernel;
    return std::make_unique<Run>(std::move(wanted), limits, nullptr, std::move(input));
}

void Document::reload() {
    // Without a path there is nothing new to compile, and a document's module may be irreplaceable.
    if (input_->path.empty())
        rerunFromInput();
    else
        readFile(false);
}

bool Document::isReloading() const {
    return reading_->isRunning();
}

void Document::readFile(bool onlyIfChanged) {
    const QString path = QString::fromStdString(input_->path);
    const auto read = [path, onlyIfChanged, old = input_]() -> std::optional<Result<Input>> {
        Result<Input> fresh = readInput(path);
        if (onlyIfChanged && fresh && !fresh->isLog() && fresh->bytes == old->bytes)
            return std::nullopt;
        return fresh;
    };
    reading_->start(inBackground(read, poolForReading(path)), [this](std::optional<Result<Input>> fresh) {
        if (fresh)
            replaceInput(std::move(*fresh));
    });
}

void Document::replaceInput(Result<Input> fresh) {
    if (keepsUnsavedText(fresh))
        return;
    if (!fresh) {
        inputError_ = fresh.failure();
        emit finished();
        return;
    }
    // The file may have become a log, or stopped being one. A log ignores the settings, so they are kept.
    const bool isOtherKind = input_->isLog() != fresh->isLog();
    fresh->name = input_->name;
    if (!isOtherKind)
        fresh->format = input_->format;
    input_ = std::make_shared<Input>(std::move(*fresh));
    emit inputReloaded();
    if (isOtherKind) {
        // A file that was a log when it was opened has had no pipeline of its own language yet.
        if (Pipeline &pipeline = settings_.pipeline; !pipeline.expanded && !input_->isLog()) {
            if (pipeline.source == defaultPasses(pipeline.language, settings_.target))
                pipeline.source = defaultPasses(input_->language(), settings_.target);
            pipeline.language = input_->language();
        }
        emit settingsChanged();
    }
    compiledKey_.clear();
    rerunFromInput();
}

void Document::rerunFromInput() {
    isolatedKey_.clear();
    checkpoints_->clear();
    start();
}

void Document::endConfinement() {
    for (std::shared_ptr<const Input> *input : {&input_, &compiled_, &isolated_})
        if (*input) {
            Input free = **input;
            free.confined = false;
            *input = std::make_shared<Input>(std::move(free));
        }
    start();
}

void Document::watch() {
    watch_ = std::make_unique<FileWatch>([this, wasMissing = false](const QString &path) mutable {
        // Ignore a missing plugin: a linker deletes it before it writes the new one.
        const bool isMissing = !QFileInfo::exists(pathForQt(path));
        const bool isInput = path.toStdString() == input_->path;
        if (isInput && std::exchange(wasMissing, isMissing) && !isMissing) {
            reload();
        } else if (isInput && !isMissing) {
            readFile(!inputError_ && !isReloading());
        } else if (!isMissing) {
            checkpoints_->clear();
            start();
            emit pluginRebuilt(path);
        } else if (isInput && run_ && !isBusy()) {
            emit finished(); // The window then says that the file is gone, as at the end of any run.
        }
    });
    watchFiles();
}

void Document::watchFiles() {
    if (!watch_)
        return;
    QStringList paths;
    if (!input_->path.empty())
        paths << QString::fromStdString(input_->path);
    for (const std::string &plugin : settings_.plugins)
        paths << QString::fromStdString(plugin);
    watch_->setFiles(paths);
}

} // namespace irscope
