#include "syntax/machine_text.h"

#include <algorithm>

namespace irscope {

bool startsComment(const Line &line, std::size_t at) {
    const std::string_view text = line.text;
    const std::string_view rest = text.substr(at);
    if (!isMachineCode(line.language))
        return rest[0] == ';';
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
        return text.find(", !");
    std::size_t end = text.size();
    if (line.language == Language::Machine)
        end = std::min({end, text.find(" :: "), text.find(" debug-location "), text.find("; ")});
    else
        for (std::size_t at = text.find_first_not_of(' '); at < end; ++at)
            if (startsComment(line, at))
                end = at;
    return text.substr(0, end).find_last_not_of(", ") + 1;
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
