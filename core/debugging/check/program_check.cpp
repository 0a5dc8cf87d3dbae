#include "debugging/check/program_check.h"

#include "debugging/check/function_check.h"
#include "debugging/check/program.h"
#include "debugging/exit_status.h"
#include "io/paths.h"

#include <QDir>

#include <csignal>

namespace irscope {
namespace {

using Build = Program::Build;

constexpr double defaultSeconds = 20;

class ProgramCheck {
public:
    ProgramCheck(States &states, const CheckOptions &options)
        : states_(states), options_(options), program_(states, options) {}

    Task<Result<CheckResult>> run() {
        states_.progress(QObject::tr("Running the input"));
        states_.prepare(StepIndex::Input, program_.formatFor(Build::Plain));
        states_.prepare(states_.irSteps.back(), program_.formatFor(Build::Plain));
        const Result<QString> input = co_await program_.build(StepIndex::Input, Build::Plain);
        if (!input)
            co_return input.failure();
        input_ = *input;
        expected_ = co_await program_.run(input_, options_.seconds.value_or(defaultSeconds));
        if (const std::optional<Failure> failure = whyNotStarted())
            co_return *failure;
        varies_ = !expected_.end.timedOut && !co_await isRepeatable();
        states_.progress(QObject::tr("Looking for undefined behaviour"));
        const CheckerResult checked = co_await runCheckerAt(StepIndex::Input);
        if (!varies_ && !expected_.end.timedOut && co_await findChange())
            varies_ = co_await program_.run(change_->executable, limit(10, 50)) == expected_;
        CheckResult result = co_await judge(checked);
        // A program may depend on the clock, which has moved on by now.
        if (result.step && !co_await isRepeatable()) {
            varies_ = true;
            result = co_await judge(checked);
        }
        co_return result;
    }

private:
    /// What a build with `detect-undefined` finds in the code after a step.
    struct CheckerResult {
        [[nodiscard]] bool isCertain() const { return !undefined && !doubt && failure.empty(); }

        Finding undefined;
        Finding doubt;
        std::string failure; ///< Why nothing can be said.
        std::optional<Behaviour> otherBehaviour;
    };

    struct Change {
        StepIndex step{};
        QString executable;
        Behaviour behaviour;
    };

    /// Returns a time limit that is `factor` times what the input takes, and some seconds.
    [[nodiscard]] double limit(double seconds, double factor) const {
        if (expected_.end.timedOut)
            return std::min(seconds, expected_.end.seconds);
        return options_.seconds == 0 ? 0 : seconds + factor * expected_.end.seconds;
    }

    [[nodiscard]] std::optional<Failure> whyNotStarted() const {
        if (expected_.end.status == statusOfCannotExecute && program_.isLinkedByCommand())
            return Failure{
                "the compiler's command does not make a program. Give one that links, or check a function"};
        if (expected_.end.status == statusOfNotFound &&
            expected_.errors.contains("error while loading shared libraries"))
            return Failure{"the program cannot start: " + expected_.errors.trimmed().toStdString()};
        return std::nullopt;
    }

    [[nodiscard]] bool inputCrashes() const {
        const int signal = expected_.end.status - statusOfSignals;
        return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL ||
               signal == SIGXFSZ;
    }

    Task<CheckResult> judge(const CheckerResult &checked) {
        if (varies_)
            change_.reset();
        if (checked.undefined && change_)
            if (std::optional<CheckResult> fault = co_await faultOfPlugin(change_->step))
                co_return std::move(*fault);
        if (checked.undefined)
            co_return conclude(Verdict::Undefined, checked.undefined, StepIndex::Input);
        if (varies_ || expected_.end.timedOut)
            co_return unknown(varies_ ? "the program does not behave the same each time that it runs"
                                      : "the input is " + expected_.end.describeExit());
        if (change_ && !checked.isCertain())
            co_return co_await judgeDespiteDoubt();
        if ((checked.isCertain() && co_await findHiddenFault()) || change_)
            co_return conclude(Verdict::Miscompiled, added_, change_->step);
        if (inputCrashes() || !untestable_.empty())
            co_return unknown(inputCrashes() ? checked.failure : untestable_);
        CheckResult result = conclude(Verdict::Same, {}, StepIndex::Input);
        result.compared = 1;
        if (expected_.end.status != 0)
            result.notes.push_back(
                "The program ends with " + expected_.end.describeExit() +
                " in a folder that has only the files among its arguments" +
                (expected_.errors.isEmpty()
                     ? "."
                     : ". It says: " +
                           QString::fromUtf8(expected_.errors).section('\n', 0, 0).left(200).toStdString()));
        if (!checked.failure.empty())
            result.notes.push_back("Undefined behaviour was not ruled out: " + checked.failure + '.');
        co_return result;
    }

