#include "debugging/report/reproducer.h"

#include "base/text.h"
#include "debugging/bisect/step_facts.h"
#include "io/installation.h"
#include "io/shell.h"
#include "pipeline/edit.h"
#include "pipeline/llvm_options.h"
#include "pipeline/mlir_pipeline.h"
#include "pipeline/spirv_flags.h"
#include "pipeline/stages.h"
#include "pipeline/text.h"
#include "toolchain/mlir_command.h"
#include "toolchain/shader_command.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>

#include <algorithm>
#include <array>
#include <set>

namespace irscope {
namespace {

using Words = std::vector<std::string>;
using enum Reproducer::Scope;

class Planner {
public:
    Planner(const Settings &settings, const record::Host &host, const Trace &trace, StepIndex step,
            const FailureSignature &signature, const std::optional<AttachedCompiler> &compiler)
        : settings_(settings), pipeline_(settings.pipeline), host_(host), compiler_(compiler), trace_(trace),
          step_(step), start_(trace[step].start), signature_(signature), stages_(pipeline_, trace),
          kernel_(trace[start_.kernel]), path_(pathToNode(pipeline_, start_.node)) {
        if (compiler)
            settings_ = settingsForTools(settings, *compiler, stages_[step] == Stage::Generate);
    }

    ReproducerPlan plan() {
        switch (stages_[step_]) {
        case Stage::Mlir:
            planMlirOpt();
            break;
        case Stage::Translate:
            planTranslation();
            break;
        case Stage::Optimise:
        case Stage::Lower:
            planOpt();
            break;
        case Stage::Generate:
            planLlc();
            break;
        case Stage::OptimiseSpirv:
            planSpirvOpt();
        }
        if (signature_ && (signature_.kind != FailureSignature::Kind::Invalid ||
                           plan_.after.format != ExportFormat::AsShown))
            plan_.after = {};
        return std::move(plan_);
    }

private:
    /// Returns the last step up to `step_` whose stage is earlier than `stage`.
    [[nodiscard]] StepIndex lastBefore(Stage stage) const {
        StepIndex step = step_;
        while (step != StepIndex::Input && stages_[step] >= stage)
            step = previous(step);
        return step;
    }

    /// Returns a .ll file for people, and a .bc file, which keeps the use-list order that a pass may need.
    static std::array<ModuleFile, 2> irFiles(const QString &stem, StepIndex step) {
        return {{{stem + ".ll", step, ExportFormat::Text}, {stem + ".bc", step, ExportFormat::Bitcode}}};
    }

    [[nodiscard]] Words targetFlags() const {
        Words flags;
        if (settings_.target.isTriple())
            flags.push_back("-mtriple=" + settings_.target.name);
        if (!settings_.cpu.empty())
            flags.push_back("-mcpu=" + settings_.cpu);
        if (!settings_.features.empty())
            flags.push_back("-mattr=" + settings_.features);
        return flags;
    }

    [[nodiscard]] Words withPlugins(const std::string &tool) const {
        Words words = {llvmProgram(tool)};
        // A plugin may define some of the options.
        for (const std::string &plugin : settings_.plugins)
            words.push_back("-load-pass-plugin=" + plugin);
        append(words, (tool == "llc" ? optionsForLlcOnExport : optionsForOptOnExport)(settings_.llvmOptions));
        return words;
    }

    [[nodiscard]] Reproducer opt(Reproducer::Scope scope, const std::string &passes,
                                 const ModuleFile &input) const {
        Words words = withPlugins("opt");
        // The module names its triple, and each function its CPU. opt would write these flags into the
        // functions a second time, and so make a change of its own.
        if (signature_)
            append(words, targetFlags());
        if (signature_.kind == FailureSignature::Kind::Invalid)
            words.emplace_back("-verify-each");
        append(words, {"-passes=" + passes, input.name.toStdString(), "-S", "-o", "out.ll"});
        return {scope, "opt", {words}, input, "out.ll"};
    }

