#include "engine/spirv/catalogue.h"

#include "engine/spirv/optimiser.h"

namespace irscope::spirv {
namespace {

struct Entry {
    const char *name;
    const char *parameters;
    const char *summary;
};

/// The library has no list of its passes. A flag that is missing here can still be typed.
constexpr Entry entries[] = {
    {"amd-ext-to-khr", "", "Replaces AMD's extensions with core instructions"},
    {"ccp", "", "Propagates constants, following only the branches that can be taken"},
    {"cfg-cleanup", "", "Removes unreachable blocks"},
    {"code-sink", "", "Moves loads and access chains down to where they are needed"},
    {"combine-access-chains", "", "Joins an access chain with the one that it starts from"},
    {"compact-ids", "", "Numbers the ids anew, without gaps"},
    {"convert-local-access-chains", "",
     "Turns constant access chains into local variables into extracts and inserts"},
    {"convert-relaxed-to-half", "", "Does relaxed-precision arithmetic in 16 bits"},
    {"convert-to-sampled-image", "SET:BINDING ...",
     "Makes combined image samplers of the images at these bindings"},
    {"copy-propagate-arrays", "", "Reads an array's source instead of a copy of it"},
    {"descriptor-scalar-replacement", "",
     "Splits each array of descriptors into a variable and a binding per element"},
    {"eliminate-dead-branches", "", "Folds branches on constants and removes the blocks left unreachable"},
    {"eliminate-dead-code-aggressive", "", "Removes all that does not contribute to an output"},
    {"eliminate-dead-const", "", "Removes unused constants"},
    {"eliminate-dead-functions", "", "Removes functions that no entry point or export reaches"},
    {"eliminate-dead-input-components", "", "Shortens input arrays to the elements that are read"},
    {"eliminate-dead-inserts", "", "Removes inserts into composites whose result is never read"},
    {"eliminate-dead-members", "", "Removes unused members of structs"},
    {"eliminate-dead-variables", "", "Removes global variables that nothing refers to"},
    {"eliminate-insert-extract", "", "Replaces an extract with the value that was inserted"},
    {"eliminate-local-multi-store", "", "Replaces local variables with SSA values"},
    {"eliminate-local-single-block", "", "Forwards stores to loads within a block"},
    {"eliminate-local-single-store", "", "Replaces the loads of a variable that is stored once"},
    {"fix-func-call-param", "", "Passes variables, not access chains, to functions"},
    {"fix-storage-class", "", "Makes the storage classes of pointers agree with their variables"},
    {"flatten-decorations", "", "Replaces decoration groups with single decorations"},
    {"fold-spec-const-op-composite", "", "Folds specialisation constants whose operands are all fixed"},
    {"freeze-spec-const", "", "Fixes specialisation constants at their defaults"},
    {"graphics-robust-access", "", "Clamps indices so that accesses stay in bounds"},
    {"if-conversion", "", "Turns phis of simple branches into selects"},
    {"inline-entry-points-exhaustive", "", "Inlines every call that an entry point reaches"},
    {"inline-entry-points-opaque", "", "Inlines the calls that pass or return images or samplers"},
    {"interp-fixup", "", "Makes interpolation instructions take pointers, not loaded values"},
    {"local-redundancy-elimination", "", "Reuses equal values within a block"},
    {"loop-fission", "REGISTERS", "Splits loops that need more registers than this"},
    {"loop-fusion", "REGISTERS", "Joins neighbouring loops if the result needs at most this many registers"},
    {"loop-invariant-code-motion", "", "Hoists out of a loop what does not change in it"},
    {"loop-peeling", "", "Peels off the first or last iterations, to remove a condition from a loop"},
    {"loop-unroll", "", "Fully unrolls the loops that are marked Unroll"},
    {"loop-unroll-partial", "FACTOR", "Unrolls the loops that are marked Unroll by a factor"},
    {"loop-unswitch", "", "Hoists a condition that does not change out of a loop, by copying the loop"},
    {"merge-blocks", "", "Joins a block with its only successor"},
    {"merge-return", "", "Gives each function a single return"},
    {"private-to-local", "", "Makes a private variable local to the one function that uses it"},
    {"reduce-load-size", "THRESHOLD", "Loads only the used members of a composite"},
    {"redundancy-elimination", "", "Reuses equal values across blocks"},
    {"relax-float-ops", "", "Marks 32-bit float operations as relaxed precision"},
    {"remove-dont-inline", "", "Removes the DontInline mark from functions"},
    {"remove-duplicates", "", "Removes repeated capabilities, imports, types and decorations"},
    {"remove-unused-interface-variables", "", "Lists in each entry point only the variables that it uses"},
    {"replace-desc-array-access-using-var-index", "",
     "Turns a variable index into an array of descriptors into a switch"},
    {"replace-invalid-opcode", "", "Removes instructions that the shader's stage does not allow"},
    {"scalar-replacement", "LIMIT",
     "Splits local composites of at most this many members (0: any) into variables"},
    {"set-spec-const-default-value", "ID:VALUE ...", "Sets the defaults of specialisation constants"},
    {"simplify-instructions", "", "Folds and simplifies instructions"},
    {"spread-volatile-semantics", "", "Marks as volatile the built-in variables that need it"},
    {"ssa-rewrite", "", "Replaces local variables with SSA values and phis"},
    {"strength-reduction", "", "Replaces multiplication by a power of two with a shift"},
    {"strip-debug", "", "Removes names, source text and line information"},
    {"strip-nonsemantic", "", "Removes reflection decorations and non-semantic instructions"},
    {"unify-const", "", "Merges equal constants"},
    {"upgrade-memory-model", "", "Moves from the GLSL450 memory model to Vulkan's"},
    {"vector-dce", "", "Removes the computation of vector components that are never read"},
    {"workaround-1209", "", "Replaces OpUnreachable in loops, which some drivers mishandle"},
    {"wrap-opkill", "", "Puts OpKill in a function of its own, so that its callers can be inlined"},
};

} // namespace

std::vector<CataloguedPass> catalogue() {
    std::vector<CataloguedPass> passes;
    for (const Entry &entry : entries)
        if (*entry.parameters != '\0' || !whyRefused({entry.name}))
            passes.push_back({entry.name, entry.parameters, Level::Module, entry.summary, Language::Spirv});
    return passes;
}

} // namespace irscope::spirv
