// The SPIRV-Tools that irscope is linked with.
#include "worker/spirv/dumps.h"
#include "worker/spirv/tools/options.h"
#include "worker/spirv/tools/pass_hooks.h"
#include "worker/spirv/tools/source_languages.h"

#include <llvm/ADT/StringExtras.h>
#include <spirv-tools/optimizer.hpp>

#include <sstream>

namespace irscope::spirv {
namespace {

using Validator = spvtools::ValidatorOptions;

/// In the order of `relaxationNames`.
constexpr std::array<void (Validator::*)(bool), relaxationNames.size()> relaxationSetters = {
    &Validator::SetBeforeHlslLegalization,    &Validator::SetRelaxBlockLayout,
    &Validator::SetRelaxLogicalPointer,       &Validator::SetRelaxStructStore,
    &Validator::SetScalarBlockLayout,         &Validator::SetSkipBlockLayout,
    &Validator::SetWorkgroupScalarBlockLayout};

/// An empty or unknown name gives the default of spirv-as, spirv-opt and spirv-val.
spv_target_env environmentNamed(const std::string &name) {
    spv_target_env environment{};
    return spvParseTargetEnv(name.c_str(), &environment) ? environment : SPV_ENV_UNIVERSAL_1_6;
}

spvtools::MessageConsumer collectInto(std::string &messages) {
    return [&messages](spv_message_level_t, const char *, const spv_position_t &, const char *message) {
        messages.append(messages.empty() ? "" : "\n").append(message);
        messages.erase(messages.find_last_not_of('\n') + 1);
    };
}

/// One run of the optimiser.
class Optimiser {
public:
    explicit Optimiser(const std::vector<SpirvFlag> &flags)
        : optimizer(environmentNamed(validationRulesFor(flags).environment)) {
        optimizer.SetMessageConsumer(collectInto(messages));
        options_.set_run_validator(false);
        for (const SpirvFlag &flag : flags) {
            isValid = isValid && apply(flag);
            if (!isOption(flag))
                passCounts.push_back(optimizer.GetPassNames().size());
        }
    }

    std::optional<Words> run(const Words &input) const {
        Words output;
        if (isValid && optimizer.Run(input.data(), input.size(), &output, options_))
            return output;
        return std::nullopt;
    }

    spvtools::Optimizer optimizer;
    std::string messages;
    bool isValid = true;
    /// The number of passes that have run at the end of each flag. A few flags stand for several passes.
    std::vector<std::size_t> passCounts;

private:
    bool apply(const SpirvFlag &flag) {
        if (flag.name == "target-env")
            return linkedTools().hasEnvironment(flag.value);
        if (flag.name == "max-id-bound") {
            std::uint32_t bound = 0;
            const bool isBound = llvm::to_integer(flag.value, bound, 10) && bound >= kDefaultMaxIdBound;
            options_.set_max_id_bound(bound);
            return isBound;
        }
        if (flag.name == "preserve-bindings")
            options_.set_preserve_bindings(true);
        if (flag.name == "preserve-spec-constants")
            options_.set_preserve_spec_constants(true);
        if (flag.name != "loop-peeling-threshold" && isOption(flag))
            return flag.value.empty();
        return optimizer.RegisterPassFromFlag(argumentFor(flag));
    }

    spvtools::OptimizerOptions options_;
};

bool callsHooks() {
    static const bool isCalled = [] {
        bool wasObserved = false;
        observePasses([&] { Optimiser({{"strip-debug"}}).run(emptyModule()); },
                      [&](const Optimised &) { wasObserved = true; });
        return wasObserved;
    }();
    return isCalled;
}

class LinkedTools : public Tools {
public:
    [[nodiscard]] std::string description() const override {
        return std::string("SPIRV-Tools ") + spvSoftwareVersionString() + " (built in)";
    }

    [[nodiscard]] bool hasEnvironment(const std::string &name) const override {
        spv_target_env environment{};
        return spvParseTargetEnv(name.c_str(), &environment);
    }

