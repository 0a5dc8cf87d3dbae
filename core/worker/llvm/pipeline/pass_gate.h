/// Numbers optional passes as opt-bisect does, and applies -opt-bisect-limit, -opt-bisect and -opt-disable.
#pragma once

#include <llvm/ADT/Any.h>
#include <llvm/IR/OptBisect.h>

#include <memory>
#include <optional>

namespace llvm {
class LLVMContext;
class OptPassGateInstrumentation;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace irscope {

class PassGate : private llvm::OptPassGate {
public:
    struct Decision {
        bool runs = true;
        std::uint32_t number = 0; ///< 0 for a pass that opt-bisect does not count.
    };

    explicit PassGate(llvm::LLVMContext &context);
    ~PassGate() override;

    /// Sets the callbacks that map class names to pipeline names, which -opt-disable uses.
    void start(llvm::PassInstrumentationCallbacks &callbacks) { callbacks_ = &callbacks; }
    /// Lets all later passes run, unnumbered: they lower for a target, which opt's pipeline does not do.
    void stop() { isStopped_ = true; }

    /// Numbers an optional pass and decides if it runs. Call this once for each execution of the pass.
    [[nodiscard]] Decision decide(llvm::StringRef className, const llvm::Any &unit);

private:
    [[nodiscard]] bool shouldRunPass(llvm::StringRef pass, llvm::StringRef unit) const override;

    llvm::LLVMContext &context_;
    llvm::PassInstrumentationCallbacks *callbacks_ = nullptr;
    std::unique_ptr<llvm::OptPassGateInstrumentation> instrumentation_;
    /// A copy of LLVM's global OptBisect, so that code generation counts from 1 again, as it does in llc.
    std::optional<llvm::OptBisect> bisect_;
    mutable std::uint32_t count_ = 0;
    bool isStopped_ = false;
};

} // namespace irscope
