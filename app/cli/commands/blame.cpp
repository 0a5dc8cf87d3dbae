/// `irscope-cli blame`: the steps that created and last changed each instruction, or one value's history.
#include "analysis/function_lookup.h"
#include "analysis/history/history.h"
#include "base/text.h"
#include "command.h"
#include "output.h"
#include "syntax/machine_text.h"

#include <charconv>

namespace irscope::cli {
namespace {

struct BlameOptions {
    std::optional<std::string> value;
    std::optional<std::string> line;
};

/// Formats a step's number and pass as a column of fixed width.
std::string columnOf(const Trace &trace, std::optional<StepIndex> step) {
    constexpr std::size_t passWidth = 18;
    const std::string index = step ? std::to_string(number(*step)) : "";
    std::string pass = !step ? "" : *step == StepIndex::Input ? "input" : trace[trace[*step].start.pass];
    if (pass.size() > passWidth)
        pass = pass.substr(0, passWidth - 2) + "..";
    pass.resize(passWidth, ' ');
    return std::string(std::to_string(number(trace.latest())).size() - index.size(), ' ') + index + ' ' +
           pass;
}

void blameFunction(const Invocation &invocation, ValueId function, QJsonArray &lines) {
    const Trace &trace = invocation.trace();
    const Terminal terminal = invocation.terminal();
    BlameIndex blameIndex(trace, function);
    blameIndex.extendTo(invocation.step());
    const Listing listing = listGlobal(trace, function, invocation.step());
    const std::string blank = columnOf(trace, std::nullopt);
    const auto heading = [&](const std::string &word) { return word + blank.substr(word.size()); };
    if (!invocation.options.json)
        std::cout << terminal(Style::Bold, " line  " + heading("created") + ' ' + heading("last changed") +
                                               ' ' + listing.name)
                  << '\n';
    int count = 0;
    for (const Line &line : listing.lines) {
        const bool isInstruction = line.kind == LineKind::Instruction;
        count += isInstruction;
        const std::optional<Blame> blame =
            line.kind == LineKind::Comment ? std::nullopt : blameIndex.blame(line.value, invocation.step());
        if (!invocation.options.json) {
            for (const Cell &cell : cellsOf(line)) {
                const bool shown = blame && cell.begin == 0;
                std::cout << std::setw(5) << (isInstruction && shown ? std::to_string(count) : "") << "  "
                          << terminal(Style::Green, shown ? columnOf(trace, blame->created) : blank) << ' '
                          << terminal(Style::Yellow, shown ? columnOf(trace, blame->changed) : blank) << ' '
                          << terminal.code(cell) << '\n';
            }
        } else if (isInstruction && blame) {
            lines.append(QJsonObject{{"function", textOrNull(listing.name)},
                                     {"line", count},
                                     {"text", textOrNull(flattened(line.text))},
                                     {"created", stepOrNull(blame->created)},
                                     {"changed", stepOrNull(blame->changed)},
                                     {"moved", stepOrNull(blame->moved)}});
        }
    }
}

std::vector<ValueId> functionsAt(const Trace &trace, StepIndex step) {
    std::vector<ValueId> functions;
    for (const ValueId id : trace.members(step))
        if (const Version *version = trace.versionAt(id, step);
            version && version->kind == Version::Kind::Function)
            functions.push_back(id);
    return functions;
}

Result<History::ValueState> findLine(const Trace &trace, ValueId function, StepIndex step,
                                     const std::string &given) {
    std::size_t wanted = 0;
    if (const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), wanted);
        error != std::errc() || end != given.data() + given.size() || wanted == 0)
        return Failure{"--line takes a number from 1, not '" + given + "'", Failure::Kind::Usage};
    std::size_t count = 0;
    for (const Line &line : listGlobal(trace, function, step).lines)
        if (line.kind == LineKind::Instruction && ++count == wanted)
            return History::ValueState{function, line.block, line.value, step};
    return Failure{"there is no line " + given + ": " + trace.nameAt(function, step) + " has " +
                   std::to_string(count) + " instructions after step " + std::to_string(number(step))};
}

/// Finds the local value that has `name` after `step`, else the last that had it, else the first that will.
std::optional<History::ValueState> findLocal(const Trace &trace, ValueId function, StepIndex step,
                                             const std::string &name) {
    std::vector<Trace::Change> changes(trace.history(function).begin(), trace.history(function).end());
    std::reverse(changes.begin(), std::ranges::upper_bound(changes, step, {}, &Trace::Change::step));
    InstructionPrinter printer(trace);
    for (const Trace::Change &change : changes) {
        if (!change.version)
            continue;
        printer.setVersion(*change.version, change.step);
        std::vector<ValueId> locals;
        locals.reserve(change.version->arguments.size() + change.version->blocks.size());
        for (const Argument &argument : change.version->arguments)
            locals.push_back(argument.id);
        for (const BlockIndex block : change.version->blocks) {
            locals.push_back(trace[block].id);
            for (const InstructionIndex index : trace[block].instructions)
                locals.push_back(trace[index].id);
        }
        for (const ValueId id : locals)
            if (printer.isLocal(id) && printer.nameOf(id) == name)
                return History::ValueState{.global = function, .value = id, .step = change.step};
        if (change.version->language == Language::Machine && isAllDigits(name))
            for (const Line &line : listGlobal(trace, function, change.step).lines)
                for (const RegisterOperand &operand : registersIn(line.text))
                    if (operand.name.substr(1) == name)
                        return History::ValueState{
                            .global = function, .value = operand.id, .step = change.step};
    }
    return std::nullopt;
}

