/// Describes exported SPIR-V modules as JSON, for the program that is to run them.
#pragma once

#include "protocol/request.h"

#include <QStringList>

namespace irscope {

/// Returns a JSON object with the arrays "entry_points", "bindings", "push_constants" and "local_arrays".
/// `fileNames` has the name of the file that holds each module.
[[nodiscard]] std::string reflectionOf(const std::vector<record::Exported> &modules,
                                       const QStringList &fileNames);

} // namespace irscope
