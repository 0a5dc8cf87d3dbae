/// The command palette: a dialog that finds any command by a few letters of its name, and runs it.
#pragma once

class QMainWindow;

namespace irscope {

/// Opens the palette and returns without waiting for it to close.
void openCommandPalette(QMainWindow &window);

} // namespace irscope
