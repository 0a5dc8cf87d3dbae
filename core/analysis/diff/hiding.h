/// Removes debug records and metadata from a comparison, along with the changes that only they caused.
#pragma once

#include "analysis/diff/comparison.h"

#include <optional>

namespace irscope {

struct HideOptions {
    bool debugRecords = false;
    bool metadata = false; ///< Attachments, and the lines that define named metadata.
    bool operator==(const HideOptions &) const = default;
};

/// Returns the filtered comparison, or nullopt if there is nothing to hide.
[[nodiscard]] std::optional<Comparison> withoutHidden(const Comparison &comparison, HideOptions hidden);

} // namespace irscope
