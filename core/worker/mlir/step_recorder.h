/// Turns the dumps of a running mlir-opt into steps, each with its node of the pass tree.
#pragma once

#include "protocol/settings.h"
#include "worker/log/mlir/module_recorder.h"
#include "worker/writer/step_writer.h"

namespace irscope::mlir {

class StepRecorder {
public:
    /// Records the input.
    StepRecorder(const log::mlir::Dump &input, StepWriter &steps);

    /// Sets the passes that will run. No step is recorded after `last`.
    void start(const Settings &settings, StepIndex last);
    /// Takes the dump before or after a pass. After one that failed, the step stays open.
    void take(const log::mlir::Dump &dump);
    /// Records the skipped passes that remain, and whatever no dump has shown of the program's result.
    void finish(const std::string &result);
    /// Records that all of the module is gone.
    void removeModule();

    [[nodiscard]] bool hasReachedLast() const { return steps_.latest() >= last_ && !steps_.isInStep(); }
    [[nodiscard]] log::mlir::ModuleRecorder &module() { return module_; }
    /// Returns true if the latest dump was of the whole module.
    [[nodiscard]] bool isDumpedWhole() const { return isDumpedWhole_; }

private:
    using Unit = log::mlir::Unit;

    struct Pass {
        NodeId node{};
        std::string name;
        std::vector<std::string> anchors; ///< The containers around it, innermost first.
        std::size_t group = 0;            ///< Containers side by side go through the operations together.
        bool isSkipped = false;
    };
    struct Running {
        StepStart start;
        ValueId unit{};
    };

    void addPasses(std::span<const PassNode> nodes, const std::vector<std::string> &anchors,
                   const Settings &settings);
    [[nodiscard]] std::size_t nextPassOn(const Unit &unit, const std::string &name) const;
    void takeBefore(const log::mlir::Dump &dump);
    void takeInnerBefore(const log::mlir::Dump &dump);
    void takeAfter(const log::mlir::Dump &dump);
    [[nodiscard]] std::vector<log::mlir::Change> apply(const log::mlir::Dump &dump, Unit *unit);
    void send(std::vector<log::mlir::Change> changes);
    void skipPassesBefore(std::size_t end);

    StepWriter &steps_;
    log::mlir::ModuleRecorder module_{steps_.tables()};
    std::vector<ValueId> order_;
    std::vector<Pass> passes_;
    llvm::DenseMap<ValueId, std::size_t>
        passesRun_; ///< For each unit, one more than its latest pass's index.
    std::size_t nextToSkip_ = 0;
    std::vector<Running> running_; ///< The pass of the pipeline, then those that run inside it.
    StepIndex last_ = lastStep;
    bool isDumpedWhole_ = true;
    bool hasUnplacedDump_ = false;
};

} // namespace irscope::mlir
