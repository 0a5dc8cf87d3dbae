#include "debugging/check/function_check.h"

#include "model/instruction_printer.h"

#include <map>
#include <set>

namespace irscope {
namespace {

using Steps = std::vector<StepIndex>;
/// The functions to compare between the first and the last of some steps.
using Plan = std::map<Steps, std::vector<std::string>>;

bool isDefined(const Version *version) {
    return version && version->kind == Version::Kind::Function;
}

bool isLocal(const Trace &trace, const Version &function) {
    return std::ranges::any_of(function.headerLines, [&](InstructionIndex line) {
        const std::string &text = trace[trace[line].lineTemplate].text;
        return text.starts_with("define internal ") || text.starts_with("define private ");
    });
}

/// Returns true if the step may use what it knows about all the callers of a local function.
bool seesCallers(const Trace &trace, StepIndex step) {
    const StepStart &start = trace[step].start;
    return start.level < Level::Function && trace[start.pass] != "inline" &&
           trace[start.pass] != "always-inline";
}

/// Returns the function, and the functions and globals that it uses, directly or not.
std::set<ValueId> reachedFrom(const Trace &trace, ValueId function, StepIndex step) {
    std::set<ValueId> reached = {function};
    for (std::vector<ValueId> open = {function}; !open.empty();) {
        const Version *version = trace.versionNear(open.back(), step);
        open.pop_back();
        if (!version)
            continue;
        std::vector<InstructionIndex> lines = version->headerLines;
        for (const BlockIndex block : version->blocks)
            lines.insert(lines.end(), trace[block].instructions.begin(), trace[block].instructions.end());
        for (const InstructionIndex line : lines)
            for (const ValueId global : operandsOf(trace, trace[line], Placeholder::Kind::Global))
                if (reached.insert(global).second)
                    open.push_back(global);
    }
    return reached;
}

bool changesAny(const Step &step, const std::set<ValueId> &values) {
    return std::ranges::any_of(step.changed, [&](ValueId id) { return values.contains(id); });
}

/// Adds the runs of steps over which the function keeps its meaning. Returns true if a step that changes it
/// is in none.
bool addRanges(Plan &plan, const Trace &trace, ValueId function, const Steps &steps) {
    bool leavesOut = false;
    bool isChanged = false;
    Steps range;
    std::set<ValueId> reached;
    const auto close = [&] {
        if (std::exchange(isChanged, false))
            plan[range].push_back(trace.nameAt(function, range.front()));
        range.clear();
    };
    for (const StepIndex step : steps) {
        const Version *now = trace.versionAt(function, step);
        const Version *old = range.empty() ? nullptr : trace.versionAt(function, range.back());
        const bool isLocalHere = isDefined(now) && old && (isLocal(trace, *old) || isLocal(trace, *now));
        if (!isDefined(now) || (isLocalHere && seesCallers(trace, step))) {
            leavesOut |= isDefined(now) && now->blocks != old->blocks;
            close();
        } else {
            if (isLocalHere && reached.empty())
                reached = reachedFrom(trace, function, range.front());
            isChanged |= old && (!isLocalHere || changesAny(trace[step], reached));
        }
        if (isDefined(now))
            range.push_back(step);
    }
    close();
    return leavesOut;
}

/// Returns the functions that other modules can call, or all if there are none.
std::vector<ValueId> visibleFunctions(const Trace &trace, StepIndex first, StepIndex last) {
    std::vector<ValueId> all;
    std::vector<ValueId> visible;
    for (const ValueId id : trace.functions())
        if (isDefined(trace.versionAt(id, first))) {
            all.push_back(id);
            if (const Version *result = trace.versionAt(id, last);
                isDefined(result) && !isLocal(trace, *result))
                visible.push_back(id);
        }
    return visible.empty() ? all : visible;
}

Result<Plan> planForPair(States &states, const std::string &function) {
    const States::Place before = states.placeOf(states.irSteps.front());
    const States::Place after = states.placeOf(states.irSteps.back());
    std::vector<std::string> names;
    for (const ValueId id : function.empty() ? visibleFunctions(*before.trace, before.step, before.step)
                                             : before.trace->functions())
        if (std::string name = before.trace->nameAt(id, before.step);
            (function.empty() || name == function) && definitionOf(*before.trace, name, before.step)) {
            if (definitionOf(*after.trace, name, after.step))
                names.push_back(std::move(name));
            else
                states.notes.push_back("The second file does not define " + name + '.');
        }
    if (names.empty())
        return Failure{"the two files do not both define " + (function.empty() ? "any function" : function)};
    return Plan{{states.irSteps, names}};
}

Result<Plan> planForRun(States &states, const std::string &function) {
    const Trace &trace = *states.placeOf(StepIndex::Input).trace;
    std::vector<ValueId> functions = visibleFunctions(trace, StepIndex::Input, states.irSteps.back());
    if (!function.empty()) {
        const Result<ValueId> found = trace.findFunction(function, StepIndex::Input);
        if (!found)
            return found.failure();
        functions = {*found};
    }
    if (functions.empty() || std::ranges::count(trace.functions(), functions.front()) == 0)
        return Failure{function.empty() ? "the module defines no function"
                                        : "the module only declares " + function};
    Plan plan;
    bool leavesOut = false;
    for (const ValueId id : functions)
        leavesOut |= addRanges(plan, trace, id, states.irSteps);
    if (leavesOut)
        states.notes.emplace_back("Steps that may use what they know about the callers of a static function "
                                  "were left out. Check a caller to include them.");
    // Without a change, the functions are still called, so that the count of inputs is true.
    for (const ValueId id : plan.empty() ? functions : std::vector<ValueId>())
        if (isDefined(trace.versionAt(id, StepIndex::Input)))
            plan[{StepIndex::Input, StepIndex::Input}].push_back(trace.nameAt(id, StepIndex::Input));
    return plan;
}

/// Collects the checks of several functions and ranges, and keeps the worst verdict.
class Verdicts {
public:
    explicit Verdicts(States &states) : states_(states) {}

