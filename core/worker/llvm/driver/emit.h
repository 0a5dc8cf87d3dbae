/// Writes a module out in one of the export formats.
#pragma once

#include "worker/llvm/pipeline/export_ir.h"

#include <llvm/Support/CodeGen.h>

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace irscope {

/// Returns the file that the request asks for. SPIR-V comes straight from the back end, with no lowering;
/// if it does not validate, a failure is returned.
[[nodiscard]] Result<record::Exported> emit(llvm::Module &module, const RunRequest &request,
                                            Channel &channel);

/// Copies the module through bitcode. The copy compiles to the same code as llc makes of the exported module,
/// and has none of the pipeline's cached analyses.
[[nodiscard]] Result<std::unique_ptr<llvm::Module>>
copyForBackEnd(const llvm::Module &module, llvm::LLVMContext &context, Channel &channel);

/// Runs the back end for the module's own triple. The module cannot be used afterwards.
[[nodiscard]] Result<std::string> generateCode(llvm::Module &module, const Settings &settings,
                                               llvm::CodeGenFileType type);

} // namespace irscope
