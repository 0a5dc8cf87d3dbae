/// The table of settings. The command-line options, the keys of a saved document, the requests for consent,
/// the cache key of compiled source and the Pipeline menu all come from it.
#pragma once

#include "base/fields.h"
#include "protocol/settings.h"

#include <array>
#include <span>
#include <tuple>

namespace irscope {

struct SettingInfo {
    /// Which values an untrusted document may have without the user's consent.
    enum class Trust : std::uint8_t {
        OnlyDefault,
        HarmlessCompilerFlags,
        HarmlessLlvmOptions,
        PlainWord,
        ByContent, ///< trust.cpp has code that examines this setting.
        Any,
    };

    struct Option {
        const char *name = nullptr;
        const char *valueName = nullptr; ///< Null for a switch.
        const char *help = nullptr;
    };

    /// An entry of the Pipeline menu. It toggles a switch, or asks for a word.
    struct Control {
        const char *text = nullptr;
        const char *objectName = "";
        const char *question = "";
        bool (*applies)(const Input &, const Settings &) = nullptr; ///< Null if it always does.
    };

    const char *key = nullptr; ///< In a saved document.
    /// The default is saved too, so that a file keeps its meaning if the program's default changes.
    bool isAlwaysSaved = false;
    Option option;
    std::span<const char *const> choices; ///< For a word; empty if any word is valid.
    int maximum = 255;                    ///< For a number.
    bool affectsCompiling = false;        ///< Source must be compiled again when it changes.
    bool holdsPaths = false;              ///< For a list: the home folder is saved as "~".
    Trust trust = Trust::OnlyDefault;
    const char *request = nullptr;     ///< Continues "this document asks to"; the value follows it.
    const char *description = nullptr; ///< Names the setting in a sentence.
    Control control;

    [[nodiscard]] std::string noun() const {
        return description ? description : "the setting " + std::string(key);
    }
};

template <class Field>
struct Setting : SettingInfo {
    constexpr Setting(Field Settings::*member, const SettingInfo &info) : SettingInfo(info), field(member) {}

    /// Returns a reference to the value. For a type that only wraps a word, this is the word.
    [[nodiscard]] auto &in(auto &settings) const {
        if constexpr (std::is_same_v<Field, Target>)
            return (settings.*field).name;
        else if constexpr (std::is_same_v<Field, Isolation>)
            return (settings.*field).function;
        else
            return settings.*field;
    }
    [[nodiscard]] bool isDefaultIn(const Settings &settings) const {
        return settings.*field == Settings().*field;
    }
    template <class Other>
    [[nodiscard]] bool is(Other Settings::*other) const {
        if constexpr (std::is_same_v<Field, Other>)
            return field == other;
        else
            return false;
    }

