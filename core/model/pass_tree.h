/// A pipeline as a tree of passes, and the catalogue of those that can be put in it.
#pragma once

#include "model/code.h"

#include <string>
#include <vector>

namespace irscope {

/// The unit that a pass runs on, from the outermost to the innermost.
enum class Level : std::uint8_t { Module, Scc, Function, Loop };

/// The parts of a pipeline, in the order in which they run. The first two hold LLVM's passes, and a pipeline
/// for SPIR-V input has only the last.
enum class Stage : std::uint8_t { Optimise, Lower, Generate, Repair, OptimiseSpirv };

/// What makes a node a container: an adaptor or wrapper, which runs its children on units of one level.
struct Adaptor {
    /// Shared by the pieces of one container that a move has cut, so that they join when they meet again.
    NodeId splitGroup{};
    std::string name;
    std::string parameters;
    Level inner = Level::Module;
    bool operator==(const Adaptor &) const = default;
};

struct PassNode {
    NodeId id{};
    std::string name;
    std::string parameters; ///< Without the angle brackets; for a pass of spirv-opt, without the "=".
    Level level = Level::Module;
    bool enabled = true;
    /// Which pass of the pipeline's source text this is, from 1; 0 for one added or given new parameters
    /// since. LLVM builds some passes of a preset with settings that have no spelling, so text alone would
    /// lose them.
    std::uint32_t sourceIndex = 0;
    std::string hiddenOptions; ///< Those settings, in words; empty if the text says all.

    NodeId splitGroup{}; ///< Set for containers only. See Adaptor.
    Level inner = Level::Module;
    std::vector<PassNode> children;

    /// Where the node stood before it was first moved: the containers around it, outermost first, and the
    /// pass that ran before it.
    std::vector<Adaptor> originalParents;
    NodeId originalPredecessor{};
    bool moved = false;

    Stage stage = Stage::Optimise; ///< The same for a container and all in it.
    bool required = false;         ///< Code generation cannot do without it, so it cannot be switched off.

    [[nodiscard]] bool isContainer() const { return splitGroup != NodeId::None; }
    bool operator==(const PassNode &) const = default;
};

struct Pipeline {
    std::string source; ///< As typed: a preset, or any `opt -passes` text; for SPIR-V, spirv-opt's flags.
    /// Only the engine knows what a preset holds. Until it has opened `source`, `passes` has none of that.
    bool expanded = false;
    std::vector<PassNode> passes; ///< In the order of their stages.
    std::string expandedText;
    std::vector<std::string> expandedNames; ///< Of the passes, by their `sourceIndex`.
    std::uint32_t lastId = 0;
    Language language = Language::Llvm;    ///< Of the input. Set when `source` is opened.
    std::vector<std::string> spirvOptions; ///< Those of spirv-opt's flags that are no passes.
    std::string loweredFor;                ///< The target whose stages are among the passes, if any are.
    bool spirvExpanded = false;            ///< Whether those of `Settings::spirvPasses` are.
    bool operator==(const Pipeline &) const = default;
};

struct CataloguedPass {
    std::string name;
    std::string parameters; ///< The ones it takes, as its help spells them.
    Level level = Level::Module;
    std::string summary;
    Language language = Language::Llvm;
};

} // namespace irscope
