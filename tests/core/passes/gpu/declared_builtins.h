/// Makes kernels that call every overload of OpenCL C 1.2's builtins, as clang's opencl-c.h declares them.
#pragma once

#include <QByteArray>
#include <QMap>
#include <QString>

namespace irscope::test {

/// Returns a kernel `k` for each builtin, by its name; the widths and rounding modes of one share a kernel.
/// It has a line for each overload. Image functions and vendors' extensions are left out.
QMap<QString, QByteArray> kernelsCallingEveryBuiltin();

} // namespace irscope::test