    [[nodiscard]] Assembled assemble(const std::string &text, const std::string &version,
                                     NumericIds ids) const override {
        spvtools::SpirvTools library(environmentNamed("spv" + version));
        Assembled result;
        library.SetMessageConsumer(
            [&](spv_message_level_t, const char *, const spv_position_t &at, const char *cause) {
                result = {{}, cause, int(at.line) + 1, int(at.column) + 1};
            });
        Words words;
        if (library.Assemble(withNumberedLanguages(text), &words,
                             ids == NumericIds::Preserved ? SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS
                                                          : SPV_TEXT_TO_BINARY_OPTION_NONE))
            return {std::move(words)};
        return result.error.empty() ? Assembled{{}, "this is not SPIR-V", 1, 1} : result;
    }

    [[nodiscard]] Result<std::string> disassemble(const Words &words, Layout layout) const override {
        std::string messages;
        std::string text;
        spvtools::SpirvTools library(environmentNamed(""));
        library.SetMessageConsumer(collectInto(messages));
        const std::uint32_t options =
            layout == Layout::Bare ? SPV_BINARY_TO_TEXT_OPTION_NO_HEADER : SPV_BINARY_TO_TEXT_OPTION_INDENT;
        const HiddenLanguages hidden(words);
        if (!library.Disassemble(hidden.words(), &text, options | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES))
            return Failure{messages};
        hidden.restore(text);
        return text;
    }

    [[nodiscard]] std::optional<std::string> validate(const Words &words,
                                                      const ValidationRules &rules) const override {
        std::string messages;
        spvtools::SpirvTools library(environmentNamed(rules.environment));
        library.SetMessageConsumer(collectInto(messages));
        Validator options;
        for (const auto &[name, set] : llvm::zip(relaxationNames, relaxationSetters))
            if (llvm::is_contained(rules.relaxations, name))
                (options.*set)(true);
        const HiddenLanguages hidden(words);
        if (library.Validate(hidden.words().data(), words.size(), options))
            return std::nullopt;
        return messages;
    }

    [[nodiscard]] std::vector<SpirvFlag> passesOfPreset(const SpirvFlag &preset) const override {
        std::vector<SpirvFlag> passes;
        const Optimiser optimiser({preset});
        for (const char *name : optimiser.optimizer.GetPassNames())
            passes.push_back(flagFrom(std::string("--") + name));
        return passes;
    }

    [[nodiscard]] std::optional<std::string> flagError(const SpirvFlag &flag) const override {
        const Optimiser optimiser({flag});
        if (optimiser.isValid)
            return std::nullopt;
        return optimiser.messages.empty() ? "--" + flag.name + " does not take the value '" + flag.value + "'"
                                          : optimiser.messages;
    }

    [[nodiscard]] Optimised optimise(const Words &words, const std::vector<SpirvFlag> &flags,
                                     const PassObserver &observer) const override {
        Optimiser optimiser(flags);
        const HiddenLanguages hidden(words);
        Optimised result;
        const auto run = [&] { result.words = optimiser.run(hidden.words()); };
        std::size_t passes = 0;
        std::chrono::steady_clock::duration time{};
        const PassObserver afterPass = [&](Optimised pass) {
            time += pass.time;
            if (!llvm::is_contained(optimiser.passCounts, ++passes))
                return;
            hidden.restore(*pass.words);
            observer({std::move(pass.words), std::exchange(optimiser.messages, {}), std::exchange(time, {})});
        };
        if (!observer) {
            run();
        } else if (callsHooks()) {
            observePasses(run, afterPass);
        } else {
            std::ostringstream printed;
            optimiser.optimizer.SetPrintAll(&printed).SetTimeReport(&printed);
            run();
            if (std::optional<Failure> failure =
                    replayDumps(printed.view(), hidden.words(), afterPass).failure)
                return {{}, failure->message};
        }
        if (result.words)
            hidden.restore(*result.words);
        result.messages = std::move(optimiser.messages);
        return result;
    }
};

} // namespace

const Tools &linkedTools() {
    static const LinkedTools linked;
    return linked;
}

} // namespace irscope::spirv