    /// Checks a plugin's step on its functions alone. It can be wrong even if the program is undefined.
    Task<std::optional<CheckResult>> faultOfPlugin(StepIndex step) {
        if (std::ranges::count(states_.pluginSteps, step) == 0)
            co_return std::nullopt;
        const Result<CheckResult> result = co_await checkFunctionsAt(states_, step, "");
        co_return result && result->verdict == Verdict::Miscompiled ? std::optional(*result) : std::nullopt;
    }

    Task<bool> isRepeatable() { co_return co_await program_.run(input_, limit(10, 20)) == expected_; }

    Task<CheckerResult> runCheckerAt(StepIndex step, bool isStrict = true) {
        if (program_.isLinkedByCommand())
            co_return CheckerResult{.failure =
                                        "a program that rustc or an LTO link makes cannot be checked for "
                                        "undefined behaviour. Check a function"};
        const Result<QString> executable = co_await program_.build(step, Build::Checked);
        if (!executable)
            co_return CheckerResult{.failure = executable.failure().message};
        const Behaviour seen = co_await program_.run(*executable, limit(10, 300), isStrict);
        QFile::remove(*executable);
        CheckerResult checked{seen.undefined, seen.doubt};
        if (inputCrashes())
            checked.failure =
                "the input ends with " + expected_.end.describeExit() + ", for a reason that was not found";
        else if (seen != expected_)
            checked.failure = "with checks for undefined behaviour the program behaves in another way: " +
                              describeDifference(expected_, seen).second;
        if (seen != expected_ && !seen.end.timedOut)
            checked.otherBehaviour = seen;
        co_return checked;
    }

    Task<TestResult> tryAt(Build build, StepIndex step) {
        const Result<QString> executable = co_await program_.build(step, build);
        if (!executable) {
            untestable_ = "the code after " + states_.describe(step) +
                          " cannot be run: " + executable.failure().message;
            co_return TestResult::CannotTell;
        }
        Behaviour seen = co_await program_.run(*executable, limit(2, 10));
        if (seen == expected_) {
            QFile::remove(*executable);
            co_return TestResult::Passes;
        }
        change_ = {step, *executable, std::move(seen)};
        co_return TestResult::Fails;
    }

    /// Sets `change_` to the first step that changes the program's behaviour. Returns false if none does.
    Task<bool> findChange() {
        const std::vector<StepIndex> &ir = states_.irSteps;
        std::vector<StepIndex> machine = states_.machineSteps;
        if (!machine.empty())
            states_.prepare(machine.back(), program_.formatFor(Build::Generated));
        states_.progress(QObject::tr("Running the result"));
        if (ir.size() > 1 && co_await tryAt(Build::Plain, ir.back()) == TestResult::Fails) {
            co_await states_.firstFailing(ir, std::bind_front(&ProgramCheck::tryAt, this, Build::Plain));
        } else if (!machine.empty() &&
                   co_await tryAt(Build::Generated, machine.back()) == TestResult::Fails) {
            // An export at a step runs the required passes after it too, so those cannot be told apart.
            if (co_await tryAt(Build::Generated, ir.back()) == TestResult::Fails) {
                change_->step = machine.front();
                states_.notes.emplace_back("The code generator does this even without its optional passes, "
                                           "so any of its steps may be the one.");
                co_return true;
            }
            machine.insert(machine.begin(), ir.back());
            co_await states_.firstFailing(machine,
                                          std::bind_front(&ProgramCheck::tryAt, this, Build::Generated));
        }
        co_return change_.has_value();
    }

