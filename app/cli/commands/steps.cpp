/// `irscope-cli steps`: lists the steps of a run.
#include "base/text.h"
#include "command.h"
#include "output.h"
#include "pipeline/text.h"
#include "workspace/selection.h"

#include <QJsonDocument>

namespace irscope::cli {
namespace {

std::vector<std::string> changedNames(const Trace &trace, StepIndex index, bool functions) {
    std::vector<std::string> names;
    for (const ValueId id : trace[index].changed)
        if (trace.isFunctionAround(id, index) == functions) {
            const bool isPreamble = trace.versionNear(id, index)->kind == Version::Kind::Preamble;
            if (!isPreamble)
                names.push_back(trace.nameAt(id, index));
            else if (std::ranges::find(names, "[module]") == names.end())
                names.emplace_back("[module]");
        }
    return names;
}

const char *reasonOf(const Step &step) {
    return step.start.runReason == RunReason::SkippedOptnone    ? "optnone"
           : step.start.runReason == RunReason::SkippedByOption ? "by LLVM option"
                                                                : "by request";
}

/// Streams the steps as JSON. One QJsonDocument of 250,000 steps would take longer than running the passes.
class JsonWriter {
public:
    explicit JsonWriter(const Trace &trace) : trace_(trace) {}

    void write(StepIndex index) {
        const Step &step = trace_[index];
        std::cout << (std::exchange(first_, false) ? "\n  " : ",\n  ");
        const auto field = [](const char *name, const auto &value) { std::cout << name << value; };
        field("{\"index\": ", number(index));
        field(", \"pass\": ", quoted(step.start.pass));
        field(", \"unit\": ", quoted(step.start.unit));
        field(", \"level\": \"", nameOf(step.start.level));
        field("\", \"status\": \"", nameOf(step.status()));
        field("\", \"changed\": ", list(changedNames(trace_, index, true)));
        field(", \"changed_globals\": ", list(changedNames(trace_, index, false)));
        field(", \"instructions\": ", step.moduleSize);
        if (step.start.bisectNumber != 0)
            field(", \"opt_bisect\": ", step.start.bisectNumber);
        if (step.start.kernel != TextId::Empty)
            field(", \"kernel\": ", quoted(step.start.kernel));
        if (step.validationError != TextId::Empty)
            field(", \"invalid\": ", quoted(step.validationError));
        if (step.changedWithoutDump)
            field(", \"undumped\": ", "true");
        if (step.skipped())
            field(", \"reason\": ", quoted(reasonOf(step)));
        const Trace::StepOutput &stepOutput = trace_.outputOf(index);
        if (!stepOutput.output.empty())
            field(", \"output\": ", quoted(stepOutput.output));
        if (!stepOutput.remarks.empty())
            field(", \"remarks\": ", compact(jsonOf(stepOutput.remarks)));
        std::cout << '}';
    }

    static std::string quoted(const std::string &text) {
        const std::string array = compact({QString::fromStdString(text)});
        return array.substr(1, array.size() - 2);
    }

private:
    const std::string &quoted(TextId id) {
        std::string &json = quoted_[id];
        if (json.empty())
            json = quoted(trace_[id]);
        return json;
    }

    static QJsonArray jsonOf(const std::vector<Remark> &remarks) {
        QJsonArray array;
        for (const Remark &remark : remarks)
            array.append(QJsonObject{{"kind", remarkKinds.at(number(remark.kind))},
                                     {"function", text(remark.function)},
                                     {"message", text(remark.message)}});
        return array;
    }

    static std::string compact(const QJsonArray &array) {
        return QJsonDocument(array).toJson(QJsonDocument::Compact).toStdString();
    }

    static std::string list(const std::vector<std::string> &names) {
        std::string json = "[";
        for (const std::string &name : names)
            json.append(json.size() > 1 ? ", " : "").append(quoted(name));
        return json + ']';
    }

