/// Removes debug records, metadata and attributes from code, unless they are what changed.
#pragma once

#include "analysis/diff/comparison.h"

namespace irscope {

struct HideOptions {
    bool debugRecords = false;
    bool metadata = false;   ///< Attachments, and the lines that define named metadata.
    bool attributes = false; ///< Of functions, parameters and calls, and the groups that hold them.
    bool operator==(const HideOptions &) const = default;
};

[[nodiscard]] Listing withoutHidden(const Listing &listing, HideOptions hidden);

/// A line that both sides have keeps the attributes and attachments in which it differs. Debug records and
/// locations change along with most code, so they are kept only if no code differs. The result differs
/// whenever `comparison` does.
[[nodiscard]] Comparison withoutHidden(const Comparison &comparison, HideOptions hidden);

} // namespace irscope
