#include "worker/spirv/statements.h"

#include "worker/spirv/library.h"

#include <algorithm>

namespace irscope::spirv {
namespace {

struct Parse {
    std::span<const std::uint32_t> rest;
    std::vector<Statement> statements;
};

spv_result_t addStatement(void *to, const spv_parsed_instruction_t *parsed) {
    Parse &parse = *static_cast<Parse *>(to);
    Statement &statement = parse.statements.emplace_back(
        Statement{spv::Op(parsed->opcode), parsed->result_id, parse.rest.first(parsed->num_words)});
    parse.rest = parse.rest.subspan(parsed->num_words);
    if (parsed->result_id != 0)
        statement.idRefs.push_back({parsed->result_id});
    for (const spv_parsed_operand_t &operand : std::span(parsed->operands, parsed->num_operands))
        if (operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_TYPE_ID ||
            operand.type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID || operand.type == SPV_OPERAND_TYPE_SCOPE_ID)
            statement.idRefs.push_back({parsed->words[operand.offset]});
    return SPV_SUCCESS;
}

/// Takes the statement's text off the front of `text`. A string in it can hold "%" and line breaks.
bool takeText(Statement &statement, std::string_view &text) {
    auto ref = statement.idRefs.begin();
    bool inString = false;
    std::size_t at = 0;
    for (; at < text.size() && (inString || text[at] != '\n'); ++at) {
        if (text[at] == '\\') {
            ++at;
        } else if (text[at] == '"') {
            inString = !inString;
        } else if (text[at] == '%' && !inString) {
            if (ref == statement.idRefs.end())
                return false;
            ref->begin = at;
            ref++->end = std::min(text.find_first_of(" \n", at), text.size());
        }
    }
    statement.text = text.substr(0, at);
    text.remove_prefix(std::min(at + 1, text.size()));
    return ref == statement.idRefs.end();
}

} // namespace

Result<std::vector<Statement>> statementsOf(const Words &words) {
    const Result<std::string> text = disassemble(words, Layout::Bare);
    if (!text)
        return text.failure();
    constexpr std::size_t headerWords = 5;
    Parse parse{std::span(words).subspan(headerWords)};
    const spvtools::Context context(newestEnvironment);
    spvBinaryParse(context.CContext(), &parse, words.data(), words.size(), nullptr, addStatement, nullptr);
    std::string_view rest = *text;
    for (Statement &statement : parse.statements)
        if (!takeText(statement, rest))
            return Failure{"cannot find the ids in the disassembler's text: " + statement.text};
    return std::move(parse.statements);
}

} // namespace irscope::spirv
