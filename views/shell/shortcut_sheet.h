/// A dialog that lists all keyboard shortcuts: those of commands, and the keys that views handle directly.
#pragma once

class QDialog;
class QMainWindow;

namespace irscope {

/// Opens the dialog, which is not modal.
QDialog *openShortcutSheet(QMainWindow &window);

} // namespace irscope
