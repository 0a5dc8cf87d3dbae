/// Gives a draft the lasting ids of what was there before it, and new ones for the rest.
#pragma once

#include "worker/log/annotations.h"
#include "worker/log/loops.h"
#include "worker/log/parsed_function.h"

namespace irscope::log {

/// The content that each annotation had in the last dump, if that defined them.
using Contents = llvm::DenseMap<AnnotationId, std::uint64_t>;

struct PreviousDump {
    ValueId id{}; ///< Of the function or global; none for the preamble, whose lines have ids of their own.
    const FunctionRows &body;
    const Contents &contents;
    const LoopBlocks *region = nullptr; ///< If the draft is of a loop.
};

/// Gives the ids of the draft's tags. Rows and blocks remember how they were last sent, where that still
/// holds or may hold.
std::vector<AnnotationId> assignStableIds(ParsedFunction &parsed, const PreviousDump &past, Tables &tables,
                                          Annotations &annotations);

} // namespace irscope::log
