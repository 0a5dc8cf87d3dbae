/// A pass pipeline as an editable tree, and the entries of the catalogue of available passes.
#pragma once

#include "model/code.h"

#include <string>
#include <vector>

namespace irscope {

/// The unit that a pass runs on, from the outermost to the innermost.
enum class Level : std::uint8_t { Module, Scc, Function, Loop };

/// The stages of a pipeline, in the order in which they run. Only MLIR input has the first two. Optimise and
/// Lower hold LLVM's passes, and a pipeline for SPIR-V input has only the last.
enum class Stage : std::uint8_t { Mlir, Translate, Optimise, Lower, Generate, OptimiseSpirv };

[[nodiscard]] constexpr bool holdsLlvmPasses(Stage stage) {
    return stage == Stage::Optimise || stage == Stage::Lower;
}

/// Describes a container node: a pass adaptor or wrapper, which runs its children on units of one level.
struct Adaptor {
    /// Shared by the pieces of a container that a move has split, so that they merge when adjacent again.
    NodeId splitGroup{};
    std::string name;
    std::string parameters;
    Level inner = Level::Module;
    bool operator==(const Adaptor &) const = default;
};

struct PassNode {
    NodeId id{};
    std::string name;
    std::string
        parameters; ///< Without the angle brackets or braces; for a pass of spirv-opt, without the "=".
    Level level = Level::Module;
    bool enabled = true;
    /// The index of this pass in the expanded source text, from 1; 0 if the pass was added or given new
    /// parameters later. LLVM builds some passes of a preset with options that pipeline text cannot express,
    /// so text alone would lose them.
    std::uint32_t sourceIndex = 0;
    std::string hiddenOptions; ///< A description of those options; empty if there are none.

    NodeId splitGroup{}; ///< Set for containers only. See Adaptor.
    Level inner = Level::Module;
    std::vector<PassNode> children;

    /// The node's position before it was first moved: the enclosing containers, outermost first, and the pass
    /// that ran before it.
    std::vector<Adaptor> originalParents;
    NodeId originalPredecessor{};
    bool moved = false;

    Stage stage = Stage::Optimise; ///< The same for a container and its descendants.
    bool required = false;         ///< Code generation needs this pass, so it cannot be disabled.

    [[nodiscard]] bool isContainer() const { return splitGroup != NodeId::None; }
    bool operator==(const PassNode &) const = default;
};

struct Pipeline {
    /// As typed: a preset, or any `opt -passes` text; for SPIR-V, spirv-opt's flags; for MLIR, its pipeline
    /// text, or nothing for the passes in `Settings::command`.
    std::string source;
    /// True once the worker has expanded `source` into `passes`. Only the worker knows what a preset holds.
    bool expanded = false;
    std::vector<PassNode> passes; ///< In the order of their stages.
    std::string expandedText;
    std::vector<std::string> expandedNames; ///< The pass names, in order of `sourceIndex`.
    std::uint32_t lastId = 0;
    Language language = Language::Llvm;    ///< The input's language. Set when `source` is expanded.
    std::vector<std::string> spirvOptions; ///< The spirv-opt flags that are not passes.
    std::string loweredFor;                ///< The target whose stages are in `passes`, if any.
    bool spirvExpanded = false;            ///< True if `passes` includes `Settings::spirvPasses`.
    bool llvmExpanded = false;             ///< True if `passes` includes `Settings::llvmPasses`.
    bool operator==(const Pipeline &) const = default;
};

struct CataloguedPass {
    std::string name;
    std::string parameters; ///< The parameters that it accepts, as printed in its help.
    Level level = Level::Module;
    std::string summary;
    Language language = Language::Llvm;
};

} // namespace irscope
