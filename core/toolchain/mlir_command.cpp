#include "toolchain/mlir_command.h"

#include "base/one_of.h"
#include "base/text.h"
#include "toolchain/programs.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace irscope {
namespace {

/// Returns a flag's name without its dashes and value; empty for a word that is no flag.
std::string_view nameOf(std::string_view word) {
    return word.starts_with('-') ? withoutLeading(word.substr(0, word.find('=')), "-") : "";
}

bool takesNextWord(std::string_view word) {
    return word.find('=') == word.npos &&
           isOneOf(nameOf(word),
                   {"o", "p", "pass-pipeline", "irdl-file", "load-pass-plugin", "load-dialect-plugin",
                    "mlir-print-ir-before", "mlir-print-ir-after", "mlir-print-ir-tree-dir",
                    "mlir-elide-elementsattrs-if-larger", "mlir-elide-resource-strings-if-larger",
                    "mlir-pass-pipeline-crash-reproducer", "mlir-generate-reproducer", "log-actions-to",
                    "profile-actions-to", "remarks-output-file", "emit-bytecode-version",
                    "output-split-marker"});
}

/// Returns true for a flag that changes only how the result is written.
bool shapesOutput(std::string_view name) {
    return name.starts_with("mlir-elide-") || name.starts_with("emit-bytecode") ||
           isOneOf(name, {"split-input-file", "output-split-marker", "mlir-print-skip-regions",
                          "elide-resource-data-from-bytecode"});
}

/// Returns true for a flag that writes files, prints dumps of its own, or leaves code out of the text.
bool isReplaced(std::string_view name) {
    return shapesOutput(name) || name.starts_with("mlir-print-ir-") || name.starts_with("mlir-timing") ||
           isOneOf(name, {"o", "verify-diagnostics", "dump-pass-pipeline", "mlir-disable-threading",
                          "mlir-generate-reproducer", "mlir-pass-pipeline-crash-reproducer",
                          "mlir-pass-pipeline-local-reproducer", "log-actions-to", "profile-actions-to",
                          "remarks-output-file"});
}

/// Returns the name with Debian's suffix, unless the program is installed only without it.
std::string installed(const std::string &name) {
    const std::string versioned = name + "-22";
    return !isOnPath(versioned.c_str()) && isOnPath(name.c_str()) ? name : versioned;
}

} // namespace

std::string mlirProgram(const Settings &settings) {
    return !settings.compiler.empty()  ? settings.compiler
           : !settings.command.empty() ? settings.command.front()
                                       : installed("mlir-opt");
}

std::optional<std::string> mlirInputOf(std::span<const std::string> command) {
    if (command.empty())
        return std::nullopt;
    const bool isMlirOpt = std::filesystem::path(command.front()).filename().string().starts_with("mlir-opt");
    std::optional<std::string> input = isMlirOpt ? std::optional<std::string>("-") : std::nullopt;
    std::pair<bool, bool> bestRank;
    for (std::size_t i = 1; i < command.size(); i += 1 + takesNextWord(command[i])) {
        const std::string word = lowerCase(command[i]);
        const bool hasExtension = isOneOf(std::filesystem::path(word).extension().string(),
                                          {".mlir", ".mlirbc", ".ttir", ".ttgir"});
        // A word after an unknown flag may be its value.
        const bool standsAlone = nameOf(command[i - 1]).empty() || command[i - 1].find('=') != word.npos;
        if (const std::pair rank(hasExtension, standsAlone);
            nameOf(word).empty() && (isMlirOpt || hasExtension) && rank >= bestRank) {
            input = command[i];
            bestRank = rank;
        }
    }
    return input;
}

bool isMlirPlugin(const std::string &path) {
    std::ostringstream library;
    library << std::ifstream(path, std::ios::binary).rdbuf();
    return library.view().find("mlirGetPassPluginInfo") != std::string_view::npos;
}

MlirCommand mlirCommandOf(const Settings &settings, std::span<const CataloguedPass> passes) {
    MlirCommand command{{mlirProgram(settings)}};
    const std::optional<std::string> input = mlirInputOf(settings.command);
    std::vector<std::string> words(settings.command.begin() + !settings.command.empty(),
                                   settings.command.end());
    append(words, settings.compilerFlags);
    for (const std::string &plugin : settings.plugins)
        if (isMlirPlugin(plugin))
            words.push_back("--load-pass-plugin=" + plugin);
    // Without a command, nobody has said which dialects the program must know.
    if (settings.command.empty() && std::ranges::count(words, "--allow-unregistered-dialect") == 0)
        words.emplace_back("--allow-unregistered-dialect");
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::string word = words[i];
        if (takesNextWord(word) && i + 1 < words.size())
            word += '=' + words[++i];
        const std::string_view name = nameOf(word);
        command.splitsInput |= name == "split-input-file";
        if (name == "p" || name == "pass-pipeline" ||
            std::ranges::count(passes, name, &CataloguedPass::name) > 0)
            command.passFlags.push_back(std::move(word));
        else if (shapesOutput(name))
            command.outputFlags.push_back(std::move(word));
        else if (!isReplaced(name) && word != input)
            command.words.push_back(std::move(word));
    }
    return command;
}

std::vector<std::string> mlirTranslateCommand(const Settings &settings) {
    const std::vector<std::string> opt = mlirCommandOf(settings, {}).words;
    std::filesystem::path own = opt.front();
    std::string name = own.filename();
    const std::size_t at = name.rfind("-opt");
    if (at != std::string::npos)
        own.replace_filename(name.replace(at, 4, "-translate"));
    const bool hasOwn = at != std::string::npos &&
                        (own.has_parent_path() ? access((settings.directory / own).c_str(), X_OK) == 0
                                               : isOnPath(name.c_str()));
    std::vector<std::string> command = {hasOwn ? own.string() : installed("mlir-translate")};
    std::ranges::copy_if(opt, std::back_inserter(command), [](const std::string &word) {
        return nameOf(word) == "allow-unregistered-dialect";
    });
    return command;
}

bool isHarmlessMlirFlag(std::string_view flag) {
    const std::string_view name = nameOf(flag);
    return isReplaced(name) || isOneOf(name, {"allow-unregistered-dialect", "no-implicit-module",
                                              "verify-each", "verify-roundtrip", "mlir-print-debuginfo",
                                              "mlir-print-op-generic", "mlir-print-local-scope",
                                              "mlir-print-assume-verified", "mlir-use-nameloc-as-prefix"});
}

} // namespace irscope
