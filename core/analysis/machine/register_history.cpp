#include "analysis/machine/register_history.h"

#include <map>
#include <ranges>
#include <set>

namespace irscope {
namespace {

using Event = History::Event;
using RelatedValue = History::RelatedValue;

/// Visits the instructions of the blocks that `other` does not share.
void forEachInstruction(const Trace &trace, const Version &version, const Version *other, auto visit) {
    std::unordered_set<BlockIndex> shared;
    if (other)
        shared.insert(other->blocks.begin(), other->blocks.end());
    for (const BlockIndex block : version.blocks)
        if (!shared.contains(block))
            for (const InstructionIndex index : trace[block].instructions)
                if (trace[trace[index].lineTemplate].kind == LineKind::Instruction)
                    visit(trace[index], trace[block].id);
}

} // namespace

RegisterHistory::RegisterHistory(const Trace &trace, ValueId function) : trace_(trace), function_(function) {
    std::ranges::copy_if(trace.history(function), std::back_inserter(changes_),
                         [](const Trace::Change &change) {
                             return change.version && change.version->language == Language::Machine;
                         });
}

const std::vector<RegisterOperand> &RegisterHistory::operandsOf(const Instruction &instruction) {
    const auto [known, isNew] = operands_.try_emplace(instruction.lineTemplate);
    if (isNew)
        known->second = registersIn(trace_[instruction.lineTemplate].text);
    return known->second;
}

/// A register that is gone was replaced by what its surviving instructions now have in its place.
void RegisterHistory::addRenamings(const Version &before, const Version &after, StepIndex step) {
    std::unordered_map<ValueId, const Instruction *> old;
    forEachInstruction(trace_, before, &after,
                       [&](const Instruction &instruction, ValueId) { old[instruction.id] = &instruction; });
    std::map<ValueId, Renaming> found;
    forEachInstruction(trace_, after, &before, [&](const Instruction &instruction, ValueId) {
        const auto survivor = old.find(instruction.id);
        if (survivor == old.end())
            return;
        const std::vector<RegisterOperand> &was = operandsOf(*survivor->second);
        const std::vector<RegisterOperand> &is = operandsOf(instruction);
        for (std::size_t i = 0; i < was.size() && was.size() <= is.size(); ++i)
            if (was[i].id != ValueId::None && was[i].id != is[i].id && is[i].name != "$noreg")
                found.try_emplace(was[i].id, Renaming{step, was[i].id, is[i].id, std::string(is[i].name)});
    });
    for (const Replacement &replacement : trace_.outputOf(step).replacements)
        if (isRegister(replacement.old) && isRegister(replacement.by)) {
            renamings_->push_back(
                {.step = step, .from = replacement.old, .to = replacement.by, .isSplit = true});
            found.erase(replacement.old);
        }
    if (!found.empty())
        forEachInstruction(trace_, after, nullptr, [&](const Instruction &instruction, ValueId) {
            for (const RegisterOperand &operand : operandsOf(instruction))
                found.erase(operand.id);
        });
    for (auto &[from, renaming] : found)
        renamings_->push_back(std::move(renaming));
}

const std::vector<RegisterHistory::Renaming> &RegisterHistory::renamings() {
    if (!renamings_) {
        renamings_.emplace();
        for (std::size_t i = 1; i < changes_.size(); ++i)
            addRenamings(*changes_[i - 1].version, *changes_[i].version, changes_[i].step);
    }
    return *renamings_;
}

std::vector<RegisterHistory::Definition> RegisterHistory::definitionsOf(ValueId id, const Version &version) {
    std::vector<Definition> writers;
    std::vector<Definition> reader;
    forEachInstruction(trace_, version, nullptr, [&](const Instruction &instruction, ValueId block) {
        for (const RegisterOperand &operand : operandsOf(instruction))
            if (operand.id == id && (operand.writes || reader.empty()))
                (operand.writes ? writers : reader).push_back({block, &instruction});
    });
    return writers.empty() ? reader : writers;
}

History::ValueState RegisterHistory::stateOf(ValueId id, StepIndex step) {
    History::ValueState state{.global = function_, .value = id, .step = step, .text = nameOfRegister(id)};
    const Version *version = trace_.versionAt(function_, step);
    if (const std::vector<Definition> definitions = definitionsOf(id, *version); !definitions.empty())
        state.block = definitions.front().block;
    return state;
}

void RegisterHistory::addRelated(ValueId id, StepIndex step, History &history) {
    constexpr std::size_t mostRelated = 8;
    const auto relate = [&](Event::Kind kind, RelatedValue::Kind relation, const auto &makeState) {
        if (history.events.back().kind != kind || history.events.back().step != step)
            history.events.push_back({kind, step, stateOf(id, previous(step))});
        if (history.events.back().relatedValues.size() < mostRelated)
            history.events.back().relatedValues.push_back({relation, makeState()});
    };
    for (const Renaming &renaming : renamings()) {
        if (renaming.step == step && renaming.to == id && history.events.back().step == step)
            relate(history.events.back().kind,
                   renaming.isSplit ? RelatedValue::Kind::SplitFrom : RelatedValue::Kind::InPlaceOf,
                   [&] { return stateOf(renaming.from, previous(step)); });
        if (renaming.step == step && renaming.from == id)
            relate(renaming.isSplit ? Event::Kind::Split : Event::Kind::Replaced,
                   renaming.isSplit ? RelatedValue::Kind::SplitInto : RelatedValue::Kind::ReplacedBy, [&] {
                       return renaming.to == ValueId::None
                                  ? History::ValueState{.step = step, .text = renaming.physical}
                                  : stateOf(renaming.to, step);
                   });
    }
    printer_.setVersion(*trace_.versionAt(function_, step), step);
    for (const Replacement &replacement : trace_.outputOf(step).replacements)
        if (const auto found = replacement.old == id ? printer_.find(replacement.by) : std::nullopt)
            relate(Event::Kind::Spilled, RelatedValue::Kind::SpillCode, [&] {
                return History::ValueState{function_, found->block, replacement.by, step, found->text};
            });
}

History RegisterHistory::historyOf(ValueId id) {
    History history;
    std::vector<std::string> texts; // Of its definitions before the step.
    for (const auto &[step, version] : changes_) {
        const std::vector<Definition> definitions = definitionsOf(id, *version);
        printer_.setVersion(*version, step);
        std::vector<std::string> now;
        now.reserve(definitions.size());
        for (const Definition &definition : definitions)
            now.push_back(flattened(printer_.print(*definition.instruction)));
        if (now.empty() && texts.empty())
            continue;
        const auto changed = std::ranges::find_if(
            now, [&](const std::string &text) { return std::ranges::count(texts, text) == 0; });
        if (changed != now.end()) {
            const ValueId block = definitions[changed - now.begin()].block;
            history.events.push_back({.kind = texts.empty() ? Event::Kind::Created : Event::Kind::Changed,
                                      .step = step,
                                      .state = {function_, block, id, step, *changed},
                                      .to = printer_.nameOf(block)});
        }
        if (step == changes_.front().step)
            for (History::ValueState &value : irValuesOf(id, step))
                history.events.back().relatedValues.push_back(
                    {RelatedValue::Kind::InPlaceOf, std::move(value)});
        addRelated(id, step, history);
        if (now.empty())
            history.events.push_back({Event::Kind::Deleted, step, stateOf(id, previous(step))});
        texts = std::move(now);
    }
    return history;
}

std::vector<History::ValueState> RegisterHistory::irValuesOf(ValueId id, StepIndex step) {
    if (changes_.empty())
        return {};
    std::set<ValueId> ancestors = {id};
    for (const Renaming &renaming : renamings() | std::views::reverse)
        if (renaming.step <= step && ancestors.contains(renaming.to))
            ancestors.insert(renaming.from);
    std::unordered_set<ValueId> writers;
    forEachInstruction(trace_, *changes_.front().version, nullptr,
                       [&](const Instruction &instruction, ValueId) {
                           for (const RegisterOperand &operand : operandsOf(instruction))
                               if (operand.writes && ancestors.contains(operand.id))
                                   writers.insert(instruction.id);
                       });
    return irValuesBehind(writers);
}

std::vector<History::ValueState> RegisterHistory::irValuesOf(const Spill &spill) {
    const Version &version = *trace_.versionAt(function_, spill.step);
    std::unordered_set<ValueId> writers;
    bool isComplete = true;
    // In each block, these are the instructions that last gave each register its value. Copies pass it on.
    std::unordered_map<ValueId, ValueId> lastWriters;
    ValueId current{};
    forEachInstruction(trace_, version, nullptr, [&](const Instruction &instruction, ValueId block) {
        if (std::exchange(current, block) != block)
            lastWriters.clear();
        const std::vector<RegisterOperand> &operands = operandsOf(instruction);
        const std::string &text = trace_[instruction.lineTemplate].text;
        const auto read = std::ranges::find_if(
            operands, [](const auto &one) { return !one.writes && one.id != ValueId::None; });
        const ValueId source = read == operands.end() ? ValueId::None : lastWriters[read->id];
        if (std::ranges::count(spill.instructions, instruction.id) > 0 &&
            text.find("into %stack") != std::string::npos) {
            writers.insert(source);
            isComplete &= source != ValueId::None;
        }
        const bool isCopy = read != operands.end() && text.find(" = COPY ") != std::string::npos;
        for (const RegisterOperand &operand : operands)
            if (operand.writes && operand.id != ValueId::None)
                lastWriters[operand.id] = isCopy ? source : instruction.id;
    });
    std::vector<History::ValueState> values =
        isComplete ? irValuesBehind(writers) : std::vector<History::ValueState>();
    return values.empty() ? irValuesOf(spill.virtualRegister, previous(spill.step)) : values;
}

std::vector<History::ValueState>
RegisterHistory::irValuesBehind(const std::unordered_set<ValueId> &writers) const {
    const StepIndex selection = changes_.front().step;
    std::vector<History::ValueState> values;
    const Version *ir = trace_.versionAt(function_, previous(selection));
    InstructionPrinter printer(trace_);
    for (const Replacement &origin : trace_.outputOf(selection).replacements)
        if (ir && writers.contains(origin.by) &&
            std::ranges::count(values, origin.old, &History::ValueState::value) == 0) {
            printer.setVersion(*ir, previous(selection));
            if (std::optional<InstructionPrinter::Found> found = printer.find(origin.old))
                values.push_back(
                    {function_, found->block, origin.old, previous(selection), std::move(found->text)});
        }
    return values;
}

std::vector<Spill> RegisterHistory::spills() const {
    std::map<ValueId, Spill> found;
    for (const Trace::Change &change : changes_)
        for (const Replacement &replacement : trace_.outputOf(change.step).replacements)
            if (isRegister(replacement.old) && !isRegister(replacement.by))
                found.try_emplace(replacement.old, Spill{replacement.old, change.step})
                    .first->second.instructions.push_back(replacement.by);
    const auto values = std::views::values(found);
    return {values.begin(), values.end()};
}

} // namespace irscope