    Field Settings::*field;
};

inline constexpr std::array vulkanVersions = {"1.1", "1.2", "1.3"};

/// The rows are in the order of a saved document, which must not change: remembered consent hashes its text.
inline constexpr std::tuple settingsTable = {
    Setting(&Settings::target,
            {.key = "target",
             .option = {"--target", "TARGET",
                        "native, opencl, vulkan or a triple (default: the input's own); with vulkan, "
                        "--passes defaults to none"},
             .affectsCompiling = true,
             .trust = SettingInfo::Trust::PlainWord,
             .request = "give the compiler the target"}),
    Setting(&Settings::cpu, {.key = "cpu",
                             .option = {"--cpu", "NAME", "The processor to generate code for, or native"},
                             .affectsCompiling = true,
                             .trust = SettingInfo::Trust::PlainWord,
                             .request = "give the compiler the processor"}),
    Setting(&Settings::features, {.key = "features",
                                  .option = {"--features", "LIST", "Its features, such as +avx2,-fma"},
                                  .affectsCompiling = true,
                                  .trust = SettingInfo::Trust::Any}),
    Setting(&Settings::codegenLevel,
            {.key = "codegen_level",
             .option = {"--codegen-level", "N",
                        "How hard code generation tries (default: as the compiler does, or 2 for IR)"},
             .maximum = 3,
             .trust = SettingInfo::Trust::Any}),
    Setting(&Settings::vulkanVersion,
            {.key = "vulkan_version",
             .isAlwaysSaved = true,
             .option = {"--vulkan-version", "VERSION", "The Vulkan to compile for (default: 1.3)"},
             .choices = vulkanVersions,
             .affectsCompiling = true,
             .trust = SettingInfo::Trust::Any}),
    Setting(&Settings::spirvPasses,
            {.key = "spirv_passes",
             .option = {"--spirv-passes", "FLAGS",
                        "spirv-opt's flags, to follow the back end of opencl or vulkan, or MLIR's SPIR-V"},
             .trust = SettingInfo::Trust::Any,
             .control = {"&spirv-opt passes…", "spirvPasses",
                         "Flags of spirv-opt, such as -O, to run on what the back end makes:",
                         [](const Input &input, const Settings &settings) {
                             return settings.target.isGpu() || input.isMlir();
                         }}}),
    Setting(
        &Settings::compilerFlags,
        {.key = "compiler_flags",
         .option = {"--cflag", "FLAG", "A flag for the compiler of a source file, as in --cflag=-DNDEBUG"},
         .affectsCompiling = true,
         .holdsPaths = true,
         .trust = SettingInfo::Trust::HarmlessCompilerFlags,
         .request = "give the compiler the flags",
         .description = "the compiler flags"}),
    Setting(&Settings::llvmOptions,
            {.key = "llvm_options",
             .option = {"--llvm-option", "OPTION",
                        "An option of LLVM or opt. It can also stand alone with one dash, as in "
                        "-inline-threshold=0, -mtriple=T, -data-layout=L or -aa-pipeline=P"},
             .trust = SettingInfo::Trust::HarmlessLlvmOptions,
             .request = "give LLVM the options",
             .description = "the LLVM options"}),
    Setting(&Settings::plugins, {.key = "plugins",
                                 .option = {"--load-pass-plugin", "LIB", "Load a pass plugin, as opt does"},
                                 .holdsPaths = true,
                                 .request = "load the plugin",
                                 .description = "the paths of the plugins"}),
    Setting(&Settings::stripOptnone,
            {.key = "strip_optnone",
             .option = {.name = "--strip-optnone", .help = "Let passes work on functions marked optnone"},
             .trust = SettingInfo::Trust::Any,
             .control = {"Strip &optnone"}}),
    Setting(&Settings::verifyEach,
            {.key = "verify_each",
             .option = {.name = "--verify-each", .help = "Stop at the first step that leaves invalid IR"},
             .trust = SettingInfo::Trust::Any,
             .control = {"&Verify after each step"}}),
    Setting(
        &Settings::isolation,
        {.key = "isolation",
         .option = {"--isolate", "FUNCTION",
                    "Run just this function and what it needs; results may differ from the whole module's"},
         .trust = SettingInfo::Trust::Any}),
    Setting(&Settings::command, {.key = "command",
                                 .affectsCompiling = true,
                                 .holdsPaths = true,
                                 .trust = SettingInfo::Trust::ByContent,
                                 .description = "the compiler's command"}),
    Setting(&Settings::directory,
            {.key = "directory", .affectsCompiling = true, .trust = SettingInfo::Trust::ByContent}),
    Setting(&Settings::environment, {.key = "environment",
                                     .affectsCompiling = true,
                                     .holdsPaths = true,
                                     .trust = SettingInfo::Trust::ByContent,
                                     .description = "the compiler's environment variables"}),
    Setting(&Settings::compiler,
            {.key = "compiler",
             .option =
                 {"--compiler", "PROGRAM",
                  "The compiler of a source file or MLIR (default: clang-22, rustc, glslang, dxc, slangc or "
                  "mlir-opt-22)"},
             .affectsCompiling = true,
             .trust = SettingInfo::Trust::ByContent}),
    Setting(&Settings::module,
            {.key = "module",
             .option = {"--module", "NAME",
                        "Which module of a command or a project: its number from 1, or part of its name "
                        "(default: the one that defines --function, else the first)"},
             .affectsCompiling = true,
             .trust = SettingInfo::Trust::Any}),
    Setting(&Settings::entry,
            {.key = "entry",
             .option = {"--entry", "NAME[:STAGE]",
                        "The entry point of HLSL or Slang, as in PSMain:frag (default: all that are found)"},
             .affectsCompiling = true,
             .trust = SettingInfo::Trust::Any,
             .description = "the entry point",
             .control = {"E&ntry point…", "entryPoint",
                         "The function and its stage, such as PSMain:frag. Empty for all that are found:",
                         [](const Input &input, const Settings &) {
                             return input.format == Input::Format::Hlsl ||
                                    input.format == Input::Format::Slang;
                         }}}),
    Setting(
        &Settings::spirvTools,
        {.key = "spirv_tools",
         .option = {"--spirv-tools", "FOLDER",
                    "Use the SPIRV-Tools in this folder, such as the Vulkan SDK's (default: irscope's own, "
                    "unless the module needs a newer one that is installed)"},
         .request = "run the programs of SPIRV-Tools in",
         .description = "the folder of SPIRV-Tools",
         .control = {"SPI&RV-Tools…", "spirvTools",
                     "The folder that holds spirv-opt. Empty for irscope's own SPIRV-Tools:",
                     [](const Input &input, const Settings &settings) {
                         return input.language() == Language::Spirv || input.isMlir() ||
                                settings.target.isGpu();
                     }}}),
    Setting(
        &Settings::llvmPasses,
        {.key = "llvm_passes",
         .option = {"--llvm-passes", "TEXT",
                    "opt's passes, to follow the translation of MLIR (default: default<O2>; empty: none)"},
         .trust = SettingInfo::Trust::ByContent,
         .description = "the LLVM passes",
         .control = {"LLVM passes after ML&IR…", "llvmPasses",
                     "The pipeline of opt, such as default<O3>, to run on what mlir-translate makes:",
                     [](const Input &input, const Settings &) { return input.isMlir(); }}}),
    // These four have types of their own. Their options are in options.cpp, since they need a run or a file.
    Setting(&Settings::shaders, {.key = "shaders", .trust = SettingInfo::Trust::ByContent}),
    Setting(&Settings::skips, {.key = "skips", .trust = SettingInfo::Trust::Any}),
    Setting(&Settings::edits, {.key = "edits", .trust = SettingInfo::Trust::ByContent}),
    Setting(&Settings::pipeline,
            {.key = "pipeline", .isAlwaysSaved = true, .trust = SettingInfo::Trust::ByContent}),
};

static_assert(std::tuple_size_v<decltype(settingsTable)> == fieldCount<Settings>(),
              "Give the new field a row here and a key in docs/documents.md, and raise savedFormatVersion.");

/// Calls `visit` with each row whose value has one of these types.
template <class... Values>
void forEachSettingOf(const auto &visit) {
    const auto one = [&](const auto &row) {
        using Value = std::remove_reference_t<decltype(row.in(std::declval<Settings &>()))>;
        if constexpr ((std::is_same_v<Value, Values> || ...))
            visit(row);
    };
    std::apply([&](const auto &...rows) { (one(rows), ...); }, settingsTable);
}

void forEachListSetting(const auto &visit) {
    forEachSettingOf<std::vector<std::string>>(visit);
}

/// Visits the switches, numbers and words.
void forEachScalarSetting(const auto &visit) {
    forEachSettingOf<bool, std::uint8_t, std::string>(visit);
}

/// Visits the scalars and the lists of words.
void forEachPlainSetting(const auto &visit) {
    forEachSettingOf<bool, std::uint8_t, std::string, std::vector<std::string>>(visit);
}

} // namespace irscope
