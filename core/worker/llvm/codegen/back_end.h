/// Runs a target's code generator, with callbacks before and after each pass.
#pragma once

#include "base/result.h"
#include "model/pass_tree.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/CodeGen.h>

#include <memory>

namespace llvm {
class AsmPrinter;
class Function;
class MachineFunction;
class MachineModuleInfo;
class Module;
class TargetLibraryInfoImpl;
class TargetMachine;
class VirtRegMap;
namespace legacy {
class PassManager;
}
} // namespace llvm

namespace irscope {

class BackEnd {
public:
    /// A pass that can change code. Analyses, verifiers and dump passes are not listed.
    struct Pass {
        std::string name; ///< The name in llc's options; made from the pass's title if it has none.
        Level level = Level::Function;
        bool isPrinter = false; ///< True for the AsmPrinter, which writes assembly or object code.
    };

    struct Unit {
        llvm::SmallVector<llvm::Function *, 1> functions; ///< Empty for a module pass.
        llvm::StringRef loop;
    };

    class PassObserver {
    public:
        virtual ~PassObserver() = default;
        virtual void before(std::size_t pass, const Unit &unit) = 0;
        /// Not called for a pass that deletes its loop.
        virtual void after() = 0;
        /// Returns false to skip the running pass. Only optional passes call this.
        virtual bool mayRun() = 0;
        /// Called after `mayRun` returned true, with the decision of -opt-bisect-limit and similar options.
        virtual void optionsDecided(bool /*runs*/) {}
    };

    /// Builds the machine's passes, which write to memory. `verifies` adds LLVM's verifier to them.
    [[nodiscard]] static Result<std::unique_ptr<BackEnd>> make(std::shared_ptr<llvm::TargetMachine> machine,
                                                               const llvm::TargetLibraryInfoImpl &library,
                                                               llvm::CodeGenFileType type, bool verifies);
    /// Wraps the passes that a compiler has built, which write its own file. Returns null if they do not
    /// generate code.
    [[nodiscard]] static std::unique_ptr<BackEnd> adopt(llvm::legacy::PassManager &passes);
    ~BackEnd();

    /// Returns the passes in the order in which they run on any one function.
    [[nodiscard]] const std::vector<Pass> &passes() const;
    [[nodiscard]] llvm::TargetMachine &machine() const;
    [[nodiscard]] const llvm::TargetLibraryInfoImpl &library() const;
    [[nodiscard]] llvm::AsmPrinter *printer() const;
    /// Returns the function's machine IR; null before instruction selection and after printing.
    [[nodiscard]] llvm::MachineFunction *machineCodeOf(const llvm::Function &function) const;
    [[nodiscard]] llvm::MachineModuleInfo &machineModule() const;
    /// Returns the register allocator's result right after that pass; null after any other.
    [[nodiscard]] const llvm::VirtRegMap *registerMapAfter(std::size_t pass) const;
    [[nodiscard]] bool keepsAssembly() const; ///< True if `output` is assembly.
    /// Returns the output so far. Assembly appears as it is printed, an object file only at the end.
    [[nodiscard]] llvm::StringRef output() const;

    /// Generates code. It can be called only once, and the module cannot be used afterwards.
    void run(llvm::Module &module, PassObserver *observer = nullptr);

private:
    struct State;
    explicit BackEnd(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace irscope
