#include "worker/llvm/pipeline/build_pipeline.h"

#include "base/suggestion.h"
#include "passes/registry.h"
#include "pipeline/edit.h"
#include "pipeline/merge_expansion.h"
#include "pipeline/stages.h"
#include "pipeline/text.h"
#include "worker/llvm/pipeline/catalogue.h"
#include "worker/llvm/pipeline/given_options.h"

namespace irscope {
namespace {

using Passes = std::vector<BuiltPass>;

void collectLeaves(const std::vector<PipelineElement> &elements,
                   std::vector<const PipelineElement *> &leaves) {
    for (const PipelineElement &element : elements) {
        if (element.hasList)
            collectLeaves(element.list, leaves);
        else
            leaves.push_back(&element);
    }
}

std::vector<std::string> namesIn(const std::vector<CataloguedPass> &catalogue) {
    std::vector<std::string> names = {"default", "module",    "cgscc", "function",
                                      "loop",    "loop-mssa", "devirt"};
    for (const CataloguedPass &pass : catalogue)
        names.push_back(pass.name);
    return names;
}

/// Improves LLVM's parse error, which says "unknown" both for a misspelt pass and for one at a wrong level.
Failure explain(const std::string &complaint, Optimiser &optimiser) {
    const llvm::StringRef quoted = llvm::StringRef(complaint).split('\'').second.split('\'').first;
    if (!complaint.starts_with("unknown") && !complaint.starts_with("invalid use of"))
        return {"pipeline: " + complaint};
    if (const std::string reason = parameterError(quoted); !reason.empty())
        return {"pipeline: " + reason};
    const std::vector<CataloguedPass> catalogue = optimiser.catalogue();
    const std::string name = quoted.split('<').first.str();
    const auto known = std::ranges::find(catalogue, name, &CataloguedPass::name);
    if (known == catalogue.end() &&
        (name == "require" || name == "invalidate" || name == "print" || isAlias(name)))
        return {"pipeline: " + complaint};
    if (known == catalogue.end())
        return {"pipeline: there is no pass named '" + name + "'." + suggestion(name, namesIn(catalogue))};
    if (name != quoted && known->parameters.empty())
        return {"pipeline: '" + name + "' takes no parameters, but is given some in '" + quoted.str() + "'"};
    return {"pipeline: " + complaint + ": '" + name + "' is a " + nameOf(known->level) +
            " pass, and cannot stand there in that form"};
}

Result<Passes> parseSource(const std::vector<PipelineElement> &elements, Optimiser &optimiser) {
    if (elements.empty())
        return Passes();
    Result<Passes> whole = optimiser.parse(printPipeline(elements), Level::Module);
    if (whole)
        return whole;
    // `opt` takes the level of the whole list from its first pass. Taken one by one, each pass gets its own.
    Passes passes;
    for (const PipelineElement &element : elements) {
        Result<Passes> parsed = optimiser.parse(printPipeline(std::vector{element}), Level::Module);
        if (!parsed)
            return explain(parsed.failure().message, optimiser);
        std::ranges::move(*parsed, std::back_inserter(passes));
    }
    return passes;
}

/// These options act on the inlining advisor of the wrapper, which `splitIntoPasses` has replaced.
std::optional<Failure> checkInlinerOptions(const Passes &passes) {
    if (std::ranges::all_of(passes, std::logical_not(), &BuiltPass::wrapped))
        return std::nullopt;
    for (const char *option :
         {"cgscc-inline-replay", "enable-scc-inline-advisor-printing", "keep-inline-advisor-for-printing"})
        if (isOptionGiven(option))
            return Failure{std::string("the LLVM option -") + option +
                           " is not supported with a preset or inliner-wrapper"};
    return std::nullopt;
}

class Builder {
public:
    explicit Builder(Optimiser &optimiser, bool onlySkips = false)
        : optimiser_(optimiser), onlySkips_(onlySkips) {}

    /// Expands pipeline text into a pass tree. The pass objects are kept for `build` to reuse.
    Result<Pipeline> expand(const std::string &source) {
        const Result<std::vector<PipelineElement>> elements = parsePipeline(source);
        if (!elements)
            return elements.failure();
        Result<Passes> parsed = parseSource(*elements, optimiser_);
        if (!parsed)
            return parsed.failure();
        return expand(std::move(*parsed), *elements);
    }

