#include "client/run.h"

#include "base/encoding.h"
#include "base/overloaded.h"
#include "client/background.h"
#include "client/checkpoint_store.h"
#include "client/refused_reads.h"
#include "client/worker.h"
#include "io/paths.h"
#include "io/temporary.h"

#include <QEventLoop>
#include <QPointer>
#include <QStandardPaths>

#include <filesystem>
#include <unistd.h>

namespace irscope {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds progressInterval{50};
constexpr std::chrono::milliseconds longestProgressInterval{1000};

std::string describeLatestStep(const Trace &trace, const char *lead) {
    const StepStart &step = trace[trace.latest()].start;
    return "step " + std::to_string(number(trace.latest())) + lead + trace[step.pass] + " on " +
           describeUnit(step, trace);
}

/// Wraps `trace` so that it is deleted on another thread: freeing a large trace can take most of a second.
std::shared_ptr<Trace> freedInBackground(Trace *trace) {
    return {trace, [](const Trace *done) { inBackground([done] { delete done; }); }};
}

/// Makes the folder in TMPDIR, or else in the user's cache folder. Returns its path; empty if both fail.
std::string makeFolder(std::optional<QTemporaryDir> &folder) {
    if (!folder.emplace(temporaryTemplate("compiler")).isValid()) {
        const QString cache =
            QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/irscope";
        QDir().mkpath(cache);
        folder.emplace(cache + "/compiler-XXXXXX");
    }
    return folder->path().toStdString();
}

/// Qt cannot remove a file whose name is not UTF-8.
void removeFolder(std::optional<QTemporaryDir> &folder) {
    if (std::error_code error; folder && folder->isValid())
        std::filesystem::remove_all(folder->path().toStdString(), error);
    folder.reset();
}

std::vector<std::string> escaped(std::vector<std::string> texts) {
    for (std::string &text : texts)
        text = escapeNonUtf8(text).toStdString();
    return texts;
}

} // namespace

std::uint64_t Limits::memoryBytes() const {
    const auto machine = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGE_SIZE);
    return megabytes != 0 ? std::min(megabytes, UINT64_MAX >> 21) << 20 : machine / 2;
}

std::string describeUnit(const StepStart &step, const Trace &trace) {
    if (step.kernel == TextId::Empty)
        return trace[step.unit];
    return "the module of " + trace[step.kernel];
}

Run::Run(RunRequest request, Limits limits, const ResumePoint *resumePoint,
         std::shared_ptr<const Input> input)
    : maxSteps_(limits.steps) {
    const Input &given = input ? *input : request.input;
    const auto receiver = [this, isConfined = given.confined, format = request.exportFormat](Record &record) {
        if (std::holds_alternative<record::Done>(record))
            encoding::require(format == ExportFormat::None         ? trace_->hasInput()
                              : format == ExportFormat::ModuleList ? !modules_.all.empty()
                                                                   : !exported_.empty(),
                              "the run ended without a result");
        if (auto *failure = std::get_if<Failure>(&record); failure && isConfined)
            explainRefusedRead(*failure);
        receive(record);
    };
    if (resumePoint)
        worker_ = Worker::resume(resumePoint->from.socket, resumePoint->resumeRequest, receiver);
    if (worker_) {
        trace_ = freedInBackground(new Trace(*resumePoint->from.trace));
        resumedAfter_ = trace_->latest();
        warnings_ = resumePoint->from.warnings;
        phase_ = {"running passes"};
    } else {
        trace_ = freedInBackground(new Trace);
        request.memoryLimit = limits.memoryBytes();
        if (given.isSource() || !request.settings.shaders.empty())
            request.scratchFolder = makeFolder(scratch_);
        worker_ = Worker::start(receiver);
        worker_->sendRequest(std::move(request), std::move(input));
    }

    progress_.setSingleShot(true);
    progress_.setInterval(progressInterval);
    connect(&progress_, &QTimer::timeout, this, [this] {
        // Redrawing a huge function is slow, so the interval grows with the time that the slots take.
        constexpr int pausePerWork = 8;
        const QPointer<Run> alive = this;
        const Clock::time_point start = Clock::now();
        emit progressed();
        const auto taken = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start);
        if (alive)
            progress_.setInterval(
                std::clamp(pausePerWork * taken, progressInterval, longestProgressInterval));
    });
    connect(worker_.get(), &Worker::received, this, [this, start = Clock::now(), milestones = 0]() mutable {
        // If the input or the first step was slow to arrive, report it without further delay.
        const int passed = !trace_->hasInput() ? 0 : reached() == StepIndex::Input ? 1 : 2;
        if (std::exchange(milestones, passed) != passed && Clock::now() - start > progressInterval)
            progress_.start(0);
        else if (!progress_.isActive())
            progress_.start();
    });
    connect(worker_.get(), &Worker::ended, this, [this](const QString &how) { finish(how.toStdString()); });
    connect(&deadline_, &QTimer::timeout, this, [this, limits] {
        stop("timed out: it was still running after " + QString::number(limits.seconds).toStdString() +
             " s, the limit that --timeout sets");
    });
    if (limits.seconds > 0)
        deadline_.start(static_cast<int>(std::clamp(limits.seconds * 1000, 1.0, 2e9)));
}

