/// Builds the content of an HTML report from a document whose run has ended.
#pragma once

#include "render/html/report.h"

namespace irscope {

struct Baseline;
class Document;

/// Returns a report with a section for each note. `baseline` may be null.
[[nodiscard]] HtmlReport reportOfNotes(const Document &document, const Baseline *baseline);

/// Returns a report with the input, each step up to `last` that changed the function, and the total diff.
[[nodiscard]] HtmlReport reportOfChanges(const Document &document, ValueId function, StepIndex last);

} // namespace irscope
