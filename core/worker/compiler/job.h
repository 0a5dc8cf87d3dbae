/// The programs that a compiler's command runs, rewritten so that they write only to a scratch folder.
#pragma once

#include "base/result.h"
#include "protocol/request.h"

#include <filesystem>

namespace irscope {

using Words = std::vector<std::string>;

struct Job {
    enum class Kind : std::uint8_t {
        Cc1, ///< clang's front end, in a job that runs LLVM's pipeline.
        Rustc,
        Lld,
        Opt,
        Other, ///< Nothing to record: a preprocessor, an assembler, another linker.
    };

    Kind kind = Kind::Other;
    Words words;
    std::filesystem::path output; ///< For rustc, the folder of its outputs.
    std::string name;             ///< For Cc1 and Opt, the name of its module.
    bool hasOneModule = true;
    bool generatesCode = true;
    bool outputIsObject = false;
    bool isFinishedByNext = false; ///< True if the next job turns the output into that object.
    bool addsLocations = false;    ///< True if it has been made to track debug locations.
    bool addsNames = false;        ///< True if rustc has been made to keep the names of values.
    Words inputs;                  ///< The files that it reads, as far as its command tells.
};

/// The jobs of one command, in the order in which they run.
struct Plan {
    std::vector<Job> jobs;
    std::filesystem::path dependencyLog; ///< See DependencyLog.
    std::string standardInput;
    Words warnings;
    Words droppedFlags;                           ///< The flags of gcc that clang lacks.
    std::optional<record::DriverJobs> driverJobs; ///< Set if clang's driver was started.
};

struct PlanOptions {
    const RunRequest &request;
    std::filesystem::path scratch; ///< An empty folder.
    /// True if the module is known already. Each source is then replaced by an empty one.
    bool hasEmptySources = false;
    bool addsLocations = false;
    Words llvmOptions; ///< The LLVM options that the settings have added to the command.

    /// Returns true if values keep their names. Machine code is made just as the command would make it.
    [[nodiscard]] bool keepsNames() const {
        return !isMachineCode(request.exportFormat) || !request.settings.edits.empty();
    }
    /// Returns the text to compile in place of the source file, if its own must not be read.
    [[nodiscard]] std::optional<std::string> sourceText() const;
};

[[nodiscard]] Result<Plan> planClang(Words command, const PlanOptions &options);
[[nodiscard]] Result<Plan> planRustc(const Words &command, const PlanOptions &options);
[[nodiscard]] Result<Plan> planOpt(const Words &command, const PlanOptions &options);
[[nodiscard]] Job planLld(const Words &command, const PlanOptions &options);

/// Gives a Cc1 job the action "-emit-llvm", "-S" or "-emit-obj". Its text then has names and comments.
void setAction(Job &cc1, const char *action);
/// Makes a Cc1 job write its module, before any pass, to its output as text.
void stopBeforePasses(Job &cc1);
// These return the text for `Handover::pipeline`.
[[nodiscard]] std::string pipelineOfCc1(const Job &cc1);
[[nodiscard]] std::string pipelineOfLld(const Job &lld);
[[nodiscard]] std::string pipelineOfOpt(const Job &opt);
/// Returns the file that a finished job has made; for rustc, the one that it is most likely run for.
[[nodiscard]] std::filesystem::path outputFileOf(const Job &job);

/// Replaces each "@FILE" by the words in that file, which for rustc has one on each line.
[[nodiscard]] Result<Words> expandResponseFiles(const Words &command, const std::string &directory,
                                                bool isRustc);
/// Returns the folder that holds bin, lib and share.
[[nodiscard]] std::filesystem::path installationPrefix();

} // namespace irscope
