/// Finds any command by a few letters of its name, and runs it.
#pragma once

class QMainWindow;

namespace irscope {

/// Returns at once.
void openCommandPalette(QMainWindow &window);

} // namespace irscope
