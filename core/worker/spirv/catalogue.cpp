#include "worker/spirv/catalogue.h"

#include "pipeline/explanations.h"
#include "worker/spirv/optimiser.h"

#include <llvm/ADT/StringExtras.h>

#include <map>

namespace irscope::spirv {
namespace {

/// The library has no list of its passes. A flag that is missing here can still be typed.
constexpr llvm::StringLiteral withoutParameters =
    "amd-ext-to-khr ccp cfg-cleanup code-sink combine-access-chains compact-ids convert-local-access-chains "
    "convert-relaxed-to-half copy-propagate-arrays descriptor-scalar-replacement eliminate-dead-branches "
    "eliminate-dead-code-aggressive eliminate-dead-const eliminate-dead-functions "
    "eliminate-dead-input-components eliminate-dead-inserts eliminate-dead-members eliminate-dead-variables "
    "eliminate-insert-extract eliminate-local-multi-store eliminate-local-single-block "
    "eliminate-local-single-store fix-func-call-param fix-storage-class flatten-decorations "
    "fold-spec-const-op-composite freeze-spec-const graphics-robust-access if-conversion "
    "inline-entry-points-exhaustive inline-entry-points-opaque interp-fixup local-redundancy-elimination "
    "loop-invariant-code-motion loop-peeling loop-unroll loop-unswitch merge-blocks merge-return "
    "private-to-local redundancy-elimination relax-float-ops remove-dont-inline remove-duplicates "
    "remove-unused-interface-variables replace-desc-array-access-using-var-index replace-invalid-opcode "
    "simplify-instructions spread-volatile-semantics ssa-rewrite strength-reduction strip-debug "
    "strip-nonsemantic unify-const upgrade-memory-model vector-dce workaround-1209 wrap-opkill";

} // namespace

std::vector<CataloguedPass> catalogue() {
    std::map<std::string, const char *> parametersOf = {
        {"convert-to-sampled-image", "SET:BINDING ..."},
        {"loop-fission", "REGISTERS"},
        {"loop-fusion", "REGISTERS"},
        {"loop-unroll-partial", "FACTOR"},
        {"reduce-load-size", "THRESHOLD"},
        {"scalar-replacement", "LIMIT"},
        {"set-spec-const-default-value", "ID:VALUE ..."},
    };
    for (const llvm::StringRef name : llvm::split(withoutParameters, ' '))
        if (!flagError({name.str()}))
            parametersOf.emplace(name.str(), "");
    std::vector<CataloguedPass> passes;
    passes.reserve(parametersOf.size());
    for (const auto &[name, parameters] : parametersOf)
        passes.push_back(
            {name, parameters, Level::Module, std::string(explain(name, Language::Spirv)), Language::Spirv});
    return passes;
}

} // namespace irscope::spirv