    /// Returns a failure only if the code cannot run here.
    Task<std::optional<Failure>> add(Steps steps, std::vector<std::string> functions) {
        const CompareRequest request{.functions = functions};
        const Result<FunctionChecks> checks = co_await states_.compare(steps.front(), steps.back(), request);
        if (!checks && checks.failure().kind != Failure::Kind::CompilerCrash)
            co_return checks.failure();
        for (std::size_t i = 0; i < functions.size(); ++i) {
            const FunctionCheck check =
                checks ? checks->functions[i] : FunctionCheck{functions[i], Verdict::Unknown};
            auto known = std::ranges::find(result_.functions, check.function, &CheckResult::Function::name);
            if (known == result_.functions.end())
                known = result_.functions.insert(known, {check.function});
            known->verdict = std::max(known->verdict, check.verdict);
            known->compared = std::max(known->compared, check.compared);
            if (rankOf(check) > rankOf(worst_)) {
                worst_ = check;
                worstSteps_ = steps;
                result_.reason = checks ? "" : checks.failure().message;
            }
        }
        co_return std::nullopt;
    }

    [[nodiscard]] bool isMiscompiled() const { return worst_.verdict == Verdict::Miscompiled; }

    /// Finds the step of the worst difference.
    Task<CheckResult> finish() {
        for (const CheckResult::Function &function : result_.functions)
            result_.compared += function.compared;
        if (result_.functions.size() == 1)
            result_.function = result_.functions.front().name;
        if (worst_.verdict == Verdict::Same)
            co_return result_;
        if (!worst_.before.empty())
            result_.step =
                co_await states_.firstFailing(worstSteps_, std::bind_front(&Verdicts::repeatAt, this));
        result_.verdict = worst_.verdict;
        result_.function = worst_.function;
        result_.arguments = worst_.arguments;
        result_.otherInputs = worst_.otherInputs;
        result_.before = worst_.before;
        result_.after = worst_.after;
        result_.cause = states_.place(worst_.finding, isMiscompiled() ? *result_.step : worstSteps_.front());
        co_return result_;
    }

private:
    /// For equal verdicts, a difference ranks above a function that could not be called.
    static std::pair<Verdict, bool> rankOf(const FunctionCheck &check) {
        return {check.verdict, !check.before.empty()};
    }

