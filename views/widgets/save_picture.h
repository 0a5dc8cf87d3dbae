/// Asks where to save a graph, and writes it as SVG, PNG or DOT.
#pragma once

#include "render/image.h"

class QWidget;

namespace irscope {

/// Does not block. Calls `drawing` or `dot` once a file is chosen, and `report` with any error message.
void savePicture(QWidget &parent, const QString &name, std::function<Drawing()> drawing,
                 std::function<std::string()> dot, std::function<void(const QString &)> report);

} // namespace irscope
