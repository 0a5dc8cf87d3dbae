/// Asks where to save a graph, and writes it as SVG, PNG or DOT.
#pragma once

#include "render/image.h"

class QWidget;

namespace irscope {

/// Returns at once. The two functions are called when the user has chosen; `report` gets a failure's message.
void savePicture(QWidget &parent, const QString &name, std::function<Drawing()> drawing,
                 std::function<std::string()> dot, std::function<void(const QString &)> report);

} // namespace irscope