    /// Returns the pipeline text for the step's pass alone, in the fewest adaptors that can run it.
    [[nodiscard]] std::string onePass() const {
        const PassNode &node = *path_.back();
        const std::string pass =
            node.isContainer() ? trace_[start_.pass] : printPipeline(node.name, node.parameters);
        if (start_.level != Level::Loop)
            return start_.level == Level::Module ? pass : nameOf(start_.level) + ('(' + pass + ')');
        const auto adaptor = std::ranges::find(path_, Level::Loop, &PassNode::inner);
        return "function(" + (adaptor == path_.end() ? "loop-mssa" : (*adaptor)->name) + '(' + pass + "))";
    }

    /// Returns the -opt-bisect intervals of the optional passes up to the step, without the skipped ones. In
    /// a preset, opt also counts the inliner's wrapper pass, which irscope has expanded.
    [[nodiscard]] std::string intervals(bool isPreset) const {
        std::set<NodeId> inliners;
        forEachNode(pipeline_.passes, [&](const PassNode &node) {
            if (isPreset && node.stage == Stage::Optimise && node.name == "inline" &&
                node.parameters.find("only-mandatory") == std::string::npos)
                inliners.insert(node.id);
        });
        std::string text;
        std::uint32_t first = 1;
        std::uint32_t count = 0;
        const auto close = [&](std::uint32_t last) {
            if (first <= last)
                text += (text.empty() ? "" : ",") + std::to_string(first) +
                        (first < last ? '-' + std::to_string(last) : "");
            first = last + 2;
        };
        for (StepIndex step{1}; step <= step_; step = next(step)) {
            const RunReason runReason = trace_[step].start.runReason;
            count += inliners.erase(trace_[step].start.node);
            count += runReason != RunReason::Required && runReason != RunReason::Edit;
            if (runReason == RunReason::SkippedByUser || runReason == RunReason::SkippedByOption)
                close(count - 1);
        }
        close(count);
        return text.empty() ? "0" : text;
    }

    [[nodiscard]] Words prefixes() const {
        const std::vector<PassNode> nodes(pipeline_.passes.data(), path_.front() + 1);
        Words texts = {printPipeline(nodes)};
        // A preset has settings, and passes of plugins, that its printed form loses.
        const Result<std::vector<PipelineElement>> typed = parsePipeline(pipeline_.source);
        if (!compiler_ && typed && !typed->empty() && isUnedited(pipeline_)) {
            const std::string lowering =
                printPipeline(passesIn({.passes = nodes}, Stage::Lower, Stage::Lower));
            texts.insert(texts.begin(), printPipeline(*typed) + (lowering.empty() ? "" : ',' + lowering));
        }
        texts.erase(std::ranges::unique(texts).begin(), texts.end());
        return texts;
    }

    /// Returns the step's number for -print-after-pass-number, which counts the passes that run.
    [[nodiscard]] std::string passNumber() const {
        std::uint32_t count = 0;
        for (StepIndex step{1}; step <= step_; step = next(step))
            count += !trace_[step].skipped() && trace_[step].start.runReason != RunReason::Edit &&
                     trace_[trace_[step].start.pass] != "verify";
        return std::to_string(count);
    }

    /// Returns clang's own command, which runs its whole pipeline on the module.
    [[nodiscard]] Reproducer clangOptimising(const ModuleFile &input) const {
        Words words = compiler_->moduleCommand;
        if (!settings_.skips.empty())
            append(words,
                   {"-mllvm", "-opt-bisect=" + intervals(true), "-mllvm", "-opt-bisect-verbose=false"});
        if (signature_.kind == FailureSignature::Kind::Invalid)
            append(words, {"-Xclang", "-llvm-verify-each"});
        if (signature_)
            words.emplace_back("-fno-crash-diagnostics");
        else
            append(words,
                   {"-mllvm", "-print-after-pass-number=" + passNumber(), "-mllvm", "-print-module-scope"});
        append(words, {"-c", input.name.toStdString(), "-o", "out.o"});
        return {Compiler, "clang", {words}, input, signature_ ? "out.o" : "out.ll", !signature_};
    }