    /// Returns the steps in `irSteps` that come before `step`.
    [[nodiscard]] std::span<const StepIndex> stepsBefore(StepIndex step) const {
        return {states_.irSteps.begin(), std::ranges::lower_bound(states_.irSteps, step)};
    }

    /// The steps before the change may have removed what was doubtful about the input.
    Task<CheckResult> judgeDespiteDoubt() {
        const StepIndex before = stepsBefore(change_->step).back();
        const CheckerResult checked = co_await runCheckerAt(before);
        if (checked.isCertain())
            co_return conclude(Verdict::Miscompiled, {}, before);
        if (checked.doubt)
            co_return conclude(Verdict::Unknown, checked.doubt, before);
        co_return unknown(
            checked.undefined
                ? "the code before the step may have undefined behaviour that was not found in the input"
                : checked.failure);
    }

    /// Returns true if a step has added undefined behaviour, such as a wrong nsw, which shows later or never.
    Task<bool> findHiddenFault() {
        const std::vector<StepIndex> suspects = change_ ? std::vector{stepsBefore(change_->step).back()}
                                                : states_.isPair() ? states_.irSteps
                                                                   : states_.pluginSteps;
        for (const StepIndex suspect : suspects) {
            states_.progress(
                QObject::tr("Checking %1").arg(QString::fromStdString(states_.describe(suspect))));
            if (suspect == StepIndex::Input || co_await tryChecked(suspect) != TestResult::Fails)
                continue;
            co_await states_.firstFailing(stepsBefore(next(suspect)),
                                          std::bind_front(&ProgramCheck::tryChecked, this));
            co_return true;
        }
        co_return false;
    }

    Task<TestResult> tryChecked(StepIndex step) {
        const CheckerResult checked = co_await runCheckerAt(step, false);
        if (!checked.undefined && !checked.otherBehaviour)
            co_return checked.failure.empty() ? TestResult::Passes : TestResult::CannotTell;
        added_ = checked.undefined;
        change_ = {step, {}, checked.otherBehaviour.value_or(expected_)};
        co_return TestResult::Fails;
    }

    [[nodiscard]] CheckResult conclude(Verdict verdict, Finding finding, StepIndex place) const {
        CheckResult result{.verdict = verdict, .cause = states_.place(std::move(finding), place)};
        for (const std::string &argument : options_.arguments)
            result.arguments.push_back({"", argument});
        if (change_) {
            result.step = change_->step;
            std::tie(result.before, result.after) =
                added_ ? std::pair<std::string, std::string>("it has no undefined behaviour",
                                                             "it has undefined behaviour")
                       : describeDifference(expected_, change_->behaviour);
        }
        return result;
    }

    [[nodiscard]] CheckResult unknown(std::string reason) const {
        CheckResult result = conclude(Verdict::Unknown, {}, StepIndex::Input);
        result.reason = std::move(reason);
        return result;
    }

    States &states_;
    const CheckOptions &options_;
    Program program_;
    QString input_; ///< The executable.
    Behaviour expected_;
    std::optional<Change> change_; ///< The earliest that is known.
    Finding added_;                ///< The undefined behaviour after that step, if that is the change.
    std::string untestable_;       ///< Why the code after some step could not be run.
    bool varies_ = false;
};

} // namespace

Task<Result<CheckResult>> checkProgram(States &states, const CheckOptions &options) {
    if (const QFileInfo input(QDir(absolutePath(options.folder)).absoluteFilePath(options.standardInput));
        !options.standardInput.isEmpty() && !(input.isFile() && input.isReadable()))
        co_return Failure{options.standardInput.toStdString() +
                          ": standard input must be a file that can be read, since each run reads it again"};
    ProgramCheck check(states, options);
    co_return co_await check.run();
}

} // namespace irscope
