#include "model/listing.h"

#include "base/hash.h"
#include "model/names.h"
#include "model/trace.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace irscope {
namespace {

/// The column at which LLVM starts the comment on a label.
constexpr std::size_t commentColumn = 50;

std::uint64_t keyOf(LineKind kind, std::uint32_t id, std::uint32_t subKey = 0) {
    return std::uint64_t{subKey} << 36 | std::uint64_t{static_cast<std::uint8_t>(kind)} << 32 | id;
}

/// Builds a listing by filling the placeholders of line templates with the names that values have at a step.
class ListingBuilder {
public:
    ListingBuilder(const Trace &trace, StepIndex step) : trace_(trace), step_(step) {}

    /// With `headerOnly`, machine code is listed without its stack frame, tables and directives.
    void addHeaderLines(const Version &version, bool headerOnly = false) {
        listing_.language = version.language;
        locals_.clear();
        unnamed_ = 0;
        for (const Argument &argument : version.arguments)
            name(argument.id, argument.name);
        if (isMachineCode() && !headerOnly) // Its jump tables come before its blocks.
            for (const BlockIndex index : version.blocks)
                if (const Block &block = trace_[index]; block.name != TextId::Empty)
                    name(block.id, block.name);
        for (const InstructionIndex index : version.headerLines) {
            const Instruction &instruction = trace_[index];
            if (isMachineCode() && headerOnly && trace_[instruction.lineTemplate].kind != LineKind::Header)
                continue;
            // A preamble line that names or decorates a function's local stores that local's name.
            if (isSpirv() && version.kind == Version::Kind::Preamble && instruction.name != TextId::Empty)
                name(ValueId{instruction.operands.at(0)}, instruction.name);
            Line &line = add(instruction, ValueId::None);
            // Renaming a value changes the line that defines it, but not the lines that use it.
            if (line.kind == LineKind::Header && instruction.id == version.id) {
                Hash content = Hash().add(line.content).add(hashName(version.name));
                for (const Argument &argument : version.arguments)
                    content.add(hashName(argument.name));
                line.content = content.value();
                for (Reference &reference : line.references)
                    if (reference.kind == Placeholder::Kind::Local || reference.refersTo(version.id))
                        reference.kind = Placeholder::Kind::Result;
            }
        }
    }

    void addBody(const Version &version) {
        locals_.reserve(version.size + version.blocks.size());
        listing_.lines.reserve(listing_.lines.size() + version.size + version.blocks.size() + 1);
        for (const BlockIndex index : version.blocks) {
            const Block &block = trace_[index];
            name(block.id, block.name);
            for (const InstructionIndex member : block.instructions) {
                const Instruction &instruction = trace_[member];
                const std::vector<Placeholder> &slots = trace_[instruction.lineTemplate].placeholders;
                if (!isMachineCode() && !slots.empty() && slots.front().kind == Placeholder::Kind::Result)
                    name(instruction.id, instruction.name);
            }
        }
        for (const BlockIndex index : version.blocks)
            addBlock(trace_[index], index == version.blocks.front());
        if (!version.blocks.empty() && !isMachineCode())
            listing_.lines.push_back({.kind = LineKind::Closing,
                                      .key = keyOf(LineKind::Closing, number(version.id)),
                                      .text = isLlvm() ? "}" : "OpFunctionEnd"});
    }

    void addAttributes() {
        std::vector<Line> definitions;
        std::unordered_set<std::uint32_t> seen;
        for (const Line &line : listing_.lines)
            for (const Reference &reference : line.references)
                if (reference.kind == Placeholder::Kind::Annotation &&
                    trace_[AnnotationId{reference.id}].isAttributes && seen.insert(reference.id).second)
                    definitions.push_back(define(AnnotationId{reference.id}));
        std::ranges::sort(definitions, {}, &Line::key);
        std::ranges::move(definitions, std::back_inserter(listing_.lines));
    }

    Line define(AnnotationId id) {
        const Annotation &annotation = trace_[id];
        Line line{.kind = LineKind::Attributes, .key = keyOf(LineKind::Attributes, number(id))};
        if (const Instruction *edited = annotation.isAttributes ? nullptr : editOf(id)) {
            fill(line, *edited);
            return line;
        }
        if (annotation.isAttributes)
            line.text = "attributes ";
        addReference(line, Placeholder::Kind::Annotation, number(id));
        line.text += " = ";
        fill(line, {.lineTemplate = annotation.lineTemplate, .operands = annotation.operands});
        return line;
    }