    /// Returns a command that links the module alone. Without `passes` it runs full LTO, even for ThinLTO.
    [[nodiscard]] Reproducer lldOptimising(const ModuleFile &input, const std::string &passes) const {
        Words words = {compiler_->program, "-shared", "--lto-O" + std::to_string(settings_.llcLevel())};
        if (!passes.empty())
            words.push_back("--lto-newpm-passes=" + passes);
        for (const std::string &plugin : settings_.plugins)
            words.push_back("--load-pass-plugin=" + plugin);
        for (const std::string &option : settings_.llvmOptions)
            append(words, {"-mllvm", option});
        append(words, {input.name.toStdString(), "-o", "out.o"});
        return {Compiler, "lld", {words}, input, "out.o"};
    }

    /// rustc has no such command, since it cannot compile a module.
    void planCompiler() {
        const auto [text, bitcode] = irFiles("input", StepIndex::Input);
        if (compiler_->kind == CompilerKind::Clang) {
            plan_.candidates.push_back(clangOptimising(text));
            plan_.candidates.push_back(clangOptimising(bitcode));
        } else if (compiler_->kind == CompilerKind::Lld && signature_) {
            plan_.candidates.push_back(lldOptimising(bitcode, prefixes().back()));
            plan_.candidates.push_back(lldOptimising(bitcode, ""));
        }
    }

    void planOpt() {
        const auto [text, bitcode] = irFiles("before", previous(step_));
        plan_.before = {text};
        plan_.after = {"after.ll", step_, ExportFormat::AsShown};
        if (path_.empty())
            return;
        std::string passes = onePass();
        plan_.candidates.push_back(opt(OnePass, passes, text));
        // Passes below module level use GlobalsAA only if its result is already cached.
        bool hasGlobalsAa = false;
        forEachNode(pipeline_.passes, [&](const PassNode &node) {
            hasGlobalsAa |= node.name == "require" && node.parameters == "globals-aa";
        });
        plan_.candidates.push_back(opt(OnePass, passes, bitcode));
        if (hasGlobalsAa && start_.level != Level::Module)
            plan_.candidates.push_back(opt(OnePass, "require<globals-aa>," + passes, bitcode));
        if (compiler_)
            planCompiler();
        if (pipeline_.language == Language::Mlir) // opt cannot read the input.
            return;
        static const QRegularExpression preset("(default|lto|lto-pre-link)<O");
        for (const ModuleFile &input : irFiles("input", StepIndex::Input))
            for (const std::string &prefix : prefixes())
                plan_.candidates.emplace_back(opt(Prefix, prefix, input))
                    .limitTo(intervals(QString::fromStdString(prefix).contains(preset)));
    }

    [[nodiscard]] Reproducer llcForSpirv(const ModuleFile &input) const {
        Reproducer reproducer{BackEnd, "llc", {}, input, "out.spvasm"};
        Words &llc = reproducer.commands.emplace_back(withPlugins("llc"));
        append(llc, {"-O" + std::to_string(settings_.llcLevel()), "-disable-lsr", "-filetype=obj",
                     input.name.toStdString(), "-o", "out.spv"});
        reproducer.commands.push_back({"spirv-dis", "out.spv", "-o", "out.spvasm"});
        if (signature_.kind == FailureSignature::Kind::Invalid)
            reproducer.commands.push_back({"spirv-val", "--target-env", "spv1.6", "out.spv"});
        return reproducer;
    }

    [[nodiscard]] Reproducer llcForMachine(const ModuleFile &input) const {
        Words words = withPlugins("llc");
        append(words, targetFlags());
        words.push_back("-O" + std::to_string(settings_.llcLevel()));
        if (!hasOption(settings_.llvmOptions, "relocation-model"))
            words.emplace_back("-relocation-model=pic");
        if (signature_ && settings_.verifyEach)
            words.emplace_back("-verify-machineinstrs");
        if (!signature_)
            append(words, {"-print-before=" + trace_[start_.pass], "-print-after=" + trace_[start_.pass]});
        if (!signature_ && start_.level >= Level::Function)
            words.push_back("-filter-print-funcs=" + trace_[start_.unit]);
        append(words, {input.name.toStdString(), "-o", "out.s"});
        return {BackEnd, "llc", {words}, input, "out.s"};
    }