Run::~Run() {
    worker_.reset();
    removeFolder(scratch_);
}

void Run::cancel() {
    if (!running_)
        return;
    cancelled_ = true;
    stop("was cancelled");
}

void Run::stop(const std::string &reason) {
    deadline_.stop();
    stopReason_ = reason;
    worker_->kill();
}

void Run::wait() {
    QEventLoop loop;
    connect(this, &Run::finished, &loop, &QEventLoop::quit);
    if (running_)
        loop.exec();
}

const std::string &Run::exported() const {
    static const std::string nothing;
    return exported_.empty() ? nothing : exported_.front().bytes;
}

std::string Run::activity() const {
    return inStep() ? describeLatestStep(*trace_, ": ") : phase_.activity;
}

std::string Run::describeFailingStep() const {
    return inStep() ? describeLatestStep(*trace_, ": the pass ")
                    : "while " + phase_.activity + ", the worker";
}

void Run::receive(Record &record) {
    if (number(trace_->latest()) > maxSteps_) {
        if (stopReason_.empty())
            stop("was stopped: the run has more than " + std::to_string(maxSteps_) +
                 " steps, the limit that --step-limit sets");
        return;
    }
    if (const auto *output = std::get_if<record::Output>(&record))
        outputRead_ = output->bytesRead;
    if (trace_->append(record))
        return;
    std::visit(
        Overloaded{
            [&](record::Phase &phase) { phase_ = std::move(phase); },
            [&](record::Progress &progress) { read_ = progress; },
            [&](record::Checkpoint &point) {
                if (Descriptor socket = worker_->takeCheckpointSocket(); socket && keepCheckpoint)
                    keepCheckpoint({std::move(socket), freedInBackground(new Trace(*trace_)), warnings_,
                                    point.milliseconds, point.bytes});
            },
            [&](record::Host &host) {
                host_ = {host.kind, escaped(std::move(host.command)),
                         escapeNonUtf8(host.spirvTools).toStdString(),
                         escapeNonUtf8(host.spirvToolsFolder).toStdString(), std::move(host.passes)};
                emit hostKnown();
            },
            [&](record::Modules &modules) {
                modules_ = std::move(modules);
                modules_.chosen = escapeNonUtf8(modules_.chosen).toStdString();
                for (record::CompilerModule &module : modules_.all)
                    module.name = escapeNonUtf8(module.name).toStdString();
                emit modulesListed();
            },
            [&](record::Dependencies &read) { emit dependenciesFound(escaped(std::move(read.files))); },
            [&](record::DriverJobs &jobs) { emit driverAnswered(jobs); },
            [&](record::Compiled &module) { emit compiled(module.module); },
            [&](Pipeline &pipeline) { emit pipelineExpanded(pipeline); },
            [&](record::Warning &warning) { warnings_.push_back(std::move(warning.message)); },
            [&](record::Exported &file) { exported_.push_back(std::move(file)); },
            [&](Failure &failure) { failure_ = std::move(failure); },
            [&](record::Done &) { done_ = true; },
            [](auto &) {},
        },
        record);
}

void Run::finish(const std::string &how) {
    deadline_.stop();
    progress_.stop();
    removeFolder(scratch_);
    cancelled_ &= !done_;
    if (!done_) {
        Record finalOutput = record::Output{worker_->outputFrom(outputRead_)};
        trace_->append(finalOutput);
        if (worker_->sentDamagedData())
            failure_ = {(inStep() ? activity() + ": the worker " : describeFailingStep() + ' ') + how,
                        Failure::Kind::CompilerCrash};
        else if (!failure_)
            failure_ = {describeFailingStep() + ' ' + (stopReason_.empty() ? how : stopReason_),
                        Failure::Kind::CompilerCrash};
        else if (inStep())
            failure_->message = describeFailingStep() + " failed: " + failure_->message;
        else if (failure_->kind == Failure::Kind::CompilerCrash)
            failure_->message = "while " + phase_.activity + ": " + failure_->message;
        if (phase_.blamesInput && stopReason_.empty() && !worker_->sentDamagedData())
            failure_->kind = Failure::Kind::InvalidInput;
        if (inStep())
            trace_->failLatestStep();
    }
    running_ = false;
    emit finished();
}

} // namespace irscope
