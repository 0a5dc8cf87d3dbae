/// Takes debug records and metadata out of a comparison, along with the changes that only they made.
#pragma once

#include "analysis/diff/comparison.h"

#include <optional>

namespace irscope {

struct HideOptions {
    bool debugRecords = false;
    bool metadata = false; ///< Attachments, and the lines that define named metadata.
    bool operator==(const HideOptions &) const = default;
};

/// None if there is nothing to hide.
[[nodiscard]] std::optional<Comparison> withoutHidden(const Comparison &comparison, HideOptions hidden);

} // namespace irscope