    /// Returns clang's own command, with only its code generator running.
    [[nodiscard]] Reproducer clangGenerating(const ModuleFile &input) const {
        Words words = compiler_->moduleCommand;
        append(words, {"-fno-lto", "-Xclang", "-disable-llvm-passes"});
        if (signature_ && settings_.verifyEach)
            append(words, {"-mllvm", "-verify-machineinstrs"});
        if (!signature_)
            append(words, {"-mllvm", "-print-before=" + trace_[start_.pass], "-mllvm",
                           "-print-after=" + trace_[start_.pass]});
        if (!signature_ && start_.level >= Level::Function)
            append(words, {"-mllvm", "-filter-print-funcs=" + trace_[start_.unit]});
        // Some errors come only from the object writer.
        const QString output = signature_ ? "out.o" : "out.s";
        append(words, signature_ ? Words{"-fno-crash-diagnostics", "-c"} : Words{"-S"});
        append(words, {input.name.toStdString(), "-o", output.toStdString()});
        return {BackEnd, "clang", {words}, input, output};
    }

    void planLlc() {
        const bool isGpu = settings_.target.isGpu();
        const std::array<ModuleFile, 2> inputs = irFiles("before", lastBefore(Stage::Generate));
        plan_.before = {inputs.front()};
        plan_.after = isGpu ? ModuleFile{"after.spvasm", step_, ExportFormat::AsShown}
                            : ModuleFile{"after.s", lastStep, ExportFormat::Assembly};
        // Only irscope has the emitter for Vulkan.
        if (settings_.target.isVulkan())
            return;
        for (const ModuleFile &input : inputs)
            plan_.candidates.push_back(isGpu ? llcForSpirv(input) : llcForMachine(input));
        if (compiler_ && compiler_->kind == CompilerKind::Clang)
            for (const ModuleFile &input : inputs)
                plan_.candidates.push_back(clangGenerating(input));
    }

    [[nodiscard]] Reproducer spirvOpt(Reproducer::Scope scope, StepIndex from, const QString &name) const {
        Words words = {spirvProgram("spirv-opt", settings_)};
        if (settings_.target.isVulkan() && pipeline_.language == Language::Llvm)
            words.push_back("--target-env=vulkan" + settings_.vulkanVersion);
        append(words, pipeline_.spirvOptions);
        if (signature_.kind == FailureSignature::Kind::Invalid)
            words.emplace_back("--validate-after-all");
        for (StepIndex step = next(from); step <= step_; step = next(step))
            if (const PassNode *node = findNode(pipeline_, trace_[step].start.node);
                node && !trace_[step].skipped())
                words.push_back(argumentFor({node->name, node->parameters}));
        append(words, {name.toStdString(), "-o", "out.spv"});
        return {scope, "spirv-opt", {words}, {name, from, ExportFormat::Spirv, kernel_}, "out.spv"};
    }

    void planSpirvOpt() {
        const StepIndex before = previous(step_);
        plan_.before = {{"before.spv", before, ExportFormat::Spirv, kernel_},
                        {"before.spvasm", before, ExportFormat::SpirvText, kernel_}};
        plan_.after = signature_ ? ModuleFile{"after.spvasm", step_, ExportFormat::AsShown}
                                 : ModuleFile{"after.spv", step_, ExportFormat::Spirv, kernel_};
        plan_.candidates = {spirvOpt(OnePass, before, "before.spv")};
        if (const StepIndex first = lastBefore(Stage::OptimiseSpirv); first != before)
            plan_.candidates.push_back(spirvOpt(Prefix, first, "input.spv"));
    }

    [[nodiscard]] Reproducer mlirOpt(Reproducer::Scope scope, const std::string &passes,
                                     const ModuleFile &input) const {
        Words words = mlirCommandOf(settings_, host_.passes).words;
        append(words, {"--pass-pipeline=" + passes, input.name.toStdString(), "-o", "out.mlir"});
        return {scope, "mlir-opt", {words}, input, "out.mlir"};
    }

