#include "worker/spirv/catalogue.h"

#include "pipeline/explanations.h"
#include "worker/spirv/optimiser.h"

namespace irscope::spirv {
namespace {

struct Entry {
    const char *name;
    const char *parameters;
};

/// The library has no list of its passes. A flag that is missing here can still be typed.
constexpr Entry entries[] = {
    {"amd-ext-to-khr", ""},
    {"ccp", ""},
    {"cfg-cleanup", ""},
    {"code-sink", ""},
    {"combine-access-chains", ""},
    {"compact-ids", ""},
    {"convert-local-access-chains", ""},
    {"convert-relaxed-to-half", ""},
    {"convert-to-sampled-image", "SET:BINDING ..."},
    {"copy-propagate-arrays", ""},
    {"descriptor-scalar-replacement", ""},
    {"eliminate-dead-branches", ""},
    {"eliminate-dead-code-aggressive", ""},
    {"eliminate-dead-const", ""},
    {"eliminate-dead-functions", ""},
    {"eliminate-dead-input-components", ""},
    {"eliminate-dead-inserts", ""},
    {"eliminate-dead-members", ""},
    {"eliminate-dead-variables", ""},
    {"eliminate-insert-extract", ""},
    {"eliminate-local-multi-store", ""},
    {"eliminate-local-single-block", ""},
    {"eliminate-local-single-store", ""},
    {"fix-func-call-param", ""},
    {"fix-storage-class", ""},
    {"flatten-decorations", ""},
    {"fold-spec-const-op-composite", ""},
    {"freeze-spec-const", ""},
    {"graphics-robust-access", ""},
    {"if-conversion", ""},
    {"inline-entry-points-exhaustive", ""},
    {"inline-entry-points-opaque", ""},
    {"interp-fixup", ""},
    {"local-redundancy-elimination", ""},
    {"loop-fission", "REGISTERS"},
    {"loop-fusion", "REGISTERS"},
    {"loop-invariant-code-motion", ""},
    {"loop-peeling", ""},
    {"loop-unroll", ""},
    {"loop-unroll-partial", "FACTOR"},
    {"loop-unswitch", ""},
    {"merge-blocks", ""},
    {"merge-return", ""},
    {"private-to-local", ""},
    {"reduce-load-size", "THRESHOLD"},
    {"redundancy-elimination", ""},
    {"relax-float-ops", ""},
    {"remove-dont-inline", ""},
    {"remove-duplicates", ""},
    {"remove-unused-interface-variables", ""},
    {"replace-desc-array-access-using-var-index", ""},
    {"replace-invalid-opcode", ""},
    {"scalar-replacement", "LIMIT"},
    {"set-spec-const-default-value", "ID:VALUE ..."},
    {"simplify-instructions", ""},
    {"spread-volatile-semantics", ""},
    {"ssa-rewrite", ""},
    {"strength-reduction", ""},
    {"strip-debug", ""},
    {"strip-nonsemantic", ""},
    {"unify-const", ""},
    {"upgrade-memory-model", ""},
    {"vector-dce", ""},
    {"workaround-1209", ""},
    {"wrap-opkill", ""},
};

} // namespace

std::vector<CataloguedPass> catalogue() {
    std::vector<CataloguedPass> passes;
    for (const Entry &entry : entries)
        if (*entry.parameters != '\0' || !flagError({entry.name}))
            passes.push_back({entry.name, entry.parameters, Level::Module,
                              std::string(explain(entry.name, Language::Spirv)), Language::Spirv});
    return passes;
}

} // namespace irscope::spirv
