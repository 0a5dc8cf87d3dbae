/// Writes a module out in one of the export formats.
#pragma once

#include "worker/common/channel.h"

#include <llvm/Support/CodeGen.h>

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace irscope {

/// The file that the request asks for. SPIR-V is what the bare back end makes; if it does not validate, it is
/// a failure, never a result.
[[nodiscard]] Result<record::Exported> emit(llvm::Module &module, const RunRequest &request,
                                            Channel &channel);

/// A copy that gives the code that llc makes of the exported module, and leaves the pipeline's analyses
/// behind.
[[nodiscard]] Result<std::unique_ptr<llvm::Module>>
copyForBackEnd(const llvm::Module &module, llvm::LLVMContext &context, Channel &channel);

/// Runs the back end for the module's own triple, which uses the module up.
[[nodiscard]] Result<std::string> generateCode(llvm::Module &module, const Settings &settings,
                                               llvm::CodeGenFileType type);

} // namespace irscope
