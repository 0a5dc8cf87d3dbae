/// The graph kinds of `irscope-cli graph`, and the layout and output functions that they share.
#pragma once

#include "invocation.h"
#include "render/image.h"

#include <QJsonArray>

namespace irscope::cli {

/// Each returns the contents of the output file. Without a diff, `base` is the selected step itself.
[[nodiscard]] Result<std::string> controlFlowGraph(const Invocation &invocation, StepIndex base);
[[nodiscard]] Result<std::string> resourceGraph(const Invocation &invocation, StepIndex base);
[[nodiscard]] Result<std::string> memoryGraph(const Invocation &invocation, StepIndex base);

[[nodiscard]] Result<Geometry> layOutWithGraphviz(Graph graph);

/// Returns `object` with the position and size of `box` added.
[[nodiscard]] QJsonObject jsonOf(const Rect &box, QJsonObject object);
[[nodiscard]] QJsonArray jsonOf(const std::vector<Point> &points);

/// Serializes `json`, with the run's failure under the `error` key.
[[nodiscard]] std::string fileOf(const Invocation &invocation, QJsonObject json);
/// Renders `drawing` as SVG or PNG, according to --format.
[[nodiscard]] std::string fileOf(const Invocation &invocation, const Drawing &drawing);

} // namespace irscope::cli
