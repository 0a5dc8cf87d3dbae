#include "views/tabs/result/linked_code.h"

#include "analysis/diff/directives.h"

namespace irscope {
namespace {

/// Returns true for the lines under a label of machine IR that only repeat what its branches say.
bool listsNeighbours(const Line &line) {
    return line.language == Language::Machine && line.kind == LineKind::Comment &&
           (line.text.starts_with("; predecessors") || line.text.starts_with("  successors"));
}

/// Removes what a narrow column has no room for: the lists of a block's predecessors and successors.
void removeNeighbours(std::vector<LinkedLine> &lines) {
    std::erase_if(lines, [](const LinkedLine &linked) { return listsNeighbours(linked.line); });
    for (LinkedLine &linked : lines)
        if (Line &line = linked.line; line.kind == LineKind::Label && line.language == Language::Llvm)
            if (const std::size_t comment = line.text.rfind("; preds = "); comment != std::string::npos) {
                line.erase(line.text.find_last_not_of(' ', comment - 1) + 1, line.text.size());
                linked.counterpart = nullptr;
                linked.mark = linked.mark == LineChange::Changed ? LineChange::Same : linked.mark;
            }
}

std::vector<LinkedLine> newSideOf(const Comparison &comparison) {
    std::vector<LinkedLine> lines;
    for (const Comparison::Entry &entry : comparison.entries)
        if (!isOld(entry.mark))
            lines.push_back(
                {.line = comparison.after.lines[entry.after],
                 .mark = entry.mark,
                 .counterpart = entry.textChanged ? &comparison.before.lines[entry.before] : nullptr});
    return lines;
}

std::vector<LinkedLine> linesOf(const Trace &trace, const CodePart &part,
                                const LinkedCode::Request &request) {
    const bool isAssembly = part.version->language == Language::Assembly;
    Listing listing = isAssembly ? listGlobal(trace, part.function, part.step)
                                 : listForComparison(trace, part.function, part.step);
    if (isAssembly && request.hidesDirectives) {
        removeDirectives(listing.lines);
        listing.blocks.clear();
    }
    std::vector<LinkedLine> lines;
    if (request.hidesDirectives || !isAssembly)
        listing = readable(listing, request.readable);
    else
        listing = readable(listing, {.shortNames = request.readable.shortNames});
    for (Line &line : listing.lines) {
        if (isAssembly)
            removePadding(line);
        lines.push_back({std::move(line)});
    }
    return lines;
}

} // namespace

int LinkedLine::lineIn(std::optional<std::size_t> file) const {
    for (const SourceLocation &location : locations)
        if (location.file == file)
            return static_cast<int>(location.line);
    return 0;
}

LinkedCode linkCode(const Trace &trace, LinkedCode::Request request) {
    LinkedCode code;
    for (const CodePart &part : request.parts) {
        std::vector<LinkedLine> lines =
            request.comparison ? newSideOf(*request.comparison) : linesOf(trace, part, request);
        if (request.readable.hidden.metadata)
            removeNeighbours(lines);
        std::unordered_map<ValueId, std::span<const SourceLocation>> locations;
        for (const SourceMap::LocatedInstruction &located : request.map->locate(*part.version))
            locations.emplace(located.instruction, located.locations);
        if (!code.lines.empty())
            code.lines.emplace_back();
        for (LinkedLine &line : lines) {
            line.function = part.function;
            if (const auto found = locations.find(line.line.value); found != locations.end())
                line.locations = found->second;
            code.lines.push_back(std::move(line));
        }
    }
    code.request = std::move(request);
    return code;
}

} // namespace irscope
