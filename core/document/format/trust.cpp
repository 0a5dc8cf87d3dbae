#include "document/format/trust.h"

#include "document/changes.h"
#include "document/format/harmless.h"
#include "document/format/includes.h"
#include "io/shell.h"
#include "pipeline/edit.h"
#include "pipeline/text.h"
#include "toolchain/commands/compiler_flags.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>

namespace irscope {
namespace {

using Words = std::vector<std::string>;

/// Every byte stays what it is on the way there and back.
QString asBytes(const std::string &text) {
    return QString::fromLatin1(text.data(), std::ssize(text));
}

struct Mention {
    std::size_t start = 0;
    std::string text; ///< With its parameters.
    std::string name;
};

/// The passes in pipeline text that are not known to be harmless. Like LLVM, this splits the text at every
/// comma and bracket, so it also works on text that does not parse.
std::vector<Mention> outwardPassesIn(const std::string &text) {
    static const QRegularExpression element(R"((?=[^,()\s])([^,()<]*?)(<[^,()]*?)?(?=\s*([,()]|\z)))");
    std::vector<Mention> passes;
    for (const QRegularExpressionMatch &match : element.globalMatch(asBytes(text)))
        if (std::string name = text.substr(match.capturedStart(), match.capturedLength(1));
            !isHarmlessPass(name))
            passes.push_back({static_cast<std::size_t>(match.capturedStart()),
                              text.substr(match.capturedStart(), match.capturedLength()), std::move(name)});
    return passes;
}

/// Also of a node or an adaptor whose name or parameters spell a list of passes.
bool isOutward(const auto &pass) {
    return !outwardPassesIn(printPipeline(pass.name, pass.parameters)).empty();
}

/// The nodes of later stages only switch passes of a back end or of spirv-opt, none of which touches files.
bool isOfOpt(const PassNode &node) {
    return node.stage <= Stage::Lower;
}

bool runsLlvm(const SavedRun &run) {
    return run.input.language() == Language::Llvm ||
           (run.compiled && Input{.bytes = *run.compiled}.language() == Language::Llvm);
}

std::string effectOf(const std::string &pass) {
    if (pass.starts_with("view-"))
        return "starts a program";
    if (pass.starts_with("dot-") || pass == "insert-gcov-profiling")
        return "writes files";
    return pass == "memprof-use" ? "reads a file" : "irscope does not know";
}

Level levelOf(const std::string &pass, const Pipeline &pipeline) {
    Level level = pass == "dot-ddg" ? Level::Loop
                  : pass.ends_with("callgraph") || pass == "insert-gcov-profiling" || pass == "memprof-use"
                      ? Level::Module
                      : Level::Function;
    forEachNode(pipeline.passes,
                [&](const PassNode &node) { level = node.name == pass ? node.level : level; });
    return level;
}

std::string inward(const std::string &passes, const Pipeline &pipeline) {
    std::string text;
    std::size_t done = 0;
    for (const Mention &pass : outwardPassesIn(passes)) {
        text += passes.substr(done, pass.start - done) + noOp(levelOf(pass.name, pipeline));
        done = pass.start + pass.text.size();
    }
    return text + passes.substr(done);
}

void changeEach(std::vector<PassNode> &nodes, const std::function<void(PassNode &)> &change) {
    for (PassNode &node : nodes) {
        change(node);
        changeEach(node.children, change);
    }
}

Pipeline inward(Pipeline pipeline) {
    pipeline.source = inward(pipeline.source, pipeline);
    pipeline.expandedText = inward(pipeline.expandedText, pipeline);
    for (std::string &name : pipeline.expandedNames)
        name = inward(name, pipeline);
    changeEach(pipeline.passes, [](PassNode &node) {
        if (isOfOpt(node) && isOutward(node)) {
            node.name = noOp(node.level);
            node.parameters.clear();
        }
        if (std::ranges::any_of(node.originalParents, isOutward<Adaptor>))
            node.originalParents.clear();
    });
    return pipeline;
}

void restore(Pipeline &pipeline, const Pipeline &original) {
    const Pipeline harmless = inward(original);
    if (pipeline.source != harmless.source)
        return;
    pipeline.source = original.source;
    // Else the engine finds that the source means something else by now, and mends the tree.
    if (pipeline.expandedText == harmless.expandedText) {
        pipeline.expandedText = original.expandedText;
        pipeline.expandedNames = original.expandedNames;
    }
    changeEach(pipeline.passes, [&](PassNode &node) {
        if (const PassNode *old = node.name == noOp(node.level) ? findNode(original, node.id) : nullptr;
            old && isOutward(*old)) {
            node.name = old->name;
            node.parameters = old->parameters;
        }
    });
}

/// These go to clang, which reads a file for "@name", and looks for one that is named after the target.
bool isPlainWord(const std::string &word) {
    static const QRegularExpression plain(R"(\A(\w[\w.+-]*)?\z)");
    return asBytes(word).contains(plain);
}

constexpr std::array arguments = {std::pair("target", &Settings::target),
                                  std::pair("processor", &Settings::cpu)};

/// One of the settings' lists, split into what needs consent and what does not.
struct Split {
    Words harmless;
    Words outward;
};

Split splitPlugins(const SavedRun &run) {
    return {{}, run.settings.plugins};
}

Split splitFlags(const SavedRun &run) {
    using enum CompilerFlag::Kind;
    Split split;
    for (const CompilerFlag &flag : classifyFlags(run.settings.compilerFlags, run.input.language())) {
        const bool isHarmless =
            flag.kind == Code || flag.kind == Folder || flag.kind == Optimisation || flag.kind == Message;
        std::ranges::copy(flag.words, std::back_inserter(isHarmless ? split.harmless : split.outward));
    }
    return split;
}

Split splitOptions(const SavedRun &run) {
    Split split;
    for (const std::string &option : run.settings.llvmOptions)
        (isHarmlessLlvmOption(option) ? split.harmless : split.outward).push_back(option);
    return split;
}

constexpr std::array lists = {std::pair(&Settings::plugins, &splitPlugins),
                              std::pair(&Settings::compilerFlags, &splitFlags),
                              std::pair(&Settings::llvmOptions, &splitOptions)};

/// Adds the assembler directives that read a file, as they are spelled in a string of IR or of C.
void addDirectives(std::string_view text, Words &requests) {
    static const QRegularExpression directive(R"re(\A(\.\w+)(?:\s|\\09|\\t)*(\\22|\\")(.*?)\2)re");
    constexpr std::size_t longest = 300;
    constexpr std::size_t most = 20;
    for (const char *name : {".incbin", ".include"})
        for (std::size_t at = 0; (at = text.find(name, at)) != text.npos && requests.size() < most; ++at)
            if (const auto match = directive.match(asBytes(std::string(text.substr(at, longest))));
                match.hasMatch())
                requests.push_back(
                    "assemble code that reads a file: " +
                    (match.captured(1) + " \"" + match.captured(3) + '"').toLatin1().toStdString());
}

} // namespace

