#include "worker/spirv/statements.h"

#include "worker/spirv/tools/tools.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>

#include <charconv>

namespace irscope::spirv {
namespace {

using Set = Statement::Set;

/// Types and alias scopes are the instructions whose first operand can be an id that is not their type.
bool hasType(const Statement &statement) {
    if (statement.idRefs.size() < 2)
        return false;
    const std::string_view opcode = statement.textBefore(1).substr(std::size(" = ") - 1);
    return opcode.find(' ') + 1 == opcode.size() && !opcode.starts_with("OpType") &&
           !opcode.starts_with("OpAlias");
}

Set setNamed(std::string_view name) {
    if (name == "OpenCL.std")
        return Set::OpenCl;
    if (name == "DebugInfo" || name == "OpenCL.DebugInfo.100" ||
        name.starts_with("NonSemantic.Shader.DebugInfo."))
        return Set::DebugInfo;
    return name.starts_with("NonSemantic.") ? Set::NonSemantic : Set::Other;
}

/// Returns the id that a name such as "12" stands for, or 0 for any other name.
std::uint32_t numberIn(std::string_view name) {
    std::uint32_t id = 0;
    return std::from_chars(name.begin(), name.end(), id).ptr == name.end() ? id : 0;
}

} // namespace

Statement takeStatement(std::string_view &disassembly) {
    const std::string_view text = disassembly;
    llvm::SmallVector<Statement::IdRef, 16> refs;
    bool inString = false;
    std::uint32_t at = 0;
    for (; at < text.size() && (inString || text[at] != '\n'); ++at) {
        if (text[at] == '\\') {
            ++at;
        } else if (text[at] == '"') {
            inString = !inString;
        } else if (text[at] == '%' && !inString) {
            const std::uint32_t begin = at;
            while (at + 1 < text.size() && static_cast<unsigned char>(text[at + 1]) > ' ')
                ++at;
            refs.push_back({0, begin, at + 1});
        }
    }
    disassembly.remove_prefix(std::min<std::size_t>(at + 1, text.size()));
    return {.text = std::string(text.substr(0, at)), .idRefs = {refs.begin(), refs.end()}};
}

Result<std::vector<Statement>> statementsOf(const Words &words) {
    const Result<std::string> text = tools().disassemble(words, Layout::Bare);
    if (!text)
        return text.failure();
    const std::vector<std::span<const std::uint32_t>> instructions = instructionsOf(words);
    std::vector<Statement> statements;
    statements.reserve(instructions.size());
    // An OpName can be a number too, which is then not the id.
    llvm::StringMap<std::uint32_t> named;
    bool hasNumericNames = false;
    std::string_view rest = *text;
    for (const std::span<const std::uint32_t> own : instructions) {
        Statement &statement = statements.emplace_back(takeStatement(rest));
        statement.opcode = opcodeOf(own);
        statement.words = own;
        if (statement.idRefs.size() >= own.size() || statement.text.empty())
            return Failure{"cannot find the ids in the disassembler's text: " + statement.text};
        if (statement.text.front() != '%')
            continue;
        statement.type = hasType(statement) ? own[1] : 0;
        statement.result = own[statement.type == 0 ? 1 : 2];
        if (const std::uint32_t number = numberIn(statement.name()); number != statement.result) {
            named.try_emplace(statement.name(), statement.result);
            hasNumericNames |= number != 0;
        }
    }
    std::map<std::uint32_t, Set> sets;
    for (Statement &statement : statements) {
        for (std::size_t i = 0; i < statement.idRefs.size(); ++i) {
            const std::uint32_t number = numberIn(statement.name(i));
            const auto found = number == 0 || hasNumericNames ? named.find(statement.name(i)) : named.end();
            statement.idRefs[i].id = found == named.end() ? number : found->second;
        }
        if (statement.opcode == spv::Op::OpExtInstImport)
            sets[statement.result] = setNamed(statement.stringAt(0));
        // Newer modules have a second opcode for extended instructions, so these are found by their set.
        else if (const auto set = statement.type == 0 || statement.ids().empty()
                                      ? sets.end()
                                      : sets.find(statement.ids().front().id);
                 set != sets.end())
            statement.set = set->second;
    }
    return statements;
}

} // namespace irscope::spirv
