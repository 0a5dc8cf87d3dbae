#include "document/measuring.h"

#include "client/background.h"
#include "client/query_worker.h"

namespace irscope {

RunRecipe::RunRecipe(RunRequest request, Limits limits)
    : input(std::make_shared<Input>(std::exchange(request.input, {}))), request(std::move(request)),
      limits(limits) {}

std::unique_ptr<Run> RunRecipe::start(const std::function<void(RunRequest &)> &change) const {
    RunRequest changed = request;
    change(changed);
    return std::make_unique<Run>(std::move(changed), limits, nullptr, input);
}

std::string whyNotMeasurable(const Input &input, const Settings &settings) {
    if (!input.allows(Capability::Export))
        return std::string(input.capabilities()(Capability::Export));
    return input.language() == Language::Spirv || settings.target.isGpu() ? whyNoCosts : "";
}

Task<Result<Costs>> measure(RunRecipe recipe, MeasureRequest wanted) {
    QPromise<Result<Costs>> promise;
    promise.start();
    QueryWorker worker(recipe.limits.seconds);
    worker.setUp({recipe.request.settings, recipe.input->confined, recipe.limits.memoryBytes()});
    worker.measure(std::move(wanted), [&](Result<Costs> costs) {
        promise.addResult(std::move(costs));
        promise.finish();
    });
    co_return co_await Detached(promise.future());
}

Task<Result<Costs>> measureAfter(RunRecipe recipe, StepIndex step, MeasureRequest wanted) {
    if (const std::string why = whyNotMeasurable(*recipe.input, recipe.request.settings); !why.empty())
        co_return Failure{why};
    std::unique_ptr<Run> run = recipe.start([&](RunRequest &request) {
        request.exportFormat = ExportFormat::Costs;
        request.exportStep = step;
    });
    co_await SignalAwaiter(run.get(), &Run::finished);
    if (run->failure())
        co_return *run->failure();
    if (run->trace()->costs().empty())
        co_return Failure{"the code generator wrote no assembly"};
    wanted.costs = *run->trace()->costs().back();
    run.reset();
    co_return co_await measure(std::move(recipe), std::move(wanted));
}

} // namespace irscope
