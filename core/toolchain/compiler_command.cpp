#include "toolchain/compiler_command.h"

#include "base/text.h"
#include "pipeline/text.h"
#include "toolchain/gpu_source.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <regex>
#include <sstream>

namespace irscope {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

bool hasWordStarting(const Words &words, std::string_view start) {
    return std::ranges::any_of(words, [&](const std::string &word) { return word.starts_with(start); });
}

std::string programOf(const Input &input, const Settings &settings) {
    const std::span command = withoutLaunchers(settings.command);
    return !settings.compiler.empty()            ? settings.compiler
           : !command.empty()                    ? command.front()
           : input.format == Input::Format::Rust ? "rustc"
                                                 : "clang-22";
}

CompilerKind kindOf(const Input &input, const Settings &settings) {
    return input.format == Input::Format::Rust ? CompilerKind::Rustc
                                               : compilerKindOf(programOf(input, settings));
}

/// Returns the level that the last such flag sets, or `level` if there is none.
std::string lastLevel(CompilerKind kind, const Words &words, std::string level) {
    static const std::regex forRustc("-O|(?:-C|--codegen=)?opt[-_]level=([0-3sz])");
    static const std::regex forLld("--?(?:lto-|plugin-opt=)O([0-3])");
    static const std::regex forClang("-O([0-9]*|[szg]|fast)");
    static const std::regex forOpt("(?:--?|(?:--?p(?:asses)?=)?default<)O([0-3sz])>?");
    const std::regex &flag = kind == CompilerKind::Rustc ? forRustc
                             : kind == CompilerKind::Opt ? forOpt
                             : kind == CompilerKind::Lld ? forLld
                                                         : forClang;
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::smatch match;
        constexpr std::size_t longestFlag = 32;
        if (words[i].size() > longestFlag || (i > 0 && words[i - 1] == "-Xlinker") ||
            !std::regex_match(words[i], match, flag))
            continue;
        const std::string value = match[1];
        if (value.empty() || value == "g")
            level = kind == CompilerKind::Rustc ? "O3" : "O1";
        else
            level = 'O' + (value.find_first_of("012sz") == 0 && value.size() == 1 ? value : "3");
    }
    return level;
}

std::string levelFlag(CompilerKind kind, const std::string &level) {
    if (kind == CompilerKind::Rustc)
        return "-Copt-level=" + level.substr(1);
    return kind == CompilerKind::Lld ? "--lto-" + (level[1] > '3' ? "O2" : level) : '-' + level;
}

/// Returns the triple that clang takes from its command: a flag, or the start of the program's name.
std::string tripleIn(const Words &command) {
    std::string triple = fs::path(command.front()).filename();
    if (std::ranges::count(triple, '-') < 2)
        triple = HOST_TRIPLE;
    for (std::size_t i = 1; i < command.size(); ++i) {
        if (command[i].starts_with("--target="))
            triple = command[i].substr(command[i].find('=') + 1);
        else if (command[i - 1] == "-target")
            triple = command[i];
    }
    return triple;
}

Words processorFlags(const Input &input, const Words &command, const Settings &settings, bool isAttached) {
    const CompilerKind kind = kindOf(input, settings);
    static const std::regex usesMarch("^(x86|amd64|i[3-6]86|s390|systemz|mips|nvptx|loongarch)");
    Words flags;
    if (kind == CompilerKind::Lld)
        return flags;
    if (!settings.cpu.empty())
        flags.push_back((kind == CompilerKind::Rustc                       ? "-Ctarget-cpu="
                         : kind == CompilerKind::Opt                       ? "-mcpu="
                         : input.isCudaOrHip()                             ? "--offload-arch="
                         : std::regex_search(tripleIn(command), usesMarch) ? "-march="
                                                                           : "-mcpu=") +
                        settings.cpu);
    // opt and llc take the features as -mattr.
    if (settings.features.empty() || !isAttached)
        return flags;
    if (kind == CompilerKind::Rustc || kind == CompilerKind::Opt) {
        flags.push_back((kind == CompilerKind::Opt ? "-mattr=" : "-Ctarget-feature=") + settings.features);
        return flags;
    }
    std::istringstream features(settings.features);
    for (std::string feature; std::getline(features, feature, ',');)
        if (!feature.empty())
            append(flags, {"-Xclang", "-target-feature", "-Xclang", feature});
    return flags;
}

/// Returns what clang needs to stand in for a gcc, or another clang, of this name.
Words flagsInPlaceOfGcc(const std::string &program) {
    static const std::regex name(
        R"((?:(.+)-)?(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(-[0-9.]+)?(-posix|-win32)?)");
    const std::string file = fs::path(program).filename();
    std::smatch match;
    Words flags;
    if (!std::regex_match(file, match, name))
        return flags;
    if (match[1].matched)
        flags.push_back("--target=" + match[1].str());
    if (match[2].str().ends_with('+'))
        flags.emplace_back("--driver-mode=g++");
    return flags;
}

