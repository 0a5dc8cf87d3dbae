#include "model/module_text.h"

#include "model/trace.h"

#include <unordered_set>

namespace irscope {

std::map<std::pair<bool, std::uint32_t>, std::string> definitionsFor(const std::vector<Reference> &references,
                                                                     const Trace &trace, StepIndex step,
                                                                     void (*shorten)(Line &)) {
    std::vector<AnnotationId> pending;
    std::unordered_set<std::uint32_t> seen;
    const auto follow = [&](const std::vector<Reference> &all) {
        for (const Reference &reference : all)
            if (reference.kind == Placeholder::Kind::Annotation && seen.insert(reference.id).second)
                pending.push_back(AnnotationId{reference.id});
    };
    std::map<std::pair<bool, std::uint32_t>, std::string> definitions;
    for (follow(references); !pending.empty();) {
        const AnnotationId id = pending.back();
        pending.pop_back();
        Line line = annotationLine(trace, id, step);
        if (shorten)
            shorten(line);
        follow(line.references);
        definitions[{!trace[id].isAttributes, trace[id].number}] = std::move(line.text);
    }
    return definitions;
}

std::string moduleText(const Trace &trace, StepIndex step) {
    std::vector<Reference> references;
    std::string text;
    Version::Kind above = Version::Kind::Preamble;
    for (const ValueId id : trace.members(step)) {
        Listing listing = listGlobal(trace, id, step);
        if (listing.language == Language::Mlir) {
            for (Line &line : listing.lines)
                indent(line, trace.versionAt(id, step)->spelling.indent);
            text += textOf(listing);
            continue;
        }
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
            references.insert(references.end(), line.references.begin(), line.references.end());
    }

    const auto definitions = definitionsFor(references, trace, step);
    if (!definitions.empty())
        text += '\n';
    for (const auto &[key, definition] : definitions)
        text += definition + '\n';
    return text;
}

} // namespace irscope
