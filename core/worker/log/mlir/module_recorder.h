/// Keeps an MLIR module as a tree of modules and functions, and finds what each dump changes in it.
#pragma once

#include "worker/log/mlir/dump_reader.h"
#include "worker/log/mlir/operation_recorder.h"

#include <memory>

namespace irscope::log::mlir {

/// An operation that a pass can run on: a module, or a member of one.
struct Unit {
    explicit Unit(Unit *parent, ValueId id) : parent(parent), own(id) {}

    [[nodiscard]] ValueId id() const { return own.id(); }
    [[nodiscard]] bool isModule() const { return closing.has_value(); }

    Unit *parent;
    std::string operation;
    std::string symbol;
    std::string key;       ///< Tells it from the other members of its module: "f", or "builtin.module#2".
    OperationRecorder own; ///< For a module, its opening line.
    std::optional<OperationRecorder> closing;
    std::vector<std::unique_ptr<Unit>> members;
};

/// Returns the name that the trace has for a unit, such as "kernels::add" or "[module]".
[[nodiscard]] std::string nameOf(const Unit &unit);

struct Change {
    std::variant<Version, record::Removed> record;
    std::vector<ValueId> units; ///< The function or module that has changed, and the modules around it.
    bool isFirstSight = false;  ///< No earlier dump would have shown it, so it may always have been there.

    [[nodiscard]] bool isOnlySpelling() const;
};

class ModuleRecorder {
public:
    explicit ModuleRecorder(Tables &tables);

    [[nodiscard]] Unit &root() { return root_; }
    /// Returns true once the top-level operation has been dumped.
    [[nodiscard]] bool isWhole() const { return root_.own.isRecorded(); }

    /// Returns the units that a pass may have run on, given its dump, in the order of the module.
    [[nodiscard]] std::vector<Unit *> candidatesFor(const Dump &dump);
    /// Returns the candidate that reads most like the dump, and of several the one that its pass has run on
    /// least. Returns null if there is none.
    [[nodiscard]] Unit *likeliest(std::vector<Unit *> candidates, const Dump &dump) const;
    /// Returns the start of a step that runs a pass on the unit, and counts that run.
    [[nodiscard]] StepStart stepOn(const Unit &unit, const std::string &pass, RunReason runReason);
    /// Adds an empty unit for an operation that is dumped before the module around it.
    Unit &add(const Dump &dump, Unit &module);
    /// Returns null if the unit is gone.
    [[nodiscard]] Unit *find(ValueId id);

    /// Takes the dump as the new text of the unit. Units inside it may be removed.
    [[nodiscard]] std::vector<Change> apply(const Dump &dump, Unit &unit);

    /// Returns the ids of all members if they have changed since the last call, and else nothing.
    [[nodiscard]] std::vector<ValueId> takeNewOrder();
    /// Returns the ids of the module's functions and globals, by their symbols.
    [[nodiscard]] static std::unordered_map<std::string, ValueId> symbolsOf(const Unit &module);
    /// Returns the text of a unit after the aliases that it may use; for the root, all of the module.
    [[nodiscard]] std::string textOf(const Unit &unit) const;
    /// Calls `visit` with the unit and all units in it.
    static void forEach(const Unit &unit, llvm::function_ref<void(const Unit &)> visit);

private:
    /// The aliases above the module, or the locations and resources below it.
    struct Margin {
        ValueId id{};
        std::optional<std::string> text;
    };

    void update(Unit &unit, const Piece &piece, int depth, bool isFirstSight);
    void updateMembers(Unit &module, const std::vector<Piece> &pieces, int depth, bool isFirstSight);
    void update(Margin &margin, const std::string &text);
    void record(Unit &unit, OperationRecorder &recorder, llvm::StringRef text, OperationRecorder::Form form,
                int depth, bool isFirstSight);
    void remove(Unit &unit);
    void index(Unit &unit);
    void updateIndex();

    Tables &tables_;
    Aliases aliases_{tables_};
    Unit root_;
    Margin above_;
    Margin below_;
    llvm::DenseMap<TemplateId, InstructionIndex> marginLines_;
    /// What was dumped before the top-level operation, while the first dump of that is being placed.
    std::vector<std::unique_ptr<Unit>> unplaced_;
    llvm::StringMap<std::size_t> unplacedBySymbol_;
    llvm::StringMap<std::vector<Unit *>> bySymbol_;
    llvm::DenseMap<ValueId, Unit *> byId_;
    llvm::DenseMap<std::pair<ValueId, TextId>, int> runCounts_; ///< By unit and pass.
    llvm::DenseMap<ValueId, std::uint64_t> latestRuns_; ///< By unit: the value of `runs_` at its latest pass.
    std::uint64_t runs_ = 0;
    bool isIndexStale_ = true;
    bool isOrderStale_ = true;
    std::vector<Change> changes_;
};

} // namespace irscope::log::mlir
