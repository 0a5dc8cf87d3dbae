/// The command-line options that the window and irscope-cli share.
#pragma once

#include "document/document.h"

#include <set>

namespace CLI {
class App;
}

namespace irscope {

struct SavedDocument;

struct RunOptions {
    std::string file;
    std::vector<std::string> command; ///< The words after "--". They are the input if there is no `file`.
    std::optional<std::string> passes;
    std::string compileCommands;
    std::vector<std::uint32_t> skipped;
    std::vector<std::string> edits;   ///< The --edit arguments, each as N=FILE.
    std::vector<std::string> shaders; ///< The --shader arguments.
    Settings settings;
    PendingOptions pendingOptions;
    Limits limits;

    std::optional<std::uint32_t> step;
    std::optional<std::string> function;

    bool trust = false;
    bool opensRemarks = false;  ///< True if `file` is a folder whose files of remarks are to be opened.
    bool comparesFiles = false; ///< True for each of two files that are opened to be compared.
    /// The options on the command line, such as "--target". These override a document even with a default.
    std::set<std::string> givenOptions;
};

constexpr const char *inputHelp =
    "LLVM IR (.ll, .bc), machine IR (.mir), MLIR (.mlir), a log, remarks (.opt.yaml), C, C++, Rust, OpenCL "
    "C, CUDA or HIP "
    "(.c, .cpp, .rs, .cl, .cu, .hip), SPIR-V (.spv, .spvasm), a shader (.comp, .frag, ..., .hlsl, .slang), "
    "a document (.irscope), or a project (compile_commands.json, or a folder from capture); - for standard "
    "input. In its place, a compiler's command can come last, after --";

/// Adds all the shared options to `app`, except the positional FILE.
void addRunOptions(CLI::App &app, RunOptions &options);

/// Parses the arguments. Returns an exit status if the program must end, after printing help or an error. A
/// command after "--" goes to `options.command`, and takes the place of the positional FILE.
[[nodiscard]] std::optional<int> parseArguments(CLI::App &app, int argc, char **argv, RunOptions &options);

/// Returns the function by which a module is chosen; empty for none.
[[nodiscard]] std::string wantedFunction(const RunOptions &options);

/// Opens the file, project or command in the document, and appends problems that are not fatal to `warnings`.
/// `rest` receives what a .irscope file holds beside its run: title, notes, selection and baseline.
/// `progress` is told how far the search for a function in a project has come.
[[nodiscard]] std::optional<Failure> openFile(Document &document, const RunOptions &options,
                                              std::vector<std::string> &warnings,
                                              SavedDocument *rest = nullptr,
                                              const std::function<void(const QString &)> &progress = {});

/// Returns the initial settings for an input: the options, with defaults for the input's language.
[[nodiscard]] Settings settingsFor(const Input &input, const RunOptions &options);

} // namespace irscope