std::optional<History::ValueState> findGlobal(const Trace &trace, StepIndex step, const std::string &name) {
    for (const StepIndex at : {step, StepIndex::Input})
        for (const ValueId id : trace.members(at))
            if (!name.empty() && trace.nameAt(id, at) == name)
                return History::ValueState{.global = id, .value = id, .step = at};
    return std::nullopt;
}

Result<History::ValueState> findValue(const Trace &trace, const Options &options, const BlameOptions &own) {
    const StepIndex step = options.step ? StepIndex{*options.step} : trace.latest();
    if (step > trace.latest())
        return noSuchStep(step, trace.latest());
    ValueId function = trace.functions().size() == 1 ? trace.functions().front() : ValueId::None;
    if (options.function) {
        const Result<ValueId> found = findFunctionByAnyName(trace, *options.function, step);
        if (!found)
            return found.failure();
        function = *found;
    }
    const Failure needsFunction{trace.functions().empty()
                                    ? "the module has no functions"
                                    : "the module has several functions; say which with --function",
                                Failure::Kind::Usage};
    if (own.line)
        return function == ValueId::None ? needsFunction : findLine(trace, function, step, *own.line);

    const std::string &given = *own.value;
    const std::string name = given.substr(given.starts_with('%') || given.starts_with('@'));
    std::optional<History::ValueState> state;
    if (!given.starts_with('@'))
        state = findLocal(trace, function, step, name);
    if (!state)
        state = findGlobal(trace, step, name);
    if (state)
        return *state;
    if (given.starts_with('@'))
        return Failure{"there is no global named '" + name + "'"};
    if (function == ValueId::None)
        return needsFunction;
    return Failure{trace.nameAt(function, step) + " has no value named '" + name + "' at any step"};
}

void print(const Trace &trace, const History &history, const Terminal &terminal) {
    const std::string indent = columnOf(trace, std::nullopt) + "   ";
    for (const History::Event &event : history.events) {
        std::cout << terminal(Style::Bold, columnOf(trace, event.step)) << ' ' << printable(summaryOf(event))
                  << '\n';
        if (event.kind == History::Event::Kind::Created || event.kind == History::Event::Kind::Changed)
            std::cout << indent << terminal(Style::Cyan, event.state.text) << '\n';
        for (const History::RelatedValue &relative : event.relatedValues)
            std::cout << indent << printable(captionOf(trace, event, relative)) << ' '
                      << terminal(Style::Cyan, relative.state.text) << '\n';
    }
}

QJsonArray jsonOf(const Trace &trace, const History &history) {
    QJsonArray events;
    for (const History::Event &event : history.events) {
        QJsonArray related;
        for (const History::RelatedValue &relative : event.relatedValues)
            related.append(QJsonObject{
                {"kind", nameOf(relative.kind)},
                {"function", trace.isFunctionAround(relative.state.global, relative.state.step)
                                 ? textOrNull(trace.nameAt(relative.state.global, relative.state.step))
                                 : QJsonValue()},
                {"step", stepOrNull(relative.state.step)},
                {"text", textOrNull(relative.state.text)}});
        events.append(QJsonObject{{"step", stepOrNull(event.step)},
                                  {"pass", textOrNull(trace[trace[event.step].start.pass])},
                                  {"kind", nameOf(event.kind)},
                                  {"text", textOrNull(event.state.text)},
                                  {"block", textOrNull(event.to)},
                                  {"from", textOrNull(event.from)},
                                  {"related", related}});
    }
    return events;
}

int printHistory(Invocation &invocation, const BlameOptions &own) {
    // --step only says when the value has that name. The history covers the whole run.
    const Options options = invocation.options;
    invocation.options.step.reset();
    invocation.options.function.reset();
    if (own.value && own.line)
        return invocation.fail({"give --value or --line, not both", Failure::Kind::Usage});
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Trace &trace = invocation.trace();
    const Result<History::ValueState> state = findValue(trace, options, own);
    if (!state)
        return invocation.fail(
            {invocation.document.input().name + ": " + state.failure().message, state.failure().kind});
    BlameIndex blameIndex(trace, state->global);
    blameIndex.extendTo(trace.latest());
    const History history = historyOf(blameIndex, state->value, state->step);
    if (!options.json)
        print(trace, history, invocation.terminal());
    return invocation.finish({{"history", jsonOf(trace, history)}});
}

int blame(Invocation &invocation, const BlameOptions &own) {
    if (own.value || own.line)
        return printHistory(invocation, own);
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Trace &trace = invocation.trace();
    const ValueId only = invocation.function();
    if (only != ValueId::None && !trace.versionAt(only, invocation.step()))
        return invocation.failForInput(trace.nameAt(only, invocation.step()) + " does not exist after step " +
                                       std::to_string(number(invocation.step())) +
                                       "; choose another with --step");
    QJsonArray lines;
    for (const ValueId function :
         only == ValueId::None ? functionsAt(trace, invocation.step()) : std::vector{only})
        blameFunction(invocation, function, lines);
    return invocation.finish({{"lines", lines}});
}

} // namespace

void declareBlame(Command &command) {
    BlameOptions &own =
        command.define("blame", blame,
                       "Show the steps that made and last changed each instruction, or the life of one value",
                       "  irscope-cli blame a.c --function main\n"
                       "  irscope-cli blame a.c --function main --value add.i\n"
                       "  irscope-cli blame a.c --function main --step 0 --line 12");
    command.addText("--value", own.value, "NAME",
                    "Print the history of the value, block or global that has this name at --step");
    command.addText("--line", own.line, "N",
                    "Print the history of the instruction that blame numbers N at --step");
}

} // namespace irscope::cli
