/// Records the changes of an LLVM module into a trace. It finds them by comparing the IR, and modifies no IR.
#pragma once

#include "model/ids.h"
#include "worker/llvm/record/unit.h"

#include <llvm/ADT/ArrayRef.h>

#include <memory>
#include <vector>

namespace llvm {
class DiagnosticInfoOptimizationBase;
class Function;
class GlobalValue;
class Loop;
class MDNode;
class Module;
class Value;
} // namespace llvm

namespace irscope {

class Tables;
struct Remark;

class Recorder {
public:
    /// Records the module as it is: the input.
    Recorder(const llvm::Module &module, Tables &tables);
    ~Recorder();

    /// Records all that has changed anywhere. Takes time in proportion to the module.
    void checkModule();
    /// Records what has changed in the functions of a unit, and as far around them as the scope says.
    void checkFunctions(llvm::ArrayRef<const llvm::Function *> functions, Scope scope = Scope::Unit);
    /// Records what has changed in `Scope::Loop`, after a loop pass that reported no change.
    void checkIdleLoop(const llvm::Loop &loop);
    /// Records the function as removed by the current step. LLVM will erase it when its call-graph walk ends.
    void markDead(const llvm::Function &function);
    /// Records the changes known without a search: deleted values, and added or removed globals.
    void recordKnownChanges();

    /// Fills in the function, block and instruction that a remark of the current step is about.
    void locateRemark(Remark &remark, const llvm::DiagnosticInfoOptimizationBase &source);
    /// Assigns to a new instruction the id of the instruction that it is about to replace.
    void transferId(const llvm::Value &successor, const llvm::Value &old);

    [[nodiscard]] ValueId idOf(const llvm::GlobalValue &global);
    [[nodiscard]] ValueId idOfPreamble() const;
    /// Returns the id of an instruction or argument; None if it has not been recorded.
    [[nodiscard]] ValueId idOfLocal(const llvm::Value &local) const;
    [[nodiscard]] Tables &tables() const { return tables_; }

    /// Records the function for the last time before it becomes machine code. Returns its block ids in order.
    [[nodiscard]] std::vector<ValueId> releaseToCodegen(const llvm::Function &function);
    [[nodiscard]] AnnotationId idOfMetadata(const llvm::MDNode &node);

private:
    class State;
    Tables &tables_;
    std::unique_ptr<State> state_;
};

} // namespace irscope
