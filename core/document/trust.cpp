#include "document/trust.h"

#include "document/changes.h"
#include "document/includes.h"
#include "document/shell.h"
#include "pipeline/edit.h"
#include "pipeline/text.h"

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

/// LLVM's passes that write files, start a viewer, or read a file that their parameters name. Those that read
/// a file named by an option need that option, which is a request already.
const QRegularExpression &outwardPass() {
    static const QRegularExpression expression(
        R"((?<![\w=<;-])(dot-[\w-]*|view-[\w-]*|insert-gcov-profiling|memprof-use)(<[^,()]*)?)");
    return expression;
}

/// Also of a node or an adaptor whose name or parameters spell a list of passes.
bool isOutward(const auto &pass) {
    return asBytes(spell(pass.name, pass.parameters)).contains(outwardPass());
}

Level levelOf(const QString &pass) {
    if (pass == "dot-ddg")
        return Level::Loop;
    return pass.endsWith("callgraph") || !(pass.startsWith("dot-") || pass.startsWith("view-"))
               ? Level::Module
               : Level::Function;
}

std::string inward(const std::string &passes) {
    std::string text;
    qsizetype done = 0;
    for (const QRegularExpressionMatch &match : outwardPass().globalMatch(asBytes(passes))) {
        text += passes.substr(done, match.capturedStart() - done) + noOp(levelOf(match.captured(1)));
        done = match.capturedEnd();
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
    pipeline.source = inward(pipeline.source);
    pipeline.textWhenOpened = inward(pipeline.textWhenOpened);
    for (std::string &name : pipeline.namesWhenOpened)
        name = inward(name);
    changeEach(pipeline.passes, [](PassNode &node) {
        if (isOutward(node)) {
            node.name = noOp(node.level);
            node.parameters.clear();
        }
        if (std::ranges::any_of(node.home, isOutward<Adaptor>))
            node.home.clear();
    });
    return pipeline;
}

void restore(Pipeline &pipeline, const Pipeline &original) {
    const Pipeline harmless = inward(original);
    if (pipeline.source != harmless.source)
        return;
    pipeline.source = original.source;
    // Else the engine finds that the source means something else by now, and mends the tree.
    if (pipeline.textWhenOpened == harmless.textWhenOpened) {
        pipeline.textWhenOpened = original.textWhenOpened;
        pipeline.namesWhenOpened = original.namesWhenOpened;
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
constexpr std::array lists = {&Settings::plugins, &Settings::compilerFlags, &Settings::llvmOptions};

bool compilesOnOpening(const SavedRun &run) {
    return run.input.isSource() && !run.compiled;
}

} // namespace

Words requestsOf(const SavedRun &run) {
    const Settings &settings = run.settings;
    Words requests;
    const auto add = [&](const std::string &request) {
        if (std::ranges::count(requests, request) == 0)
            requests.push_back(request);
    };
    for (const std::string &plugin : settings.plugins)
        add("load the plugin " + shellJoin({plugin}));
    if (!settings.compilerFlags.empty())
        add("give the compiler the flags " + shellJoin(settings.compilerFlags));
    if (!settings.llvmOptions.empty())
        add("give LLVM the options " + shellJoin(settings.llvmOptions));
    for (const auto &[what, field] : arguments)
        if (!isPlainWord(settings.*field))
            add(std::string("give the compiler the ") + what + ' ' + shellJoin({settings.*field}));

    const auto addPasses = [&](const std::string &text) {
        for (const QRegularExpressionMatch &match : outwardPass().globalMatch(asBytes(text)))
            add("run the pass " + match.captured().toLatin1().toStdString() +
                (match.captured(1).startsWith("view-") ? ", which starts a program"
                 : match.captured(1) == "memprof-use"  ? ", which reads a file"
                                                       : ", which writes files"));
    };
    addPasses(settings.pipeline.source);
    forEachNode(settings.pipeline.passes, [&](const PassNode &node) {
        addPasses(spell(node.name, node.parameters));
        for (const Adaptor &adaptor : node.home)
            addPasses(spell(adaptor.name, adaptor.parameters));
    });
    if (compilesOnOpening(run))
        for (const std::string &directive : ownIncludes(run.input.bytes))
            requests.push_back("compile source that reads a file: " + directive);
    return requests;
}

SavedRun withoutRequests(SavedRun run) {
    Settings &settings = run.settings;
    for (const auto list : lists)
        (settings.*list).clear();
    for (const auto &[what, field] : arguments)
        if (!isPlainWord(settings.*field))
            (settings.*field).clear();
    settings.pipeline = inward(std::move(settings.pipeline));
    if (compilesOnOpening(run))
        run.input.bytes = withoutOwnIncludes(run.input.bytes);
    return run;
}

SavedRun withRequestsOf(const SavedRun &original, SavedRun run) {
    Settings &settings = run.settings;
    const std::vector<std::string> compiledWith = compileKeyOf(settings);
    for (const auto list : lists) {
        Words merged = original.settings.*list;
        for (const std::string &word : settings.*list)
            if (std::ranges::count(original.settings.*list, word) == 0)
                merged.push_back(word);
        settings.*list = std::move(merged);
    }
    for (const auto &[what, field] : arguments)
        if ((settings.*field).empty() && !isPlainWord(original.settings.*field))
            settings.*field = original.settings.*field;
    restore(settings.pipeline, original.settings.pipeline);

    // A module that was compiled without them is not what the document means.
    if (original.compiled && serves(keptKeyOf(original.input, original.settings), settings))
        run.compiled = original.compiled;
    else if (compiledWith != compileKeyOf(settings) || run.input.bytes != original.input.bytes)
        run.compiled.reset();
    run.input = original.input;
    return run;
}

} // namespace irscope
