/// A graph to lay out and the geometry that a layout gives it, as plain values in pixels, y growing
/// downwards.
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

/// Nodes are known by their index. In a control-flow graph node 0 is the entry, and the edges that leave
/// one node stand in the order of its successor slots.
struct Graph {
    struct Edge {
        int from = 0;
        int to = 0;
        Size label; ///< Room to keep for the edge's label; empty for none.
        bool operator==(const Edge &) const = default;
    };

    /// Nodes to keep together in a frame of their own. A node is in at most one group.
    struct Group {
        std::vector<int> nodes;
        Size label; ///< Room to keep at the top of the frame.
        bool operator==(const Group &) const = default;
    };

    std::vector<Size> nodes;
    std::vector<Edge> edges;
    // Only Graphviz heeds these three.
    std::vector<Group> groups;
    bool sideways = false; ///< Edges run from left to right, not downwards.
    bool compact = false;  ///< Less room between nodes, as suits small ones.
    bool operator==(const Graph &) const = default;
};

/// `nodes`, `edges` and `groups` run parallel to the graph's.
struct Geometry {
    struct Route {
        /// From the source's border to the arrow's tip on the target's border.
        std::vector<Point> points;
        /// If set, the points are a start and then three for each cubic Bezier piece; else a polyline's
        /// corners.
        bool curved = false;
        /// The edge closes a cycle, and so runs upwards.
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
