/// The look of the standard widgets: flat, and in the colours of the palette.
#pragma once

class QStyle;
class QWidget;

namespace irscope {

/// Creates the style for QApplication. It is based on Fusion, the only style that fully follows the palette.
[[nodiscard]] QStyle *makeStyle();

/// Creates a horizontal line that is one pixel high.
[[nodiscard]] QWidget *makeDivider();

} // namespace irscope
