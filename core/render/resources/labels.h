/// The words on a resource graph, the same in pictures, DOT and tooltips. All of it is plain text.
#pragma once

#include "analysis/resources/graph.h"

#include <QStringList>

namespace irscope {

/// The title, with a sign for its fate, and then the other rows. A note on a change or a collision is last.
[[nodiscard]] QStringList rowsOf(const ResourceNode &node);

/// How many of those rows are notes.
[[nodiscard]] int notesOf(const ResourceNode &node);

/// Empty for a call or an argument, whose fate its line shows.
[[nodiscard]] QString labelOf(const ResourceEdge &edge);

/// With the length of an array of descriptors, such as "3 × sampler2D".
[[nodiscard]] QString typeOf(const Resource &resource);

/// Which part of the module the graph shows; empty if it is all of it.
[[nodiscard]] QString captionOf(const ResourceGraph &graph);

struct DescriptorSet {
    QString title;
    std::vector<int> nodes;
};

/// In ascending order. A resource that is gone stands in the set that it was in.
[[nodiscard]] std::vector<DescriptorSet> setsOf(const ResourceGraph &graph);

/// Whether the graph is better drawn from left to right: its resources would make a row too wide.
[[nodiscard]] bool runsSideways(const ResourceGraph &graph);

} // namespace irscope
