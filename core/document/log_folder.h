/// Joins the files that a compiler has written to a folder into one log.
#pragma once

#include "base/result.h"
#include "protocol/settings.h"

#include <QString>

namespace irscope {

/// Reads the files of remarks in and below the folder. Without any, it reads the dumps of LLVM's
/// -ir-dump-directory or of --mlir-print-ir-tree-dir, in the order in which their passes ran.
[[nodiscard]] Result<Input> readLogFolder(const QString &folder);

} // namespace irscope
