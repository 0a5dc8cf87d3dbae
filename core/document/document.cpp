#include "document/document.h"

#include "document/files.h"
#include "pipeline/edit.h"
#include "pipeline/stages.h"
#include "pipeline/text.h"

#include <QEventLoop>
#include <QFileInfo>

namespace irscope {

class Document::Edit : public QUndoCommand {
public:
    Edit(const QString &description, Document &document, Settings other)
        : QUndoCommand(description), document_(document), other_(std::move(other)) {}

    void undo() override { redo(); }
    void redo() override {
        std::swap(document_.settings_, other_);
        document_.wishes_ = {};
        emit document_.settingsChanged();
        document_.start();
    }

private:
    Document &document_;
    Settings other_;
};

Document::Document() {
    // Editors and compilers write a file in several goes.
    settling_.setSingleShot(true);
    settling_.setInterval(150);
    connect(&settling_, &QTimer::timeout, this, &Document::fileTouched);
}

Document::~Document() = default;

void Document::open(Input input, Settings settings, Wishes wishes) {
    run_.reset();
    input_ = std::move(input);
    settings_ = std::move(settings);
    settings_.pipeline.language = input_.language();
    wishes_ = std::move(wishes);
    compiledKey_.clear();
    undo_.clear();
    if (watcher_)
        watch();
    emit opened();
    emit settingsChanged();
}

std::vector<std::string> Document::compileKey() const {
    std::vector<std::string> key = {settings_.target, settings_.cpu, settings_.vulkanVersion,
                                    optimisationLevel(settings_.pipeline.source)};
    key.insert(key.end(), settings_.compilerFlags.begin(), settings_.compilerFlags.end());
    return key;
}

RunRequest Document::request() const {
    const bool isCompiled = input_.isSource() && compiledKey_ == compileKey();
    return {isCompiled ? Input{input_.name, input_.path, Input::Format::Ir, compiled_} : input_, settings_,
            wishes_.disabled};
}

QString Document::whyNotLive() const {
    return input_.isLog()
               ? tr("This is a log of another compiler's run. Open the module itself to run its passes.")
               : QString();
}

void Document::start() {
    if (!isOpen())
        return;
    refusal_.reset();
    run_ = std::make_unique<Run>(request(), limits);
    connect(run_.get(), &Run::compiled, this, [this](const std::string &module) {
        compiled_ = module;
        compiledKey_ = compileKey();
    });
    connect(run_.get(), &Run::opened, this, [this](const Pipeline &pipeline) {
        wishes_.disabled.clear();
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
    const std::vector<StepIndex> wanted = std::exchange(wishes_.skipped, {});
    if (wanted.empty() || run_->wasCancelled() ||
        (run_->failure() && std::ranges::max(wanted) > trace.latest())) {
        emit finished();
        return;
    }
    for (const StepIndex step : wanted) {
        if (step == StepIndex::Input || step > trace.latest())
            refusal_ = noSuchStep(step, trace.latest());
        else if (const std::string why =
                     whyNotSkippable(trace[step].start.gate, trace[trace[step].start.pass]);
                 !why.empty())
            refusal_ = {"cannot skip step " + std::to_string(number(step)) + ": " + why};
        else
            settings_.skips.push_back(trace.keyOf(step));
    }
    emit settingsChanged();
    if (refusal_)
        emit finished();
    else
        start();
}

std::optional<Failure> Document::failure() const {
    return refusal_ || !run_ ? refusal_ : run_->failure();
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
    // A move that leads nowhere still leaves its traces in the tree.
    Settings apartFromPipeline = changed;
    apartFromPipeline.pipeline = settings_.pipeline;
    if (apartFromPipeline != settings_ || !looksTheSame(changed.pipeline, settings_.pipeline))
        undo_.push(new Edit(description, *this, std::move(changed)));
}

void Document::setPipelineText(const std::string &text) {
    edit(tr("Change the pipeline"), [&](Settings &settings) {
        const Stage stage = sourceStage(settings.pipeline);
        const auto isOfStage = [&](const StepKey &skip) {
            const PassNode *node = findNode(settings.pipeline, skip.node);
            return !node || node->stage == stage;
        };
        std::erase_if(settings.skips, isOfStage);
        if (text != settings.pipeline.source || !isUnedited(settings.pipeline))
            closeStages(settings, stage, stage);
        settings.pipeline.source = text;
    });
}

void Document::setTarget(const std::string &target) {
    edit(tr("Change the target"), [&](Settings &settings) {
        const std::string old = std::exchange(settings.target, target);
        Pipeline &pipeline = settings.pipeline;
        if (old == target || pipeline.language == Language::Spirv)
            return;
        if (!old.empty()) { // They were that target's.
            settings.cpu.clear();
            settings.features.clear();
        }
        closeStages(settings, Stage::Lower, isGpuTarget(target) ? Stage::Repair : Stage::OptimiseSpirv);
        // Targets add passes of their own to a preset.
        if (!isUnedited(pipeline) || !settings.skips.empty())
            return;
        closeStages(settings, Stage::Optimise, Stage::Optimise);
        if (pipeline.source == defaultPasses(Language::Llvm, old))
            pipeline.source = defaultPasses(Language::Llvm, target);
    });
}

void Document::setVulkanVersion(const std::string &version) {
    edit(tr("Change the Vulkan version"), [&](Settings &settings) { settings.vulkanVersion = version; });
}

void Document::setSpirvPasses(const std::string &flags) {
    if (input_.language() == Language::Spirv) {
        setPipelineText(flags);
        return;
    }
    edit(tr("Change the SPIR-V passes"), [&](Settings &settings) {
        closeStages(settings, Stage::OptimiseSpirv, Stage::OptimiseSpirv);
        settings.spirvPasses = flags;
    });
}

std::optional<Failure> Document::toggleSkip(const Trace &trace, StepIndex step) {
    if (step == StepIndex::Input)
        return Failure{"the input is not a step that can be skipped"};
    const StepKey key = trace.keyOf(step);
    if (const std::string why = whyNotSkippable(trace[step].start.gate, key.pass); !why.empty())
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
    RunRequest wanted = request();
    wanted.exportFormat = format;
    wanted.exportStep = step;
    wanted.exportKernel = kernel;
    return std::make_unique<Run>(std::move(wanted), limits);
}

void Document::reload() {
    if (!input_.path.empty()) {
        Result<Input> fresh = readInput(QString::fromStdString(input_.path));
        if (!fresh) {
            refusal_ = fresh.failure();
            emit finished();
            return;
        }
        input_.bytes = std::move(fresh->bytes);
    }
    compiledKey_.clear();
    start();
}

void Document::watch() {
    watcher_ = std::make_unique<QFileSystemWatcher>();
    const QFileInfo file(QString::fromStdString(input_.path));
    if (input_.path.empty())
        return;
    // The folder too: saving by rename takes the watched file away.
    watcher_->addPaths({file.filePath(), file.path()});
    connect(watcher_.get(), &QFileSystemWatcher::fileChanged, &settling_, qOverload<>(&QTimer::start));
    connect(watcher_.get(), &QFileSystemWatcher::directoryChanged, this, [this] {
        if (watcher_->files().isEmpty())
            settling_.start();
    });
}

void Document::fileTouched() {
    const QString path = QString::fromStdString(input_.path);
    const Result<Input> fresh = readInput(path);
    if (!fresh)
        return;
    watch();
    if (fresh->bytes != input_.bytes)
        reload();
}

} // namespace irscope
