/// Hides how the classes for IR differ between the versions of LLVM that the recorder builds for.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/TargetParser/Triple.h>

namespace irscope::versions {

#if LLVM_VERSION_MAJOR >= 22
template <class Function>
using ScopeExit = llvm::scope_exit<Function>;
#else
template <class Function>
using ScopeExit = llvm::detail::scope_exit<Function>;
#endif

inline llvm::Triple tripleOf(const llvm::Module &module) {
    return llvm::Triple(module.getTargetTriple());
}

/// Returns the triple in the form that LLVM's functions take it in.
inline auto asArgument(const llvm::Triple &triple) {
#if LLVM_VERSION_MAJOR >= 21
    return triple;
#else
    return triple.str();
#endif
}

inline bool isSpirOrSpirv(const llvm::Triple &triple) {
    return triple.isSPIR() || triple.isSPIRV();
}

/// Returns true for the targets that have machine code for a GPU.
inline bool isGpu(const llvm::Triple &triple) {
    return triple.isNVPTX() || triple.isAMDGPU();
}

inline std::string nameOrOperandOf(const llvm::Value &value) {
    std::string text = value.getName().str();
    llvm::raw_string_ostream stream(text);
    if (text.empty())
        value.printAsOperand(stream, /*PrintType=*/false);
    return text;
}

/// Holds a number for each block of a function.
class BlockTable {
public:
#if LLVM_VERSION_MAJOR >= 20
    explicit BlockTable(const llvm::Function &function) : numbers_(function.getMaxBlockNumber()) {}
    std::uint32_t &operator[](const llvm::BasicBlock &block) { return numbers_[block.getNumber()]; }

private:
    std::vector<std::uint32_t> numbers_;
#else
    explicit BlockTable(const llvm::Function &function) : numbers_(function.size()) {}
    std::uint32_t &operator[](const llvm::BasicBlock &block) { return numbers_[&block]; }

private:
    llvm::DenseMap<const llvm::BasicBlock *, std::uint32_t> numbers_;
#endif
};

/// The map that `GEPOperator::collectOffset` fills.
#if LLVM_VERSION_MAJOR >= 20
using IndexScales = llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4>;
#else
using IndexScales = llvm::MapVector<llvm::Value *, llvm::APInt>;
#endif

inline llvm::Type *accessedTypeOf(const llvm::Value &loadOrStore) {
    return llvm::getLoadStoreType(const_cast<llvm::Value *>(&loadOrStore));
}

inline llvm::SmallVector<llvm::DbgVariableRecord *> debugRecordsOf(const llvm::Value &value) {
    llvm::SmallVector<llvm::DbgVariableRecord *> records;
#if LLVM_VERSION_MAJOR >= 22
    llvm::findDbgUsers(const_cast<llvm::Value *>(&value), records);
#else
    llvm::SmallVector<llvm::DbgVariableIntrinsic *> calls;
    llvm::findDbgUsers(calls, const_cast<llvm::Value *>(&value), &records);
#endif
    return records;
}

/// Returns what follows "#dbg_" in the record's text.
inline const char *kindOf(const llvm::DbgVariableRecord &record) {
    using enum llvm::DbgVariableRecord::LocationType;
#if LLVM_VERSION_MAJOR >= 22
    if (record.getType() == DeclareValue)
        return "declare_value";
#endif
    return record.getType() == Assign ? "assign" : record.getType() == Declare ? "declare" : "value";
}

/// Returns the group and the rank that mark a key instruction.
inline std::pair<std::uint64_t, std::uint64_t> atomOf([[maybe_unused]] const llvm::DILocation &location) {
#if LLVM_VERSION_MAJOR >= 21
    return {location.getAtomGroup(), location.getAtomRank()};
#else
    return {};
#endif
}

inline llvm::MDNode *excludedAddressSpacesOf([[maybe_unused]] const llvm::AAMDNodes &nodes) {
#if LLVM_VERSION_MAJOR >= 22
    return nodes.NoAliasAddrSpace;
#else
    return nullptr;
#endif
}

/// Moves the globals and the settings of a module into another. Comdats and named metadata stay behind.
inline void moveGlobals(llvm::Module &from, llvm::Module &to) {
#if LLVM_VERSION_MAJOR >= 20
    to = std::move(from);
#else
    to.dropAllReferences();
    for (llvm::GlobalValue &global : llvm::make_early_inc_range(to.global_values())) {
        global.removeDeadConstantUsers();
        global.eraseFromParent();
    }
    for (llvm::GlobalVariable &variable : llvm::make_early_inc_range(from.globals())) {
        variable.removeFromParent();
        to.insertGlobalVariable(&variable);
    }
    to.getFunctionList().splice(to.end(), from.getFunctionList());
    for (llvm::GlobalAlias &alias : llvm::make_early_inc_range(from.aliases())) {
        alias.removeFromParent();
        to.insertAlias(&alias);
    }
    for (llvm::GlobalIFunc &indirect : llvm::make_early_inc_range(from.ifuncs())) {
        indirect.removeFromParent();
        to.insertIFunc(&indirect);
    }
    to.setModuleIdentifier(from.getModuleIdentifier());
    to.setSourceFileName(from.getSourceFileName());
    to.setModuleInlineAsm(from.getModuleInlineAsm());
    to.setTargetTriple(from.getTargetTriple());
    to.setDataLayout(from.getDataLayout());
    to.setIsNewDbgInfoFormat(to.IsNewDbgInfoFormat);
    for (llvm::Function &function : to)
        function.setIsNewDbgInfoFormat(to.IsNewDbgInfoFormat);
#endif
}

/// A gate for optional passes that is always enabled.
class PassGate : public llvm::OptPassGate {
public:
    [[nodiscard]] virtual bool allows(llvm::StringRef pass, llvm::StringRef unit) const = 0;

    [[nodiscard]] bool isEnabled() const final { return true; }
#if LLVM_VERSION_MAJOR >= 21
    [[nodiscard]] bool shouldRunPass(llvm::StringRef pass, llvm::StringRef unit) const final {
        return allows(pass, unit);
    }
#else
    [[nodiscard]] bool shouldRunPass(llvm::StringRef pass, llvm::StringRef unit) final {
        return allows(pass, unit);
    }
#endif
};

inline bool allows(const llvm::OptPassGate &gate, llvm::StringRef pass, llvm::StringRef unit) {
    return !gate.isEnabled() || const_cast<llvm::OptPassGate &>(gate).shouldRunPass(pass, unit);
}

} // namespace irscope::versions
