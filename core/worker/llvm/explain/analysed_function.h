/// One function of the module that questions are about, and the parts of an Explanation.
#pragma once

#include "model/explanation.h"

#include <llvm/IR/PassManager.h>

namespace llvm {
class CallBase;
class Loop;
} // namespace llvm

namespace irscope {

/// Numbers a function's locals, and names each after its number, so that LLVM's text says which one is meant.
class Locals {
public:
    explicit Locals(llvm::Function &function);

    [[nodiscard]] std::size_t size() const { return values_.size(); }
    /// Returns null for an index that is out of range.
    [[nodiscard]] llvm::Value *operator[](LocalIndex index) const;
    [[nodiscard]] LocalIndex indexOf(const llvm::Value *value) const {
        return indices_.lookup_or(value, LocalIndex::None);
    }

private:
    std::vector<llvm::Value *> values_;
    llvm::DenseMap<const llvm::Value *, LocalIndex> indices_;
};

struct AnalysedFunction {
    struct ScevText {
        std::string expression;
        std::string unsignedRange;
        std::string signedRange;
    };

    /// Computes the SCEV of every instruction. A later query can add flags to an earlier expression, so they
    /// are printed in the order of print<scalar-evolution>, whatever the order of the questions.
    AnalysedFunction(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

    template <class Analysis>
    [[nodiscard]] typename Analysis::Result &get() const {
        return analyses.getResult<Analysis>(function);
    }

    llvm::Function &function;
    llvm::FunctionAnalysisManager &analyses;
    Locals locals{function};
    llvm::DenseMap<const llvm::Value *, ScevText> scevs;
    llvm::DenseMap<const llvm::Loop *, Explanation::Loop> loops;
};

/// Adds the known bits, the range and the SCEV.
void explainValue(const AnalysedFunction &owner, llvm::Value &value, Explanation &explanation);
[[nodiscard]] Explanation::Loop explainLoop(const AnalysedFunction &owner, llvm::Loop &loop);
[[nodiscard]] Explanation::Uniformity uniformityOf(const AnalysedFunction &owner, const llvm::Value &value);

[[nodiscard]] bool accessesMemory(const llvm::Value &value);
[[nodiscard]] Explanation::Clobber clobberOf(const AnalysedFunction &owner, llvm::Instruction &access);
/// Returns "no", "may", "partial" or "must"; empty unless both values access memory.
[[nodiscard]] std::string aliasOf(const AnalysedFunction &owner, const llvm::Value &first,
                                  const llvm::Value &second);

/// `level` is as in a Question.
[[nodiscard]] Explanation::Inlining explainCall(const AnalysedFunction &caller, llvm::CallBase &call,
                                                const std::string &level);

} // namespace irscope
