#include "worker/llvm/vulkan/emitter.h"

#include "passes/kernels.h"
#include "passes/resources/functions.h"
#include "worker/llvm/vulkan/functions.h"

namespace irscope::vulkan {

Result<Words> emitKernel(llvm::Function &entry, unsigned vulkanMinor) {
    Writer writer(*entry.getParent(), vulkanMinor);
    Variables variables(writer, entry);
    FunctionEmitter functions(writer, variables);
    const Id entryId = functions.idOf(&entry);
    const CallOrder order = callOrder({&entry});
    for (llvm::Function *function : llvm::reverse(order.calleesFirst))
        functions.emit(*function);
    variables.finish(entryId);

    const auto setMode = [&](const std::set<unsigned> &widths, spv::Capability capability,
                             spv::ExecutionMode mode) {
        for (const unsigned width : widths) {
            writer.require(capability);
            writer.write(Section::EntryPoints, spv::Op::OpExecutionMode, {entryId, mode, width});
        }
    };
    setMode(functions.floatControls().rounding, spv::Capability::RoundingModeRTE,
            spv::ExecutionMode::RoundingModeRTE);
    setMode(functions.floatControls().specialValues, spv::Capability::SignedZeroInfNanPreserve,
            spv::ExecutionMode::SignedZeroInfNanPreserve);
    for (const std::string &text : hostStrings(*entry.getParent()))
        writer.write(Section::Strings, spv::Op::OpString, {writer.newId(), llvm::StringRef(text)});
    return writer.finish();
}

} // namespace irscope::vulkan
