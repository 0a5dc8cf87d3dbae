#include "worker/spirv/outline.h"

#include <cstring>
#include <utility>

namespace irscope::spirv {
namespace {

using enum spv::Op;
using Kind = Version::Kind;

/// Whether it says something about the first id that it mentions.
bool isAttachment(spv::Op opcode) {
    return opcode == OpName || opcode == OpMemberName || opcode == OpDecorate || opcode == OpDecorateId ||
           opcode == OpDecorateString || opcode == OpMemberDecorate || opcode == OpMemberDecorateString ||
           opcode == OpGroupDecorate || opcode == OpGroupMemberDecorate || opcode == OpTypeForwardPointer;
}

std::string stringIn(const Statement &statement, std::size_t word) {
    const auto rest = statement.words.subspan(word);
    const char *characters = reinterpret_cast<const char *>(rest.data());
    return {characters, strnlen(characters, rest.size_bytes())};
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

/// Gives each attachment to its global, and those of anything else to a new last part.
void attach(Outline &outline, const Statements &attachments) {
    outline.parts.emplace_back();
    std::unordered_map<std::uint32_t, Section *> parts;
    for (Section &part : outline.parts)
        if (part.definition)
            parts.emplace(part.definition->result, &part);
    for (const Statement *statement : outline.parts.front().head)
        if (statement->opcode == OpEntryPoint && parts.contains(statement->words[2]))
            parts[statement->words[2]]->sourceName = stringIn(*statement, 3);
    for (const Statement *statement : attachments) {
        const auto found = parts.find(statement->mentions.front().id);
        const bool ofGlobal = found != parts.end() && found->second->kind == Kind::Global;
        (ofGlobal ? *found->second : outline.parts.back()).head.push_back(statement);
        if (found != parts.end() && !ofGlobal && statement->opcode == OpName)
            found->second->sourceName = stringIn(*statement, 2);
    }
}

} // namespace

Outline outlineOf(const std::vector<Statement> &statements) {
    Outline outline;
    std::vector<Section> &parts = outline.parts;
    parts.emplace_back();
    Statements attachments;
    Statements locations; // They belong to the next definition.
    const Statement *function = nullptr;
    for (const Statement &statement : statements) {
        if (statement.result != 0)
            outline.definitions.try_emplace(statement.result, Outline::Definition{&statement, function});
        if (function) {
            addToFunction(parts.back(), statement);
            function = statement.opcode == OpFunctionEnd ? nullptr : function;
        } else if (statement.result != 0) {
            function = statement.opcode == OpFunction ? &statement : nullptr;
            locations.push_back(&statement);
            parts.push_back(
                {function ? Kind::Declaration : Kind::Global, &statement, std::exchange(locations, {})});
        } else if (statement.opcode == OpLine || statement.opcode == OpNoLine) {
            locations.push_back(&statement);
        } else {
            (isAttachment(statement.opcode) ? attachments : parts.front().head).push_back(&statement);
        }
    }
    attach(outline, attachments);
    parts.back().head.insert(parts.back().head.end(), locations.begin(), locations.end());
    return outline;
}

} // namespace irscope::spirv
