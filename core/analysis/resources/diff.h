/// The diff of two resource graphs: merges them, and marks how each node and edge changed.
#pragma once

#include "analysis/resources/graph.h"

namespace irscope {

class StructureMatch;

/// Merges two graphs of one trace. Nodes match by stable id, else by name, else (resources) by set and
/// binding, so a buffer is followed from kernel argument to binding and into SPIR-V. Removed nodes come last.
[[nodiscard]] ResourceGraph merge(ResourceGraph before, ResourceGraph after);

/// Merges the graphs of two traces. The result uses the ids of `after`; the instructions of a removed edge
/// have foreign ids.
[[nodiscard]] ResourceGraph merge(ResourceGraph before, ResourceGraph after, const StructureMatch &match);

/// A struct member of a resource, before and after. The pointers point into the node.
struct MemberChange {
    const Resource::Member *before = nullptr;
    const Resource::Member *after = nullptr;
};

/// Pairs a resource's members before and after: by position if their number is unchanged, else by name.
[[nodiscard]] std::vector<MemberChange> membersOf(const ResourceNode &resource);

} // namespace irscope
