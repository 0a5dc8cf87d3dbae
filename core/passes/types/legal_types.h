/// Defines the vector and integer types that are legal in SPIR-V, and rewrites a module to use only them.
#pragma once

#include "passes/remarks.h"

#include <llvm/IR/Module.h>

namespace irscope {

struct LegalTypes {
    bool isVulkan = false;

    [[nodiscard]] bool hasLength(unsigned lanes) const {
        return (lanes >= 2 && lanes <= 4) || (!isVulkan && (lanes == 8 || lanes == 16));
    }
    [[nodiscard]] static bool hasWidth(unsigned bits) {
        return bits == 8 || bits == 16 || bits == 32 || bits == 64;
    }
    /// Returns true if the type is legal. Looks into aggregates and signatures, but not into handle types.
    [[nodiscard]] bool has(const llvm::Type *type) const;
};

struct Legalized {
    bool changed = false;
    bool refused = false; ///< An error was reported. The module verifies, but must not be used.
};

Legalized legalizeTypes(llvm::Module &module, LegalTypes legal, const Remarks &remarks);

} // namespace irscope
