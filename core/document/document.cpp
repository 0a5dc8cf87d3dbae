#include "document/document.h"

#include "client/background.h"
#include "client/checkpoint_store.h"
#include "document/changes.h"
#include "document/file_watch.h"
#include "document/function_edit.h"
#include "document/module_cache.h"
#include "document/notebook.h"
#include "document/opt_arguments.h"
#include "document/refusals.h"
#include "pipeline/edit.h"
#include "pipeline/stages.h"

#include <QEventLoop>

namespace irscope {

constexpr int maxUndoSteps = 200;

class Document::Edit : public QUndoCommand {
public:
    Edit(const QString &description, Document &document, Settings other)
        : QUndoCommand(description), document_(document), other_(std::move(other)) {}

    void undo() override { redo(); }
    void redo() override {
        // A shader stage keeps its current text: undo does not take back a reload of its file.
        for (Input &shader : other_.shaders)
            for (const Input &current : document_.settings_.shaders)
                if (!shader.path.empty() && shader.path == current.path)
                    shader.bytes = current.bytes;
        std::swap(document_.settings_, other_);
        document_.pendingOptions_ = {.function = document_.pendingOptions_.function};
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
    for (const auto signal : {&Document::settingsChanged, &Document::dependenciesChanged})
        connect(this, signal, this, &Document::watchFiles);
}

Document::~Document() = default;

void Document::open(Input input, Settings settings, PendingOptions pendingOptions) {
    reading_->cancel();
    run_.reset();
    std::string module = std::exchange(input.compiled, {});
    input_ = std::make_shared<Input>(std::move(input));
    settings_ = std::move(settings);
    settings_.pipeline.language = input_->language();
    pendingOptions_ = std::move(pendingOptions);
    compiled_ = module.empty() ? CachedModule() : withModule(std::move(module));
    compiled_.isSaved = compiled_.input != nullptr;
    isolated_ = beforeTyping_ = {};
    host_ = {};
    modules_ = {};
    driverJobs_ = {};
    dependencies_.clear();
    isInputMissing_ = false;
    editFiles_.clear();
    savedTextHash_.reset();
    conflict_.reset();
    undo_.clear();
    notebook_->reset({});
    checkpoints_->clear();
    emit opened();
    emit settingsChanged();
    emit hostChanged();
    emit modulesChanged();
}

Document::CachedModule Document::withModule(std::string module) const {
    Input input{input_->name, input_->path, Input::Format::Ir, {}, {}, input_->confined};
    const bool isCompiled = hasCompiledModule(*input_, settings_);
    if (isCompiled)
        input = *input_;
    (isCompiled ? input.compiled : input.bytes) = std::move(module);
    return {std::make_shared<Input>(std::move(input)), settings_};
}

bool Document::fits(const CachedModule &cached, const Settings &settings) const {
    return cached.input &&
           (cached.isSaved ? savedModuleFits : moduleFits)(*input_, cached.settings, settings);
}

const std::shared_ptr<const Input> &Document::cachedInputFor(const Settings &settings) const {
    return fits(compiled_, settings) ? compiled_.input : input_;
}

std::pair<RunRequest, std::shared_ptr<const Input>> Document::requestAndInput() const {
    RunRequest wanted{{}, settings_, pendingOptions_.disabled};
    wanted.tracksLocations = tracksLocations;
    wanted.wantsAllRemarks = wantsAllRemarks;
    wanted.driverJobs = driverJobs_;
    wanted.wantedFunction =
        pendingOptions_.function.empty() ? settings_.isolation.function : pendingOptions_.function;
    if (isolated_.settings.isolation != settings_.isolation || !fits(isolated_, settings_))
        return {std::move(wanted), cachedInputFor(settings_)};
    wanted.settings.isolation = {};
    return {std::move(wanted), isolated_.input};
}

Settings Document::settingsInUse() const {
    Settings inUse = settings_;
    if (inUse.spirvTools.empty())
        inUse.spirvTools = host_.spirvToolsFolder;
    return inUse;
}

RunRequest Document::request() const {
    auto [wanted, input] = requestAndInput();
    wanted.input = *input;
    return std::move(wanted);
}

std::optional<std::string> Document::moduleWarningFor(const Settings &settings) const {
    return savedModuleWarning(inputFor(settings), compiled_.settings, settings);
}

Capabilities Document::capabilities() const {
    return input_->isSource() ? capabilitiesOf(host_.kind) : input_->capabilities();
}

QString Document::whyNot(Capability capability) const {
    return QString::fromUtf8(capabilities()(capability));
}

void Document::start() {
    if (!isOpen())
        return;
    inputError_.reset();
    auto [wanted, input] = requestAndInput();
    const bool compiles = hasCompiledModule(*input, settings_) && input->compiled.empty();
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
    connectCompilerSignals(compiles);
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

void Document::connectCompilerSignals(bool compiles) {
    connect(run_.get(), &Run::hostKnown, this, [this] {
        const HostKind before = std::exchange(host_, run_->host()).kind;
        emit hostChanged();
        if (capabilitiesOf(before) != capabilitiesOf(host_.kind))
            emit settingsChanged();
    });
    connect(run_.get(), &Run::modulesListed, this, [this] {
        const auto &[all, chosen] = run_->modules();
        modules_ = {all, chosen.empty() ? modules_.chosen : chosen};
        // A number or a function could mean another module in a later run, so the name is kept.
        if (!chosen.empty() && std::exchange(settings_.module, chosen) != chosen)
            emit settingsChanged();
        emit modulesChanged();
    });
    connect(run_.get(), &Run::dependenciesFound, this, [this](const std::vector<std::string> &files) {
        dependencies_ = files;
        std::erase(dependencies_, input_->path);
        emit dependenciesChanged();
    });
    connect(run_.get(), &Run::driverAnswered, this,
            [this](const record::DriverJobs &jobs) { driverJobs_ = jobs; });
    // `compiled` is emitted first for the compiled source, then for the module of an isolated function.
    connect(run_.get(), &Run::compiled, this, [this, compiles](const std::string &module) mutable {
        if (!std::exchange(compiles, false)) {
            if (!settings_.isolation.function.empty())
                isolated_ = withModule(module);
            return;
        }
        compiled_ = withModule(module);
        if (run_->modules().all.empty() && !std::exchange(modules_, {}).all.empty())
            emit modulesChanged();
    });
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
    // A change of the source or the flags can remove the module that an earlier run chose.
    if (run_->failure() && !modules_.chosen.empty() && settings_.module == modules_.chosen &&
        run_->failure()->message.find("has no module '" + settings_.module + '\'') != std::string::npos) {
        modules_.chosen.clear();
        changeModule(settings_, "");
        emit settingsChanged();
        start();
        return;
    }
    const StepIndex needed = !pendingOptions_.skipped.empty() ? std::ranges::max(pendingOptions_.skipped)
                             : hasPendingOptions()            ? pendingOptions_.edits.front().after
                                                              : StepIndex::Input;
    inputError_ =
        input_->isSource() ? refusalOfRun(capabilities(), settings_, pendingOptions_) : std::nullopt;
    if (!inputError_)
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
    followCommand(*input_, settings_, changed);
    // Another compiler's capabilities are not known until it runs.
    const Capabilities allowed =
        input_->isSource() && changed.compiler != settings_.compiler ? allCapabilities : capabilities();
    if (const std::string_view reason = whyNotChange(allowed, settings_, changed); !reason.empty()) {
        emit editRefused(QString::fromUtf8(reason));
        return;
    }
    // Compare the pipeline by structure: moving a pass to where it already is still changes its node.
    Settings apartFromPipeline = changed;
    apartFromPipeline.pipeline = settings_.pipeline;
    if (apartFromPipeline != settings_ || !hasSameStructure(changed.pipeline, settings_.pipeline))
        undo_.push(new Edit(description, *this, std::move(changed)));
}

void Document::setModule(const std::string &name) {
    edit(tr("Change the module"), [&](Settings &settings) { changeModule(settings, name); });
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

void Document::setLlvmPasses(const std::string &text) {
    edit(tr("Change the LLVM passes"), [&](Settings &settings) {
        resetStages(settings, Stage::Optimise, Stage::Optimise);
        settings.llvmPasses = text;
    });
}

std::optional<Failure> Document::toggleSkip(const Trace &trace, StepIndex step) {
    if (const std::string_view why = capabilities()(Capability::Skip); !why.empty())
        return Failure{std::string(why)};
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

void Document::endConfinement() {
    for (std::shared_ptr<const Input> *input :
         {&input_, &compiled_.input, &isolated_.input, &beforeTyping_.input})
        if (*input) {
            Input free = **input;
            free.confined = false;
            *input = std::make_shared<Input>(std::move(free));
        }
    driverJobs_ = {};
    start();
}

} // namespace irscope
