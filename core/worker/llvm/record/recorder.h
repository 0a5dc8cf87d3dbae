/// Keeps a trace in step with a module. It finds changes by comparing the IR, and changes nothing.
#pragma once

#include "model/ids.h"
#include "worker/llvm/record/scope.h"

#include <llvm/ADT/ArrayRef.h>

#include <memory>
#include <vector>

namespace llvm {
class DiagnosticInfoIROptimization;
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
    /// The same for `Scope::Loop`.
    void checkIdleLoop(const llvm::Loop &loop);
    /// Records the function as removed by the current step. LLVM will erase it when its call-graph walk ends.
    void markDead(const llvm::Function &function);
    /// Records what is known to have changed: where values were deleted, and globals that came or went.
    void recordKnownChanges();

    /// Fills in which function, block and instruction a remark of the step under way is about.
    void locateRemark(Remark &remark, const llvm::DiagnosticInfoIROptimization &source);
    /// Gives a new instruction the id of the one whose place it is about to take.
    void transferId(const llvm::Value &heir, const llvm::Value &old);

    [[nodiscard]] ValueId idOf(const llvm::GlobalValue &global);
    [[nodiscard]] ValueId idOfPreamble() const;

    /// Records the function for the last time: it is machine code from now on. Gives its blocks' ids, in
    /// order.
    [[nodiscard]] std::vector<ValueId> releaseToCodegen(const llvm::Function &function);
    [[nodiscard]] AnnotationId idOfMetadata(const llvm::MDNode &node);

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace irscope
