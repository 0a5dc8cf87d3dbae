/// Opening a .irscope document in the window.
#pragma once

#include <QString>

namespace irscope {

class Workbench;

/// Asks first if there are changes that would be lost. A path may be a resource (":/..."), which leaves the
/// document without a file to save over.
void openSaved(Workbench &bench, const QString &path);

} // namespace irscope
