#include "worker/spirv/stepper.h"

#include "worker/spirv/optimiser.h"
#include "worker/spirv/recorder.h"

#include <algorithm>
#include <utility>

namespace irscope::spirv {

bool validatesSteps(const Pipeline &pipeline) {
    return std::ranges::count(pipeline.spirvOptions, "--skip-validation") == 0;
}

StepRunner::StepRunner(const RunRequest &request, Tables &tables, StepIndex latest)
    : pipeline_(request.settings.pipeline), tables_(tables), skips_(request.settings.skips),
      exportStep_(request.exportStep), showsStep_(request.exportFormat == ExportFormat::AsShown),
      latest_(latest) {}

bool StepRunner::willSkip(const PassNode &node) const {
    return std::ranges::any_of(
        skips_, [&](const StepKey &skip) { return skip.node == node.id && skip.occurrence == 0; });
}

bool StepRunner::begin(const PassNode &node, RunReason runReason) {
    for (StepKey &skip : skips_)
        if (skip.node == node.id && skip.occurrence-- == 0 && runReason == RunReason::Optional)
            runReason = RunReason::SkippedByUser;
    tables_.channel().send(StepStart{.node = node.id,
                                     .pass = tables_.intern(node.name),
                                     .unit = tables_.intern("[module]"),
                                     .runReason = runReason,
                                     .kernel = kernel_});
    tables_.channel().flush();
    latest_ = next(latest_);
    return runReason != RunReason::SkippedByUser;
}

void StepRunner::end(Clock::duration taken) {
    const auto microseconds = std::chrono::duration_cast<std::chrono::microseconds>(taken).count();
    tables_.channel().forwardOutput();
    tables_.channel().send(
        record::StepEnd{static_cast<std::uint32_t>(std::max<std::int64_t>(microseconds, 0))});
}

Words StepRunner::optimise(const Words &input, const ValidationRules &rules, Recorder *recorder) {
    Channel &channel = tables_.channel();
    std::vector<SpirvFlag> flags;
    std::ranges::transform(pipeline_.spirvOptions, std::back_inserter(flags), flagFrom);
    Words words = input;
    std::string oldMessages;
    Clock::duration spent{};
    for (const PassNode &node : pipeline_.passes) {
        if (node.stage != Stage::OptimiseSpirv || !node.enabled)
            continue;
        if (!begin(node) || latest_ > exportStep_) {
            end({});
            continue;
        }
        // The optimiser does not expose the module between passes, and a new optimiser on the last step's
        // output does not always match spirv-opt. So each step reruns all the passes so far.
        flags.push_back({node.name, node.parameters});
        const Clock::time_point started = Clock::now();
        Optimised result = spirv::optimise(input, flags, rules);
        const Clock::duration spentBefore = std::exchange(spent, Clock::now() - started);
        std::string added =
            result.messages.substr(result.messages.starts_with(oldMessages) ? oldMessages.size() : 0);
        added.erase(0, added.find_first_not_of('\n'));
        oldMessages = result.messages;
        if (!result.words)
            channel.finish(
                Failure{added.empty() ? "it gave no reason" : added, Failure::Kind::CompilerCrash});
        if (!added.empty())
            std::fputs((added + '\n').c_str(), stderr);

        if (*result.words != words) {
            words = std::move(*result.words);
            if (recorder)
                recorder->record(words, node.name == "compact-ids" ? Numbering::Renewed : Numbering::Kept);
            if (const auto message =
                    validatesSteps(pipeline_) && !isExportedAsShown() ? validate(words, rules) : std::nullopt)
                channel.finish(
                    Failure{"it left an invalid module: " + *message, Failure::Kind::CompilerCrash});
        }
        end(spent - spentBefore);
    }
    return words;
}

} // namespace irscope::spirv