    Listing take(std::string name) {
        listing_.name = std::move(name);
        return std::move(listing_);
    }

private:
    [[nodiscard]] bool isLlvm() const { return listing_.language == Language::Llvm; }
    [[nodiscard]] bool isSpirv() const { return listing_.language == Language::Spirv; }
    [[nodiscard]] bool isMachineCode() const { return !isLlvm() && !isSpirv(); }

    /// Finds a metadata node that was edited in place. These end the preamble; the last operand is the node.
    [[nodiscard]] const Instruction *editOf(AnnotationId id) const {
        const std::span<const ValueId> members = trace_.members(step_);
        const Version *preamble = members.empty() ? nullptr : trace_.versionAt(members.front(), step_);
        if (!preamble || preamble->kind != Version::Kind::Preamble)
            return nullptr;
        for (auto index = preamble->headerLines.rbegin(); index != preamble->headerLines.rend(); ++index) {
            const Instruction &line = trace_[*index];
            if (trace_[line.lineTemplate].kind != LineKind::Attributes || line.operands.empty())
                break;
            if (line.operands.back() == number(id))
                return &line;
        }
        return nullptr;
    }

    /// Returns a hash of the name that ignores numbering.
    [[nodiscard]] std::uint64_t hashName(TextId name) const {
        return isSpirv() ? hashSpirvName(trace_[name]) : number(name);
    }

    void name(ValueId id, TextId name) {
        locals_[id] =
            name == TextId::Empty ? std::to_string(unnamed_++) : printedName(listing_.language, trace_[name]);
    }

    const std::string &globalName(ValueId id) {
        const auto [entry, isNew] = globals_.try_emplace(id);
        if (isNew) {
            const Version *version = trace_.versionNear(id, step_);
            const bool named = version && version->name != TextId::Empty;
            entry->second =
                (isSpirv() ? '%' : '@') + (!named      ? trace_.nameAt(id, step_)
                                           : isSpirv() ? trace_[version->name]
                                                       : printedName(Language::Llvm, trace_[version->name]));
        }
        return entry->second;
    }

    void addReference(Line &line, Placeholder::Kind kind, std::uint32_t id, std::string_view sigil = "%") {
        const std::size_t begin = line.text.size();
        if (kind == Placeholder::Kind::Annotation) {
            const Annotation &annotation = trace_[AnnotationId{id}];
            line.text.append(annotation.isAttributes ? "#" : "!").append(std::to_string(annotation.number));
        } else if (kind == Placeholder::Kind::Global) {
            line.text += globalName(ValueId{id});
        } else if (const auto local = locals_.find(ValueId{id}); local != locals_.end()) {
            line.text.append(sigil).append(local->second);
        } else {
            line.text += "<badref>"; // A broken pass left a use of something that is not in the function.
        }
        line.references.push_back({std::uint32_t(begin), std::uint32_t(line.text.size() - begin), kind, id});
    }

    void fill(Line &line, const Instruction &instruction) {
        const LineTemplate &lineTemplate = trace_[instruction.lineTemplate];
        line.text.reserve(line.text.size() + lineTemplate.text.size() +
                          12 * lineTemplate.placeholders.size());
        line.references.reserve(lineTemplate.placeholders.size());
        std::size_t done = 0;
        for (const Placeholder &placeholder : lineTemplate.placeholders) {
            line.text.append(lineTemplate.text, done, placeholder.offset - done);
            done = placeholder.offset;
            if (placeholder.kind == Placeholder::Kind::Result) {
                addReference(line, placeholder.kind, number(instruction.id), isMachineCode() ? "" : "%");
            } else if (placeholder.kind != Placeholder::Kind::Location) {
                addReference(line, placeholder.kind, instruction.operands.at(placeholder.operand),
                             listing_.language == Language::Assembly ? "" : "%");
            } else if (instruction.location != AnnotationId::None) {
                line.text += ", !dbg ";
                addReference(line, Placeholder::Kind::Annotation, number(instruction.location));
            }
        }
        line.text.append(lineTemplate.text, done);
    }

    Line &add(const Instruction &instruction, ValueId block) {
        const LineTemplate &lineTemplate = trace_[instruction.lineTemplate];
        Line &line = listing_.lines.emplace_back(
            Line{lineTemplate.kind, instruction.id, block, keyOf(lineTemplate.kind, number(instruction.id))});
        // A function's header and the comments on it share the function's id.
        if (lineTemplate.kind == LineKind::Comment)
            line.key = keyOf(lineTemplate.kind, number(instruction.id), number(instruction.name));
        else if (lineTemplate.kind == LineKind::Attributes && !instruction.operands.empty())
            line.key = keyOf(lineTemplate.kind, instruction.operands.back());
        Hash content;
        content.add(number(instruction.lineTemplate))
            .add(hashName(instruction.name))
            .add(number(instruction.location));
        for (const std::uint32_t operand : instruction.operands)
            content.add(operand);
        line.content = content.value();
        fill(line, instruction);
        return line;
    }

