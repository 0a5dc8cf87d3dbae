#include "document/format/trust.h"

#include "document/format/command_trust.h"
#include "document/format/harmless.h"
#include "document/format/includes.h"
#include "document/module_cache.h"
#include "io/shell.h"
#include "pipeline/edit.h"
#include "pipeline/text.h"
#include "protocol/settings_table.h"
#include "toolchain/commands/compiler_flags.h"
#include "toolchain/compiler_command.h"
#include "toolchain/mlir_command.h"

#include <QRegularExpression>

#include <algorithm>

namespace irscope {
namespace {

using Words = std::vector<std::string>;
using Trust = SettingInfo::Trust;

/// Converts as Latin-1, so that each byte becomes one character and converts back unchanged.
QString asBytes(const std::string &text) {
    return QString::fromLatin1(text.data(), std::ssize(text));
}

struct PassInText {
    std::size_t start = 0;
    std::string text; ///< With its parameters.
    std::string name;
};

/// Returns the passes in pipeline text that are not known to be harmless. Like LLVM, this splits the text at
/// every comma and bracket, so it also works on text that does not parse.
std::vector<PassInText> unsafePassesIn(const std::string &text) {
    static const QRegularExpression element(R"((?=[^,()\s])([^,()<]*?)(<[^,()]*?)?(?=\s*([,()]|\z)))");
    std::vector<PassInText> passes;
    for (const QRegularExpressionMatch &match : element.globalMatch(asBytes(text)))
        if (std::string name = text.substr(match.capturedStart(), match.capturedLength(1));
            !isHarmlessPass(name))
            passes.push_back({static_cast<std::size_t>(match.capturedStart()),
                              text.substr(match.capturedStart(), match.capturedLength()), std::move(name)});
    return passes;
}

/// Returns true if a node or adaptor names an unsafe pass, also where its name or parameters hold a list.
bool isUnsafe(const auto &pass) {
    return !unsafePassesIn(printPipeline(pass.name, pass.parameters)).empty();
}

/// Returns false if the run has only spirv-opt's passes, which access no files.
bool runsLlvm(const SavedRun &run) {
    return run.input.language() != Language::Spirv ||
           (!run.input.compiled.empty() && Input{.bytes = run.input.compiled}.language() == Language::Llvm);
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

std::string sanitise(const std::string &passes, const Pipeline &pipeline) {
    std::string text;
    std::size_t done = 0;
    for (const PassInText &pass : unsafePassesIn(passes)) {
        text += passes.substr(done, pass.start - done) + noOp(levelOf(pass.name, pipeline));
        done = pass.start + pass.text.size();
    }
    return text + passes.substr(done);
}

Pipeline sanitise(Pipeline pipeline) {
    if (pipeline.language != Language::Mlir) {
        pipeline.source = sanitise(pipeline.source, pipeline);
        pipeline.expandedText = sanitise(pipeline.expandedText, pipeline);
    }
    for (std::string &name : pipeline.expandedNames)
        name = sanitise(name, pipeline);
    changeEach(pipeline.passes, [](PassNode &node) {
        if (holdsLlvmPasses(node.stage) && isUnsafe(node)) {
            node.name = noOp(node.level);
            node.parameters.clear();
        }
        if (node.stage != Stage::Mlir && std::ranges::any_of(node.originalParents, isUnsafe<Adaptor>))
            node.originalParents.clear();
    });
    return pipeline;
}

void restore(Pipeline &pipeline, const Pipeline &original) {
    const Pipeline harmless = sanitise(original);
    if (pipeline.source != harmless.source)
        return;
    pipeline.source = original.source;
    // Otherwise the worker notices that the pipeline text now expands differently, and updates the tree.
    if (pipeline.expandedText == harmless.expandedText) {
        pipeline.expandedText = original.expandedText;
        pipeline.expandedNames = original.expandedNames;
    }
    changeEach(pipeline.passes, [&](PassNode &node) {
        if (const PassNode *old = node.name == noOp(node.level) ? findNode(original, node.id) : nullptr;
            old && isUnsafe(*old)) {
            node.name = old->name;
            node.parameters = old->parameters;
        }
    });
}

/// Returns true if a target or CPU name is safe for clang, which reads "@name" and per-target config files.
bool isPlainWord(const std::string &word) {
    static const QRegularExpression plain(R"(\A(\w[\w.+-]*)?\z)");
    return asBytes(word).contains(plain);
}

bool isHarmlessWord(Trust trust, const std::string &word) {
    return trust == Trust::Any || trust == Trust::ByContent ||
           (trust == Trust::PlainWord && isPlainWord(word)) ||
           (trust == Trust::HarmlessLlvmOptions && isHarmlessLlvmOption(word));
}

std::string asWord(const auto &scalar) {
    if constexpr (requires { std::to_string(scalar); })
        return std::to_string(scalar);
    else
        return scalar;
}

bool needsConsent(const auto &scalar, const Settings &settings) {
    return !scalar.isDefaultIn(settings) && !isHarmlessWord(scalar.trust, asWord(scalar.in(settings)));
}

/// One of the settings' lists, split into what needs consent and what does not.
struct Split {
    Words harmless;
    Words unsafe;
};

Split splitList(const Setting<Words> &list, const SavedRun &run) {
    using enum CompilerFlag::Kind;
    Split split;
    if (list.trust != Trust::HarmlessCompilerFlags) {
        for (const std::string &word : list.in(run.settings))
            (isHarmlessWord(list.trust, word) ? split.harmless : split.unsafe).push_back(word);
        return split;
    }
    if (run.input.isMlir()) {
        for (const std::string &word : list.in(run.settings))
            (isHarmlessMlirFlag(word) ? split.harmless : split.unsafe).push_back(word);
        return split;
    }
    const Words &flags = list.in(run.settings);
    for (const CompilerFlag &flag :
         run.input.language() == Language::Llvm
             ? classifyFlags(flags, compilerKindOf(compilerOf(run.input, run.settings)))
             : classifyFlags(flags, run.input.language())) {
        const bool isHarmless =
            flag.kind == Code || flag.kind == Folder || flag.kind == Optimisation || flag.kind == Message;
        std::ranges::copy(flag.words, std::back_inserter(isHarmless ? split.harmless : split.unsafe));
    }
    return split;
}

/// Adds a request for each assembler directive that reads a file, as written in an IR or C string literal.
void addDirectives(std::string_view text, Words &requests) {
    static const QRegularExpression directive(R"re(\A(\.\w+)(?:\s|\\09|\\t)*(\\22|\\")(.*?)\2)re");
    constexpr std::size_t maxLength = 300;
    constexpr std::size_t limit = 20;
    for (const char *name : {".incbin", ".include"})
        for (std::size_t at = 0; (at = text.find(name, at)) != text.npos && requests.size() < limit; ++at)
            if (const auto match = directive.match(asBytes(std::string(text.substr(at, maxLength))));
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
    const auto addSetting = [&](const SettingInfo &setting, const Words &words) {
        add((setting.request ? setting.request : "use " + setting.noun()) + ' ' + shellJoin(words));
    };
    // The entries of a list that is never harmless, such as the plugins, come first and one by one.
    forEachListSetting([&](const auto &list) {
        if (list.trust == Trust::OnlyDefault)
            for (const std::string &word : list.in(settings))
                addSetting(list, {word});
    });
    forEachListSetting([&](const auto &list) {
        if (const Words unsafe = splitList(list, run).unsafe;
            list.trust != Trust::OnlyDefault && !unsafe.empty())
            addSetting(list, unsafe);
    });
    forEachScalarSetting([&](const auto &scalar) {
        if (needsConsent(scalar, settings))
            addSetting(scalar, {asWord(scalar.in(settings))});
    });
    std::ranges::for_each(commandPermissions(run.input, settings), add);
    if (!runsLlvm(run))
        return requests;

    const auto addPasses = [&](const std::string &text) {
        for (const PassInText &pass : unsafePassesIn(text))
            add("run the pass " + pass.text + ", which " + effectOf(pass.name));
    };
    addPasses(run.input.isMlir() ? settings.llvmPasses : settings.pipeline.source);
    forEachNode(settings.pipeline.passes, [&](const PassNode &node) {
        if (node.stage == Stage::Mlir)
            return;
        if (holdsLlvmPasses(node.stage))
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
    const auto addIncludes = [&](const Input &file) {
        if (file.isSource() && run.input.compiled.empty())
            for (const std::string &directive : ownIncludes(file.bytes))
                requests.push_back("compile source that reads a file: " + directive);
    };
    addIncludes(run.input);
    std::ranges::for_each(run.settings.shaders, addIncludes);
    const std::string &code = run.input.compiled.empty() ? run.input.bytes : run.input.compiled;
    addDirectives(code, requests);
    for (const FunctionEdit &edit : run.settings.edits)
        addDirectives(edit.text, requests);
    // This back end copies source lines into the object, and says nothing if it cannot.
    const auto has = [&](const char *text) { return code.find(text) != std::string::npos; };
    const std::string &target = run.settings.target.name;
    if ((target.starts_with("bpf") || has("target triple = \"bpf")) && has("!DIFile("))
        requests.emplace_back("read the source files that its debug information names, for BPF's line table");
    return requests;
}

SavedRun withoutPermissions(SavedRun run) {
    Settings &settings = run.settings;
    // The compiler comes first, since it decides what the flags mean.
    removeCommandPermissions(run.input, settings);
    forEachListSetting([&](const auto &list) { list.in(settings) = splitList(list, run).harmless; });
    forEachScalarSetting([&](const auto &scalar) {
        if (needsConsent(scalar, settings))
            settings.*scalar.field = Settings().*scalar.field;
    });
    settings.llvmPasses = sanitise(settings.llvmPasses, settings.pipeline);
    if (runsLlvm(run))
        settings.pipeline = sanitise(std::move(settings.pipeline));
    return run;
}

SavedRun withPermissionsOf(const SavedRun &original, SavedRun run) {
    Settings &settings = run.settings;
    const Settings compiledWith = settings;
    restoreCommandPermissions(original.input, original.settings, settings);
    forEachListSetting([&](const auto &list) {
        if (list.trust == Trust::ByContent)
            return;
        const auto [harmless, unsafe] = splitList(list, original);
        Words &words = list.in(settings);
        // Restore the original order, unless the user has changed the harmless entries.
        const auto [end, added] = std::ranges::mismatch(harmless, words);
        const bool isIntact = end == harmless.end();
        const Words own(isIntact ? added : words.begin(), words.end());
        words = isIntact ? list.in(original.settings) : unsafe;
        if (std::ranges::search(words, own).empty())
            words.insert(words.end(), own.begin(), own.end());
    });
    forEachScalarSetting([&](const auto &scalar) {
        if (scalar.isDefaultIn(settings) && needsConsent(scalar, original.settings))
            scalar.in(settings) = scalar.in(original.settings);
    });
    if (settings.llvmPasses == sanitise(original.settings.llvmPasses, original.settings.pipeline))
        settings.llvmPasses = original.settings.llvmPasses;
    if (runsLlvm(original))
        restore(settings.pipeline, original.settings.pipeline);

    // A module that was compiled without the restored flags is out of date.
    std::string module = moduleFits(run.input, compiledWith, settings) ? std::move(run.input.compiled) : "";
    run.input = original.input;
    if (original.input.compiled.empty() || !savedModuleFits(original.input, original.settings, settings))
        run.input.compiled = std::move(module);
    return run;
}

} // namespace irscope
