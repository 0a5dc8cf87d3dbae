/// Saves the text of the open input as a source file, in the background.
#pragma once

#include "client/task.h"
#include "protocol/settings.h"

#include <QString>

namespace irscope {

class Workbench;

/// Returns a file dialog's filter for the input's text, such as "C source (*.c)".
[[nodiscard]] QString sourceFilterOf(const Input &input);

/// Writes the text back to the input's file, unless another program has changed that. On failure, shows the
/// error and returns false, as does `saveSourceAs`.
Task<bool> saveSource(Workbench &workbench);

/// Writes the text to `path`. Unless it is a copy, that becomes the input's file.
Task<bool> saveSourceAs(Workbench &workbench, QString path, bool isCopy);

} // namespace irscope
