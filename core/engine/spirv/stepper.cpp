#include "engine/spirv/stepper.h"

#include "engine/spirv/optimiser.h"
#include "engine/spirv/recorder.h"

#include <algorithm>
#include <utility>

namespace irscope::spirv {

bool validatesSteps(const Pipeline &pipeline) {
    return std::ranges::count(pipeline.spirvOptions, "--skip-validation") == 0;
}

Stepper::Stepper(const RunRequest &request, Tables &tables, StepIndex latest)
    : pipeline_(request.settings.pipeline), tables_(tables), skips_(request.settings.skips),
      exportStep_(request.exportStep), showsStep_(request.exportFormat == ExportFormat::AsShown),
      latest_(latest) {}

bool Stepper::willSkip(const PassNode &node) const {
    return std::ranges::any_of(
        skips_, [&](const StepKey &skip) { return skip.node == node.id && skip.occurrence == 0; });
}

bool Stepper::begin(const PassNode &node, Gate gate) {
    for (StepKey &skip : skips_)
        if (skip.node == node.id && skip.occurrence-- == 0 && gate == Gate::Optional)
            gate = Gate::SkippedByUser;
    tables_.channel().send(StepStart{.node = node.id,
                                     .pass = tables_.intern(node.name),
                                     .unit = tables_.intern("[module]"),
                                     .gate = gate,
                                     .kernel = kernel_});
    tables_.channel().flush();
    latest_ = next(latest_);
    return gate != Gate::SkippedByUser;
}

void Stepper::end(Clock::duration taken) {
    const auto microseconds = std::chrono::duration_cast<std::chrono::microseconds>(taken).count();
    tables_.channel().forwardOutput();
    tables_.channel().send(
        record::StepEnd{static_cast<std::uint32_t>(std::max<std::int64_t>(microseconds, 0))});
}

Words Stepper::optimise(const Words &input, const Rules &rules, Recorder *recorder) {
    Channel &channel = tables_.channel();
    std::vector<Flag> flags;
    std::ranges::transform(pipeline_.spirvOptions, std::back_inserter(flags), flagFrom);
    Words words = input;
    std::string said;
    Clock::duration spent{};
    for (const PassNode &node : pipeline_.passes) {
        if (node.stage != Stage::OptimiseSpirv || !node.enabled)
            continue;
        if (!begin(node) || latest_ > exportStep_) {
            end({});
            continue;
        }
        // The optimiser shows no module between its passes, and one that is started afresh on the last step's
        // output does not always do as spirv-opt does. So each step runs all the passes so far.
        flags.push_back({node.name, node.parameters});
        const Clock::time_point started = Clock::now();
        Optimised result = spirv::optimise(input, flags, rules);
        const Clock::duration spentBefore = std::exchange(spent, Clock::now() - started);
        std::string news = result.messages.substr(result.messages.starts_with(said) ? said.size() : 0);
        news.erase(0, news.find_first_not_of('\n'));
        said = result.messages;
        if (!result.words)
            channel.finish(Failure{news.empty() ? "it gave no reason" : news, Failure::Kind::Broken});
        if (!news.empty())
            std::fputs((news + '\n').c_str(), stderr);

        if (*result.words != words) {
            words = std::move(*result.words);
            if (recorder)
                recorder->record(words, node.name == "compact-ids" ? Numbering::Renewed : Numbering::Kept);
            if (const auto complaint =
                    validatesSteps(pipeline_) && !isOnShow() ? validate(words, rules) : std::nullopt)
                channel.finish(Failure{"it left an invalid module: " + *complaint, Failure::Kind::Broken});
        }
        end(spent - spentBefore);
    }
    return words;
}

} // namespace irscope::spirv
