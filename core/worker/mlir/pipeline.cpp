#include "worker/mlir/pipeline.h"

#include "pipeline/edit.h"
#include "pipeline/mlir_pipeline.h"
#include "pipeline/stages.h"
#include "pipeline/text.h"
#include "worker/log/mlir/structure.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace irscope::mlir {
namespace {

using llvm::StringRef;
using Nodes = std::vector<PassNode>;

constexpr llvm::StringLiteral pipelineFlag = "--pass-pipeline=";

bool isFlags(StringRef source) {
    return source.empty() || source.ltrim().starts_with('-');
}

bool isAnchored(const Nodes &nodes, const std::string &root) {
    return nodes.size() == 1 && nodes.front().isContainer() &&
           (nodes.front().name == root || nodes.front().name == "any");
}

/// Returns the flags for the text as it was typed, which may also be flags, or a list without its anchor.
Words flagsOfSource(const std::string &source, const Program &program, const std::string &root) {
    if (source.empty())
        return program.command().passFlags;
    if (!isFlags(source)) {
        const Result<Nodes> nodes = parseMlirPipeline(source);
        return {pipelineFlag.str() +
                (nodes && isAnchored(*nodes, root) ? source : root + '(' + source + ')')};
    }
    llvm::BumpPtrAllocator memory;
    llvm::StringSaver saver(memory);
    llvm::SmallVector<const char *> words;
    llvm::cl::TokenizeGNUCommandLine(source, saver, words);
    Words flags;
    for (const char *word : words)
        if (const StringRef name = flags.empty() ? "" : StringRef(flags.back()).ltrim('-');
            name == "p" || name == "pass-pipeline")
            flags.back().append("=").append(word);
        else
            flags.emplace_back(word);
    return flags;
}

/// Returns what the program prints when it builds the pipeline for an empty module.
std::string answerTo(Words flags, const Program &program) {
    flags.emplace_back("--dump-pass-pipeline");
    const Result<Printed> printed = program.run(program.callOn("module {}", flags));
    return printed ? printed->messages : printed.failure().message;
}

bool isNestedWrongly(StringRef answer) {
    return answer.contains("' restricted to '") || answer.contains("unable to schedule pass");
}

/// A pass does not say which operations it runs on, until it is put elsewhere.
void nestPasses(Pipeline &pipeline, const Program &program, const std::string &root,
                llvm::function_ref<bool(const PassNode &)> isSuspect) {
    const Nodes all = passesIn(pipeline, Stage::Mlir, Stage::Mlir);
    std::vector<NodeId> suspects;
    forEachNode(all, [&](const PassNode &node) {
        if (!node.isContainer() && isSuspect(node))
            suspects.push_back(node.id);
    });
    if (suspects.empty() ||
        !isNestedWrongly(answerTo({pipelineFlag.str() + printMlirPipeline(all, root)}, program)))
        return;
    for (const NodeId id : suspects)
        for (int tries = 0; tries < maximumNesting; ++tries) {
            const std::vector<const PassNode *> path = pathToNode(pipeline, id);
            const std::string answer =
                answerTo({pipelineFlag.str() + printMlirPassAlone(path, root)}, program);
            const StringRef wanted = StringRef(answer).split("' restricted to '").second.split('\'').first;
            const bool isNested = path.size() > 1;
            if (!isNestedWrongly(answer) || (wanted.empty() && isNested))
                break;
            if (isNested && (wanted == root || log::mlir::isFunction(path[path.size() - 2]->name)))
                moveOutOfContainer(pipeline, id);
            else
                nestIn(pipeline, id, wanted.empty() ? "any" : wanted.str());
        }
}

Failure noSuchPass(const std::string &name, const Program &program) {
    return {"pipeline: " + program.command().words.front() + " has no pass named '" + name + "'." +
            program.suggestPass(name)};
}

Failure refusalIn(StringRef answer, const Program &program) {
    const auto [before, after] = answer.split("' does not refer to a registered pass");
    if (after.empty())
        return {"pipeline: " +
                (answer.contains("error: ") ? answer.split("error: ").second : answer).trim().str()};
    return noSuchPass(before.rsplit('\'').second.str(), program);
}

/// Other flags could load code or write files, and a document's pipeline runs without consent.
std::optional<Failure> refuseOtherFlags(const Words &flags, const Program &program) {
    for (const StringRef flag : flags)
        if (const std::string name = flag.ltrim('-').split('=').first.str();
            !flag.starts_with('-') || (name != "p" && name != "pass-pipeline" && !program.hasPass(name)))
            return Failure{noSuchPass(name, program).message + " Give other flags with --cflag"};
    return std::nullopt;
}

/// Returns the passes that the flags name, each with its options as they were typed.
Nodes typedPassesIn(const Words &flags) {
    Nodes passes;
    for (const StringRef flag : flags) {
        const auto [name, value] = flag.ltrim('-').split('=');
        if (name != "p" && name != "pass-pipeline")
            passes.push_back({.name = name.str(), .parameters = value.str()});
        else if (const Result<Nodes> nodes = parseMlirPipeline(value))
            forEachNode(*nodes, [&](const PassNode &node) {
                if (!node.isContainer())
                    passes.push_back(node);
            });
    }
    return passes;
}

/// The program prints every option of every pass. Where the typed passes are the same, their text is shorter.
void restoreTypedOptions(Nodes &nodes, const Nodes &typed) {
    std::vector<PassNode *> leaves;
    changeEach(nodes, [&](PassNode &node) {
        if (!node.isContainer())
            leaves.push_back(&node);
    });
    if (std::ranges::equal(leaves, typed, {}, &PassNode::name, &PassNode::name))
        for (const auto &[leaf, source] : llvm::zip(leaves, typed))
            leaf->parameters = source.parameters;
}

std::optional<Failure> expand(Pipeline &pipeline, const Program &program, const std::string &root) {
    if (!isFlags(pipeline.source)) {
        Result<Nodes> typed = parseMlirPipeline(pipeline.source);
        if (!typed)
            return typed.failure();
        // As with mlir-opt's flags, the passes of a bare list are nested for the user.
        if (!isAnchored(*typed, root)) {
            Pipeline list;
            appendPasses(list, std::move(*typed), Stage::Mlir);
            const std::string before = printMlirPipeline(list.passes, root);
            nestPasses(list, program, root, [](const PassNode &) { return true; });
            if (const std::string after = printMlirPipeline(list.passes, root); after != before)
                pipeline.source = after;
        }
    }
    const Words flags = flagsOfSource(pipeline.source, program, root);
    const std::string answer = answerTo(flags, program);
    const StringRef listed = StringRef(answer).split("Pass Manager with ").second.split(":\n").second;
    if (listed.empty() || isNestedWrongly(answer))
        return refusalIn(answer, program);
    // The list is on one line, or else it ends with a bracket on a line of its own.
    const StringRef first = listed.split('\n').first;
    Result<Nodes> nodes =
        parseMlirPipeline(first.ends_with(')') ? first : listed.take_front(listed.find("\n)") + 2));
    if (!nodes || nodes->size() != 1)
        return Failure{"pipeline: irscope cannot read how " + program.command().words.front() +
                       " prints it:\n" + answer};
    Nodes passes = std::move(nodes->front().children);
    restoreTypedOptions(passes, typedPassesIn(flags));
    pipeline.expanded = true;
    pipeline.expandedText = printPipeline(passes);
    appendPasses(pipeline, std::move(passes), Stage::Mlir);
    return std::nullopt;
}

} // namespace

std::optional<Failure> preparePipeline(Pipeline &pipeline, const Program &program, const std::string &root) {
    if (std::optional<Failure> refusal =
            refuseOtherFlags(flagsOfSource(pipeline.source, program, root), program))
        return refusal;
    if (!pipeline.expanded)
        return expand(pipeline, program, root);
    nestPasses(pipeline, program, root,
               [](const PassNode &node) { return node.moved || node.sourceIndex == 0; });
    return std::nullopt;
}

bool isSkipped(const PassNode &node, const Settings &settings) {
    return !node.isContainer() && std::ranges::count(settings.skips, node.id, &StepKey::node) > 0;
}

Words passFlagsOf(const Settings &settings, const Program &program, const std::string &root) {
    Nodes passes = passesIn(settings.pipeline, Stage::Mlir, Stage::Mlir);
    const bool skips =
        std::erase_if(passes, [&](const PassNode &node) { return isSkipped(node, settings); }) > 0;
    // The passes of a registered pipeline can have settings that their printed options lack.
    if (!skips && isUnedited(settings.pipeline))
        return flagsOfSource(settings.pipeline.source, program, root);
    return {pipelineFlag.str() + printMlirPipeline(passes, root)};
}

} // namespace irscope::mlir
