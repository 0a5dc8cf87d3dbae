/// The content of an HTML report: one section with a diff for each note of a tour or step of a function.
#pragma once

#include "analysis/diff/comparison.h"
#include "model/capabilities.h"
#include "model/trace.h"
#include "model/view_kind.h"

#include <functional>

namespace irscope {

struct ReportSection {
    /// The block or value that the section highlights.
    struct Highlight {
        ValueId block{};
        ValueId value{};
    };

    std::string title;
    std::string text;
    std::string caveat;          ///< Why the diff differs from what `text` describes; usually empty.
    std::vector<ViewKind> views; ///< A view that has no picture in HTML is shown as text.
    ValueId function{};          ///< None for the module's outline.
    StepIndex base{};
    StepIndex step{};
    bool againstBaseline = false; ///< `base` is then a step of the baseline.
    std::string
        againstFunction; ///< The baseline's function that `function` is compared with, if it is another.
    /// The section is one of a series, so its graph need not repeat the blocks that are far from any change.
    bool isOneOfManySteps = false;
    std::function<Highlight(const Comparison &)> highlight = [](const Comparison &) { return Highlight(); };
};

/// A report shares ownership of its traces, so that another thread can render it.
struct HtmlReport {
    std::string title;
    std::string subtitle;
    std::shared_ptr<const Trace> trace;
    std::shared_ptr<const Trace> baseline; ///< Null if there is none.
    StepIndex result = StepIndex::Input; ///< The step of `trace` that is compared with the baseline's result.
    Capabilities capabilities = allCapabilities;
    std::vector<ReportSection> sections;
};

} // namespace irscope
