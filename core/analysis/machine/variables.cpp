#include "analysis/machine/variables.h"

#include "base/text.h"
#include "syntax/lexer.h"

#include <array>
#include <unordered_set>

namespace irscope {
namespace {

/// Returns the variable that clang names an alloca or a phi after: "n" for "n.addr" and "n.addr.03". Returns
/// an empty string for the compiler's own.
std::string variableNamed(std::string_view name) {
    static constexpr std::array generated = {"retval", "ref", "agg",        "cleanup", "tmp",
                                             "coerce", "exn", "ehselector", "indirect"};
    name = name.substr(0, name.find('.'));
    return std::ranges::count(generated, name) > 0 ? "" : std::string(name);
}

/// Returns true for a name that mem2reg gives: the alloca's, a dot and a number.
bool isPromotedName(std::string_view name) {
    takeThrough(name, '.');
    if (name.starts_with("addr.") || name.starts_with("sroa."))
        takeThrough(name, '.');
    return !name.empty() && isDigit(name.front());
}

std::string variableOfRecord(const Trace &trace, const Instruction &record) {
    for (const Placeholder &placeholder : trace[record.lineTemplate].placeholders)
        if (placeholder.kind == Placeholder::Kind::Annotation) {
            constexpr std::string_view start = "!DILocalVariable(name: ";
            const std::string_view text =
                trace[trace[AnnotationId{record.operands.at(placeholder.operand)}].lineTemplate].text;
            if (const std::size_t at = text.find(start); at != text.npos)
                return unquoted(nameAt(text.substr(at + start.size())));
        }
    return {};
}

class NameFinder {
public:
    explicit NameFinder(const Trace &trace) : trace_(trace) {}

    void read(const Version &version) {
        for (const Argument &argument : version.arguments)
            guess(argument.id, variableNamed(trace_[argument.name]));
        for (const BlockIndex block : version.blocks)
            if (seen_.insert(block).second)
                for (const InstructionIndex index : trace_[block].instructions)
                    read(trace_[index]);
    }

    std::unordered_map<ValueId, std::string> take() {
        described_.merge(guessed_);
        return std::move(described_);
    }

private:
    void guess(ValueId value, const std::string &name) {
        if (!name.empty())
            guessed_.try_emplace(value, name);
    }

    void read(const Instruction &instruction) {
        const LineTemplate &line = trace_[instruction.lineTemplate];
        const std::string_view opcode = opcodeOf(line);
        const std::string &name = trace_[instruction.name];
        if (opcode == "alloca") {
            slots_[instruction.id] = variableNamed(name);
        } else if (opcode == "phi" && isPromotedName(name)) {
            guess(instruction.id, variableNamed(name));
        } else if (opcode == "store") {
            const std::vector<ValueId> operands = operandsOf(trace_, instruction, Placeholder::Kind::Local);
            if (operands.size() == 2 && slots_.contains(operands[1]))
                guess(operands[0], slots_[operands[1]]);
        } else if (opcode.starts_with("#dbg_value(") &&
                   line.text.find("!DIExpression()") != std::string::npos) {
            // With an expression, the variable is only computed from the value.
            const std::vector<ValueId> operands = operandsOf(trace_, instruction, Placeholder::Kind::Local);
            if (std::string variable = variableOfRecord(trace_, instruction);
                operands.size() == 1 && !variable.empty())
                described_.try_emplace(operands[0], std::move(variable));
        }
    }

    const Trace &trace_;
    std::unordered_set<BlockIndex> seen_;
    std::unordered_map<ValueId, std::string> slots_;
    std::unordered_map<ValueId, std::string> described_;
    std::unordered_map<ValueId, std::string> guessed_;
};

} // namespace

const SourceVariables::Names &SourceVariables::namesIn(ValueId function) {
    const auto [known, isNew] = names_.try_emplace(function);
    if (isNew) {
        NameFinder finder(trace_);
        for (const Trace::Change &change : trace_.history(function))
            if (change.version && change.version->language == Language::Llvm)
                finder.read(*change.version);
        known->second = finder.take();
    }
    return known->second;
}

History SourceVariables::historyOf(const History::ValueState &value) {
    BlameIndex &index = indices_.try_emplace(value.global, trace_, value.global).first->second;
    index.extendTo(trace_.latest());
    return irscope::historyOf(index, value.value, value.step);
}

std::string SourceVariables::of(const History::ValueState &value, int depth) {
    constexpr int deepest = 4;
    const Names &names = namesIn(value.global);
    if (const auto found = names.find(value.value); found != names.end())
        return found->second;
    const History history = depth < deepest ? historyOf(value) : History();
    if (!history.events.empty())
        for (const History::RelatedValue &origin : history.events.front().relatedValues)
            if (std::string name = of(origin.state, depth + 1); !name.empty())
                return name;
    return {};
}

} // namespace irscope