/// For AMDGPU, clang stops without ROCm's library of OpenCL builtins. libclc has them too.
Words builtinLibraryFlags(const Input &input, const Words &command) {
    const auto choosesLibrary = [&](const char *flag) { return hasWordStarting(command, flag); };
    if (input.format != Input::Format::OpenCl || tripleIn(command) != "amdgcn-amd-amdhsa" ||
        std::ranges::any_of(std::array{"--rocm", "-nogpulib", "--no-offloadlib", "--libclc"}, choosesLibrary))
        return {};
    for (const char *folder : {LIBCLC_FOLDERS})
        if (std::error_code error; fs::exists(fs::path(folder) / "amdgcn-amd-amdhsa.bc", error))
            return {"-nogpulib", std::string("--libclc-lib=:") + folder + "/amdgcn-amd-amdhsa.bc"};
    return {};
}

/// Returns the name that the user gave, which ends up in `__FILE__` and in debug information.
std::string sourceArgument(const Input &input, const Settings &settings) {
    const bool isPlain = !input.name.starts_with('-') && !input.name.starts_with('@');
    if (input.path.empty())
        return isPlain && sourceFormatOf(input.name) ? input.name : "-";
    std::error_code missing;
    return isPlain && fs::equivalent(fs::path(settings.directory) / input.name, input.path, missing)
               ? input.name
               : input.path;
}

Words clangSourceWords(const Input &input, const Settings &settings) {
    const std::string source = sourceArgument(input, settings);
    const std::string extension = fs::path(source).extension();
    // Objects for a GPU need a linker or an assembler from its SDK.
    const char *action = input.isCudaOrHip() ? "-S" : "-c";
    if (sourceFormatOf(source) == input.format && extension == lowerCase(extension) &&
        !extension.starts_with(".i"))
        return {action, source};
    return {action, "-x",
            input.format == Input::Format::Cxx    ? "c++"
            : input.format == Input::Format::Cuda ? "cuda"
            : input.format == Input::Format::Hip  ? "hip"
            : input.format == Input::Format::OpenCl
                ? (lowerCase(input.name).ends_with(".clcpp") ? "clcpp" : "cl")
                : "c",
            source};
}

/// Looks only at the start of a line, since examples in comments often have a `main` too.
bool definesMain(std::string_view text) {
    while (!text.empty()) {
        const std::string_view line = takeThrough(text, '\n');
        for (const std::string_view start : {"fn main(", "pub fn main(", "async fn main(",
                                             "\xEF\xBB\xBF"
                                             "fn main("})
            if (withoutLeading(line, " \t").starts_with(start))
                return true;
    }
    return false;
}

Words rustSourceWords(const Input &input, const Settings &settings) {
    const Words &flags = settings.compilerFlags;
    Words words;
    if (!hasWordStarting(flags, "--edition"))
        words.emplace_back("--edition=2021");
    if (!hasWordStarting(flags, "--crate-type") && !hasWordStarting(flags, "--test") &&
        input.bytes.find("#![crate_type") == std::string::npos && !definesMain(input.bytes))
        words.emplace_back("--crate-type=lib");
    // rustc names a crate after its file, and refuses a name with a space or a dot.
    std::string stem = fs::path(sourceArgument(input, settings)).stem();
    const auto isOdd = [](unsigned char c) { return !std::isalnum(c) && c != '_' && c != '-'; };
    if (std::ranges::any_of(stem, isOdd) && !hasWordStarting(flags, "--crate-name") &&
        input.bytes.find("#![crate_name") == std::string::npos) {
        std::ranges::replace_if(stem, [](unsigned char c) { return !std::isalnum(c); }, '_');
        words.push_back("--crate-name=" + stem);
    }
    append(words, {"--emit=obj", sourceArgument(input, settings)});
    return words;
}

} // namespace

CompilerKind compilerKindOf(const std::string &program) {
    static const std::pair<std::regex, CompilerKind> names[] = {
        {std::regex(R"((.+-)?clang(\+\+)?(-[0-9.]+)?)"), CompilerKind::Clang},
        {std::regex(R"(rustc(-[0-9.]+)?)"), CompilerKind::Rustc},
        {std::regex(R"(ld\.lld(-[0-9.]+)?)"), CompilerKind::Lld},
        {std::regex(R"(opt(-[0-9.]+)?)"), CompilerKind::Opt},
        {std::regex(R"((.+-)?(gcc|g\+\+)(-[0-9.]+)?(-posix|-win32)?)"), CompilerKind::Gcc},
    };
    constexpr std::size_t longestName = 255;
    const std::string file = fs::path(program).filename().string().substr(0, longestName);
    for (const auto &[name, kind] : names)
        if (std::regex_match(file, name))
            return kind;
    return CompilerKind::Other;
}

