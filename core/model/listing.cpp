#include "model/listing.h"

#include "base/hash.h"
#include "model/instruction_printer.h"
#include "model/names.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace irscope {
namespace {

/// The column at which LLVM starts the comment on a label.
constexpr std::size_t commentColumn = 50;

std::uint64_t keyOf(LineKind kind, std::uint32_t id, std::uint32_t subKey = 0) {
    return std::uint64_t{subKey} << 36 | std::uint64_t{static_cast<std::uint8_t>(kind)} << 32 | id;
}

/// Updates a line's references or short names for edits of its text.
void moveRanges(auto &ranges, std::span<const LineEdit> edits) {
    auto edit = edits.begin();
    std::size_t added = 0;
    std::size_t removed = 0;
    for (auto &range : ranges) {
        for (; edit != edits.end() && edit->end <= range.begin; ++edit) {
            added += edit->text.size();
            removed += edit->end - edit->begin;
        }
        if (const std::size_t end = range.begin + range.length; edit != edits.end() && edit->begin < end)
            range.length = edit->begin == range.begin && edit->end == end ? edit->text.size() : 0;
        range.begin = range.begin + added - removed;
    }
    std::erase_if(ranges, [](const auto &range) { return range.length == 0; });
}

/// Builds a listing: chooses the lines, has them printed, and gives them their keys and content hashes.
class ListingBuilder {
public:
    ListingBuilder(const Trace &trace, StepIndex step) : trace_(trace), step_(step), printer_(trace, step) {}

