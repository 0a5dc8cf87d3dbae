/// Merges the resource graphs of two steps, and marks what became of each node and edge.
#pragma once

#include "analysis/resources/graph.h"

namespace irscope {

class StructureMatch;

/// Nodes are matched by lasting id where there is one, else by name, and resources else by set and binding,
/// so a buffer is followed from a kernel's argument to its binding and on into SPIR-V. What is gone comes
/// last.
[[nodiscard]] ResourceGraph merge(ResourceGraph before, ResourceGraph after);

/// The same for the graphs of two traces. The result bears the ids after, and the instructions of an edge
/// that is gone are foreign.
[[nodiscard]] ResourceGraph merge(ResourceGraph before, ResourceGraph after, const StructureMatch &match);

/// A member of a resource, on either side. It points into the node.
struct MemberChange {
    const Resource::Member *before = nullptr;
    const Resource::Member *after = nullptr;
};

/// Matched by position if there are as many as before, else by name.
[[nodiscard]] std::vector<MemberChange> membersOf(const ResourceNode &resource);

} // namespace irscope
