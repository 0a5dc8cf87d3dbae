#include "model/module_text.h"

#include "model/listing.h"
#include "model/trace.h"

#include <map>
#include <unordered_set>

namespace irscope {

std::string moduleText(const Trace &trace, StepIndex step) {
    std::vector<AnnotationId> wanted;
    std::unordered_set<std::uint32_t> seen;
    const auto want = [&](const Line &line) {
        for (const Reference &reference : line.references)
            if (reference.kind == Placeholder::Kind::Annotation && seen.insert(reference.id).second)
                wanted.push_back(AnnotationId{reference.id});
    };
    std::string text;
    Version::Kind above = Version::Kind::Preamble;
    for (const ValueId id : trace.members(step)) {
        Listing listing = listGlobal(trace, id, step);
        // Edited metadata is defined below, with the rest.
        std::erase_if(listing.lines, [](const Line &line) { return line.kind == LineKind::Attributes; });
        if (listing.lines.empty())
            continue;
        const Version::Kind kind = trace.versionAt(id, step)->kind;
        if (!text.empty() && (kind != Version::Kind::Global || above != kind))
            text += '\n';
        above = kind;
        text += textOf(listing);
        for (const Line &line : listing.lines)
            want(line);
    }

    std::map<std::pair<bool, std::uint32_t>, std::string> definitions;
    while (!wanted.empty()) {
        const AnnotationId id = wanted.back();
        wanted.pop_back();
        const Line line = annotationLine(trace, id, step);
        want(line);
        definitions[{!trace[id].isAttributes, trace[id].number}] = line.text;
    }
    if (!definitions.empty())
        text += '\n';
    for (const auto &[key, definition] : definitions)
        text += definition + '\n';
    return text;
}

} // namespace irscope
