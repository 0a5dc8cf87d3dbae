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

    /// The callbacks know what passes are called in pipelines, and so in -opt-disable.
    void start(llvm::PassInstrumentationCallbacks &callbacks) { callbacks_ = &callbacks; }
    /// Later passes all run and get no number. They lower for a target, which is no part of opt's pipeline.
    void stop() { isStopped_ = true; }

    /// Call this once for each execution of an optional pass.
    [[nodiscard]] Decision decide(llvm::StringRef className, const llvm::Any &unit);

private:
    [[nodiscard]] bool shouldRunPass(llvm::StringRef pass, llvm::StringRef unit) const override;

    llvm::LLVMContext &context_;
    llvm::PassInstrumentationCallbacks *callbacks_ = nullptr;
    std::unique_ptr<llvm::OptPassGateInstrumentation> instrumentation_;
    /// A copy of LLVM's, so that code generation counts from 1 again, as it does in llc.
    std::optional<llvm::OptBisect> bisect_;
    mutable std::uint32_t count_ = 0;
    bool isStopped_ = false;
};

} // namespace irscope
