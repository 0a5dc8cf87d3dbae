#include "views/tabs/result/result_parts.h"

#include "analysis/explain/remarks.h"

#include <filesystem>
#include <ranges>

namespace irscope {
namespace {

/// The most instructions of a module whose functions are all listed.
constexpr std::uint32_t smallModule = 4000;

bool hasBody(const Version *version) {
    return version && !version->blocks.empty();
}

/// Returns the function as of `step`. If it is assembly by then, returns its last machine IR.
std::optional<CodePart> intermediatePart(const Trace &trace, ValueId function, StepIndex step) {
    for (const Trace::Change &change : std::views::reverse(trace.history(function)))
        if (change.step <= step && (!change.version || change.version->language != Language::Assembly))
            return hasBody(change.version) ? std::optional(CodePart{function, change.step, change.version})
                                           : std::nullopt;
    return std::nullopt;
}

std::optional<CodePart> finalPart(const Trace &trace, ValueId function, StepIndex last) {
    for (const Trace::Change &change : std::views::reverse(trace.history(function)))
        if (change.step <= last)
            return hasBody(change.version) && (change.version->language == Language::Assembly ||
                                               change.version->language == Language::Spirv)
                       ? std::optional(CodePart{function, change.step, change.version})
                       : std::nullopt;
    return std::nullopt;
}

std::vector<ValueId> listedFunctions(const Selection &selection, SourceMap &map, const Input &input) {
    const Trace &trace = selection.trace();
    if (trace[selection.lastOptimised()].moduleSize > smallModule || hasOnlyRemarks(trace))
        return {selection.function()};
    std::vector<ValueId> functions;
    for (const ValueId function : trace.functions()) {
        const std::optional<SourceLocation> start =
            input.isSource() ? startOf(trace, map, function) : std::nullopt;
        const std::optional<std::size_t> own = start ? fileOfInput(map.files(), input) : std::nullopt;
        if (function == selection.function() || !start || start->file == own)
            functions.push_back(function);
    }
    return functions;
}

} // namespace

ResultParts resultPartsOf(const Selection &selection, SourceMap &map, const Input &input) {
    const Trace &trace = selection.trace();
    const StepIndex step = !selection.isWholeRun()               ? selection.step()
                           : input.language() == Language::Spirv ? StepIndex::Input
                                                                 : selection.lastOptimised();
    const bool listsAll = selection.isWholeRun() || selection.function() == ValueId::None;
    ResultParts parts;
    for (const ValueId function : listedFunctions(selection, map, input)) {
        if (const auto part = intermediatePart(trace, function, step);
            part && (listsAll || function == selection.function()))
            parts.intermediate.push_back(*part);
        if (const auto part = finalPart(trace, function, selection.reached()))
            parts.final.push_back(*part);
    }
    if (selection.isWholeRun() && parts.final == parts.intermediate)
        parts.final.clear();
    return parts;
}

std::optional<SourceLocation> startOf(const Trace &trace, SourceMap &map, ValueId function) {
    for (const Trace::Change &change : trace.history(function))
        if (hasBody(change.version)) {
            // The last location of an inlining chain is in the function itself.
            for (const BlockIndex block : change.version->blocks)
                if (const auto located = map.locate(*change.version, block); !located.empty())
                    return located.front().locations.back();
            break;
        }
    for (StepIndex step{1}; step <= trace.latest() && hasOnlyRemarks(trace); step = next(step))
        for (const Remark &remark : trace.outputOf(step).remarks)
            if (remark.functionId == function && remark.position.line != 0)
                return SourceLocation{map.indexOf({trace[remark.position.path]}), remark.position.line};
    return std::nullopt;
}

std::optional<std::size_t> fileOfInput(const std::vector<SourceFile> &files, const Input &input) {
    namespace fs = std::filesystem;
    const fs::path name = fs::path(input.name).filename();
    std::optional<std::size_t> sameName;
    for (std::size_t i = 0; input.isSource() && i < files.size(); ++i) {
        const fs::path path = (fs::path(files[i].directory) / files[i].name).lexically_normal();
        if (!input.path.empty() && path == fs::path(input.path).lexically_normal())
            return i;
        // The file may have been compiled from a pipe, from a copy, through a link, or on another machine.
        const fs::path own = fs::path(files[i].name).filename();
        const bool isPiped =
            own.empty() || own == "<stdin>" || own == "stdin" || own == "-" || own == "<anon>";
        if (!sameName && (isPiped || own == name) && !files[i].name.starts_with("/rustc/"))
            sameName = i;
    }
    return sameName;
}

} // namespace irscope
