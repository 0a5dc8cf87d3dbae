#include "model/instruction_printer.h"

#include "model/listing.h"
#include "model/names.h"

#include <algorithm>

namespace irscope {
namespace {

bool isMachineCode(Language language) {
    return language == Language::Machine || language == Language::Assembly;
}

} // namespace

inline const InstructionPrinter::Definition &InstructionPrinter::definitionOf(InstructionIndex index) {
    Definition &definition = definitions_[index];
    if (!definition.isKnown) [[unlikely]] {
        const Instruction &instruction = (*trace_)[index];
        definition = {instruction.id, instruction.name, true, hasResult((*trace_)[instruction.lineTemplate])};
    }
    return definition;
}

void InstructionPrinter::setVersion(const Version &version, StepIndex step) {
    step_ = step;
    if (std::exchange(version_, &version) == &version)
        return;
    ++generation_;
    std::uint32_t group = groups_.size();
    std::uint32_t inGroup = 0;
    const auto name = [&](ValueId id, TextId text) {
        locals_[id] = {text, inGroup, group};
        inGroup += text == TextId::Empty;
    };
    for (const Argument &argument : version.arguments)
        name(argument.id, argument.name);
    // A preamble line that names or decorates a function's local stores that local's name.
    if (version.language == Language::Spirv && version.kind == Version::Kind::Preamble)
        for (const InstructionIndex index : version.headerLines)
            if (const Instruction &line = (*trace_)[index]; line.name != TextId::Empty)
                name(ValueId{line.operands.at(0)}, line.name);
    groups_.push_back({generation_});
    std::uint32_t unnamed = inGroup;
    for (const BlockIndex index : version.blocks) {
        std::uint32_t &known = blockGroups_[index];
        if (groups_[known].generation != generation_ - 1) {
            group = known = groups_.size();
            inGroup = 0;
            const Block &block = (*trace_)[index];
            name(block.id, block.name);
            if (!isMachineCode(version.language))
                for (const InstructionIndex member : block.instructions)
                    if (const Definition &definition = definitionOf(member); definition.hasResult)
                        name(definition.id, definition.name);
            groups_.push_back({.unnamed = inGroup});
        }
        groups_[known].generation = generation_;
        groups_[known].first = unnamed;
        unnamed += groups_[known].unnamed;
    }
}

std::optional<InstructionPrinter::Local> InstructionPrinter::localOf(ValueId id) const {
    Local local = locals_.get(id);
    const Group &group = groups_[local.group];
    local.number += group.first;
    return group.generation == generation_ ? std::optional(local) : std::nullopt;
}

std::string InstructionPrinter::nameOf(ValueId id) const {
    const std::optional<Local> local = localOf(id);
    if (!local)
        return {};
    return local->name == TextId::Empty ? std::to_string(local->number) : (*trace_)[local->name];
}

void InstructionPrinter::addLocal(ValueId id, std::string_view sigil) {
    const std::optional<Local> local = localOf(id);
    if (!local)
        line_ += "<badref>";
    else if (local->name == TextId::Empty)
        line_.append(sigil).append(std::to_string(local->number));
    else
        line_.append(sigil).append(printedName(version_->language, (*trace_)[local->name]));
}

void InstructionPrinter::addGlobal(ValueId id) {
    const Version *global = trace_->versionNear(id, step_);
    line_ += version_->language == Language::Spirv ? '%' : '@';
    line_ += global && global->name != TextId::Empty
                 ? printedName(version_->language, (*trace_)[global->name])
                 : trace_->nameAt(id, step_);
}

void InstructionPrinter::addAnnotation(AnnotationId id) {
    const Annotation &annotation = (*trace_)[id];
    line_.append(annotation.isAttributes ? "#" : "!").append(std::to_string(annotation.number));
}

const std::string &InstructionPrinter::print(const Instruction &instruction) {
    const LineTemplate &lineTemplate = (*trace_)[instruction.lineTemplate];
    line_.clear();
    std::size_t done = 0;
    for (const Placeholder &placeholder : lineTemplate.placeholders) {
        line_.append(lineTemplate.text, done, placeholder.offset - done);
        done = placeholder.offset;
        switch (placeholder.kind) {
        case Placeholder::Kind::Result:
            addLocal(instruction.id, isMachineCode(version_->language) ? "" : "%");
            break;
        case Placeholder::Kind::Local:
            addLocal(ValueId{instruction.operands.at(placeholder.operand)},
                     version_->language == Language::Assembly ? "" : "%");
            break;
        case Placeholder::Kind::Global:
            addGlobal(ValueId{instruction.operands.at(placeholder.operand)});
            break;
        case Placeholder::Kind::Annotation:
            addAnnotation(AnnotationId{instruction.operands.at(placeholder.operand)});
            break;
        case Placeholder::Kind::Location:
            if (instruction.location != AnnotationId::None) {
                line_ += ", !dbg ";
                addAnnotation(instruction.location);
            }
            break;
        }
    }
    return line_.append(lineTemplate.text, done);
}

std::string InstructionPrinter::labelOf(const Block &block) {
    if (!block.instructions.empty() && version_->language != Language::Llvm)
        if (const Instruction &first = (*trace_)[block.instructions.front()];
            (*trace_)[first.lineTemplate].kind == LineKind::Label)
            return print(first);
    const bool isSpirv = version_->language == Language::Spirv;
    line_.clear();
    addLocal(block.id, isSpirv ? "%" : "");
    return line_ + (isSpirv ? " = OpLabel" : ":");
}

std::optional<InstructionPrinter::Found> InstructionPrinter::find(ValueId id) {
    for (const InstructionIndex index : version_->headerLines)
        if (const Instruction &line = (*trace_)[index];
            line.id == id && (*trace_)[line.lineTemplate].kind != LineKind::Comment)
            return Found{{}, &line, flattened(print(line))};
    if (std::ranges::count(version_->arguments, id, &Argument::id) > 0) {
        line_.clear();
        addLocal(id, "%");
        return Found{.text = line_};
    }
    for (const BlockIndex index : version_->blocks) {
        const Block &block = (*trace_)[index];
        if (block.id == id)
            return Found{id, nullptr, flattened(labelOf(block))};
        for (const InstructionIndex member : block.instructions)
            if (definitionOf(member).id == id)
                return Found{block.id, &(*trace_)[member], flattened(print((*trace_)[member]))};
    }
    return std::nullopt;
}

bool hasResult(const LineTemplate &lineTemplate) {
    return !lineTemplate.placeholders.empty() &&
           lineTemplate.placeholders.front().kind == Placeholder::Kind::Result;
}

std::string_view opcodeOf(const LineTemplate &lineTemplate) {
    for (std::string_view text = lineTemplate.text;;) {
        text.remove_prefix(std::min(text.find_first_not_of(" ="), text.size()));
        const std::string_view word = text.substr(0, text.find(' '));
        if (!word.ends_with("tail"))
            return word;
        text.remove_prefix(word.size());
    }
}

} // namespace irscope
