#include "syntax/machine_text.h"

#include "base/text.h"

#include <algorithm>
#include <charconv>

namespace irscope {

bool startsComment(const Line &line, std::size_t at) {
    const std::string_view text = line.text;
    const std::string_view rest = text.substr(at);
    if (!isMachineCode(line.language))
        return line.language == Language::Mlir ? rest.starts_with("//") : rest[0] == ';';
    // Comment markers differ by target. A marker that can also start an operand must have spaces around it.
    if (rest[0] == ';' || rest.starts_with("//"))
        return true;
    if ((rest[0] != '#' && rest[0] != '@' && rest[0] != '!') || (at > 0 && text[at - 1] != ' '))
        return false;
    return rest.size() == 1 || rest[1] == ' ' || rest[1] == '#' || text.find_first_not_of(' ') == at;
}

std::size_t endOfOperands(const Line &line) {
    const std::string_view text = line.text;
    if (!isMachineCode(line.language))
        return line.language == Language::Mlir ? text.npos : text.find(", !");
    std::size_t end = text.size();
    if (line.language == Language::Machine)
        end = std::min({end, text.find(" :: "), text.find(" debug-location "), text.find("; ")});
    else
        for (std::size_t at = text.find_first_not_of(' '); at < end; ++at)
            if (startsComment(line, at))
                end = at;
    return text.substr(0, end).find_last_not_of(", ") + 1;
}

std::vector<RegisterOperand> registersIn(std::string_view text) {
    text = text.substr(0, std::min(text.find(" :: "), text.find("; ")));
    const std::size_t equals = text.find(" = ");
    const auto wordAt = [&](std::size_t at) {
        const std::string_view rest = text.substr(std::min(at, text.size()));
        return rest.substr(0, std::ranges::find_if_not(rest, [](char c) {
                                  return isLetter(c) || isDigit(c) || c == '_';
                              }) - rest.begin());
    };
    std::vector<RegisterOperand> operands;
    for (std::size_t at = 0; (at = text.find_first_of("%$", at)) != text.npos; ++at) {
        const std::string_view word = wordAt(at + 1);
        const bool isVirtual = text[at] == '%';
        if (word.empty() || (at > 0 && text[at - 1] != ' ') || (isVirtual && !isAllDigits(word)))
            continue;
        const std::size_t separator = text.find_last_of(",=", at);
        const std::size_t start = separator == text.npos ? 0 : separator;
        const auto hasFlag = [&](const char *flag) {
            return text.substr(start, at - start).find(flag) != text.npos;
        };
        RegisterOperand &operand =
            operands.emplace_back(RegisterOperand{std::uint32_t(at), text.substr(at, word.size() + 1)});
        if (std::uint32_t index = 0;
            isVirtual && std::from_chars(word.begin(), word.end(), index).ec == std::errc())
            operand.id = idOfRegister(index);
        std::size_t end = at + operand.name.size();
        const bool isPart = text.substr(end).starts_with('.');
        end += isPart ? wordAt(end + 1).size() + 1 : 0;
        if (text.substr(end).starts_with(':'))
            operand.registerClass = wordAt(end + 1);
        operand.writes = (equals != text.npos && at < equals) || hasFlag("implicit-def ") || hasFlag(" def ");
        // Writing a part keeps the rest, unless that is undefined.
        operand.reads = (!operand.writes || isPart) && !hasFlag("undef ");
    }
    return operands;
}

ValueId registerAt(const Line &line, std::size_t offset) {
    if (line.language == Language::Machine)
        for (const RegisterOperand &operand : registersIn(line.text))
            if (offset >= operand.begin && offset < operand.begin + operand.name.size())
                return operand.id;
    return ValueId::None;
}

std::string nameOfRegister(ValueId id) {
    return '%' + std::to_string(number(id) - firstRegisterId);
}

std::string sourceBlockOf(const Listing &listing, const ListedBlock &block) {
    if (!isMachineCode(listing.language) || block.begin == 0)
        return {};
    const Line &label = listing.lines[block.begin - 1];
    if (label.kind != LineKind::Label || label.references.empty())
        return {};
    const std::string rest = label.text.substr(label.references[0].begin + label.references[0].length);
    if (listing.language == Language::Machine)
        return rest.starts_with('.') ? rest.substr(1, std::min(rest.find(" ("), rest.rfind(':')) - 1) : "";
    const std::size_t sigil = rest.find(" %");
    return sigil == rest.npos ? "" : rest.substr(sigil + 2);
}

} // namespace irscope