    Task<TestResult> repeatAt(StepIndex step) {
        CompareRequest request{.functions = {worst_.function}, .inputs = {worst_.input}};
        const Result<FunctionChecks> checks =
            co_await states_.compare(worstSteps_.front(), step, std::move(request));
        if (!checks)
            co_return TestResult::CannotTell;
        const FunctionCheck &check = checks->functions.front();
        if (check.before.empty())
            co_return TestResult::Passes;
        if (check.verdict != worst_.verdict)
            co_return TestResult::CannotTell;
        worst_ = check;
        co_return TestResult::Fails;
    }

    States &states_;
    CheckResult result_;
    FunctionCheck worst_;
    Steps worstSteps_;
};

std::vector<std::string> functionsToCheckAt(const Trace &trace, StepIndex step, const std::string &only) {
    const StepIndex before = previous(step);
    const auto isKept = [&](ValueId id) {
        return isDefined(trace.versionAt(id, before)) && isDefined(trace.versionAt(id, step));
    };
    const auto keepsMeaning = [&](ValueId id) {
        return isKept(id) && !(seesCallers(trace, step) && isLocal(trace, *trace.versionAt(id, step)));
    };
    // What the step does to a local function or a global shows in the functions that use it.
    const bool isAboutUsers =
        seesCallers(trace, step) && !std::ranges::all_of(trace[step].changed, keepsMeaning);
    std::vector<std::string> names;
    for (const ValueId id : isAboutUsers || !only.empty() ? trace.functions() : trace[step].changed)
        if (keepsMeaning(id) && (only.empty() || (trace.nameAt(id, before) == only &&
                                                  changesAny(trace[step], reachedFrom(trace, id, before)))))
            names.push_back(trace.nameAt(id, before));
    return names;
}

Task<std::optional<Failure>> addStep(Verdicts &verdicts, States &states, StepIndex step,
                                     const std::string &function) {
    std::vector<std::string> names = functionsToCheckAt(*states.placeOf(step).trace, step, function);
    if (names.empty())
        co_return std::nullopt;
    states.progress(QObject::tr("Checking %1").arg(QString::fromStdString(states.describe(step))));
    Steps steps = {previous(step), step};
    co_return co_await verdicts.add(std::move(steps), std::move(names));
}

} // namespace

Task<Result<CheckResult>> checkFunctions(States &states, std::string function) {
    const Result<Plan> plan = states.isPair() ? planForPair(states, function) : planForRun(states, function);
    if (!plan)
        co_return plan.failure();
    Verdicts verdicts(states);
    for (const auto &[steps, names] : *plan) {
        states.progress(names.size() == 1
                            ? QObject::tr("Calling %1").arg(QString::fromStdString(names.front()))
                            : QObject::tr("Calling %1 functions").arg(names.size()));
        if (const std::optional<Failure> failure = co_await verdicts.add(steps, names))
            co_return *failure;
        if (verdicts.isMiscompiled())
            break;
    }
    // A later step may hide what a plugin has done wrong.
    for (const StepIndex step : states.pluginSteps)
        if (!verdicts.isMiscompiled())
            if (const std::optional<Failure> failure = co_await addStep(verdicts, states, step, function))
                co_return *failure;
    if (!states.machineSteps.empty())
        states.notes.emplace_back("Code generation is checked only for a whole program.");
    co_return co_await verdicts.finish();
}

Task<Result<CheckResult>> checkFunctionsAt(States &states, StepIndex step, std::string function) {
    Verdicts verdicts(states);
    if (const std::optional<Failure> failure = co_await addStep(verdicts, states, step, function))
        co_return *failure;
    co_return co_await verdicts.finish();
}

} // namespace irscope
