/// Prints a whole module from a trace alone, for cases where the run cannot be repeated.
#pragma once

#include "model/listing.h"

#include <map>
#include <string>

namespace irscope {

/// Returns the definitions of the attribute groups and metadata nodes that `references` reach, keyed by (is
/// metadata, number). `shorten` may remove references from a definition before they are followed.
[[nodiscard]] std::map<std::pair<bool, std::uint32_t>, std::string>
definitionsFor(const std::vector<Reference> &references, const Trace &trace, StepIndex step,
               void (*shorten)(Line &) = nullptr);

/// Returns the globals and functions after the step, then the attribute groups and metadata that they use.
[[nodiscard]] std::string moduleText(const Trace &trace, StepIndex step);

} // namespace irscope
