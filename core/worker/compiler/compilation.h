/// Runs the user's compiler for a request, as a child of the worker with the recorder loaded into it.
#pragma once

#include "worker/compiler/modules.h"

namespace irscope {

class Compilation {
public:
    /// `command` is as `compilerCommand` returns it. A failure in any member function ends the run.
    Compilation(RunRequest &request, Words command, Channel &channel);

    [[noreturn]] void listModulesAndExit();
    /// Sets the request's `Input::compiled` to the module before any pass, and sends it, unless it is set.
    void runFrontEnd();
    /// Runs the request in the compiler, and ends the run. For an export of SPIR-V it returns the module as
    /// bitcode instead. It returns nothing if the compiler cannot be run on `Input::compiled`.
    [[nodiscard]] std::optional<std::string> attach();

    void sendHost(HostKind kind);

    /// Answers a request for costs with what a clang that cannot be attached to writes by itself, and ends
    /// the run.
    std::function<void(std::string optimisedIr, std::string assembly, const std::string &object)>
        measureOutput;

private:
    /// How a job has ended.
    struct JobOutcome {
        std::optional<Failure> failure;
        bool isAttachable = false; ///< True if the recorder fits the compiler's LLVM.
        bool hasStarted = false;   ///< True if the recorder has found the wanted module.
    };

    [[nodiscard]] std::optional<Failure> makePlan(bool hasEmptySources);
    void planWithSources();
    [[nodiscard]] std::vector<JobModule> listModules();
    [[nodiscard]] JobModule choose();
    [[nodiscard]] Handover handoverFor(Handover::Task task, const JobModule &module);
    [[nodiscard]] JobOutcome run(const Job &job, std::optional<Handover> handover = std::nullopt);
    /// Runs the jobs whose outputs the module's job reads; for the command's own output, all before it.
    [[nodiscard]] std::optional<Failure> runJobsBefore(const JobModule &module);
    [[nodiscard]] std::optional<Failure> runOther(std::size_t job, const JobModule &module);
    [[noreturn]] void finishAfter(const JobModule &module);
    [[nodiscard]] std::string outputFrom(Job cc1, const char *action);
    [[noreturn]] void showLog(const JobModule &module);
    [[nodiscard]] DependencyLog dependencies() const;
    [[noreturn]] void fail(const Failure &failure);

    RunRequest &request_;
    Input &input_;
    Words command_;
    Channel &channel_;
    Plan plan_;
    int planCount_ = 0;
    bool hasEmptySources_ = false;
    std::optional<HostKind> host_;
};

} // namespace irscope
