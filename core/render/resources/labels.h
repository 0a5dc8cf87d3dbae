/// Formats the plain-text labels of a resource graph, for its picture, tooltips and DOT export.
#pragma once

#include "analysis/resources/graph.h"

#include <QStringList>

namespace irscope {

/// Returns a node's rows: the title with a change sign, the details, then notes on a change or collision.
[[nodiscard]] QStringList rowsOf(const ResourceNode &node);

/// Returns how many of the rows of `rowsOf(node)` are notes.
[[nodiscard]] int notesOf(const ResourceNode &node);

/// Returns an edge's label. A call or argument edge has none: its line style shows how it changed.
[[nodiscard]] QString labelOf(const ResourceEdge &edge);

/// Returns the resource's type, with the length of a descriptor array, such as "3 × sampler2D".
[[nodiscard]] QString typeOf(const Resource &resource);

/// Returns a caption that says which part of the module is shown; empty for the whole module.
[[nodiscard]] QString captionOf(const ResourceGraph &graph);

struct DescriptorSet {
    QString title;
    std::vector<int> nodes;
};

/// Returns the descriptor sets in ascending order. A removed resource is listed in its former set.
[[nodiscard]] std::vector<DescriptorSet> setsOf(const ResourceGraph &graph);

/// Returns true if the graph should be drawn from left to right, because a row would be too wide.
[[nodiscard]] bool runsSideways(const ResourceGraph &graph);

} // namespace irscope
