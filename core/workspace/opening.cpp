#include "workspace/opening.h"

#include "base/text.h"
#include "document/changes.h"
#include "document/files.h"
#include "document/format/consent.h"
#include "document/format/sharing.h"
#include "document/format/trust.h"
#include "document/module_cache.h"
#include "document/text_format.h"
#include "pipeline/stages.h"
#include "protocol/settings_table.h"
#include "workspace/projects/command_input.h"

#include <charconv>

namespace irscope {
namespace {

Result<PendingOptions::Edit> readEdit(const std::string &option) {
    std::uint32_t step = 0;
    const char *end = option.data() + option.size();
    const auto [equals, error] = std::from_chars(option.data(), end, step);
    if (error != std::errc() || end - equals < 2 || *equals != '=')
        return Failure{"--edit takes a step and a file, as in --edit 12=main.ll, and not '" + option + "'",
                       Failure::Kind::Usage};
    Result<Input> file = readInput(QString::fromStdString(std::string(equals + 1, end)));
    if (!file)
        return file.failure();
    QString text = decodeUnicode(QByteArray::fromStdString(file->bytes));
    return PendingOptions::Edit{StepIndex{step}, file->name, text.replace("\r\n", "\n").toStdString()};
}

std::optional<Failure> addShaders(SavedDocument &saved, const RunOptions &options) {
    if (options.shaders.empty())
        return std::nullopt;
    if (saved.input.language() != Language::Spirv)
        return Failure{"--shader adds a stage to a shader, and " + saved.input.name + " is none",
                       Failure::Kind::Usage};
    std::vector<Input> shaders = saved.settings.shaders;
    for (const std::string &path : options.shaders) {
        Result<Input> shader = readShader(QString::fromStdString(path));
        if (!shader)
            return shader.failure();
        addShader(shaders, saved.input, std::move(*shader));
    }
    const Pipeline given = saved.settings.pipeline;
    changeShaders(saved.settings, std::move(shaders));
    if (options.passes)
        saved.settings.pipeline = given;
    saved.input.compiled.clear();
    return std::nullopt;
}

/// Applies the options as if the user had made these changes in the window. It is idempotent.
void applyOptions(SavedRun &run, const RunOptions &options) {
    Settings &settings = run.settings;
    const Settings given = settingsFor(run.input, options);
    const Settings before = settings;
    const auto isGiven = [&, defaults = Settings()](const char *option, auto field) {
        return options.givenOptions.contains(option) || given.*field != defaults.*field;
    };
    if (isGiven("--target", &Settings::target))
        changeTarget(settings, given.target);
    // Comparing two files defaults --passes to empty. That default must not override a saved pipeline.
    if (options.passes && (!options.passes->empty() || options.givenOptions.contains("--passes")))
        changePipelineText(settings, given.pipeline.source);
    if (isGiven("--spirv-passes", &Settings::spirvPasses) && run.input.language() != Language::Spirv)
        resetStages(settings, Stage::OptimiseSpirv, Stage::OptimiseSpirv);
    if (isGiven("--llvm-passes", &Settings::llvmPasses) && run.input.isMlir())
        resetStages(settings, Stage::Optimise, Stage::Optimise);
    forEachScalarSetting([&](const auto &setting) {
        if (setting.option.name && isGiven(setting.option.name, setting.field))
            setting.in(settings) = setting.in(given);
    });
    forEachListSetting([&](const auto &list) {
        if (std::ranges::search(list.in(settings), list.in(given)).empty())
            std::ranges::copy(list.in(given), std::back_inserter(list.in(settings)));
    });
    if (!options.passes)
        followCommand(run.input, before, settings);
    if (!savedModuleFits(run.input, before, settings))
        run.input.compiled.clear();
}

/// Confines a run that was read from a file, unless the user has consented to it before.
void confineUnlessTrusted(SavedRun &run, PreparedInput &prepared) {
    const QString key = consentKeyOf(run);
    run.input.confined = !hasConsent(key);
    if (run.input.confined)
        prepared.consentKeys << key;
    expandHome(run);
}

void addRequests(std::vector<std::string> &requests, const SavedRun &run, const std::string &suffix) {
    const auto isNew = [&](const std::string &request) { return std::ranges::count(requests, request) == 0; };
    if (run.input.confined)
        for (const auto list : {requiredPermissions, fileRequestsOf})
            for (const std::string &request : list(run))
                if (isNew(request) && isNew(request + suffix))
                    requests.push_back(request + suffix);
}

std::optional<Failure> prepareDocument(PreparedInput &prepared, const Input &file,
                                       const RunOptions &options) {
    Result<SavedDocument> saved =
        parseSaved(QByteArray::fromRawData(file.bytes.data(), std::ssize(file.bytes)), file.name);
    if (!saved)
        return saved.failure();
    prepared.saved = std::move(*saved);
    if (!options.compileCommands.empty() && options.compileCommands != "none")
        prepared.warnings.emplace_back(
            "--compile-commands changes nothing for a document, which has its own flags");
    SavedRun run = takeRun(prepared.saved);
    confineUnlessTrusted(run, prepared);
    const std::vector<std::string> inFile = requiredPermissions(run);
    const Settings savedSettings = run.settings;
    applyOptions(run, options);
    if (std::optional<std::string> warning = savedModuleWarning(run.input, savedSettings, run.settings))
        prepared.warnings.push_back(std::move(*warning));
    // The user is not shown a request that an option has replaced, so consent must not cover it.
    const std::vector<std::string> left = requiredPermissions(run);
    if (run.input.confined && std::ranges::any_of(inFile, [&](const std::string &request) {
            return std::ranges::none_of(left,
                                        [&](const std::string &shown) { return shown.starts_with(request); });
        }))
        prepared.consentKeys = {consentKeyOf(run)};
    addRequests(prepared.requests, run, "");
    if (std::optional<SavedRun> &baseline = prepared.saved.baseline) {
        confineUnlessTrusted(*baseline, prepared);
        addRequests(prepared.requests, *baseline, " (for its baseline)");
    }
    for (const std::string &own : requiredPermissions(
             {.input = {.format = run.input.format}, .settings = settingsFor(run.input, options)}))
        std::erase(prepared.requests, own);
    putRun(prepared.saved, std::move(run));
    if (options.trust)
        grant(prepared);
    return std::nullopt;
}

} // namespace

Result<PreparedInput> prepareInput(Input file, const RunOptions &options) {
    const bool isCompiled = file.isSource() && file.language() == Language::Llvm && !isSavedDocument(file);
    return isCompiled ? prepareSource(std::move(file), options) : prepareAsGiven(std::move(file), options);
}

Result<PreparedInput> prepareAsGiven(Input file, const RunOptions &options) {
    PreparedInput prepared{.isDocument = isSavedDocument(file),
                           .name = file.name,
                           .path = file.path,
                           .pendingOptions = options.pendingOptions};
    prepared.pendingOptions.function = wantedFunction(options);
    if (!prepared.isDocument) {
        prepared.saved.settings = settingsFor(file, options);
        prepared.saved.input = std::move(file);
    } else if (const std::optional<Failure> failure = prepareDocument(prepared, file, options)) {
        return *failure;
    }

    for (const std::uint32_t step : options.skipped)
        prepared.pendingOptions.skipped.push_back(StepIndex{step});
    for (const std::string &option : options.edits) {
        Result<PendingOptions::Edit> edit = readEdit(option);
        if (!edit)
            return edit.failure();
        prepared.pendingOptions.edits.push_back(std::move(*edit));
    }
    const Input &input = prepared.saved.input;
    if (const std::optional<Failure> failure = addShaders(prepared.saved, options))
        return *failure;
    const bool isShader = input.isSource() && input.language() == Language::Spirv;
    if (!input.isSource() && !input.isMlir() &&
        (!options.settings.module.empty() || !options.settings.compiler.empty()))
        prepared.warnings.push_back("--module and --compiler change nothing for " + input.name +
                                    ", which is not compiled by clang or rustc");
    if (!input.isMlir() && !input.isLog() && options.settings.llvmPasses != Settings().llvmPasses)
        prepared.warnings.push_back("--llvm-passes changes nothing for " + input.name +
                                    ", which is not MLIR. Use --passes");
    if (!hasCompiledModule(input, prepared.saved.settings) && !input.isMlir() &&
        !options.settings.compilerFlags.empty())
        prepared.warnings.push_back("--cflag changes nothing for " + input.name + ", which is not source");
    if (isShader && !options.settings.module.empty())
        prepared.warnings.push_back("--module changes nothing for " + input.name + ", which is a shader");
    if (!options.settings.entry.empty() && (!isShader || input.format == Input::Format::Glsl))
        prepared.warnings.push_back("--entry changes nothing for " + input.name +
                                    ", which is not HLSL or Slang");
    if (!options.settings.spirvTools.empty() && input.language() == Language::Llvm &&
        !prepared.saved.settings.target.isGpu())
        prepared.warnings.push_back("--spirv-tools changes nothing for " + input.name +
                                    ", which does not become SPIR-V");
    // A document keeps the isolated function of a module that has since become a log. The log ignores it.
    const std::string &isolated =
        (input.allows(Capability::Edit) ? prepared.saved.settings : options.settings).isolation.function;
    if ((!isolated.empty() || !prepared.pendingOptions.edits.empty()) &&
        (!input.allows(Capability::Edit) || input.language() != Language::Llvm))
        return Failure{input.name + ": --edit and --isolate need LLVM IR, or source that compiles to it"};
    if (!isolated.empty())
        prepared.warnings.push_back("'" + isolated +
                                    "' is isolated, so results may differ from the whole module's");
    return prepared;
}

void grant(PreparedInput &prepared) {
    for (const QString &key : std::exchange(prepared.consentKeys, {}))
        rememberConsent(key);
    prepared.saved.input.confined = false;
    if (prepared.saved.baseline)
        prepared.saved.baseline->input.confined = false;
    prepared.requests.clear();
}

void decline(PreparedInput &prepared, const RunOptions &options) {
    SavedDocument &saved = prepared.saved;
    if (prepared.database) {
        saved.settings = prepared.database->withoutRequests;
        prepared.warnings.push_back("The code may differ from the build's, since " + prepared.database->path +
                                    " was not allowed to " +
                                    join(std::exchange(prepared.requests, {}), "; "));
        prepared.consentKeys.clear();
        return;
    }
    SavedRun run = withoutPermissions(takeRun(saved));
    // The module was compiled with the flags of the options already.
    std::string compiled = std::exchange(run.input.compiled, {});
    applyOptions(run, options);
    run.input.compiled = std::move(compiled);
    putRun(saved, std::move(run));
    if (saved.baseline)
        saved.baseline = withoutPermissions(std::move(*saved.baseline));
    prepared.requests.clear();
}

Failure refusalOf(const PreparedInput &prepared) {
    std::string message = prepared.database ? prepared.database->path + ": this project asks to\n"
                                            : prepared.name + ": this document asks to\n";
    for (const std::string &request : prepared.requests)
        message += "  - " + request + '\n';
    return {message +
            "That can run any code as you, or reach your files. If you trust its author, give --trust once."};
}

void openRun(Document &document, SavedRun run, PendingOptions pendingOptions) {
    document.open(std::move(run.input), std::move(run.settings), std::move(pendingOptions));
}

} // namespace irscope
