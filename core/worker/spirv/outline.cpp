#include "worker/spirv/outline.h"

#include <algorithm>
#include <utility>

namespace irscope::spirv {
namespace {

using enum spv::Op;
using Kind = Version::Kind;

/// Returns true if the instruction names, decorates or forward-declares its first id operand.
bool isAttachment(spv::Op opcode) {
    return opcode == OpName || opcode == OpMemberName || opcode == OpDecorate || opcode == OpDecorateId ||
           opcode == OpDecorateString || opcode == OpMemberDecorate || opcode == OpMemberDecorateString ||
           opcode == OpGroupDecorate || opcode == OpGroupMemberDecorate || opcode == OpTypeForwardPointer;
}

void addToFunction(Section &function, const Statement &statement) {
    if (statement.opcode == OpLabel) {
        function.kind = Kind::Function;
        function.blocks.emplace_back();
    }
    if (function.blocks.empty())
        function.head.push_back(&statement);
    else if (statement.opcode != OpFunctionEnd) // A listing closes a body by itself.
        function.blocks.back().push_back(&statement);
}

/// Adds each name or decoration to its global's section, and all others to a new last section.
void attach(Outline &outline, const Statements &attachments) {
    outline.sections.emplace_back();
    std::unordered_map<std::uint32_t, Section *> sections;
    for (Section &section : outline.sections)
        if (section.definition)
            sections.emplace(section.definition->result, &section);
    for (const Statement *statement : outline.sections.front().head)
        if (statement->opcode == OpEntryPoint && sections.contains(statement->words[2]))
            sections[statement->words[2]]->sourceName = stringIn(statement->words, 3);
    for (const Statement *statement : attachments) {
        const auto found = sections.find(statement->idRefs.front().id);
        const bool ofGlobal = found != sections.end() && found->second->kind == Kind::Global;
        (ofGlobal ? *found->second : outline.sections.back()).head.push_back(statement);
        if (found != sections.end() && !ofGlobal && statement->opcode == OpName)
            found->second->sourceName = stringIn(statement->words, 2);
    }
}

} // namespace

Outline outlineOf(const std::vector<Statement> &statements) {
    Outline outline;
    std::vector<Section> &sections = outline.sections;
    sections.emplace_back();
    Statements attachments;
    Statements locations; // They belong to the next definition.
    const Statement *function = nullptr;
    for (const Statement &statement : statements) {
        if (statement.result != 0)
            outline.definitions.try_emplace(statement.result, Outline::Definition{&statement, function});
        if (function) {
            addToFunction(sections.back(), statement);
            function = statement.opcode == OpFunctionEnd ? nullptr : function;
        } else if (statement.result != 0) {
            function = statement.opcode == OpFunction ? &statement : nullptr;
            locations.push_back(&statement);
            sections.push_back(
                {function ? Kind::Declaration : Kind::Global, &statement, std::exchange(locations, {})});
        } else if (statement.opcode == OpLine || statement.opcode == OpNoLine) {
            locations.push_back(&statement);
        } else {
            (isAttachment(statement.opcode) ? attachments : sections.front().head).push_back(&statement);
        }
    }
    attach(outline, attachments);
    sections.back().head.insert(sections.back().head.end(), locations.begin(), locations.end());
    return outline;
}

} // namespace irscope::spirv
