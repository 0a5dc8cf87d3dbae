/// `irscope-cli graph`: a graph as data or as a picture. This is what its kinds share.
#pragma once

#include "invocation.h"
#include "render/image.h"

#include <QJsonArray>

namespace irscope::cli {

/// Each gives the file's bytes. Without a diff, `base` is the step itself.
[[nodiscard]] Result<std::string> controlFlowGraph(const Invocation &invocation, StepIndex base);
[[nodiscard]] Result<std::string> resourceGraph(const Invocation &invocation, StepIndex base);
[[nodiscard]] Result<std::string> memoryGraph(const Invocation &invocation, StepIndex base);

[[nodiscard]] Result<Geometry> layOutWithGraphviz(Graph graph);

/// The object, with the box's corner and size added.
[[nodiscard]] QJsonObject jsonOf(const Rect &box, QJsonObject object);
[[nodiscard]] QJsonArray jsonOf(const std::vector<Point> &points);

/// With its `error` key.
[[nodiscard]] std::string fileOf(const Invocation &invocation, QJsonObject json);
/// As SVG or PNG, whichever is asked for.
[[nodiscard]] std::string fileOf(const Invocation &invocation, const Drawing &drawing);

} // namespace irscope::cli
