/// The command-line options that the window and irscope-cli share.
#pragma once

#include "document/document.h"

#include <set>

namespace CLI {
class App;
}

namespace irscope {

struct Saved;

struct RunOptions {
    std::string file;
    std::optional<std::string> passes;
    std::string compileCommands;
    std::vector<std::uint32_t> skipped;
    std::vector<std::string> edits; ///< Each as N=FILE.
    int codegenLevel = 2;
    Settings settings;
    PendingOptions pendingOptions;
    Limits limits;

    std::optional<std::uint32_t> step;
    std::optional<std::string> function;

    bool trust = false;
    /// The options that were given, such as "--target". Only so does a default value override a document's.
    std::set<std::string> givenOptions;
};

constexpr const char *inputHelp =
    "LLVM IR (.ll, .bc), C, C++ or OpenCL C (.c, .cpp, .cl), SPIR-V (.spv, "
    ".spvasm) or GLSL (.comp, .frag, ...), or a document (.irscope); - for standard input";

/// All but FILE.
void addRunOptions(CLI::App &app, RunOptions &options);

/// Parses the arguments. If the program is to end now, with help or a complaint printed, gives its exit
/// status.
[[nodiscard]] std::optional<int> parseArguments(CLI::App &app, int argc, char **argv);

/// Opens `options.file` in the document. Warnings are about things that went wrong but need not stop it.
/// `rest` gets what a .irscope file holds beside its run: title, notes, selection and baseline.
[[nodiscard]] std::optional<Failure> openFile(Document &document, const RunOptions &options,
                                              std::vector<std::string> &warnings, Saved *rest = nullptr);

/// The settings that an input starts with when no others are given.
[[nodiscard]] Settings settingsFor(const Input &input, const RunOptions &options);

} // namespace irscope
