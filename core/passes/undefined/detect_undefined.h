/// Instruments a module so that it finds its own undefined behaviour, as LLVM IR defines that, when it runs.
///
/// Each value gets a shadow that says whether it is poison, undef or unspecified, and why. The checker
/// (core/worker/checker) keeps the shadows of memory. LLVM's sanitizers cannot do this: they know nothing of
/// poison, and most of their checks are made by clang, so they cannot judge the IR between two passes.
#pragma once

#include "passes/undefined/interface.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>
#include <llvm/IR/ValueMap.h>

namespace irscope {

namespace undefined {

/// Marks a declaration that the program which runs the code defines. Its calls are not instrumented.
constexpr const char *hostAttribute = "irscope.host";

class ModuleInstrumentation {
public:
    /// Numbers the locals. The module may be changed between this and `run`.
    explicit ModuleInstrumentation(llvm::Module &module);

    /// Returns the global that holds the ModuleInfo.
    llvm::GlobalVariable *run();

    [[nodiscard]] Site siteOf(const llvm::Value &value) const { return sites_.lookup(&value); }
    [[nodiscard]] Provenance provenanceOf(const llvm::Value *global) const { return globals_.lookup(global); }
    [[nodiscard]] std::uint16_t tagOf(const llvm::Instruction &access);
    [[nodiscard]] llvm::GlobalVariable *state() const { return state_; }

private:
    [[nodiscard]] llvm::Constant *tableOf(llvm::ArrayRef<llvm::Constant *> rows) const;
    [[nodiscard]] llvm::Constant *disjointTags() const;

    llvm::Module &module_;
    llvm::ValueMap<const llvm::Value *, Site> sites_;
    std::vector<std::pair<std::string, Site>> functions_;
    llvm::DenseMap<const llvm::Value *, Provenance> globals_;
    llvm::MapVector<llvm::MDNode *, std::uint16_t> tags_;
    llvm::GlobalVariable *state_ = nullptr;
};

} // namespace undefined

/// The pass that instruments a module, and adds a constructor that loads the checker.
class DetectUndefinedPass : public llvm::PassInfoMixin<DetectUndefinedPass> {
public:
    static constexpr const char *pipelineName = "detect-undefined";

    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);
    static bool isRequired() { return true; }
};

} // namespace irscope
