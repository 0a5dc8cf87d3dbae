// Runs the programs of an installed SPIRV-Tools. The Vulkan SDK has no shared library of the optimiser, and
// conda-forge's needs a C++ runtime of its own.
#include "toolchain/shader_command.h"
#include "worker/common/tool.h"
#include "worker/spirv/dumps.h"
#include "worker/spirv/tools/options.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>

#include <filesystem>

namespace irscope::spirv {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;
using Arguments = std::vector<std::string>;

/// Returns the first version in the text, such as "2026.4"; empty if there is none.
std::string versionIn(StringRef text) {
    llvm::SmallVector<StringRef, 1> parts;
    return llvm::Regex(R"(20[0-9][0-9]\.[0-9]+)").match(text, &parts) ? parts[0].str() : "";
}

/// Removes the "error: line 12: " before a message.
std::string plainMessage(StringRef printed) {
    return llvm::Regex("^error: (line )?[0-9]*:? *").sub("", printed.trim());
}

class InstalledTools : public Tools {
public:
    explicit InstalledTools(fs::path folder) : folder_(std::move(folder)) {
        if (const Result<ToolOutput> output = runTool({folder_ / "spirv-opt", "--version"});
            output && output->succeeded)
            version_ = versionIn(output->printed);
    }

    [[nodiscard]] std::string description() const override {
        return "SPIRV-Tools v" + version_ + " in " + folder_.string();
    }

    [[nodiscard]] std::string folder() const override { return folder_; }

    [[nodiscard]] bool hasEnvironment(const std::string &name) const override {
        return llvm::Regex("[{| ]" + llvm::Regex::escape(name) + "[}|[:space:]]").match(help());
    }

    [[nodiscard]] Assembled assemble(const std::string &text, const std::string &version,
                                     NumericIds ids) const override {
        Arguments arguments;
        if (!version.empty())
            arguments = {"--target-env", "spv" + version};
        if (ids == NumericIds::Preserved)
            arguments.emplace_back("--preserve-numeric-ids");
        const Output output = run("spirv-as", arguments, text);
        if (output.file)
            return {wordsOf(*output.file)};
        Assembled result{{}, output.printed, 1, 1};
        llvm::SmallVector<StringRef, 4> parts;
        if (llvm::Regex("error: ([0-9]+): ([0-9]+): (.*)").match(output.printed, &parts) &&
            llvm::to_integer(parts[1], result.line) && llvm::to_integer(parts[2], result.column))
            result.error = parts[3].rtrim();
        return result;
    }

    [[nodiscard]] Result<std::string> disassemble(const Words &words, Layout layout) const override {
        Output output =
            run("spirv-dis", layout == Layout::Bare ? Arguments{"--no-header", "--no-indent"} : Arguments(),
                bytesOf(words));
        if (!output.file)
            return Failure{plainMessage(output.printed)};
        return std::move(*output.file);
    }

    [[nodiscard]] std::optional<std::string> validate(const Words &words,
                                                      const ValidationRules &rules) const override {
        Arguments command = {folder_ / "spirv-val", "-"};
        if (!rules.environment.empty() && hasEnvironment(rules.environment))
            llvm::append_values(command, "--target-env", rules.environment);
        for (const std::string &name : rules.relaxations)
            command.push_back("--" + name);
        const Result<ToolOutput> output = runTool(command, bytesOf(words));
        if (output && output->succeeded)
            return std::nullopt;
        return output ? plainMessage(output->printed) : output.failure().message;
    }

    /// The help lists the passes of each preset, on lines that start with tabs.
    [[nodiscard]] std::vector<SpirvFlag> passesOfPreset(const SpirvFlag &preset) const override {
        std::vector<SpirvFlag> passes;
        const StringRef entry = StringRef(help()).split("\n  " + argumentFor(preset) + '\n').second;
        for (const StringRef line : llvm::split(entry.split("\n  -").first, '\n')) {
            StringRef name = line.trim();
            name.consume_back("-pass");
            // A pass that has no flag cannot be run on its own.
            if (const SpirvFlag flag = flagFrom("--" + name.str());
                line.starts_with("\t") && !flagError(flag))
                passes.push_back(flag);
        }
        return passes;
    }

