/// One run of a pipeline in a worker of its own: the trace as it grows, and how the run ended.
#pragma once

#include "model/trace.h"
#include "protocol/request.h"

#include <QObject>
#include <QTemporaryDir>
#include <QTimer>

#include <functional>
#include <memory>

namespace irscope {

struct Checkpoint;
struct ResumePoint;
class Worker;

struct Limits {
    double seconds = 600;        ///< For a whole run; 0 for no limit.
    std::uint64_t megabytes = 0; ///< 0 for half of the machine's memory.
    std::uint32_t steps = 10'000'000;

    [[nodiscard]] std::uint64_t memoryBytes() const;
};

/// Returns the name of the unit that the step runs on, or "the module of NAME".
[[nodiscard]] std::string describeUnit(const StepStart &step, const Trace &trace);

class Run : public QObject {
    Q_OBJECT

public:
    /// Starts the run. With a `resumePoint`, the request is only sent if the checkpoint's process is gone.
    /// `input` is as for Worker::sendRequest.
    Run(RunRequest request, Limits limits, const ResumePoint *resumePoint = nullptr,
        std::shared_ptr<const Input> input = {});
    ~Run() override;

    /// Stops the run. The steps recorded so far are kept.
    void cancel();
    /// Runs an event loop until the run has ended.
    void wait();

    [[nodiscard]] bool isRunning() const { return running_; }
    /// Returns the last step that was reused from a checkpoint; StepIndex::Input if the run was not resumed.
    [[nodiscard]] StepIndex resumedAfter() const { return resumedAfter_; }
    [[nodiscard]] bool wasCancelled() const { return cancelled_; }
    [[nodiscard]] const std::optional<Failure> &failure() const { return failure_; }
    [[nodiscard]] const std::vector<std::string> &warnings() const { return warnings_; }
    /// Returns what the worker is doing, such as "compiling a.c" or "step 12: sroa on main".
    [[nodiscard]] std::string activity() const;
    /// Returns how much of a log has been read; all zero for other inputs.
    [[nodiscard]] record::Progress progress() const { return read_; }

    [[nodiscard]] std::shared_ptr<const Trace> trace() const { return trace_; }
    /// Returns the last step whose records have all arrived.
    [[nodiscard]] StepIndex reached() const {
        return running_ ? previous(trace_->latest()) : trace_->latest();
    }
    /// Returns the bytes of the first exported file. There are more only if each kernel has its own module.
    [[nodiscard]] const std::string &exported() const;
    [[nodiscard]] const std::vector<record::Exported> &exportedFiles() const { return exported_; }
    /// Returns the program that runs the passes. Its command is empty unless the input is source.
    [[nodiscard]] const record::Host &host() const { return host_; }
    /// Returns the compiler's modules; empty unless the run had to list them.
    [[nodiscard]] const record::Modules &modules() const { return modules_; }

    /// The callback that receives each checkpoint that the worker creates.
    std::function<void(Checkpoint)> keepCheckpoint;

signals:
    void hostKnown();
    void modulesListed();
    void dependenciesFound(const std::vector<std::string> &files);
    void driverAnswered(const irscope::record::DriverJobs &jobs);
    void compiled(const std::string &module);
    void pipelineExpanded(const irscope::Pipeline &pipeline);
    /// Emitted when the trace has grown, at most about twenty times a second.
    void progressed();
    void finished();

private:
    void receive(Record &record);
    void stop(const std::string &reason);
    void finish(const std::string &how);
    [[nodiscard]] bool inStep() const { return !(*trace_)[trace_->latest()].ended; }
    [[nodiscard]] std::string describeFailingStep() const;

    std::shared_ptr<Trace> trace_;
    StepIndex resumedAfter_ = StepIndex::Input;
    std::uint32_t maxSteps_;
    std::optional<QTemporaryDir> scratch_; ///< Removed here, since a killed worker cannot clean up.
    std::unique_ptr<Worker> worker_;
    record::Host host_;
    record::Modules modules_;
    QTimer deadline_;
    QTimer progress_;
    record::Phase phase_{"starting"};
    record::Progress read_;
    std::uint64_t outputRead_ = 0;
    std::string stopReason_;
    std::vector<record::Exported> exported_;
    std::vector<std::string> warnings_;
    std::optional<Failure> failure_;
    bool done_ = false;
    bool running_ = true;
    bool cancelled_ = false;
};

} // namespace irscope
