/// Gives a parsed dump the stable ids of the matching values in the previous dump, and new ids for the rest.
#pragma once

#include "worker/log/annotations.h"
#include "worker/log/loops.h"
#include "worker/log/parsed_function.h"

namespace irscope::log {

/// The content hash of each annotation in the last dump, if that dump defined it.
using ContentHashes = llvm::DenseMap<AnnotationId, std::uint64_t>;

struct PreviousDump {
    ValueId id{}; ///< The function or global; None for the preamble, whose lines have their own ids.
    const FunctionRows &body;
    const ContentHashes &contents;
    const LoopBlocks *region = nullptr; ///< Set if the new dump is of a loop or region.
};

/// Rewrites `parsed` to use stable ids, and returns the ids of its tags. Rows and blocks keep the index under
/// which they were last sent, where that may still be valid.
std::vector<AnnotationId> assignStableIds(ParsedFunction &parsed, const PreviousDump &prev, Tables &tables,
                                          Annotations &annotations);

} // namespace irscope::log
