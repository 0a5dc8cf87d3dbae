#include "worker/llvm/codegen/step_costs.h"

#include "base/encoding.h"
#include "pipeline/stages.h"
#include "worker/common/process.h"
#include "worker/llvm/codegen/back_end.h"
#include "worker/llvm/codegen/cost_recorder.h"
#include "worker/llvm/codegen/stage.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace irscope {
namespace {

/// Skips the passes that are disabled in the pipeline.
struct DisabledPassSkipper : BackEnd::PassObserver {
    void before(std::size_t pass, const BackEnd::Unit &) override {
        runs = !nodes[pass] || nodes[pass]->enabled;
    }
    void after() override { runs = true; }
    bool mayRun() override { return runs; }

    std::vector<const PassNode *> nodes;
    bool runs = true;
};

/// Empties the other functions. Those that are still used stay defined, so that calls of them do not change.
void keepOnly(llvm::Module &module, llvm::StringRef name) {
    for (llvm::Function &function : module)
        if (!function.isDeclaration() && function.getName() != name) {
            function.dropAllReferences();
            new llvm::UnreachableInst(module.getContext(),
                                      llvm::BasicBlock::Create(module.getContext(), "", &function));
        }
    for (llvm::Function &function : llvm::make_early_inc_range(module))
        if (function.use_empty() && function.getName() != name)
            function.eraseFromParent();
}

} // namespace

void sendCostsOfStep(llvm::Module &module, StepIndex step, const RunRequest &request, Channel &channel,
                     const std::function<Result<std::unique_ptr<BackEnd>>()> &makeBackEnd) {
    const std::optional<std::string> encoded = tryInCopyOfProcess([&] {
        channel.disconnect();
        const std::unique_ptr<BackEnd> backEnd = channel.require(makeBackEnd());
        if (!request.measuredFunction.empty())
            keepOnly(module, request.measuredFunction);
        const std::vector<PassNode> stage =
            passesIn(request.settings.pipeline, Stage::Generate, Stage::Generate);
        DisabledPassSkipper observer;
        observer.nodes = nodesOf(*backEnd, stage);
        CostRecorder recorder(*backEnd, module);
        backEnd->run(module, &observer);
        Costs costs = recorder.take();
        costs.step = step;
        return encoding::encode(costs);
    });
    if (encoded)
        channel.send(encoding::decode<Costs>(*encoded));
    channel.flush();
}

} // namespace irscope
