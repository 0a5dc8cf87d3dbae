/// Decides whether the goal of an experiment has been reached.
#pragma once

#include "document/notebook.h"

#include <span>

namespace irscope {

class Document;
class Selection;

/// Returns true if all conditions hold. The document's run must have ended, and be the selection's.
[[nodiscard]] bool isReached(std::span<const Condition> goal, const Document &document,
                             const Selection &selection);

} // namespace irscope
