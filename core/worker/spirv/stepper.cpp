#include "worker/spirv/stepper.h"

#include "worker/spirv/recorder.h"

#include <llvm/ADT/STLExtras.h>

#include <future>

namespace irscope::spirv {
namespace {

constexpr std::string_view unit = "[module]";

/// Ignores the header, whose bound on ids can change while the code does not.
bool haveSameCode(const Words &a, const Words &b) {
    return std::ranges::equal(std::span(a).subspan(headerWords), std::span(b).subspan(headerWords));
}

/// Returns the module after each pass, up to one that fails.
std::vector<Words> statesOf(const Words &input, const std::vector<SpirvFlag> &flags) {
    std::vector<Words> states;
    if (!input.empty())
        std::ignore =
            tools().optimise(input, flags, [&](Optimised pass) { states.push_back(std::move(*pass.words)); });
    return states;
}

} // namespace

/// The steps of one module, which all run in one optimiser.
class StepRunner::ModuleRun {
public:
    ModuleRun(StepRunner &runner, Words input, const ValidationRules &rules, Recorder *recorder)
        : runner_(runner), settings_(runner.request_.settings), rules_(rules), recorder_(recorder),
          words_(std::move(input)) {
        std::ranges::transform(settings_.pipeline.spirvOptions, std::back_inserter(flags_), flagFrom);
        if (!rules.environment.empty())
            flags_.push_back({"target-env", rules.environment});
        StepIndex index = runner.steps_.latest();
        for (const PassNode &node : settings_.pipeline.passes) {
            if (!runsInSpirvOpt(node))
                continue;
            index = next(index);
            const bool isSkipped = runner.steps_.countAndCheckSkip(node.id, unit);
            planned_.push_back({&node, isSkipped, !isSkipped && index <= runner.request_.exportStep});
            if (planned_.back().runs) {
                flags_.push_back({node.name, node.parameters});
                ++passCount_;
            }
        }
    }

    Words run(const Words &debugBuild) {
        debugBuilds_ = statesOf(debugBuild, flags_);
        beginNextPass();
        if (passCount_ == 0)
            return words_;
        if (!recorder_ && !stopsAtInvalid())
            if (std::optional<Words> result = runUnobserved())
                return std::move(*result);
        const Words input = words_;
        const Optimised result =
            tools().optimise(input, flags_, [this](Optimised pass) { endPass(std::move(pass)); });
        if (!result.words || passesRun_ < passCount_)
            fail(result.messages.empty() ? "it gave no reason" : result.messages);
        // Observing another SPIRV-Tools can change how it numbers ids.
        return recorder_ ? words_ : tools().optimise(input, flags_, {}).words.value_or(words_);
    }

private:
    struct PlannedStep {
        const PassNode *node = nullptr;
        bool isSkipped = false;
        bool runs = false;
    };

    [[nodiscard]] bool validates() const {
        return !llvm::is_contained(settings_.pipeline.spirvOptions, "--skip-validation") &&
               runner_.request_.exportFormat != ExportFormat::AsShown;
    }

    /// Returns true if the module after the last pass that runs is the pipeline's result.
    [[nodiscard]] bool mustBeValid() const {
        return validates() &&
               llvm::all_of(planned_, [](const PlannedStep &step) { return step.runs || step.isSkipped; });
    }

    [[nodiscard]] bool stopsAtInvalid() const {
        return validates() && (settings_.verifyEach ||
                               llvm::is_contained(settings_.pipeline.spirvOptions, "--validate-after-all"));
    }

    /// Returns nothing if a pass fails or the result is invalid. An observed run must then find the step.
    [[nodiscard]] std::optional<Words> runUnobserved() {
        std::optional<Words> result = tools().optimise(words_, flags_, {}).words;
        if (!result || (mustBeValid() && tools().validate(*result, rules_)))
            return std::nullopt;
        while (next_ <= planned_.size()) {
            runner_.steps_.end({});
            beginNextPass();
        }
        return result;
    }

    [[noreturn]] void fail(std::string message) const {
        runner_.channel_.finish(Failure{std::move(message), Failure::Kind::CompilerCrash});
    }

    /// Begins the step of the next pass that runs, after the steps that do not.
    void beginNextPass() {
        while (++next_ <= planned_.size()) {
            const PlannedStep &step = planned_[next_ - 1];
            runner_.begin(*step.node, step.isSkipped ? RunReason::SkippedByUser : RunReason::Optional);
            if (step.runs)
                return;
            runner_.steps_.end({}, error_);
        }
    }

    void endPass(Optimised pass) {
        if (passesRun_ == passCount_)
            fail("spirv-opt ran more passes than it was given flags");
        if (!pass.messages.empty())
            std::fputs((pass.messages + '\n').c_str(), stderr);
        if (!haveSameCode(*pass.words, words_))
            takeChange(std::move(*pass.words));
        // spirv-opt goes on with an invalid module, and later passes often mend it.
        ++passesRun_;
        if (!error_.empty() && (stopsAtInvalid() || (passesRun_ == passCount_ && mustBeValid())))
            fail(firstInvalid_ == runner_.steps_.latest()
                     ? "it left an invalid module: " + error_
                     : "the module has been invalid since step " + std::to_string(number(firstInvalid_)) +
                           " (" + firstInvalidPass_ + "), and no later pass mends it: " + error_);
        runner_.steps_.end(pass.time, error_);
        beginNextPass();
    }

    void takeChange(Words words) {
        words_ = std::move(words);
        const std::string &pass = planned_[next_ - 1].node->name;
        // The validator takes as long as recording. Programs are started from this thread only.
        std::future<std::string> error = std::async(
            &tools() == &linkedTools() ? std::launch::async | std::launch::deferred : std::launch::deferred,
            [this] { return validates() ? tools().validate(words_, rules_).value_or("") : ""; });
        if (recorder_)
            recorder_->record(words_, pass == "compact-ids" ? Numbering::Renewed : Numbering::Kept,
                              passesRun_ < debugBuilds_.size() ? debugBuilds_[passesRun_] : Words());
        if (error_.empty()) {
            firstInvalid_ = runner_.steps_.latest();
            firstInvalidPass_ = pass;
        }
        error_ = error.get();
    }

    StepRunner &runner_;
    const Settings &settings_;
    const ValidationRules &rules_;
    Recorder *recorder_;
    std::vector<PlannedStep> planned_;
    std::vector<SpirvFlag> flags_;
    std::vector<Words> debugBuilds_;
    std::size_t passCount_ = 0;
    std::size_t passesRun_ = 0;
    std::size_t next_ = 0; ///< The number of planned steps that have begun; one more once all have ended.
    Words words_;
    std::string error_; ///< The validator's message for `words_`.
    StepIndex firstInvalid_{};
    std::string firstInvalidPass_;
};

void StepRunner::begin(const PassNode &node, RunReason runReason) {
    steps_.begin({.node = node.id,
                  .pass = steps_.tables().intern(node.name),
                  .unit = steps_.tables().intern(unit),
                  .runReason = runReason,
                  .kernel = kernel_});
}

void StepRunner::skip(const PassNode &node) {
    begin(node, steps_.countAndCheckSkip(node.id, unit) ? RunReason::SkippedByUser : RunReason::Optional);
    steps_.end({});
}

Words StepRunner::optimise(const Words &input, const ValidationRules &rules, Recorder *recorder,
                           const Words &debugBuild) {
    return ModuleRun(*this, input, rules, recorder).run(debugBuild);
}

} // namespace irscope::spirv