    const Trace &trace_;
    std::unordered_map<TextId, std::string> quoted_;
    bool first_ = true;
};

std::string summaryOf(const Trace &trace, StepIndex index, const Terminal &terminal) {
    const Step &step = trace[index];
    if (step.status() == StepStatus::Failed)
        return terminal(Style::Red, "failed");
    if (step.skipped())
        return terminal(Style::Yellow, std::string("skipped: ") + reasonOf(step));
    if (step.changedWithoutDump && step.changed.empty())
        return terminal(Style::Green, "changed, no dump");
    if (step.changed.empty())
        return terminal(Style::Faint, "unchanged");
    const long growth = long{step.moduleSize} - long{trace[previous(index)].moduleSize};
    std::string text = terminal(Style::Green, "changed");
    if (step.changed != step.start.functions) {
        std::vector<std::string> names = changedNames(trace, index, true);
        std::ranges::move(changedNames(trace, index, false), std::back_inserter(names));
        for (std::size_t i = 0; i < std::min<std::size_t>(names.size(), 3); ++i)
            text += (i == 0 ? " " : ", ") + printable(names[i]);
        if (names.size() > 3)
            text += " and " + std::to_string(names.size() - 3) + " more";
    }
    return growth == 0
               ? text
               : text + terminal(Style::Cyan, (growth > 0 ? " (+" : " (") + std::to_string(growth) + ')');
}

void printStep(const Trace &trace, StepIndex index, const Terminal &terminal, bool isOfShaders) {
    const StepStart &start = trace[index].start;
    printStepColumns(trace, index, terminal);
    std::cout << printable(trace[start.unit])
              << (start.loop == TextId::Empty ? "" : terminal(Style::Faint, " loop " + trace[start.loop]))
              << (start.kernel == TextId::Empty
                      ? ""
                      : (isOfShaders ? " stage " : " kernel ") + printable(trace[start.kernel]))
              << "  " << summaryOf(trace, index, terminal)
              << (start.bisectNumber == 0
                      ? ""
                      : terminal(Style::Faint, "  [opt-bisect " + std::to_string(start.bisectNumber) + ']'))
              << '\n';
    const Trace::StepOutput &stepOutput = trace.outputOf(index);
    for (const Remark &remark : stepOutput.remarks)
        if (!remark.fromLlvm)
            std::cout << "         " << terminal(Style::Faint, remarkKinds.at(number(remark.kind))) << ' '
                      << printable(remark.function + ": " + remark.message) << '\n';
    if (const TextId error = trace[index].validationError; error != TextId::Empty) {
        std::string_view message = trace[error];
        std::cout << "         " << terminal(Style::Red, "invalid") << ' '
                  << printable(std::string(takeThrough(message, '\n'))) << '\n';
    }
    if (!trace[index].failed) // A failed step's output is printed with the error.
        std::cout << printable(stepOutput.output);
}

int steps(Invocation &invocation, const bool &listsAll) {
    const Options &options = invocation.options;
    const std::optional<Failure> inputError = invocation.record();
    const std::optional<Failure> &failure = inputError ? inputError : invocation.runFailure();
    const Trace &trace = invocation.trace();
    const Terminal terminal = invocation.terminal();
    const std::string &spirvTools = invocation.document.host().spirvTools;
    JsonWriter json(trace);
    if (options.json)
        std::cout << "{\"steps\": [";

    int listed = 0;
    int changed = 0;
    for (StepIndex index{1}; !inputError && index <= invocation.step(); index = next(index)) {
        const Step &step = trace[index];
        if (!concerns(step, invocation.function()))
            continue;
        ++listed;
        changed += changes(step, invocation.function());
        const Trace::StepOutput &stepOutput = trace.outputOf(index);
        const bool isNotable = changes(step, invocation.function()) || step.failed || step.skipped() ||
                               !stepOutput.output.empty() ||
                               !std::ranges::all_of(stepOutput.remarks, &Remark::fromLlvm);
        if (options.json)
            json.write(index);
        else if (isNotable || listsAll)
            printStep(trace, index, terminal, !spirvTools.empty());
    }

    if (options.json)
        std::cout << "\n], "
                  << (spirvTools.empty() ? "" : "\"spirv_tools\": " + JsonWriter::quoted(spirvTools) + ", ")
                  << "\"error\": " << (failure ? JsonWriter::quoted(failure->message) : "null") << "}\n";
    else if (!inputError)
        std::cout << terminal(Style::Faint,
                              std::to_string(changed) + " of " + std::to_string(listed) + " steps changed " +
                                  options.function.value_or("the module") +
                                  (listsAll || changed == listed ? "." : "; --all lists the others too.") +
                                  (spirvTools.empty() ? "" : " They ran in " + printable(spirvTools) + '.'))
                  << '\n';
    return failure ? printFailure(*failure) : 0;
}

} // namespace

void declareSteps(Command &command) {
    bool &listsAll = command.define("steps", steps, "List the steps of a run",
                                    "  irscope-cli steps a.c --function main\n"
                                    "  irscope-cli steps a.ll --passes=sroa,gvn --json");
    command.addFlag("--all", listsAll, "List the steps that changed nothing too, as --json always does");
}

} // namespace irscope::cli