    /// With `headerOnly`, machine code is listed without its stack frame, tables and directives.
    void addHeaderLines(const Version &version, bool headerOnly = false) {
        listing_.language = version.language;
        printer_.setVersion(version, step_, headerOnly);
        for (const InstructionIndex index : version.headerLines) {
            const Instruction &instruction = trace_[index];
            const LineKind kind = trace_[instruction.lineTemplate].kind;
            if (headerOnly &&
                (isMachineCode(listing_.language)
                     ? kind != LineKind::Header
                     : isMlir() && kind == LineKind::Closing && version.kind == Version::Kind::Function))
                continue;
            Line &line = add(instruction, ValueId::None);
            if (isMlir()) {
                if (headerOnly)
                    indent(line, version.spelling.indent);
                else
                    addRegion(version, instruction.id);
                continue;
            }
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
        if (isMlir()) {
            // These are the operations that stand directly in a module.
            while (nextBlock_ < version.blocks.size())
                addRegion(version, trace_[version.blocks[nextBlock_]].parent);
            return;
        }
        listing_.lines.reserve(listing_.lines.size() + version.size + version.blocks.size() + 1);
        for (const BlockIndex index : version.blocks)
            addBlock(trace_[index], index == version.blocks.front());
        for (ListedBlock &block : listing_.blocks)
            block.isDivergent = std::ranges::binary_search(version.divergentBlocks, block.id);
        if (!version.blocks.empty() && !isMachineCode(listing_.language))
            listing_.lines.push_back({.kind = LineKind::Closing,
                                      .key = keyOf(LineKind::Closing, number(version.id)),
                                      .text = isLlvm() ? "}" : "OpFunctionEnd",
                                      .language = listing_.language});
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
        if (annotation.isMlir) {
            line.text = trace_[annotation.lineTemplate].text;
            return line;
        }
        if (const Instruction *edited = annotation.isAttributes ? nullptr : editOf(id)) {
            printer_.addInstruction(line, *edited);
            return line;
        }
        if (annotation.isAttributes)
            line.text = "attributes ";
        printer_.addReference(line, Placeholder::Kind::Annotation, number(id));
        line.text += " = ";
        printer_.addInstruction(line,
                                {.lineTemplate = annotation.lineTemplate, .operands = annotation.operands});
        return line;
    }

    Listing take(std::string name) {
        listing_.name = std::move(name);
        return std::move(listing_);
    }

private:
    [[nodiscard]] bool isLlvm() const { return listing_.language == Language::Llvm; }
    [[nodiscard]] bool isSpirv() const { return listing_.language == Language::Spirv; }
    [[nodiscard]] bool isMlir() const { return listing_.language == Language::Mlir; }

    /// Finds a metadata node that was edited in place. These end the preamble; the last operand is the node.
    [[nodiscard]] const Instruction *editOf(AnnotationId id) const {
        const std::span<const ValueId> members = trace_.members(step_);
        const Version *preamble = members.empty() ? nullptr : trace_.versionAt(members.front(), step_);
        if (!preamble || preamble->kind != Version::Kind::Preamble)
            return nullptr;
        for (const auto index : std::views::reverse(preamble->headerLines)) {
            const Instruction &line = trace_[index];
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

    Line &add(const Instruction &instruction, ValueId block) {
        const LineTemplate &lineTemplate = trace_[instruction.lineTemplate];
        Line &line = listing_.lines.emplace_back(
            Line{lineTemplate.kind, instruction.id, block, keyOf(lineTemplate.kind, number(instruction.id))});
        line.language = listing_.language;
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
        line.text.reserve(lineTemplate.text.size() + 12 * lineTemplate.placeholders.size());
        line.references.reserve(lineTemplate.placeholders.size());
        printer_.addInstruction(line, instruction);
        return line;
    }

    /// Old LLVM versions print a block's number in a comment. Then `own` has the text around the number.
    void addLabel(const Block &block, bool isEntry, const LineTemplate *own = nullptr) {
        Line line{LineKind::Label, block.id, block.id, keyOf(LineKind::Label, number(block.id))};
        Hash content = Hash().add(hashName(block.name));
        line.language = listing_.language;
        if (own) {
            const std::size_t offset = own->placeholders.empty() ? 0 : own->placeholders.front().offset;
            line.text = own->text.substr(0, offset);
            printer_.addReference(line, Placeholder::Kind::Result, number(block.id), "");
            line.text += own->text.substr(offset);
        } else {
            printer_.addLabel(line, block);
        }
        if (isLlvm() && !isEntry) {
            line.text.resize(std::max(commentColumn, line.text.size() + 1), ' ');
            line.text += block.predecessors.empty() ? "; No predecessors!" : "; preds = ";
            for (const ValueId &predecessor : block.predecessors) {
                if (&predecessor != block.predecessors.data())
                    line.text += ", ";
                printer_.addReference(line, Placeholder::Kind::Local, number(predecessor));
                content.add(number(predecessor));
            }
        }
        line.content = content.value();
        listing_.lines.push_back(std::move(line));
    }

    void addBlock(const Block &block, bool isEntry) {
        const bool hasOwnLabel =
            !block.instructions.empty() &&
            trace_[trace_[block.instructions.front()].lineTemplate].kind == LineKind::Label;
        if (hasOwnLabel && isLlvm())
            addLabel(block, isEntry, &trace_[trace_[block.instructions.front()].lineTemplate]);
        else if (hasOwnLabel)
            add(trace_[block.instructions.front()], block.id);
        else if (!isMachineCode(listing_.language) && (block.name != TextId::Empty || !isEntry))
            addLabel(block, isEntry);
        ListedBlock listed{.id = block.id,
                           .name = printer_.nameOf(block.id),
                           .begin = listing_.lines.size(),
                           .merge = block.merge,
                           .continueTarget = block.continueTarget};
        for (const InstructionIndex index : std::span(block.instructions).subspan(hasOwnLabel))
            add(trace_[index], block.id);
        listed.end = listing_.lines.size();
        listed.successors = successorsOf(block);
        listing_.blocks.push_back(std::move(listed));
    }

    [[nodiscard]] std::vector<ListedBlock::Successor> successorsOf(const Block &block) const {
        std::vector<ListedBlock::Successor> successors;
        successors.reserve(block.edges.size());
        for (const Edge &edge : block.edges)
            successors.push_back({edge.target, edge.kind, trace_[edge.value], edge.probability});
        return successors;
    }

    /// Adds the blocks of the MLIR region that the line `parent` opens, each with the regions in it.
    void addRegion(const Version &version, ValueId parent, int depth = 0) {
        while (depth <= maxRegionDepth && nextBlock_ < version.blocks.size() &&
               trace_[version.blocks[nextBlock_]].parent == parent) {
            const Block &block = trace_[version.blocks[nextBlock_++]];
            const std::size_t own = listing_.blocks.size();
            listing_.blocks.push_back({.id = block.id,
                                       .name = printer_.nameOf(block.id),
                                       .begin = listing_.lines.size(),
                                       .successors = successorsOf(block)});
            for (const InstructionIndex index : block.instructions) {
                Line &line = add(trace_[index], block.id);
                const bool isLabel = line.kind == LineKind::Label;
                indent(line, std::max(block.indent - 2 * isLabel, 0));
                listing_.blocks[own].begin += isLabel;
                addRegion(version, trace_[index].id, depth + 1);
            }
            listing_.blocks[own].end = listing_.lines.size();
        }
    }

    const Trace &trace_;
    StepIndex step_;
    Listing listing_;
    InstructionPrinter printer_;
    std::size_t nextBlock_ = 0; ///< In an MLIR function, the first block that is not listed yet.
};

} // namespace

void Line::edit(std::span<const LineEdit> edits) {
    if (edits.empty())
        return;
    moveRanges(references, edits);
    moveRanges(shortNames, edits);
    std::string edited;
    edited.reserve(text.size());
    std::size_t done = 0;
    for (const LineEdit &one : edits) {
        edited.append(text, done, one.begin - done);
        if (one.isShortName)
            shortNames.push_back({std::uint32_t(edited.size()), std::uint32_t(one.text.size()),
                                  text.substr(one.begin, one.end - one.begin)});
        edited += one.text;
        done = one.end;
    }
    text = std::move(edited.append(text, done));
    std::ranges::sort(shortNames, {}, &ShortName::begin);
}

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
        if (line.kind == LineKind::Header && line.text.ends_with(" {") &&
            (line.language != Language::Mlir || trace.isFunctionAround(line.value, step)))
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
            line.language == Language::Llvm)
            text += '\n';
        text.append(printLine(line)).push_back('\n');
        above = &line;
    }
    return text;
}

void indent(Line &line, std::size_t columns) {
    std::vector<LineEdit> edits;
    for (std::size_t at = 0; columns != 0 && at < line.text.size();
         at = std::min(line.text.find('\n', at), line.text.size()) + 1)
        if (line.text[at] != '\n')
            edits.push_back({at, at, std::string(columns, ' ')});
    line.edit(edits);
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
