/// A target's code generator, set up as `llc` sets it up, with a way to be told of each pass that it runs.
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
    /// One that can change code. Analyses, verifiers and dumps are not among them.
    struct Pass {
        std::string name; ///< As llc's options call it; made from its title if it has no such name.
        Level level = Level::Function;
        bool isPrinter = false; ///< It writes a function's assembly or object code.
    };

    struct Unit {
        llvm::SmallVector<llvm::Function *, 1> functions; ///< None for the module.
        llvm::StringRef loop;
    };

    class PassObserver {
    public:
        virtual ~PassObserver() = default;
        virtual void before(std::size_t pass, const Unit &unit) = 0;
        /// Not called for a pass that deletes its loop.
        virtual void after() = 0;
        /// The running pass asks. Only optional ones do.
        virtual bool mayRun() = 0;
        /// Called after `mayRun` has agreed, with the answer of -opt-bisect-limit and its siblings.
        virtual void optionsDecided(bool /*runs*/) {}
    };

    [[nodiscard]] static Result<std::unique_ptr<BackEnd>>
    make(const llvm::Triple &triple, const Settings &settings, llvm::CodeGenFileType type,
         std::optional<llvm::CodeModel::Model> moduleCodeModel);
    ~BackEnd();

    /// In the order in which they run on any one function.
    [[nodiscard]] const std::vector<Pass> &passes() const;
    [[nodiscard]] const llvm::TargetMachine &machine() const;
    [[nodiscard]] llvm::AsmPrinter *printer() const;
    /// Null before instruction selection and after printing.
    [[nodiscard]] llvm::MachineFunction *machineCodeOf(const llvm::Function &function) const;
    /// Assembly is here as soon as it is printed, an object only at the end.
    [[nodiscard]] llvm::StringRef output() const;

    /// Only once. It uses the module up.
    void run(llvm::Module &module, PassObserver *watcher = nullptr);

private:
    struct State;
    explicit BackEnd(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace irscope
