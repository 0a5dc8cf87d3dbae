#include "analysis/history/history.h"
#include "base/text.h"
#include "model/instruction_printer.h"

#include <algorithm>
#include <array>
#include <map>

namespace irscope {
namespace {

enum class Copying : std::uint8_t { None, Inlining, Loop };

/// Classifies a pass by any of its names: in a pipeline, in a log, or as a spirv-opt flag.
Copying copyingOf(const std::string &pass) {
    const auto has = [name = lowerCase(pass)](const char *word) { return name.find(word) != name.npos; };
    return has("inline")                      ? Copying::Inlining
           : has("unroll") || has("unswitch") ? Copying::Loop
                                              : Copying::None;
}

void forEachInstruction(const Trace &trace, const Version &version, auto visit) {
    for (const BlockIndex block : version.blocks)
        for (const InstructionIndex index : trace[block].instructions)
            if (const Instruction &instruction = trace[index];
                trace[instruction.lineTemplate].kind == LineKind::Instruction)
                visit(instruction);
}

std::vector<ValueId> operandsOf(const Trace &trace, const Instruction &instruction, Placeholder::Kind kind) {
    std::vector<ValueId> operands;
    for (const Placeholder &placeholder : trace[instruction.lineTemplate].placeholders)
        if (placeholder.kind == kind)
            operands.push_back(ValueId{instruction.operands.at(placeholder.operand)});
    return operands;
}

/// Returns the functions that a step may have inlined: those that the caller now refers to less often,
/// allowing for the references that inlined bodies added.
std::vector<const Version *> inlinedInto(const Trace &trace, const Version &before, const Version &after,
                                         StepIndex step) {
    std::map<ValueId, std::int64_t> missing;
    const auto count = [&](const Version &version, std::int64_t times) {
        forEachInstruction(trace, version, [&](const Instruction &instruction) {
            for (const ValueId global : operandsOf(trace, instruction, Placeholder::Kind::Global))
                missing[global] += times;
        });
    };
    count(before, 1);
    count(after, -1);
    // Recursion would loop forever, so after a few rounds a function counts as inlined without limit.
    constexpr int maxRounds = 4;
    constexpr std::int64_t unlimited = 1 << 24;
    std::map<ValueId, int> rounds;
    std::vector<const Version *> inlined;
    for (bool more = true; std::exchange(more, false);)
        for (auto &[id, times] : missing) {
            const Version *callee = trace.versionAt(id, previous(step));
            if (times <= 0 || !callee || callee->blocks.empty() || rounds[id] == maxRounds)
                continue;
            if (rounds[id]++ == 0)
                inlined.push_back(callee);
            const std::int64_t copies = std::min(std::exchange(times, 0), unlimited);
            count(*callee, rounds[id] == maxRounds ? unlimited : copies);
            more = true;
        }
    return inlined;
}

/// Rates how well each candidate instruction fits as the original of one clone.
class CloneScorer {
public:
    enum class Fit : std::uint8_t { No, Possible, Likely };

    CloneScorer(const Trace &trace, const Version &version, StepIndex step, const Instruction &copy,
                Copying copying)
        : trace_(trace), copy_(copy), copying_(copying), isSpirv_(version.language == Language::Spirv),
          opcode_(opcodeOf(trace[copy.lineTemplate])),
          globals_(operandsOf(trace, copy, Placeholder::Kind::Global)) {
        InstructionPrinter names(trace);
        names.setVersion(version, step);
        for (const ValueId local : operandsOf(trace, copy, Placeholder::Kind::Local))
            operandNames_.push_back(names.nameOf(local));
    }

    /// Returns true for opcodes that these passes also create from scratch, to connect the cloned code.
    [[nodiscard]] bool mayBeGlue() const {
        static constexpr std::array branches = {"br", "OpBranch", "OpBranchConditional", "OpSelectionMerge",
                                                "OpLoopMerge"};
        static constexpr std::array values = {"OpLoad", "OpStore", "OpVariable", "OpPhi", "OpUndef"};
        return std::ranges::count(branches, opcode_) > 0 || std::ranges::count(values, opcode_) > 0;
    }

    void setSource(const Version &source) {
        sourceNames_.clear();
        forEachInstruction(trace_, source, [&](const Instruction &instruction) {
            if (instruction.name != TextId::Empty && opcodeOf(trace_[instruction.lineTemplate]) != "phi")
                sourceNames_.emplace(instruction.id, instruction.name);
        });
    }

