/// The graph kinds of `irscope-cli graph`, and the layout and output functions that they share.
#pragma once

#include "command.h"
#include "output.h"
#include "render/image.h"

namespace irscope::cli {

enum class GraphFormat : std::uint8_t { Default, Json, Dot, Svg, Png };

struct GraphOptions;

/// Returns the contents of the output file. Without a diff, `base` is the selected step itself.
using GraphWriter = Result<std::string>(const Invocation &invocation, const GraphOptions &own,
                                        StepIndex base);
GraphWriter controlFlowGraph, resourceGraph, memoryGraph;

struct GraphOptions {
    GraphWriter *write = controlFlowGraph;
    GraphFormat format = GraphFormat::Default; ///< It is resolved before `write` is called.
    bool usesGraphviz = false;
    bool diff = false;
    QString output;
    std::optional<std::uint32_t> from;
};

[[nodiscard]] Result<Geometry> layOutWithGraphviz(Graph graph);

/// Returns `object` with the position and size of `box` added.
[[nodiscard]] QJsonObject jsonOf(const Rect &box, QJsonObject object);
[[nodiscard]] QJsonArray jsonOf(const std::vector<Point> &points);

/// Renders `drawing` as SVG or PNG.
[[nodiscard]] std::string fileOf(const Drawing &drawing, GraphFormat format);

} // namespace irscope::cli