    /// The same for pass objects. `typed` is the text that they were parsed from, if any.
    Result<Pipeline> expand(Passes passes, const std::vector<PipelineElement> &typed = {}) {
        if (std::optional<Failure> refusal = onlySkips_ ? std::nullopt : checkInlinerOptions(passes))
            return *refusal;
        source_ = std::move(passes);
        Pipeline pipeline{.expanded = true};
        pipeline.passes = describe(source_, pipeline.lastId);
        restoreTypedText(typed);
        pipeline.expandedText = printPipeline(pipeline.passes);
        for (const PassNode *leaf : leaves_)
            originalNames_.push_back(leaf->name);
        pipeline.expandedNames = originalNames_;
        return pipeline;
    }

    Result<Passes> build(const std::vector<PassNode> &nodes) {
        Passes passes;
        for (const PassNode &node : nodes) {
            if (!node.enabled && !onlySkips_)
                continue;
            Result<Passes> built = node.isContainer() ? container(node) : leaf(node);
            if (!built)
                return built;
            std::ranges::move(*built, std::back_inserter(passes));
        }
        return passes;
    }

    /// Marks the inliner's wrappers in what `build` made of the unedited tree. The text of an edited tree has
    /// no wrapper, so opt would not count one for -opt-bisect-limit either.
    void restoreWrappers(Passes &passes) const {
        for (auto &&[pass, original] : llvm::zip(passes, source_))
            pass.wrapped = original.wrapped;
    }

private:
    std::vector<PassNode> describe(Passes &passes, std::uint32_t &lastId) {
        std::vector<PassNode> nodes(passes.size());
        for (std::size_t i = 0; i < passes.size(); ++i) {
            BuiltPass &pass = passes[i];
            PassNode &node = nodes[i];
            node = {.id = NodeId{++lastId}, .level = pass.level(), .hiddenOptions = pass.hiddenOptions};
            const std::string text = optimiser_.print(pass);
            const auto [name, parameters] = llvm::StringRef(text).split('<');
            node.name = text.ends_with('>') ? name : text;
            node.parameters = text.ends_with('>') ? parameters.drop_back() : "";
            if (pass.inner) {
                node.splitGroup = node.id;
                node.inner = *pass.inner;
                node.children = describe(pass.children, lastId);
            } else {
                node.required = std::visit([&](auto &object) { return isRequired(*object); }, pass.object);
                originals_.push_back(&pass);
                leaves_.push_back(&node);
                node.sourceIndex = originals_.size();
            }
        }
        return nodes;
    }

    /// A compiler that makes bitcode writes it in a pass, without which there would be no output.
    [[nodiscard]] bool isRequired(const auto &pass) const {
        return onlySkips_ ? pass.isRequired() : pass.name().ends_with("BitcodeWriterPass");
    }

    /// Not every pass prints its name and parameters, so passes that the user typed keep the typed text.
    /// These are the passes before the first alias and after the last.
    void restoreTypedText(const std::vector<PipelineElement> &elements) {
        std::vector<const PipelineElement *> typed;
        collectLeaves(elements, typed);
        const auto alias = [](const PipelineElement *element) { return isAlias(element->name); };
        if (typed.size() != leaves_.size() && std::ranges::none_of(typed, alias))
            return;
        const auto restore = [&](auto from, const auto &end, auto to, const auto &limit) {
            for (; from != end && to != limit && !alias(*from); ++from, ++to) {
                (*to)->name = (*from)->name;
                (*to)->parameters = (*from)->parameters;
                (*to)->hiddenOptions.clear();
            }
        };
        restore(typed.begin(), typed.end(), leaves_.begin(), leaves_.end());
        restore(typed.rbegin(), typed.rend(), leaves_.rbegin(), leaves_.rend());
    }

    Result<Passes> parse(const std::string &text, Level level) {
        const Result<std::vector<PipelineElement>> elements = parsePipeline(text);
        Result<Passes> passes = elements ? optimiser_.parse(text, level) : elements.failure();
        if (!passes)
            return elements ? explain(passes.failure().message, optimiser_) : passes.failure();
        return passes;
    }

    Result<Passes> container(const PassNode &node) {
        const std::string list = takesList(node) ? '(' + noOp(node.inner) + ')' : "";
        Result<Passes> shell = parse(printPipeline(node.name, node.parameters) + list, node.level);
        Result<Passes> children = shell ? build(node.children) : shell.failure();
        if (!children)
            return children;
        shell->front().node = node.id;
        shell->front().children = std::move(*children);
        return shell;
    }

