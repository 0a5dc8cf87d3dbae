/// Translates a module that ends in the LLVM or SPIR-V dialect, with mlir-translate.
#pragma once

#include "worker/log/mlir/module_recorder.h"
#include "worker/mlir/program.h"
#include "worker/spirv/words.h"

namespace irscope::mlir {

struct Translation {
    std::string llvmIr;
    std::vector<spirv::Words> spirvModules;
    std::unordered_map<std::string, ValueId> inheritedIds; ///< Of the functions and globals, by name.
};

/// Returns true if the module has a spirv.module, or if its functions are all in the LLVM dialect.
[[nodiscard]] bool looksTranslatable(const log::mlir::Unit &root);

/// `text` is the whole module, as mlir-opt has written it. The failure continues "it is not translated: ".
[[nodiscard]] Result<Translation> translate(log::mlir::ModuleRecorder &module, const std::string &text,
                                            const Program &program, const Settings &settings);

} // namespace irscope::mlir
