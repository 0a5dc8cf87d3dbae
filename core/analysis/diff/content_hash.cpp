#include "analysis/diff/content_hash.h"

#include "analysis/diff/added_locations.h"
#include "base/hash.h"
#include "base/text.h"
#include "model/instruction_printer.h"
#include "model/trace.h"

#include <algorithm>

namespace irscope {
namespace {

/// The depth limit for following constants that point at other constants.
constexpr int maxConstantDepth = 64;

/// Stands for the name of a snapshot's subject. No symbol has a zero byte.
constexpr std::string_view nameOfSubject("\0", 1);

bool isSpirvName(std::string_view text) {
    return withoutLeading(text, " ").starts_with("OpName ");
}

/// Returns true for a private `unnamed_addr` constant such as `@.str.3`, of which only the content matters.
bool isLiteral(const Trace &trace, const Version &version) {
    if (version.kind != Version::Kind::Global || version.language != Language::Llvm ||
        version.headerLines.empty())
        return false;
    std::string_view text = trace[trace[version.headerLines.back()].lineTemplate].text;
    constexpr std::string_view prefix = " = private unnamed_addr ";
    if (!text.starts_with(prefix))
        return false;
    text.remove_prefix(prefix.size());
    if (text.starts_with("addrspace("))
        text.remove_prefix(text.find(' ') + 1);
    return text.starts_with("constant ");
}

/// Returns the name that identifies a function or global, or an empty string if it has no meaningful name.
std::string_view nameOf(const Trace &trace, const Version &version) {
    if (version.language != Language::Spirv)
        return isLiteral(trace, version) ? std::string_view() : trace[version.name];
    if (version.kind != Version::Kind::Global)
        return trace[isAllDigits(trace[version.name]) ? version.demangled : version.name];
    // The disassembler makes up names for types and constants, with numbers in them.
    for (const InstructionIndex index : version.headerLines)
        if (const std::string &text = trace[trace[index].lineTemplate].text;
            isSpirvName(text) && !text.ends_with("\"\""))
            return text;
    return {};
}

/// In machine IR, the opcode is the first word with a capital after the registers that are defined.
std::string_view machineOpcodeIn(std::string_view text) {
    if (const std::size_t result = text.find(" = "); result != text.npos)
        text.remove_prefix(result);
    while (!text.empty())
        if (const std::string_view word = takeThrough(text, ' ');
            !word.empty() && word[0] >= 'A' && word[0] <= 'Z')
            return word;
    return {};
}

} // namespace

TraceSnapshot snapshotOf(const Trace &trace, StepIndex step, const std::string &subject, bool isExact) {
    const Result<ValueId> found = subject.empty() ? ValueId::None : trace.findFunction(subject, step);
    return {trace, step, found ? *found : ValueId::None, isExact};
}

bool isOnlyAName(std::string_view text, bool mentionsLocal) {
    return text.starts_with("source_filename") || (mentionsLocal && isSpirvName(text));
}

bool ignoresSpelling(TraceSnapshot a, TraceSnapshot b) {
    return !a.isExact && !b.isExact && areOfDifferentVersions(a.trace, b.trace);
}

ContentHasher::ContentHasher(TraceSnapshot state, bool ignoresSpelling)
    : snapshot(state), ignoresSpelling(ignoresSpelling),
      ignoresDebugInfo_(state.subject != ValueId::None || onlyTracksLocations(state.trace)) {
    // Symbols with equal hashes are distinguished by their order in the module.
    std::unordered_map<std::uint64_t, std::uint64_t> seen;
    for (const ValueId id : state.trace.members(state.step)) {
        const Version *version = state.trace.versionNear(id, state.step);
        const std::uint64_t description = describe(id);
        symbols_[id] = description + (version && isLiteral(state.trace, *version) ? 0 : seen[description]++);
    }
}

std::uint64_t ContentHasher::symbolOf(ValueId id) {
    const auto known = symbols_.find(id);
    return known == symbols_.end() ? describe(id) : known->second;
}

std::uint64_t ContentHasher::describe(ValueId id, int depth) {
    if (const auto known = descriptions_.find(id); known != descriptions_.end())
        return known->second;
    const Trace &trace = snapshot.trace;
    const Version *version = trace.versionNear(id, snapshot.step);
    if (!version || depth > maxConstantDepth)
        return 0;
    const std::string_view name = id == snapshot.subject ? nameOfSubject : nameOf(trace, *version);
    Hash hash = ignoresSpelling ? Hash().add(neutralNameOf(name)) : Hash().add(name);
    descriptions_[id] = 0; // Ends the recursion if the global refers to itself.
    if (name.empty() && version->kind != Version::Kind::Global) {
        hash.add(number(version->kind));
    } else if (name.empty()) {
        for (const InstructionIndex index : version->headerLines) {
            const Instruction &line = trace[index];
            hash.add(ignoresSpelling ? neutralOf(line, *version).hash : of(line.lineTemplate));
            for (const Placeholder &placeholder : trace[line.lineTemplate].placeholders)
                if (placeholder.kind == Placeholder::Kind::Global)
                    hash.add(describe(ValueId{line.operands.at(placeholder.operand)}, depth + 1));
        }
    }
    return descriptions_[id] = hash.value();
}

std::uint64_t ContentHasher::of(TemplateId id) {
    if (number(id) >= templates_.size())
        templates_.resize(std::max(snapshot.trace.templateCount(), number(id) + 1));
    std::uint64_t &known = templates_[number(id)];
    if (known == 0) {
        const LineTemplate &lineTemplate = snapshot.trace[id];
        Hash hash = Hash()
                        .add(number(lineTemplate.kind))
                        .add(ignoresSpelling ? withoutFillByte(lineTemplate.text)
                                             : std::string_view(lineTemplate.text));
        for (const Placeholder &placeholder : lineTemplate.placeholders)
            hash.add(placeholder.offset).add(number(placeholder.kind));
        known = hash.value();
    }
    return known;
}

std::uint64_t ContentHasher::contentOf(AnnotationId id, bool isNested) {
    if (id == AnnotationId::None)
        return 0;
    const std::uint64_t key = std::uint64_t{number(id)} << 1 | std::uint64_t{isNested};
    if (const auto known = annotations_.find(key); known != annotations_.end())
        return known->second;
    const Annotation &annotation = snapshot.trace[id];
    const LineTemplate &lineTemplate = snapshot.trace[annotation.lineTemplate];
    // Do not follow debug info: it links everything together, so one changed node would change every hash.
    const bool isDebugInfo = lineTemplate.text.starts_with("!DI") || lineTemplate.text.starts_with("loc(") ||
                             lineTemplate.text.starts_with("distinct !DI");
    if (isDebugInfo && ignoresDebugInfo_)
        return 0;
    const bool isLeaf = isNested || isDebugInfo;
    Hash hash = Hash().add(of(annotation.lineTemplate));
    for (const Placeholder &placeholder : lineTemplate.placeholders) {
        if (placeholder.kind == Placeholder::Kind::Global)
            hash.add(symbolOf(ValueId{annotation.operands.at(placeholder.operand)}));
        else if (placeholder.kind == Placeholder::Kind::Annotation && !isLeaf)
            hash.add(contentOf(AnnotationId{annotation.operands.at(placeholder.operand)}, true));
    }
    return annotations_[key] = hash.value();
}

std::uint32_t ContentHasher::positionOf(ValueId local) {
    std::uint32_t &position = positions_[local];
    if (position == 0) {
        mentioned_.push_back(local);
        position = mentioned_.size();
    }
    return position;
}

void ContentHasher::forgetPositions() {
    for (const ValueId local : mentioned_)
        positions_[local] = 0;
    mentioned_.clear();
}

std::uint64_t ContentHasher::of(const Instruction &instruction) {
    Hash hash = Hash().add(of(instruction.lineTemplate)).add(positionOf(instruction.id));
    for (const Placeholder &placeholder : snapshot.trace[instruction.lineTemplate].placeholders) {
        if (placeholder.kind == Placeholder::Kind::Location)
            hash.add(of(instruction.location));
        else if (placeholder.kind == Placeholder::Kind::Annotation)
            hash.add(of(AnnotationId{instruction.operands.at(placeholder.operand)}));
        else if (placeholder.kind == Placeholder::Kind::Global)
            hash.add(symbolOf(ValueId{instruction.operands.at(placeholder.operand)}));
        else if (placeholder.kind != Placeholder::Kind::Result)
            hash.add(positionOf(ValueId{instruction.operands.at(placeholder.operand)}));
    }
    return hash.value();
}

NeutralLine ContentHasher::neutralOf(const Instruction &instruction, const Version &owner) {
    const Trace &trace = snapshot.trace;
    const LineTemplate &line = trace[instruction.lineTemplate];
    const auto global = std::ranges::find(line.placeholders, Placeholder::Kind::Global, &Placeholder::kind);
    const Version *callee =
        line.kind == LineKind::Header ? &owner
        : global == line.placeholders.end()
            ? nullptr
            : trace.versionNear(ValueId{instruction.operands.at(global->operand)}, snapshot.step);
    const TextId name = callee && trace[callee->name].starts_with("llvm.") ? callee->name : TextId();
    const auto [known, isNew] =
        neutralLines_.try_emplace(std::uint64_t{number(name)} << 32 | number(instruction.lineTemplate));
    return isNew ? known->second = irscope::neutralOf(line, trace[name]) : known->second;
}

std::uint64_t ContentHasher::neutralHashOf(const Version &version) {
    const Trace &trace = snapshot.trace;
    const auto forOperands = [&](const Instruction &instruction, Placeholder::Kind kind, const auto &use) {
        for (const Placeholder &placeholder : trace[instruction.lineTemplate].placeholders)
            if (placeholder.kind == kind)
                use(ValueId{instruction.operands.at(placeholder.operand)});
    };
    std::unordered_map<ValueId, ValueId> castOperands;
    for (const BlockIndex block : version.blocks)
        for (const InstructionIndex index : trace[block].instructions)
            if (neutralOf(trace[index], version).kind == NeutralLine::Kind::PointerCast)
                forOperands(trace[index], Placeholder::Kind::Local,
                            [&](ValueId operand) { castOperands[trace[index].id] = operand; });
    Hash hash;
    bool hasCode = false;
    const auto add = [&](const Instruction &instruction) {
        const NeutralLine line = neutralOf(instruction, version);
        if (line.kind != NeutralLine::Kind::Code || isOnlyAName(trace[instruction.lineTemplate].text, false))
            return;
        hasCode = true;
        hash.add(line.hash).add(positionOf(instruction.id));
        forOperands(instruction, Placeholder::Kind::Global,
                    [&](ValueId global) { hash.add(symbolOf(global)); });
        forOperands(instruction, Placeholder::Kind::Local, [&](ValueId local) {
            for (std::size_t left = castOperands.size(); left > 0 && castOperands.contains(local); --left)
                local = castOperands[local];
            hash.add(positionOf(local));
        });
    };
    for (const Argument &argument : version.arguments)
        hash.add(positionOf(argument.id));
    for (const InstructionIndex index : version.headerLines)
        add(trace[index]);
    for (const BlockIndex block : version.blocks) {
        hash.add(positionOf(trace[block].id));
        for (const InstructionIndex index : trace[block].instructions)
            add(trace[index]);
    }
    forgetPositions();
    return hasCode ? hash.value() : 0;
}

std::uint64_t ContentHasher::operationOf(const Instruction &instruction, const Version &owner) {
    const LineTemplate &line = snapshot.trace[instruction.lineTemplate];
    const bool isLlvm = owner.language == Language::Llvm;
    if (line.kind != LineKind::Instruction ||
        (ignoresSpelling && isLlvm && neutralOf(instruction, owner).kind != NeutralLine::Kind::Code))
        return 0;
    const auto [known, isNew] = opcodes_.try_emplace(instruction.lineTemplate);
    if (isNew) {
        const std::string_view opcode = owner.language == Language::Machine ? machineOpcodeIn(line.text)
                                        : owner.language == Language::Mlir  ? mlirOpcodeIn(line.text)
                                                                            : opcodeOf(line);
        known->second = {Hash().add(opcode).add(isLlvm && line.text.find(" <") != std::string::npos).value(),
                         opcode == "call" || opcode == "invoke"};
    }
    const auto [opcode, isCall] = known->second;
    const auto callee = std::ranges::find(line.placeholders, Placeholder::Kind::Global, &Placeholder::kind);
    return isCall && callee != line.placeholders.end()
               ? Hash().add(opcode).add(symbolOf(ValueId{instruction.operands.at(callee->operand)})).value()
               : opcode;
}

std::uint64_t ContentHasher::of(const Version *version) {
    if (!version)
        return 0;
    if (const auto known = versions_.find(version); known != versions_.end())
        return known->second;
    if (ignoresSpelling && version->language == Language::Llvm)
        return versions_[version] = neutralHashOf(*version);
    const Trace &trace = snapshot.trace;
    Hash hash = Hash().add(version->id == snapshot.subject ? nameOfSubject : nameOf(trace, *version));
    for (const Argument &argument : version->arguments)
        hash.add(positionOf(argument.id));
    for (const InstructionIndex index : version->headerLines) {
        const LineTemplate &lineTemplate = trace[trace[index].lineTemplate];
        if (lineTemplate.kind == LineKind::Attributes)
            continue; // This line only says that a metadata node was edited during the run.
        if (!isOnlyAName(lineTemplate.text,
                         std::ranges::count(lineTemplate.placeholders, Placeholder::Kind::Local,
                                            &Placeholder::kind) > 0))
            hash.add(of(trace[index]));
    }
    for (const BlockIndex index : version->blocks) {
        const Block &block = trace[index];
        hash.add(positionOf(block.id));
        if (block.parent != ValueId::None)
            hash.add(positionOf(block.parent));
        for (const InstructionIndex member : block.instructions)
            hash.add(of(trace[member]));
    }
    forgetPositions();
    return versions_[version] = hash.value();
}

} // namespace irscope