    [[nodiscard]] std::optional<std::string> flagError(const SpirvFlag &flag) const override {
        // These would change what the program reads or prints.
        if (llvm::is_contained<std::initializer_list<StringRef>>(
                {"", "help", "version", "print-all", "time-report"}, flag.name))
            return unknownFlag;
        const std::string argument = argumentFor(flag);
        if (flag.value.empty() && !isOption(flag) && StringRef(help()).contains("\n  " + argument + '\n'))
            return std::nullopt;
        const auto [known, isNew] = flagErrors_.try_emplace(argument);
        if (isNew)
            if (const Output output =
                    run("spirv-opt", {"--skip-validation", argument}, bytesOf(emptyModule()));
                !output.file)
                known->second = plainMessage(output.printed);
        return known->second;
    }

    [[nodiscard]] Optimised optimise(const Words &words, const std::vector<SpirvFlag> &flags,
                                     const PassObserver &observer) const override {
        Arguments arguments = {"--skip-validation"};
        if (observer)
            llvm::append_values(arguments, "--print-all", "--time-report");
        for (const SpirvFlag &flag : flags)
            if (flag.name != "validate-after-all")
                arguments.push_back(argumentFor(flag));
        Output output = run("spirv-opt", arguments, bytesOf(words));
        if (observer) {
            Replayed replayed = replayDumps(output.printed, words, observer);
            if (replayed.failure)
                return {{}, replayed.failure->message};
            output.printed = std::move(replayed.lastMessages);
        }
        return {output.file ? std::optional(wordsOf(*output.file)) : std::nullopt,
                plainMessage(output.printed)};
    }

    /// Returns an empty string if spirv-opt does not run.
    [[nodiscard]] const std::string &version() const { return version_; }

private:
    struct Output {
        std::optional<std::string> file; ///< Nothing if the program failed.
        std::string printed;
    };

    [[nodiscard]] Output run(const char *program, const Arguments &arguments,
                             const std::string &input) const {
        const MemoryFile file;
        Arguments command = {folder_ / program};
        llvm::append_range(command, arguments);
        llvm::append_values(command, "-", "-o", file.path());
        Result<ToolOutput> output = runTool(command, input);
        if (!output)
            return {{}, output.failure().message};
        return {output->succeeded ? std::optional(file.content()) : std::nullopt, std::move(output->printed)};
    }

    [[nodiscard]] const std::string &help() const {
        if (help_.empty())
            help_ = run("spirv-opt", {"--help"}, "").printed;
        return help_;
    }

    fs::path folder_;
    std::string version_;
    mutable std::string help_;
    mutable std::map<std::string, std::optional<std::string>> flagErrors_;
};

Result<std::unique_ptr<InstalledTools>> open(const fs::path &given) {
    const fs::path folder = spirvToolsFolder(given);
    for (const char *program : {"spirv-opt", "spirv-val", "spirv-dis", "spirv-as"})
        if (!llvm::sys::fs::can_execute((folder / program).string()))
            return Failure{"cannot use the SPIRV-Tools in " + folder.string() + ": it has no " + program};
    auto installed = std::make_unique<InstalledTools>(folder);
    if (installed->version().empty())
        return Failure{"cannot use the SPIRV-Tools in " + folder.string() + ": `spirv-opt --version` fails"};
    return installed;
}

} // namespace

Result<std::unique_ptr<const Tools>> toolsIn(const std::string &folder) {
    Result<std::unique_ptr<InstalledTools>> installed = open(folder);
    if (!installed)
        return installed.failure();
    return std::unique_ptr<const Tools>(std::move(*installed));
}

std::unique_ptr<const Tools> findNewerTools() {
    std::unique_ptr<InstalledTools> newest;
    std::string version = versionIn(linkedTools().description());
    for (const char *variable : {"VULKAN_SDK", "CONDA_PREFIX", "PATH"})
        for (const StringRef folder : llvm::split(getenv(variable), ':')) {
            // A relative folder could hold programs that came with the input.
            if (!folder.starts_with("/"))
                continue;
            if (Result<std::unique_ptr<InstalledTools>> found = open(folder.str());
                found && StringRef((*found)->version()).compare_numeric(version) > 0) {
                newest = std::move(*found);
                version = newest->version();
            }
        }
    return newest;
}

} // namespace irscope::spirv