    void planMlirOpt() {
        // A pass that another pass runs is reproduced by that one.
        StepIndex first = step_;
        while (first > StepIndex{1} && trace_[first].start.runReason == RunReason::Inner)
            first = previous(first);
        const std::vector<const PassNode *> path = pathToNode(pipeline_, trace_[first].start.node);
        const ModuleFile before{"before.mlir", previous(first), ExportFormat::Mlir};
        plan_.before = {before};
        plan_.after = {"after.mlir", step_, ExportFormat::Mlir};
        if (path.empty())
            return;
        plan_.candidates = {mlirOpt(OnePass, printMlirPassAlone(path), before)};
        if (signature_)
            plan_.candidates.push_back(mlirOpt(Prefix,
                                               printMlirPipeline({pipeline_.passes.data(), path.front() + 1}),
                                               {"input.mlir", StepIndex::Input, ExportFormat::Mlir}));
    }

    void planTranslation() {
        const ModuleFile before{"before.mlir", previous(step_), ExportFormat::Mlir};
        plan_.before = {before};
        if (pipeline_.spirvExpanded && !pipeline_.llvmExpanded)
            return;
        plan_.after = {"after.ll", step_, ExportFormat::AsShown};
        Words words = mlirTranslateCommand(settings_);
        append(words, {"--mlir-to-llvmir", "before.mlir", "-o", "out.ll"});
        plan_.candidates = {{OnePass, "mlir-translate", {words}, before, "out.ll"}};
    }

    Settings settings_; ///< As opt and llc need them.
    const Pipeline &pipeline_;
    const record::Host &host_;
    const std::optional<AttachedCompiler> &compiler_;
    const Trace &trace_;
    StepIndex step_;
    const StepStart &start_;
    const FailureSignature &signature_;
    StageIndex stages_;
    std::string kernel_;
    std::vector<const PassNode *> path_;
    ReproducerPlan plan_;
};

} // namespace

std::string Reproducer::text(const FailureSignature &signature) const {
    std::string text;
    if (signature.kind == FailureSignature::Kind::OutOfMemory)
        text = "ulimit -d " + std::to_string(signature.kilobytes);
    for (const Words &command : commands) {
        text += text.empty() ? "" : " && ";
        // SIGABRT makes LLVM print where it is stuck.
        if (signature.kind == FailureSignature::Kind::Hang)
            text += "timeout --foreground -s ABRT -k 30 " + QString::number(signature.seconds).toStdString() +
                    ' ';
        text += shellJoin(command);
    }
    return printsOutput ? text + " 2>" + output.toStdString() : text;
}

void Reproducer::limitTo(const std::string &intervals) {
    Words &words = commands.front();
    words.insert(std::ranges::find(words, input.name.toStdString()),
                 {"-opt-bisect=" + intervals, "-opt-bisect-verbose=false"});
}

bool Reproducer::addOwnPlugin() {
    const std::string flag = ownPluginFlag();
    Words &words = commands.front();
    if (tool != "opt" || flag.empty() || std::ranges::count(words, flag) > 0)
        return false;
    words.insert(words.begin() + 1, flag);
    return true;
}

ReproducerPlan planReproducers(const Settings &settings, const record::Host &host, const Trace &trace,
                               StepIndex step, const FailureSignature &signature,
                               const std::optional<AttachedCompiler> &compiler) {
    return Planner(settings, host, trace, step, signature, compiler).plan();
}

std::string llvmProgram(const std::string &name) {
    const QFileInfo own(LLVM_TOOLS_DIR "/" + QString::fromStdString(name));
    const QString versioned = QString::fromStdString(name) + "-" LLVM_MAJOR;
    for (const QString &shortName : {versioned, QString::fromStdString(name)})
        if (QFileInfo(QStandardPaths::findExecutable(shortName)).canonicalFilePath() ==
            own.canonicalFilePath())
            return shortName.toStdString();
    return (own.exists() ? own.filePath() : versioned).toStdString();
}

} // namespace irscope
