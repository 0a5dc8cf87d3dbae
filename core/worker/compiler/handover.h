/// What the worker and the recorder inside a compiler tell each other, through the files of a folder.
#pragma once

#include "worker/common/channel.h"

#include <filesystem>

namespace irscope {

/// The identifier of the one module into which lld merges its inputs for full LTO.
constexpr const char *fullLtoModule = "ld-temp.o";

/// A module that a compiler is about to optimise.
struct SeenModule {
    std::string identifier; ///< LLVM's identifier. In `Handover::wanted`, empty matches any module.
    bool isLto = false;     ///< True for a pipeline that runs at link time, or across rustc's units.
    std::vector<std::string> functions;
};

/// Where to find the files that a front end has read.
struct DependencyLog {
    std::string file; ///< One path on each line, or with the extension ".d" rules for make. Empty for none.
    std::string directory;
    std::vector<std::string> known;

    /// Sends the paths in the log and those in `known`. Does nothing if there is no log.
    void send(Channel &channel) const;
};

struct Handover {
    enum class Task : std::uint8_t {
        List,        ///< Note every module.
        ListAndExit, ///< Note the only module, and stop.
        FrontEnd,    ///< Write the wanted module as it is before its pipeline, and stop.
        Run,         ///< Run the request on the wanted module.
        Disable,     ///< Only leave out `disabledEverywhere`.
    };

    Task task = Task::Run;
    RunRequest request; ///< Its input has no bytes. `Input::compiled` replaces the compiler's module.
    Channel::Position position;
    SeenModule wanted;
    std::string name;            ///< The wanted module's name for the user; empty to derive it.
    bool generatesCode = true;   ///< False if this module ends as bitcode.
    bool outputIsObject = false; ///< True if the compiler writes just this module's object, to a known file.
    /// Passes to leave out of the other modules of the wanted module's phase and of later phases.
    std::vector<std::string> disabledEverywhere;
    DependencyLog dependencies;
    /// The host's pipeline as text, for a recorder that is only a pass plugin. It has "PRESET<O2>" for the
    /// passes at link time, and "PRESET<O2;default>" for clang's, or with "thin" or "full" for those before a
    /// link.
    std::string pipeline;
    bool isLinker = false;
    bool hasAddedNames = false; ///< See Job::addsNames.
};

class HandoverFolder {
public:
    /// The environment variable that names the folder. The shim knows it too.
    static constexpr const char *variable = "IRSCOPE_HANDOVER";

    /// How far the recorder has come. The shim sets `Loaded`.
    enum class Mark : std::uint8_t {
        Loaded,   ///< The compiler has an LLVM that the recorder fits.
        Started,  ///< The recorder has found the wanted module.
        Returned, ///< It has given control back to the compiler, between two steps.
    };

    explicit HandoverFolder(std::filesystem::path path) : path_(std::move(path)) {}

    /// Empties the folder, and writes the handover. Returns false if that fails.
    [[nodiscard]] bool start(const Handover &handover) const;
    [[nodiscard]] Handover handover() const;

    void set(Mark mark, bool isSet = true) const;
    [[nodiscard]] bool has(Mark mark) const;

    /// Several threads may call this at once.
    void add(const SeenModule &module) const;
    [[nodiscard]] std::vector<SeenModule> modules() const;

    /// The file in which the recorder passes a whole module back.
    [[nodiscard]] std::filesystem::path moduleFile() const { return path_ / "module"; }
    [[nodiscard]] const std::filesystem::path &path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// Returns true for a file that only the system's packages change.
[[nodiscard]] bool isOfSystem(const std::string &path);
/// Returns the failure for a file of the scratch folder that could not be written.
[[nodiscard]] Failure cannotWrite(const std::filesystem::path &scratchFile);
/// Returns false if the file could not be written in full.
[[nodiscard]] bool writeScratchFile(const std::filesystem::path &path, std::string_view bytes);
[[nodiscard]] std::optional<std::string> readScratchFile(const std::filesystem::path &path);

} // namespace irscope
