#include "worker/llvm/pipeline/pass_gate.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/Passes/StandardInstrumentations.h>

#include <utility>

namespace irscope {

PassGate::PassGate(llvm::LLVMContext &context)
    : context_(context), instrumentation_(std::make_unique<llvm::OptPassGateInstrumentation>(context)) {
    if (const auto *bisect = dynamic_cast<const llvm::OptBisect *>(&llvm::getGlobalPassGate()))
        bisect_ = *bisect;
}

PassGate::~PassGate() = default;

PassGate::Decision PassGate::decide(llvm::StringRef className, const llvm::Any &unit) {
    if (isStopped_)
        return {};
    // LLVM's instrumentation knows which passes are not counted. It asks the context's gate about the others.
    const llvm::StringRef name = callbacks_->getPassNameForClassName(className);
    const std::uint32_t before = count_;
    llvm::OptPassGate &original = context_.getOptPassGate();
    context_.setOptPassGate(*this);
    const bool runs = instrumentation_->shouldRun(name.empty() ? className : name, unit);
    context_.setOptPassGate(original);
    return {runs, count_ == before ? 0 : count_};
}

bool PassGate::shouldRunPass(llvm::StringRef pass, llvm::StringRef unit) const {
    ++count_;
    const llvm::OptPassGate &gate = bisect_ ? *bisect_ : std::as_const(llvm::getGlobalPassGate());
    return !gate.isEnabled() || gate.shouldRunPass(pass, unit);
}

} // namespace irscope
