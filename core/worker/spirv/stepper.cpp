#include "worker/spirv/stepper.h"

#include "worker/spirv/optimiser.h"
#include "worker/spirv/recorder.h"

#include <algorithm>
#include <utility>

namespace irscope::spirv {

bool validatesSteps(const Pipeline &pipeline) {
    return std::ranges::count(pipeline.spirvOptions, "--skip-validation") == 0;
}

bool StepRunner::begin(const PassNode &node, RunReason runReason) {
    constexpr std::string_view unit = "[module]";
    if (steps_.countAndCheckSkip(node.id, unit) && runReason == RunReason::Optional)
        runReason = RunReason::SkippedByUser;
    steps_.begin({.node = node.id,
                  .pass = steps_.tables().intern(node.name),
                  .unit = steps_.tables().intern(unit),
                  .runReason = runReason,
                  .kernel = kernel_});
    return runReason != RunReason::SkippedByUser;
}

Words StepRunner::optimise(const Words &input, const ValidationRules &rules, Recorder *recorder,
                           const Words &twin) {
    const Pipeline &pipeline = request_.settings.pipeline;
    std::vector<SpirvFlag> flags;
    std::ranges::transform(pipeline.spirvOptions, std::back_inserter(flags), flagFrom);
    Words words = input;
    std::string oldMessages;
    StepWriter::Clock::duration spent{};
    for (const PassNode &node : pipeline.passes) {
        if (node.stage != Stage::OptimiseSpirv || !node.enabled)
            continue;
        if (!begin(node) || steps_.latest() > request_.exportStep) {
            steps_.end({});
            continue;
        }
        // The optimiser does not expose the module between passes, and a new optimiser on the last step's
        // output does not always match spirv-opt. So each step reruns all the passes so far.
        flags.push_back({node.name, node.parameters});
        Optimised result = spirv::optimise(input, flags, rules);
        const auto spentBefore = std::exchange(spent, steps_.elapsed());
        std::string added =
            result.messages.substr(result.messages.starts_with(oldMessages) ? oldMessages.size() : 0);
        added.erase(0, added.find_first_not_of('\n'));
        oldMessages = result.messages;
        if (!result.words)
            channel_.finish(
                Failure{added.empty() ? "it gave no reason" : added, Failure::Kind::CompilerCrash});
        if (!added.empty())
            std::fputs((added + '\n').c_str(), stderr);

        if (*result.words != words) {
            words = std::move(*result.words);
            if (recorder)
                recorder->record(words, node.name == "compact-ids" ? Numbering::Renewed : Numbering::Kept,
                                 twin.empty() ? twin
                                              : spirv::optimise(twin, flags, rules).words.value_or(Words()));
            if (const auto message =
                    validatesSteps(pipeline) && !isExportedAsShown() ? validate(words, rules) : std::nullopt)
                channel_.finish(
                    Failure{"it left an invalid module: " + *message, Failure::Kind::CompilerCrash});
        }
        steps_.end(spent - spentBefore);
    }
    return words;
}

} // namespace irscope::spirv
