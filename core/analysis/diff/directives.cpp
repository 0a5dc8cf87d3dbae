#include "analysis/diff/directives.h"

#include "base/text.h"
#include "syntax/machine_text.h"
#include "syntax/tokens.h"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace irscope {
namespace {

/// Returns the line without its indent and its comment.
std::string_view codeOf(const Line &line) {
    return withoutLeading(std::string_view(line.text).substr(0, endOfOperands(line)), " ");
}

bool isData(std::string_view code) {
    static constexpr std::array<std::string_view, 19> directives = {
        ".byte",  ".short", ".hword", ".half",  ".word",   ".long", ".quad",  ".xword", ".dword", ".zero",
        ".ascii", ".asciz", ".space", ".float", ".double", ".fill", ".2byte", ".4byte", ".8byte"};
    return std::ranges::count(directives, code.substr(0, code.find(' '))) > 0;
}

/// The blocks and the other names that the kept lines refer to.
struct Uses {
    std::unordered_set<std::uint32_t> blocks;
    std::unordered_set<std::string_view> names;

    void add(const Line &line) {
        for (const Reference &reference : line.references)
            blocks.insert(reference.id);
        for (const Token &token : tokenize(line))
            names.insert(withoutLeading(line.textOf(token), "$#"));
    }
};

} // namespace

void removeDirectives(std::vector<Line> &lines) {
    std::vector<bool> kept(lines.size());
    Uses uses;
    bool inInlineAssembly = false;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const Line &line = lines[i];
        const std::string_view code = codeOf(line);
        if (code.empty() && line.text.ends_with("APP"))
            inInlineAssembly = !line.text.ends_with("NO_APP");
        kept[i] = line.kind == LineKind::Header || line.kind == LineKind::Instruction ||
                  code.starts_with(".inst") || (inInlineAssembly && !code.empty());
        if (kept[i])
            uses.add(line);
    }
    bool inUsedData = false;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::string_view code = codeOf(lines[i]);
        if (lines[i].kind == LineKind::Comment && code.ends_with(':'))
            inUsedData = uses.names.contains(code.substr(0, code.size() - 1));
        else if (!isData(code))
            inUsedData = false;
        if (inUsedData) {
            kept[i] = true;
            uses.add(lines[i]);
        }
    }
    for (std::size_t i = 0; i < lines.size(); ++i)
        if (lines[i].kind == LineKind::Label)
            kept[i] = uses.blocks.contains(number(lines[i].block));

    std::vector<Line> code;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (!kept[i])
            continue;
        Line &line = code.emplace_back(std::move(lines[i]));
        if (const std::size_t end = endOfOperands(line); end > 0)
            line.erase(end, line.text.size());
    }
    // The function's constants come before it, but the code should be shown first.
    if (const auto header = std::ranges::find(code, LineKind::Header, &Line::kind); header != code.end())
        std::ranges::rotate(code, header);
    lines = std::move(code);
}

void removePadding(Line &line) {
    constexpr std::size_t kept = 2;
    const std::size_t end = endOfOperands(line);
    if (const std::size_t comment = line.text.find_first_not_of(' ', end);
        comment != std::string::npos && comment > end + kept)
        line.erase(end + kept, comment);
    if (const std::size_t indent = line.text.find_first_not_of(' ');
        indent != std::string::npos && indent > kept)
        line.erase(kept, indent);
    // After a mnemonic that fills its tab stop, one space is enough.
    constexpr std::size_t tabWidth = 8;
    if (const std::size_t gap = line.text.find(' ', kept);
        line.kind == LineKind::Instruction && gap != std::string::npos && gap >= kept + tabWidth)
        line.erase(gap + 1, std::min(line.text.find_first_not_of(' ', gap), line.text.size()));
}

} // namespace irscope