    [[nodiscard]] Fit fitOf(const Instruction &original) const {
        if (opcodeOf(trace_[original.lineTemplate]) != opcode_)
            return Fit::No;
        // Cloning may replace a local with a global, but never removes a global.
        for (const ValueId global : operandsOf(trace_, original, Placeholder::Kind::Global))
            if (std::ranges::count(globals_, global) == 0)
                return Fit::No;
        if (isSpirv_) // SPIR-V passes clone the text exactly.
            return trace_[original.lineTemplate].text == trace_[copy_.lineTemplate].text ? Fit::Likely
                                                                                         : Fit::No;
        const bool isNamed = copy_.name != TextId::Empty;
        if (isNamed ? !derives(trace_[copy_.name], trace_[original.name]) : original.name != TextId::Empty)
            return Fit::No;
        if (original.location != AnnotationId::None)
            return isSameLocation(original.location, copy_.location) ? Fit::Likely : Fit::No;
        return isNamed ? Fit::Likely : fitOfOperands(original);
    }

private:
    /// Returns true if `name` is `original` plus a suffix that LLVM gives to clones, with optional digits.
    [[nodiscard]] bool derives(std::string_view name, std::string_view original) const {
        if (original.empty() || !name.starts_with(original) || name.size() == original.size())
            return false;
        name.remove_prefix(original.size());
        const auto take = [&](std::string_view suffix) {
            if (name.starts_with(suffix))
                name.remove_prefix(
                    std::min(name.find_first_not_of("0123456789", suffix.size()), name.size()));
        };
        if (copying_ == Copying::Inlining) {
            take(".i");
        } else {
            for (const std::string_view suffix : {".epil", ".prol", ".peel", ".us", "."})
                take(suffix);
        }
        return name.empty();
    }

    /// Compares line, column and scope only: inlining adds `inlinedAt`, and clones get new atom groups.
    [[nodiscard]] bool isSameLocation(AnnotationId original, AnnotationId copy) const {
        if (original == copy || copy == AnnotationId::None)
            return original == copy;
        const auto positionOf = [&](AnnotationId id) {
            const Annotation &location = trace_[id];
            const LineTemplate &lineTemplate = trace_[location.lineTemplate];
            if (lineTemplate.placeholders.empty())
                return std::pair(std::string_view(lineTemplate.text), number(id));
            std::string_view text =
                std::string_view(lineTemplate.text).substr(0, lineTemplate.placeholders.front().offset);
            text.remove_prefix(text.find('(') + 1);
            return std::pair(text, location.operands.at(lineTemplate.placeholders.front().operand));
        };
        return positionOf(original) == positionOf(copy);
    }

    /// Rates an unnamed instruction by whether the clone uses clones of its operands. Arguments and phis are
    /// ignored, since any value may replace them.
    [[nodiscard]] Fit fitOfOperands(const Instruction &original) const {
        Fit fit = Fit::Possible;
        for (const ValueId operand : operandsOf(trace_, original, Placeholder::Kind::Local)) {
            const auto known = sourceNames_.find(operand);
            if (known == sourceNames_.end())
                continue;
            const std::string &name = trace_[known->second];
            const auto isCopy = [&](const std::string &used) { return derives(used, name); };
            if (std::ranges::any_of(operandNames_, isCopy))
                fit = Fit::Likely;
            else if (std::ranges::count(operandNames_, name) == 0 &&
                     operandNames_.size() == operandsOf(trace_, original, Placeholder::Kind::Local).size())
                return Fit::No;
        }
        return fit;
    }

    const Trace &trace_;
    const Instruction &copy_;
    Copying copying_;
    bool isSpirv_;
    std::string_view opcode_;
    std::vector<ValueId> globals_;
    std::vector<std::string> operandNames_;
    std::map<ValueId, TextId> sourceNames_; ///< The names of the source's instructions, except phis.
};

} // namespace

std::optional<CloneSource> cloneSourceOf(const Trace &trace, ValueId function, StepIndex step,
                                         const Instruction &copy) {
    const Version *before = trace.versionAt(function, previous(step));
    const Version *after = trace.versionAt(function, step);
    const Copying copying = copyingOf(trace[trace[step].start.pass]);
    if (!before || !after || copying == Copying::None ||
        trace[copy.lineTemplate].kind != LineKind::Instruction ||
        (after->language != Language::Llvm && after->language != Language::Spirv))
        return std::nullopt;
    CloneScorer scorer(trace, *after, step, copy, copying);
    if (scorer.mayBeGlue())
        return std::nullopt;

    int fitting = 0;
    std::optional<CloneSource> likely;
    for (const Version *source :
         copying == Copying::Loop ? std::vector{before} : inlinedInto(trace, *before, *after, step)) {
        scorer.setSource(*source);
        forEachInstruction(trace, *source, [&](const Instruction &instruction) {
            const CloneScorer::Fit fit = fitting > 1 ? CloneScorer::Fit::No : scorer.fitOf(instruction);
            fitting += fit != CloneScorer::Fit::No;
            if (fit == CloneScorer::Fit::Likely)
                likely = {source->id, instruction.id};
        });
    }
    return fitting == 1 ? likely : std::nullopt;
}

} // namespace irscope
