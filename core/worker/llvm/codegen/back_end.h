/// Runs a target's code generator, set up as `llc` sets it up, with callbacks before and after each pass.
#pragma once

#include "protocol/request.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/CodeGen.h>

#include <memory>
#include <optional>

namespace llvm {
class AsmPrinter;
class Function;
class MachineFunction;
class Module;
class TargetMachine;
class Triple;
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

    [[nodiscard]] static Result<std::unique_ptr<BackEnd>>
    make(const llvm::Triple &triple, const Settings &settings, llvm::CodeGenFileType type,
         std::optional<llvm::CodeModel::Model> moduleCodeModel);
    ~BackEnd();

    /// Returns the passes in the order in which they run on any one function.
    [[nodiscard]] const std::vector<Pass> &passes() const;
    [[nodiscard]] const llvm::TargetMachine &machine() const;
    [[nodiscard]] llvm::AsmPrinter *printer() const;
    /// Returns the function's machine IR; null before instruction selection and after printing.
    [[nodiscard]] llvm::MachineFunction *machineCodeOf(const llvm::Function &function) const;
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
