#include "analysis/resources/facts.h"

#include "model/trace.h"

#include <algorithm>

namespace irscope {
namespace {

/// The text from the opcode on.
std::string_view operationOf(const LineTemplate &shape) {
    std::string_view text = shape.text;
    text.remove_prefix(std::min(text.find_first_not_of(" ="), text.size()));
    for (const std::string_view marker : {"tail ", "musttail ", "notail "})
        if (text.starts_with(marker))
            text.remove_prefix(marker.size());
    return text;
}

/// How many commas stand between two offsets, other than those in brackets or quotes.
int commasBetween(std::string_view text, std::size_t begin, std::size_t end) {
    int commas = 0;
    int depth = 0;
    bool quoted = false;
    for (const char c : text.substr(begin, end - begin)) {
        quoted ^= c == '"';
        if (quoted)
            continue;
        depth +=
            (c == '(' || c == '[' || c == '{' || c == '<') - (c == ')' || c == ']' || c == '}' || c == '>');
        commas += c == ',' && depth == 0;
    }
    return commas;
}

bool isValue(const Placeholder &hole) {
    return hole.kind == Placeholder::Kind::Global || hole.kind == Placeholder::Kind::Local;
}

class FactReader {
public:
    explicit FactReader(const Trace &trace) : trace_(trace) {}

    void read(const Instruction &instruction) {
        const LineTemplate &shape = trace_[instruction.lineTemplate];
        if (shape.kind != LineKind::Instruction)
            return;
        const Placeholder *callee = nullptr;
        std::string_view calleeName;
        for (const Placeholder &hole : shape.placeholders) {
            if (!isValue(hole))
                continue;
            const std::uint32_t value = instruction.operands[hole.operand];
            if (!callee && shape.text[hole.offset] == '(') {
                callee = &hole;
                if (hole.kind == Placeholder::Kind::Global)
                    calleeName = noteCall(instruction.id, ValueId{value});
            } else if (hole.kind == Placeholder::Kind::Global) {
                use(originOf(value), instruction, shape, hole, callee, calleeName);
            } else if (!derived_.empty() && derived_.contains(value)) {
                use(derived_.at(value), instruction, shape, hole, callee, calleeName);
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

    static Access::Kind effectOf(const LineTemplate &shape, const Placeholder &hole,
                                 const Placeholder *callee, std::string_view calleeName) {
        using enum Access::Kind;
        if (callee) {
            const bool isFirst = commasBetween(shape.text, callee->offset + 1, hole.offset) == 0;
            return !calleeName.starts_with("llvm.mem") ? Escape : isFirst ? Write : Read;
        }
        const std::string_view operation = operationOf(shape);
        const int place = commasBetween(shape.text, 0, hole.offset);
        if (operation.starts_with("load "))
            return operation.starts_with("load atomic ") ? Atomic : Read;
        if (operation.starts_with("store ") && place == 1)
            return operation.starts_with("store atomic ") ? Atomic : Write;
        if ((operation.starts_with("atomicrmw ") || operation.starts_with("cmpxchg ")) && place == 0)
            return Atomic;
        return operation.starts_with("getelementptr ") || operation.starts_with("icmp ") ? Reference : Escape;
    }

    void use(std::size_t origin, const Instruction &instruction, const LineTemplate &shape,
             const Placeholder &hole, const Placeholder *callee, std::string_view calleeName) {
        const bool forwards =
            operationOf(shape).starts_with("getelementptr ") || calleeName.starts_with("llvm.threadlocal.");
        if (forwards)
            derived_[number(instruction.id)] = origin;
        facts.origins[origin].accesses.push_back(
            {forwards ? Access::Kind::Reference : effectOf(shape, hole, callee, calleeName), instruction.id});
    }

    const Trace &trace_;
    std::unordered_map<std::uint32_t, std::size_t> origins_; ///< By global.
    std::unordered_map<std::uint32_t, std::size_t> derived_; ///< By an address within a global.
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
