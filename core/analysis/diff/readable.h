/// The readable form of code: short names, stable labels, and no attributes or metadata that did not change.
///
/// Only text changes. Lines, blocks and references keep their ids, so selection and blame work as before.
#pragma once

#include "analysis/diff/hiding.h"

namespace irscope {

/// The default is LLVM's exact text.
struct ReadableOptions {
    HideOptions hidden;
    bool shortNames = false; ///< Demangles and shortens symbols, and shortens the names of struct types.
    bool sameLabels = false; ///< An unnamed value or block has its later number on both sides of a diff.
    bool operator==(const ReadableOptions &) const = default;

    [[nodiscard]] static constexpr ReadableOptions all() { return {{true, true, true}, true, true}; }
};

[[nodiscard]] Listing readable(const Listing &listing, ReadableOptions options);
[[nodiscard]] Comparison readable(const Comparison &comparison, ReadableOptions options);

/// Returns the tooltip for the byte at `offset` of a line: the full and the exact form of a name, or a
/// sentence on an instruction, flag or attribute if `explains`. It is empty if there is nothing to say.
[[nodiscard]] std::string tooltipAt(const Line &line, std::size_t offset, bool explains);

} // namespace irscope
