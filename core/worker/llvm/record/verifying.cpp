#include "worker/llvm/record/verifying.h"

#include "worker/llvm/record/instrumentation.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

namespace irscope {

std::optional<std::string> verify(const llvm::Module &module) {
    std::string complaints;
    llvm::raw_string_ostream stream(complaints);
    if (!llvm::verifyModule(module, &stream))
        return std::nullopt;
    // The verifier quotes instructions but does not say where they are.
    for (const llvm::Function &function : module)
        if (!function.isDeclaration() && llvm::verifyFunction(function)) {
            complaints.insert(0, "in function '" + function.getName().str() + "': ");
            break;
        }
    return llvm::StringRef(complaints).take_front(4000).rtrim().str();
}

void verifyEachStep(RecordingInstrumentation &recording, const llvm::Module &module,
                    std::function<void(const Failure &)> onInvalid) {
    recording.stepRecorded = [&module, onInvalid = std::move(onInvalid)](const Unit &unit,
                                                                         std::optional<Scope> scope) {
        const auto isBroken = [](const llvm::Function *function) { return llvm::verifyFunction(*function); };
        if (unit.level <= Level::Scc || scope == Scope::Module ||
            std::ranges::any_of(unit.functions, isBroken))
            if (const std::optional<std::string> complaints = verify(module))
                onInvalid({"it left invalid IR: " + *complaints, Failure::Kind::CompilerCrash});
    };
}

} // namespace irscope
