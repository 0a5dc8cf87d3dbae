/// Exports a SPIR-V module as a binary or as text.
#pragma once

#include "protocol/request.h"
#include "worker/spirv/tools/tools.h"

namespace irscope::spirv {

/// Returns the file's bytes and resources. An invalid module is an error unless the format is `AsShown`.
[[nodiscard]] Result<record::Exported> exportModule(const Words &words, const ValidationRules &rules,
                                                    ExportFormat format);

} // namespace irscope::spirv
