/// Finds the program of a compiler's command, and the files that the command reads and writes.
#pragma once

#include "protocol/settings.h"

#include <optional>

namespace irscope {

/// Returns the absolute path of a file that a command names in `directory`, which is absolute.
[[nodiscard]] std::string pathIn(const std::string &directory, const std::string &name);

/// Returns the absolute path of the program that runs in `directory` with `searchPath` as PATH; empty if
/// there is none. A link to ccache stands for the compiler of the link's name.
[[nodiscard]] std::string findProgram(const std::string &program, const std::string &directory,
                                      const std::string &searchPath);
/// Searches this program's own PATH.
[[nodiscard]] std::string findProgram(const std::string &program, const std::string &directory);

struct CommandFiles {
    struct Source {
        std::string name; ///< As written in the command.
        /// Format::Command for a language that irscope shows but does not open as a file, such as CUDA.
        Input::Format format;
    };

    std::vector<Source> sources;
    std::vector<std::string> otherInputs; ///< Objects, libraries and assembly.
    std::string output;
    bool links = true;     ///< False with -c or -S.
    bool makesCode = true; ///< False if the command only preprocesses, checks or prints.
};

/// `command` starts with the compiler, and has no response files.
[[nodiscard]] CommandFiles filesOfCommand(const std::vector<std::string> &command);

/// Returns the command that compiles only the source file at `path`, if `command` has other inputs too.
[[nodiscard]] std::vector<std::string> compilingOnly(const std::vector<std::string> &command,
                                                     const std::string &directory, const std::string &path);

/// Returns the value of the last "--name VALUE" or "--name=VALUE"; empty if there is none.
[[nodiscard]] std::string valueOfOption(const std::vector<std::string> &command, const std::string &name);

[[nodiscard]] bool isSameFile(const std::string &path, const std::string &other);

} // namespace irscope
