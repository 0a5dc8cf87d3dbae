/// Makes a story of a document whose run has ended.
#pragma once

#include "render/html/report.h"

namespace irscope {

class Document;

/// A scene for each note. `baseline` may be null.
[[nodiscard]] HtmlReport reportOfNotes(const Document &document, std::shared_ptr<const Trace> baseline);

/// The input, each step up to `last` that changed the function, and all of those together.
[[nodiscard]] HtmlReport reportOfChanges(const Document &document, ValueId function, StepIndex last);

} // namespace irscope
