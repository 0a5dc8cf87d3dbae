/// The input and output of graph layout, as plain values. Coordinates are in pixels, and y grows downwards.
#pragma once

#include <vector>

namespace irscope {

struct Point {
    double x = 0;
    double y = 0;
    bool operator==(const Point &) const = default;
};

struct Size {
    double width = 0;
    double height = 0;
    bool operator==(const Size &) const = default;
};

struct Rect {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;

    [[nodiscard]] double right() const { return x + width; }
    [[nodiscard]] double bottom() const { return y + height; }
    bool operator==(const Rect &) const = default;
};

/// Nodes are identified by index. In a control-flow graph node 0 is the entry, and a node's outgoing edges
/// are in the order of its successors.
struct Graph {
    struct Edge {
        int from = 0;
        int to = 0;
        Size label; ///< Space to reserve for the edge's label; empty for none.
        bool operator==(const Edge &) const = default;
    };

    /// A cluster: nodes drawn together in one frame. A node is in at most one group.
    struct Group {
        std::vector<int> nodes;
        Size label; ///< Space to reserve at the top of the frame.
        bool operator==(const Group &) const = default;
    };

    std::vector<Size> nodes;
    std::vector<Edge> edges;
    // Only the Graphviz layout uses the next three fields.
    std::vector<Group> groups;
    bool sideways = false; ///< Edges run from left to right, not downwards.
    bool compact = false;  ///< Use less space between nodes, which suits small nodes.
    bool operator==(const Graph &) const = default;
};

/// The result of a layout. `nodes`, `edges` and `groups` have the same indices as in the Graph.
struct Geometry {
    struct Route {
        /// From the source's border to the arrow's tip on the target's border.
        std::vector<Point> points;
        /// If true, `points` is a start and three points per cubic Bezier segment; otherwise a polyline.
        bool curved = false;
        /// True for a back edge, which closes a cycle and so runs upwards.
        bool back = false;
        Rect label;
        bool operator==(const Route &) const = default;
    };

    /// The area of one loop. An enclosing loop comes before those inside it.
    struct Region {
        Rect bounds;
        int header = 0;
        int depth = 1;
        bool operator==(const Region &) const = default;
    };

    std::vector<Rect> nodes;
    std::vector<Route> edges;
    std::vector<Region> regions;
    Size size; ///< Everything lies between (0, 0) and this.
    std::vector<Rect> groups;
    bool operator==(const Geometry &) const = default;
};

} // namespace irscope
