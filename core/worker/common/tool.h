/// Runs a compiler or another tool as a child of the worker.
#pragma once

#include "base/descriptor.h"
#include "base/result.h"

#include <functional>
#include <string>
#include <vector>

namespace irscope {

/// A file with a path for a child to open but no name on disk, so that a killed worker leaves nothing behind.
class MemoryFile {
public:
    MemoryFile();
    [[nodiscard]] int number() const { return file_.number(); }
    [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(number()); }
    [[nodiscard]] std::string content() const;

private:
    Descriptor file_;
};

struct ProcessCall {
    std::vector<std::string> command;     ///< A program without a slash is looked for on the PATH.
    std::string directory;                ///< Empty for the worker's own.
    std::vector<std::string> environment; ///< NAME=VALUE entries to add to the worker's.
    std::string_view input;
    int output = 1; ///< The descriptor for standard output.
    int errors = 2;
    std::function<void()> inChild; ///< Called just before the program starts.
};

/// A program that has been started, and runs beside the worker.
class Process {
public:
    explicit Process(const ProcessCall &call);
    /// Waits for the program, and returns its `waitpid` status. A failure says why it could not be started.
    [[nodiscard]] Result<int> wait();
    /// Ends the program at once.
    void kill();

private:
    std::string program_;
    MemoryFile startError_;
    int child_ = -1;
};

/// Runs the program, and returns its `waitpid` status. The failure says why it could not be started.
[[nodiscard]] Result<int> runProcess(const ProcessCall &call);

/// Returns a text such as "clang crashed (SIGSEGV)". `status` is from `waitpid`, and must be for a signal.
[[nodiscard]] std::string crashMessage(const std::string &program, int status);

/// Ends the run with the failure for a lack of memory if a failed program's messages report one.
void exitIfToolRanOutOfMemory(const std::string &messages);

/// Returns the first of `names` that is installed, or else the first.
[[nodiscard]] std::string firstInstalled(const std::vector<std::string> &names);

struct ToolOutput {
    bool succeeded = false;
    std::string printed; ///< Standard output and standard error, and last the signal that ended it, if any.
};

/// Runs a program to its end. The failure says why it could not be started.
[[nodiscard]] Result<ToolOutput> runTool(std::vector<std::string> command, std::string_view input = {});

} // namespace irscope