    Result<Passes> leaf(const PassNode &node) {
        Result<Passes> passes = Passes();
        // A preset holds other passes for another target, so the source index may be stale.
        const std::size_t origin = node.sourceIndex - std::size_t{1};
        if (origin < originals_.size() && originalNames_[origin] == node.name && originals_[origin] &&
            originals_[origin]->level() == node.level)
            passes->push_back(std::move(*std::exchange(originals_[origin], nullptr)));
        else
            passes = parse(printPipeline(node.name, node.parameters), node.level);
        if (passes)
            label(*passes, node);
        return passes;
    }

    static void label(Passes &passes, const PassNode &node) {
        for (BuiltPass &pass : passes) {
            pass.node = node.id;
            pass.name = stepName(node.name, node.parameters);
            label(pass.children, node);
        }
    }

    Optimiser &optimiser_;
    bool onlySkips_;
    Passes source_;
    std::vector<BuiltPass *> originals_;
    std::vector<std::string> originalNames_;
    std::vector<PassNode *> leaves_; ///< Valid only while `expand` runs.
};

/// Returns true if the tree has no other edits than disabled passes.
bool isOnlyUnticked(const Pipeline &pipeline) {
    Pipeline ticked = pipeline;
    forEachNode(pipeline.passes, [&](const PassNode &node) { setEnabled(ticked, node.id, true); });
    return isUnedited(ticked);
}

std::optional<Failure> disable(Pipeline &pipeline, const std::string &name, Optimiser &optimiser,
                               Channel &channel) {
    bool hasLoops = false;
    forEachNode(pipeline.passes, [&](const PassNode &node) { hasLoops |= node.inner == Level::Loop; });
    if (hasLoops && (name == "lcssa" || name == "loop-simplify"))
        return Failure{"cannot disable " + name + ": " + whyNotSkippable(RunReason::LoopSetUp, name)};
    if (disableAll(pipeline, name) > 0)
        return std::nullopt;
    std::vector<std::string> names = namesIn(optimiser.catalogue());
    std::optional<Stage> requiredIn;
    forEachNode(pipeline.passes, [&](const PassNode &node) {
        if (node.required && names.emplace_back(node.name) == name)
            requiredIn = node.stage;
        else if (node.stage == Stage::Generate)
            names.push_back(node.name);
    });
    if (requiredIn)
        return Failure{"cannot disable " + name + ": it is a required pass of " +
                       (requiredIn == Stage::Generate ? "code generation" : "this compiler")};
    if (std::ranges::find(names, name) == names.end())
        return Failure{"cannot disable '" + name + "': there is no such pass." + suggestion(name, names)};
    channel.send(record::Warning{"'" + name + "' is not in the pipeline, so disabling it changes nothing"});
    return std::nullopt;
}

} // namespace

Result<Passes> buildPipeline(Settings &settings, const std::vector<std::string> &disabled, PipelineHost host,
                             Optimiser &optimiser, Channel &channel) {
    Pipeline &pipeline = settings.pipeline;
    Builder builder(optimiser, host.onlySkips);
    const bool followsMlir = pipeline.language == Language::Mlir;
    Result<Pipeline> expansion = host.passes
                                     ? builder.expand(std::move(*host.passes))
                                     : builder.expand(followsMlir ? settings.llvmPasses : pipeline.source);
    if (!expansion)
        return expansion.failure();
    if (followsMlir) {
        if (!std::exchange(pipeline.llvmExpanded, true))
            appendPasses(pipeline, std::move(expansion->passes), Stage::Optimise);
    } else if (!std::exchange(pipeline.expanded, true)) {
        pipeline.expandedText = expansion->expandedText;
        pipeline.expandedNames = expansion->expandedNames;
        appendPasses(pipeline, std::move(expansion->passes), Stage::Optimise);
    } else {
        mergeExpansion(pipeline, *expansion);
    }
    const auto expand = [&](const std::string &text) { return Builder(optimiser).expand(text); };
    if (std::optional<Failure> refusal = host.addTargetStages(expand))
        return *refusal;
    for (const std::string &name : disabled)
        if (std::optional<Failure> refusal = disable(pipeline, name, optimiser, channel))
            return *refusal;
    if (host.onlySkips && !isOnlyUnticked(pipeline))
        return Failure{std::string(linkerCapabilities(Capability::Reorder))};
    channel.send(pipeline);
    Result<Passes> passes = builder.build(passesIn(pipeline, Stage::Optimise, Stage::Lower));
    if (passes && (host.onlySkips || (!followsMlir && isUnedited(pipeline))))
        builder.restoreWrappers(*passes);
    return passes;
}

} // namespace irscope
