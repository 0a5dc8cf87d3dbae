#include "model/instruction_printer.h"

#include "base/text.h"
#include "model/names.h"

#include <algorithm>

namespace irscope {

inline const InstructionPrinter::Definition &InstructionPrinter::definitionOf(InstructionIndex index) {
    Definition &definition = definitions_[index];
    if (!definition.isKnown) [[unlikely]] {
        const Instruction &instruction = (*trace_)[index];
        definition = {instruction.id, instruction.name, true, hasResult((*trace_)[instruction.lineTemplate])};
    }
    return definition;
}

void InstructionPrinter::setVersion(const Version &version, StepIndex step, bool headerOnly) {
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
    const bool isMlir = version.language == Language::Mlir;
    for (const Argument &argument : isMlir ? version.spelling.names : version.arguments)
        name(argument.id, argument.name);
    // A preamble line that names or decorates a function's local stores that local's name.
    if (version.language == Language::Spirv && version.kind == Version::Kind::Preamble)
        for (const InstructionIndex index : version.headerLines)
            if (const Instruction &line = (*trace_)[index]; line.name != TextId::Empty)
                name(ValueId{line.operands.at(0)}, line.name);
    groups_.push_back({generation_});
    if (headerOnly || isMlir)
        return;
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

const std::string &InstructionPrinter::globalName(ValueId id, Language language) {
    auto &[step, text] = globals_[id];
    if (std::exchange(step, step_) != step_ || text.empty()) {
        const Version *global = trace_->versionNear(id, step_);
        const bool isSpirv = language == Language::Spirv;
        text = isSpirv ? '%' : '@';
        // Machine code quotes the names of globals as LLVM IR does.
        text += global && global->name != TextId::Empty
                    ? printedName(isSpirv ? language : Language::Llvm, (*trace_)[global->name])
                    : trace_->nameAt(id, step_);
    }
    return text;
}

void InstructionPrinter::addAnnotation(std::string &text, AnnotationId id) const {
    const Annotation &annotation = (*trace_)[id];
    if (!annotation.isMlir) {
        text += annotation.isAttributes ? '#' : '!';
        text += std::to_string(annotation.number);
        return;
    }
    const auto aliases = version_ ? std::span(version_->spelling.aliases) : std::span<const Alias>();
    const auto alias = std::ranges::lower_bound(aliases, id, {}, &Alias::annotation);
    text += alias != aliases.end() && alias->annotation == id ? (*trace_)[alias->text]
                                                              : (*trace_)[annotation.lineTemplate].text;
}

void InstructionPrinter::addReference(Line &line, Placeholder::Kind kind, std::uint32_t id,
                                      std::string_view sigil) {
    const std::size_t begin = line.text.size();
    if (kind == Placeholder::Kind::Annotation) {
        addAnnotation(line.text, AnnotationId{id});
    } else if (kind == Placeholder::Kind::Global) {
        line.text += globalName(ValueId{id}, line.language);
    } else if (const std::optional<Local> local = localOf(ValueId{id})) {
        if (line.language == Language::Mlir && (*trace_)[local->name].starts_with('^'))
            sigil = "";
        line.text.append(sigil).append(local->name == TextId::Empty
                                           ? std::to_string(local->number)
                                           : printedName(line.language, (*trace_)[local->name]));
    } else {
        line.text += "<badref>"; // A broken pass left a use of something that is not in the function.
    }
    if (kind == Placeholder::Kind::Definition)
        kind = Placeholder::Kind::Result;
    if (&line != &line_) // `print` returns only the text.
        line.references.push_back({std::uint32_t(begin), std::uint32_t(line.text.size() - begin), kind, id});
}

void InstructionPrinter::addInstruction(Line &line, const Instruction &instruction) {
    const LineTemplate &lineTemplate = (*trace_)[instruction.lineTemplate];
    std::size_t done = 0;
    for (const Placeholder &placeholder : lineTemplate.placeholders) {
        line.text.append(lineTemplate.text, done, placeholder.offset - done);
        done = placeholder.offset;
        if (placeholder.kind == Placeholder::Kind::Result) {
            addReference(line, placeholder.kind, number(instruction.id),
                         isMachineCode(line.language) ? "" : "%");
        } else if (placeholder.kind != Placeholder::Kind::Location) {
            addReference(line, placeholder.kind, instruction.operands.at(placeholder.operand),
                         line.language == Language::Assembly ? "" : "%");
        } else if (instruction.location != AnnotationId::None) {
            line.text += ", !dbg ";
            addReference(line, Placeholder::Kind::Annotation, number(instruction.location));
        }
    }
    line.text.append(lineTemplate.text, done);
}

void InstructionPrinter::addLabel(Line &line, const Block &block) {
    const bool isSpirv = line.language == Language::Spirv;
    addReference(line, Placeholder::Kind::Result, number(block.id), isSpirv ? "%" : "");
    line.text += isSpirv ? " = OpLabel" : ":";
}

Line &InstructionPrinter::clearedLine() {
    line_.text.clear();
    line_.language = version_->language;
    return line_;
}

const std::string &InstructionPrinter::print(const Instruction &instruction) {
    addInstruction(clearedLine(), instruction);
    return line_.text;
}

std::string InstructionPrinter::labelOf(const Block &block) {
    if (!block.instructions.empty() && version_->language != Language::Llvm)
        if (const Instruction &first = (*trace_)[block.instructions.front()];
            (*trace_)[first.lineTemplate].kind == LineKind::Label)
            return print(first);
    if (version_->language == Language::Mlir) // An entry block may have no label.
        return nameOf(block.id);
    addLabel(clearedLine(), block);
    return line_.text;
}

std::optional<InstructionPrinter::Found> InstructionPrinter::find(ValueId id) {
    for (const InstructionIndex index : version_->headerLines)
        if (const Instruction &line = (*trace_)[index];
            line.id == id && (*trace_)[line.lineTemplate].kind != LineKind::Comment)
            return Found{{}, &line, flattened(print(line))};
    if (std::ranges::count(version_->arguments, id, &Argument::id) > 0) {
        addReference(clearedLine(), Placeholder::Kind::Local, number(id));
        return Found{.text = line_.text};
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

std::vector<ValueId> operandsOf(const Trace &trace, const Instruction &instruction, Placeholder::Kind kind) {
    std::vector<ValueId> operands;
    for (const Placeholder &placeholder : trace[instruction.lineTemplate].placeholders)
        if (placeholder.kind == kind)
            operands.push_back(ValueId{instruction.operands.at(placeholder.operand)});
    return operands;
}

bool hasResult(const LineTemplate &lineTemplate) {
    return !lineTemplate.placeholders.empty() &&
           lineTemplate.placeholders.front().kind == Placeholder::Kind::Result;
}

std::string_view operationIn(std::string_view text) {
    text = withoutLeading(text, " =");
    const std::size_t end = text.find(' ');
    return end != text.npos && text.substr(0, end).ends_with("tail") ? text.substr(end + 1) : text;
}

std::string_view mlirOpcodeIn(std::string_view text) {
    text = withoutLeading(text, " =,:0123456789\"");
    return {text.begin(), std::ranges::find_if_not(text, [](char c) {
                return isLetter(c) || isDigit(c) || c == '_' || c == '.' || c == '$';
            })};
}

std::string_view opcodeOf(const LineTemplate &lineTemplate) {
    const std::string_view operation = operationIn(lineTemplate.text);
    return operation.substr(0, operation.find(' '));
}

} // namespace irscope
