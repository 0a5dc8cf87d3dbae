/// Writes a module out in one of the export formats.
#pragma once

#include "engine/channel.h"

namespace llvm {
class Module;
}

namespace irscope {

/// The file's bytes. SPIR-V that does not validate is a failure, never a result.
[[nodiscard]] Result<std::string> emit(llvm::Module &module, ExportFormat format, const Settings &settings,
                                       Channel &channel);

} // namespace irscope
