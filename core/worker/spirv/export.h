/// Makes the file of an export from a SPIR-V module.
#pragma once

#include "protocol/request.h"
#include "worker/spirv/binary.h"

namespace irscope::spirv {

/// An invalid module is refused, unless it is only to be shown.
[[nodiscard]] Result<record::Exported> exportModule(const Words &words, const ValidationRules &rules,
                                                    ExportFormat format);

} // namespace irscope::spirv
