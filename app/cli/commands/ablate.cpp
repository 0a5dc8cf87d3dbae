/// `irscope-cli ablate`: ranks the passes by the effect of leaving each out, or lists what depends on a step.
#include "command.h"
#include "debugging/ablation/ablation.h"
#include "debugging/ablation/step_effects.h"
#include "output.h"

#include <QEventLoop>

namespace irscope::cli {
namespace {

struct AblateOptions {
    std::optional<std::string> metric;
};

int rankPasses(const Invocation &invocation, RunRecipe recipe, Metric metric) {
    const Trace &trace = invocation.trace();
    QEventLoop loop;
    std::optional<Ablation> ablation;
    ablation.emplace(
        std::move(recipe), trace, metric, trace.nameAt(invocation.function(), trace.latest()), [&] {
            showProgress(
                QStringLiteral("%1 of %2 passes").arg(ablation->ranking().size()).arg(ablation->passCount()));
            if (ablation->isFinished())
                loop.quit();
        });
    loop.exec();
    showProgress({});
    const Result<double> &baseline = *ablation->baseline();
    if (!baseline)
        return invocation.fail(prefixed(baseline.failure(), invocation.document.input().name));

    const Terminal terminal = invocation.terminal();
    if (!invocation.options.json)
        std::cout << terminal(Style::Bold, formatAmount(*baseline) + ' ' + metricNames.at(number(metric)) +
                                               " with all passes")
                  << '\n';
    QJsonArray passes;
    for (const auto &[pass, value] : ablation->ranking()) {
        passes.append(QJsonObject{{"pass", text(pass)},
                                  {"value", value ? QJsonValue(*value) : QJsonValue()},
                                  {"error", value ? QJsonValue() : text(value.failure().message)}});
        if (!invocation.options.json)
            std::cout
                << text(value ? formatAmount(*value - *baseline, true) : "").rightJustified(10).toStdString()
                << "  without " << printable(pass)
                << (value ? "" : terminal(Style::Faint, ": " + value.failure().message)) << '\n';
    }
    return invocation.finish(
        {{"metric", metricNames.at(number(metric))}, {"baseline", *baseline}, {"passes", passes}});
}

int listEffects(const Invocation &invocation, RunRecipe recipe, StepIndex step) {
    const Result<StepEffects> effects =
        resultOf(effectsOf(std::move(recipe), invocation.document.run()->trace(), step));
    if (!effects)
        return invocation.fail(prefixed(effects.failure(), invocation.document.input().name));
    const Terminal terminal = invocation.terminal();
    const auto list = [&](const Trace &trace, const std::vector<StepIndex> &steps, const char *title) {
        QJsonArray listed;
        if (!invocation.options.json)
            std::cout << terminal(Style::Bold, title + std::to_string(steps.size())) << '\n';
        for (const StepIndex one : steps) {
            listed.append(withStep({}, trace, one));
            if (!invocation.options.json) {
                printStepColumns(trace, one, terminal);
                std::cout << printable(trace[trace[one].start.unit]) << '\n';
            }
        }
        return listed;
    };
    return invocation.finish(
        {{"lost", list(invocation.trace(), effects->lost, "Steps that change nothing without it: ")},
         {"gained",
          list(*effects->without, effects->gained, "Steps that change something only without it: ")}});
}

int ablate(Invocation &invocation, const AblateOptions &own) {
    const std::optional<std::uint32_t> step = std::exchange(invocation.options.step, std::nullopt);
    if (step && (own.metric || invocation.options.function))
        return invocation.fail(
            {"--step lists the steps that depend on one, and takes neither --metric nor --function",
             Failure::Kind::Usage});
    if (const std::optional<Failure> failure = invocation.record(); failure || invocation.runFailure())
        return invocation.fail(failure ? *failure : *invocation.runFailure());
    const Document &document = invocation.document;
    const auto metric = static_cast<Metric>(
        std::ranges::find(metricNames, own.metric.value_or(metricNames[0])) - metricNames.begin());
    std::string why = document.whyNot(Capability::Skip).toStdString();
    if (why.empty() && metric != Metric::Instructions)
        why = whyNotMeasurable(document.input(), document.settings());
    if (!why.empty())
        return invocation.failForInput(why);
    if (const Trace &trace = invocation.trace();
        invocation.options.function && !trace.versionAt(invocation.function(), trace.latest()))
        return invocation.failForInput("the run deletes " + *invocation.options.function +
                                       ". `irscope-cli inlining` says what became of it");
    RunRecipe recipe(document.request(), document.limits);
    return step ? listEffects(invocation, std::move(recipe), StepIndex{*step})
                : rankPasses(invocation, std::move(recipe), metric);
}

} // namespace

void declareAblate(Command &command) {
    AblateOptions &own = command.define(
        "ablate", ablate,
        "Leave out each pass in turn and rank them by the effect; with --step, list what depends on it",
        "  irscope-cli ablate a.c --metric bytes\n"
        "  irscope-cli ablate a.c --metric cycles --function main\n"
        "  irscope-cli ablate a.c --step 40");
    command.addText("--metric", own.metric, "WORD", "What to measure (default: instructions)",
                    Command::Optional, {metricNames.begin(), metricNames.end()});
}

} // namespace irscope::cli
