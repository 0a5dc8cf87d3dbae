/// The spacing constants of the graph layout, in pixels.
#pragma once

namespace irscope::layout::spacing {

constexpr double margin = 16;    ///< Around the whole picture.
constexpr double blocks = 32;    ///< Between blocks in a row.
constexpr double lanes = 14;     ///< Between a vertical line and whatever is beside it.
constexpr double tracks = 10;    ///< Between horizontal lines.
constexpr double stub = 10;      ///< The minimum vertical length of an edge before it turns.
constexpr double arrow = 18;     ///< The last segment of an edge, which holds the arrowhead.
constexpr double region = 12;    ///< Inside a region's border.
constexpr double label = 3;      ///< Around a label.
constexpr double corner = 8;     ///< Between an edge's end and the corner of its block.
constexpr double gateWidth = 16; ///< Room to step aside from the end of another lane.

} // namespace irscope::layout::spacing
