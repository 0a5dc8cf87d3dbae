/// The content of a column of the Result tab: the lines of some functions, each with its source locations.
#pragma once

#include "analysis/diff/readable.h"
#include "analysis/history/source_map.h"

namespace irscope {

/// One function as a step left it.
struct CodePart {
    ValueId function{};
    StepIndex step{};
    const Version *version = nullptr;
    bool operator==(const CodePart &) const = default;
};

struct LinkedLine {
    Line line;
    ValueId function{}; ///< None for the empty line between two functions.
    std::span<const SourceLocation> locations;
    LineChange mark = LineChange::Same;
    const Line *counterpart = nullptr; ///< The line before the step, if its text changed.

    /// Returns the innermost line of `file` that this code is from or was inlined at; 0 if there is none.
    [[nodiscard]] int lineIn(std::optional<std::size_t> file) const;
};

struct LinkedCode {
    /// All that the lines depend on.
    struct Request {
        std::shared_ptr<SourceMap> map; ///< Owns the lines' locations.
        std::vector<CodePart> parts;
        ReadableOptions readable;
        bool hidesDirectives = false;
        /// If set, the only part's diff in readable form, whose new side is listed with its changes marked.
        std::shared_ptr<const Comparison> comparison;
        bool operator==(const Request &) const = default;
    };

    Request request;
    std::vector<LinkedLine> lines;
};

[[nodiscard]] LinkedCode linkCode(const Trace &trace, LinkedCode::Request request);

} // namespace irscope