    /// Old LLVM versions print a block's number in a comment. Then `own` has the text around the number.
    void addLabel(const Block &block, bool isEntry, const LineTemplate *own = nullptr) {
        Line line{LineKind::Label, block.id, block.id, keyOf(LineKind::Label, number(block.id))};
        Hash content = Hash().add(hashName(block.name));
        const std::size_t offset = own && !own->placeholders.empty() ? own->placeholders.front().offset : 0;
        if (own)
            line.text = own->text.substr(0, offset);
        addReference(line, Placeholder::Kind::Result, number(block.id), isLlvm() ? "" : "%");
        line.text += own ? own->text.substr(offset) : isLlvm() ? ":" : " = OpLabel";
        if (isLlvm() && !isEntry) {
            line.text.resize(std::max(commentColumn, line.text.size() + 1), ' ');
            line.text += block.predecessors.empty() ? "; No predecessors!" : "; preds = ";
            for (const ValueId &predecessor : block.predecessors) {
                if (&predecessor != block.predecessors.data())
                    line.text += ", ";
                addReference(line, Placeholder::Kind::Local, number(predecessor));
                content.add(number(predecessor));
            }
        }
        line.content = content.value();
        listing_.lines.push_back(std::move(line));
    }

    void addBlock(const Block &block, bool isEntry) {
        const bool named = block.name != TextId::Empty;
        const bool hasOwnLabel =
            !block.instructions.empty() &&
            trace_[trace_[block.instructions.front()].lineTemplate].kind == LineKind::Label;
        if (hasOwnLabel && isLlvm())
            addLabel(block, isEntry, &trace_[trace_[block.instructions.front()].lineTemplate]);
        else if (hasOwnLabel)
            add(trace_[block.instructions.front()], block.id);
        else if (!isMachineCode() && (named || !isEntry))
            addLabel(block, isEntry);
        ListedBlock listed{.id = block.id,
                           .name = named ? trace_[block.name] : locals_[block.id],
                           .begin = listing_.lines.size(),
                           .merge = block.merge,
                           .continueTarget = block.continueTarget};
        for (const InstructionIndex index : std::span(block.instructions).subspan(hasOwnLabel))
            add(trace_[index], block.id);
        listed.end = listing_.lines.size();
        for (const Edge &edge : block.edges)
            listed.successors.push_back({edge.target, edge.kind, trace_[edge.value], edge.probability});
        listing_.blocks.push_back(std::move(listed));
    }

    const Trace &trace_;
    StepIndex step_;
    Listing listing_;
    std::unordered_map<ValueId, std::string> locals_;
    std::unordered_map<ValueId, std::string> globals_;
    std::uint32_t unnamed_ = 0;
};

} // namespace

Listing listGlobal(const Trace &trace, ValueId id, StepIndex step, WithAttributes attributes) {
    ListingBuilder builder(trace, step);
    if (const Version *version = trace.versionAt(id, step)) {
        builder.addHeaderLines(*version);
        builder.addBody(*version);
        if (attributes == WithAttributes::Yes)
            builder.addAttributes();
    }
    return builder.take(trace.nameAt(id, step));
}

Listing listOutline(const Trace &trace, StepIndex step) {
    ListingBuilder builder(trace, step);
    for (const ValueId id : trace.members(step))
        if (const Version *version = trace.versionAt(id, step))
            builder.addHeaderLines(*version, /*headerOnly=*/true);
    builder.addAttributes();
    Listing listing = builder.take("[module]");
    for (Line &line : listing.lines)
        if (line.kind == LineKind::Header && line.text.ends_with(" {"))
            line.text += " ... }";
    return listing;
}

Line annotationLine(const Trace &trace, AnnotationId id, StepIndex step) {
    return ListingBuilder(trace, step).define(id);
}

std::string textOf(const Listing &listing, const std::function<std::string(const Line &)> &printLine) {
    std::string text;
    const Line *above = nullptr;
    for (const Line &line : listing.lines) {
        if (above && above->block != ValueId::None && line.kind == LineKind::Label &&
            listing.language == Language::Llvm)
            text += '\n';
        text.append(printLine(line)).push_back('\n');
        above = &line;
    }
    return text;
}

std::string flattened(std::string_view text) {
    std::string flat;
    bool inIndent = true;
    for (const char c : text) {
        if (c == '\n') {
            flat += ' ';
            inIndent = true;
        } else if (!inIndent || c != ' ') {
            flat += c;
            inIndent = false;
        }
    }
    return flat;
}

} // namespace irscope