std::span<const std::string> withoutLaunchers(std::span<const std::string> command) {
    constexpr std::string_view launchers[] = {"ccache", "sccache", "distcc", "icecc", "buildcache"};
    while (command.size() > 1 &&
           std::ranges::count(launchers, fs::path(command.front()).filename().string()) > 0)
        command = command.subspan(1);
    return command;
}

std::optional<Input::Format> sourceFormatOf(const std::string &path) {
    using enum Input::Format;
    constexpr std::pair<std::string_view, Input::Format> extensions[] = {
        {".c", C},    {".i", C},       {".cpp", Cxx},      {".cc", Cxx},  {".cxx", Cxx}, {".c++", Cxx},
        {".ii", Cxx}, {".cl", OpenCl}, {".clcpp", OpenCl}, {".rs", Rust}, {".cu", Cuda}, {".hip", Hip}};
    const std::string extension = lowerCase(fs::path(path).extension());
    for (const auto &[known, format] : extensions)
        if (known == extension)
            return format;
    return std::nullopt;
}

std::string requestedTriple(const Input &input, const Settings &settings) {
    // Vulkan's lowering takes modules for any target, and gives them its own.
    if (settings.target.isVulkan() && !input.isSource())
        return "";
    // clang's --target is that of the host, and the language gives that of the device.
    if (input.isCudaOrHip() && settings.target.name.starts_with(deviceArchitecture(input)))
        return "";
    if (settings.target.isGpu() ||
        (!settings.target.isSet() && input.format == Input::Format::OpenCl && settings.command.empty()))
        return "spirv64-unknown-unknown";
    return settings.target.isTriple() ? settings.target.name : "";
}

std::string levelOfCommand(const Input &input, const Settings &settings) {
    const CompilerKind kind = kindOf(input, settings);
    // Link-time optimisation runs at O2 unless it is given a level.
    const bool onlyLinks =
        input.format == Input::Format::Command && kind != CompilerKind::Rustc && kind != CompilerKind::Opt &&
        std::ranges::none_of(settings.command, [](auto &word) { return sourceFormatOf(word).has_value(); });
    const char *usual = !settings.command.empty()     ? (onlyLinks ? "O2" : "O0")
                        : kind == CompilerKind::Rustc ? "O3"
                                                      : "O2";
    return lastLevel(kind, settings.compilerFlags, lastLevel(kind, settings.command, usual));
}

std::optional<std::string> levelOfPreset(const std::string &pipelineText) {
    const Result<std::vector<PipelineElement>> elements = parsePipeline(pipelineText);
    if (!elements || elements->size() != 1 || elements->front().name != "default" ||
        elements->front().hasList)
        return std::nullopt;
    const std::string level = optimisationLevel(pipelineText);
    return level == elements->front().parameters ? std::optional(level) : std::nullopt;
}

bool usesCompilersPipeline(const Input &input, const Settings &settings) {
    return input.isSource() && input.language() == Language::Llvm &&
           levelOfPreset(settings.pipeline.source) && !requestedTriple(input, settings).starts_with("spir");
}

std::vector<std::string> compilerCommand(const Input &input, const Settings &settings) {
    const CompilerKind kind = kindOf(input, settings);
    const bool isAttached = usesCompilersPipeline(input, settings);
    const std::string level = optimisationLevel(settings.pipeline.source);
    const std::span own = withoutLaunchers(settings.command);
    Words command = {programOf(input, settings)};
    if (own.empty()) {
        // For opt's pipeline, a level among the flags still decides what the front end makes.
        if (!isAttached || lastLevel(kind, settings.compilerFlags, "").empty())
            command.push_back(levelFlag(kind, level));
    } else {
        if (!settings.compiler.empty())
            append(command, flagsInPlaceOfGcc(own.front()));
        command.insert(command.end(), own.begin() + 1, own.end());
    }
    // CMake puts "--" before the source file, and no option may follow that.
    const Words files(std::ranges::find(command, "--"), command.end());
    command.resize(command.size() - files.size());
    if (const std::string triple = requestedTriple(input, settings); !triple.empty())
        command.push_back((kind == CompilerKind::Opt ? "-mtriple=" : "--target=") + triple);
    if (own.empty() && input.isCudaOrHip())
        append(command, deviceFlags(input, settings));
    append(command, settings.compilerFlags);
    append(command, processorFlags(input, command, settings, isAttached));
    if (isAttached && lastLevel(kind, command, levelOfCommand(input, settings)) != level)
        command.push_back(levelFlag(kind, level));
    for (const std::string &option : isAttached ? settings.llvmOptions : Words())
        append(command, kind == CompilerKind::Rustc ? Words{"-Cllvm-args=" + option}
                        : kind == CompilerKind::Opt ? Words{option}
                                                    : Words{"-mllvm", option});
    if (own.empty()) {
        append(command, builtinLibraryFlags(input, command));
        append(command, kind == CompilerKind::Rustc ? rustSourceWords(input, settings)
                                                    : clangSourceWords(input, settings));
    }
    append(command, files);
    return command;
}

} // namespace irscope