Words requiredPermissions(const SavedRun &run) {
    const Settings &settings = run.settings;
    Words requests;
    const auto add = [&](const std::string &request) {
        if (std::ranges::count(requests, request) == 0)
            requests.push_back(request);
    };
    for (const std::string &plugin : settings.plugins)
        add("load the plugin " + shellJoin({plugin}));
    if (const Words flags = splitFlags(run).outward; !flags.empty())
        add("give the compiler the flags " + shellJoin(flags));
    if (const Words options = splitOptions(run).outward; !options.empty())
        add("give LLVM the options " + shellJoin(options));
    for (const auto &[what, field] : arguments)
        if (!isPlainWord(settings.*field))
            add(std::string("give the compiler the ") + what + ' ' + shellJoin({settings.*field}));
    if (!runsLlvm(run))
        return requests;

    const auto addPasses = [&](const std::string &text) {
        for (const Mention &pass : outwardPassesIn(text))
            add("run the pass " + pass.text + ", which " + effectOf(pass.name));
    };
    addPasses(settings.pipeline.source);
    forEachNode(settings.pipeline.passes, [&](const PassNode &node) {
        if (isOfOpt(node))
            addPasses(printPipeline(node.name, node.parameters));
        for (const Adaptor &adaptor : node.originalParents)
            addPasses(printPipeline(adaptor.name, adaptor.parameters));
    });
    return requests;
}

Words fileRequestsOf(const SavedRun &run) {
    Words requests;
    if (run.input.isLog())
        return requests;
    if (run.input.isSource() && !run.compiled)
        for (const std::string &directive : ownIncludes(run.input.bytes))
            requests.push_back("compile source that reads a file: " + directive);
    const std::string &code = run.compiled ? *run.compiled : run.input.bytes;
    addDirectives(code, requests);
    for (const FunctionEdit &edit : run.settings.edits)
        addDirectives(edit.text, requests);
    // This back end copies source lines into the object, and says nothing if it cannot.
    const auto has = [&](const char *text) { return code.find(text) != std::string::npos; };
    const std::string &target = run.settings.target;
    if ((target.starts_with("bpf") || has("target triple = \"bpf")) && has("!DIFile("))
        requests.emplace_back("read the source files that its debug information names, for BPF's line table");
    return requests;
}

SavedRun withoutPermissions(SavedRun run) {
    Settings &settings = run.settings;
    for (const auto &[list, split] : lists)
        settings.*list = split(run).harmless;
    for (const auto &[what, field] : arguments)
        if (!isPlainWord(settings.*field))
            (settings.*field).clear();
    if (runsLlvm(run))
        settings.pipeline = inward(std::move(settings.pipeline));
    return run;
}

SavedRun withPermissionsOf(const SavedRun &original, SavedRun run) {
    Settings &settings = run.settings;
    const std::vector<std::string> compiledWith = compileKeyOf(settings);
    for (const auto &[list, split] : lists) {
        const auto [harmless, outward] = split(original);
        Words &words = settings.*list;
        // Unless the user has changed those that stayed, the original order comes back.
        const auto [end, added] = std::ranges::mismatch(harmless, words);
        const bool isIntact = end == harmless.end();
        const Words own(isIntact ? added : words.begin(), words.end());
        words = isIntact ? original.settings.*list : outward;
        if (std::ranges::search(words, own).empty())
            words.insert(words.end(), own.begin(), own.end());
    }
    for (const auto &[what, field] : arguments)
        if ((settings.*field).empty() && !isPlainWord(original.settings.*field))
            settings.*field = original.settings.*field;
    if (runsLlvm(original))
        restore(settings.pipeline, original.settings.pipeline);

    // A module that was compiled without them is not what the document means.
    if (original.compiled && cacheKeyMatches(cacheKeyOf(original.input, original.settings), settings))
        run.compiled = original.compiled;
    else if (compiledWith != compileKeyOf(settings))
        run.compiled.reset();
    run.input = original.input;
    return run;
}

} // namespace irscope
