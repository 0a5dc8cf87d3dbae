#include "analysis/resources/graph_cache.h"
#include "model/instruction_printer.h"
#include "syntax/lexer.h"

namespace irscope {
namespace {

/// Counts the commas between two offsets, except those in brackets or quotes.
int commasBetween(std::string_view text, std::size_t begin, std::size_t end) {
    int commas = 0;
    int depth = 0;
    for (Lexer lexer(text.substr(begin, end - begin)); lexer.next();) {
        const char c = lexer.first();
        depth +=
            (c == '(' || c == '[' || c == '{' || c == '<') - (c == ')' || c == ']' || c == '}' || c == '>');
        commas += c == ',' && depth == 0;
    }
    return commas;
}

bool isValue(const Placeholder &placeholder) {
    return placeholder.kind == Placeholder::Kind::Global || placeholder.kind == Placeholder::Kind::Local;
}

class FactReader {
public:
    explicit FactReader(const Trace &trace) : trace_(trace) {}

    void read(const Instruction &instruction) {
        const LineTemplate &lineTemplate = trace_[instruction.lineTemplate];
        if (lineTemplate.kind != LineKind::Instruction)
            return;
        const Placeholder *callee = nullptr;
        std::string_view calleeName;
        for (const Placeholder &placeholder : lineTemplate.placeholders) {
            if (!isValue(placeholder))
                continue;
            const std::uint32_t value = instruction.operands[placeholder.operand];
            if (!callee && lineTemplate.text[placeholder.offset] == '(') {
                callee = &placeholder;
                if (placeholder.kind == Placeholder::Kind::Global)
                    calleeName = noteCall(instruction.id, ValueId{value});
            } else if (placeholder.kind == Placeholder::Kind::Global) {
                use(originOf(value), instruction, lineTemplate, placeholder, callee, calleeName);
            } else if (!derived_.empty() && derived_.contains(value)) {
                use(derived_.at(value), instruction, lineTemplate, placeholder, callee, calleeName);
            }
        }
    }

    ResourceFacts facts;

private:
    std::string_view noteCall(ValueId instruction, ValueId callee) {
        const Version *version = trace_.versionNear(callee, StepIndex::Input);
        const std::string_view name = version ? trace_[version->name] : std::string_view();
        if (!name.starts_with("llvm."))
            facts.calls.push_back({instruction, callee});
        return name;
    }

    std::size_t originOf(std::uint32_t global) {
        const auto [known, isNew] = origins_.try_emplace(global, facts.origins.size());
        if (isNew)
            facts.origins.push_back({PointerOrigin::Kind::Global, global});
        return known->second;
    }

    static Access::Kind effectOf(const LineTemplate &lineTemplate, const Placeholder &placeholder,
                                 const Placeholder *callee, std::string_view calleeName) {
        using enum Access::Kind;
        if (callee) {
            const bool isFirst =
                commasBetween(lineTemplate.text, callee->offset + 1, placeholder.offset) == 0;
            return !calleeName.starts_with("llvm.mem") ? Escape : isFirst ? Write : Read;
        }
        const std::string_view operation = operationIn(lineTemplate.text);
        const int operandIndex = commasBetween(lineTemplate.text, 0, placeholder.offset);
        if (operation.starts_with("load "))
            return operation.starts_with("load atomic ") ? Atomic : Read;
        if (operation.starts_with("store ") && operandIndex == 1)
            return operation.starts_with("store atomic ") ? Atomic : Write;
        if ((operation.starts_with("atomicrmw ") || operation.starts_with("cmpxchg ")) && operandIndex == 0)
            return Atomic;
        return operation.starts_with("getelementptr ") || operation.starts_with("icmp ") ? Reference : Escape;
    }

    void use(std::size_t origin, const Instruction &instruction, const LineTemplate &lineTemplate,
             const Placeholder &placeholder, const Placeholder *callee, std::string_view calleeName) {
        const bool forwards = operationIn(lineTemplate.text).starts_with("getelementptr ") ||
                              calleeName.starts_with("llvm.threadlocal.");
        if (forwards)
            derived_[number(instruction.id)] = origin;
        facts.origins[origin].accesses.push_back(
            {forwards ? Access::Kind::Reference : effectOf(lineTemplate, placeholder, callee, calleeName),
             instruction.id});
    }

    const Trace &trace_;
    std::unordered_map<std::uint32_t, std::size_t> origins_; ///< The origin index of each global.
    std::unordered_map<std::uint32_t, std::size_t> derived_; ///< The origin index of each derived pointer.
};

} // namespace

ResourceFacts readResourceFacts(const Trace &trace, const Version &function) {
    FactReader reader(trace);
    for (const BlockIndex block : function.blocks)
        for (const InstructionIndex instruction : trace[block].instructions)
            reader.read(trace[instruction]);
    return std::move(reader.facts);
}

} // namespace irscope
