#include "worker/common/tool.h"

#include "base/write.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>

#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscope {
namespace {

/// Looks for the messages of LLVM, the C++ runtime, the dynamic loader and posix_spawn. Text from the source
/// must not match: a quoted line is indented, and a diagnostic has a position such as ":3:".
bool ranOutOfMemory(const std::string &messages) {
    const llvm::Regex position(":[0-9]+:");
    const llvm::Regex sign(
        "^(LLVM ERROR: out of memory|terminate called .*bad_alloc|out of memory|"
        "[^ ].*([Cc]annot allocate (memory|TLS)|failed to map segment|cannot map zero-fill))");
    return llvm::any_of(llvm::split(messages, '\n'),
                        [&](llvm::StringRef line) { return sign.match(line) && !position.match(line); });
}

/// Runs in the child. Returns the cause if the program cannot be started.
std::string execute(const ProcessCall &call, int input) {
    if (!call.directory.empty() && chdir(call.directory.c_str()) != 0)
        return "cannot run in the folder " + call.directory + ": " + std::strerror(errno);
    dup2(input, STDIN_FILENO);
    dup2(call.output, STDOUT_FILENO);
    dup2(call.errors, STDERR_FILENO);
    for (const std::string &entry : call.environment)
        putenv(const_cast<char *>(entry.c_str()));
    if (call.inChild)
        call.inChild();
    std::vector<char *> arguments;
    arguments.reserve(call.command.size() + 1);
    for (const std::string &word : call.command)
        arguments.push_back(const_cast<char *>(word.c_str()));
    arguments.push_back(nullptr);
    execvp(arguments.front(), arguments.data());
    return errno == ENOENT ? "is not installed, or not on the PATH"
                           : std::string("cannot be started: ") + std::strerror(errno);
}

} // namespace

MemoryFile::MemoryFile() : file_(memfd_create("irscope", 0)) {}

std::string MemoryFile::content() const {
    std::string bytes(std::max<off_t>(lseek(number(), 0, SEEK_END), 0), '\0');
    bytes.resize(std::max<ssize_t>(pread(number(), bytes.data(), bytes.size(), 0), 0));
    return bytes;
}

Process::Process(const ProcessCall &call) : program_(call.command.front()) {
    const MemoryFile input;
    if (writeAll(input.number(), call.input) && lseek(input.number(), 0, SEEK_SET) == 0)
        child_ = fork();
    if (child_ == 0)
        _exit(writeAll(startError_.number(), execute(call, input.number())) ? 1 : 2);
    if (child_ < 0)
        std::ignore =
            writeAll(startError_.number(), std::string("cannot be started: ") + std::strerror(errno));
}

Result<int> Process::wait() {
    int status = 0;
    if (const pid_t child = std::exchange(child_, -1); child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (const std::string cause = startError_.content(); !cause.empty()) {
        exitIfToolRanOutOfMemory(cause);
        return Failure{program_ + ' ' + cause};
    }
    return status;
}

void Process::kill() {
    if (child_ > 0)
        ::kill(child_, SIGKILL);
    std::ignore = wait();
}

Result<int> runProcess(const ProcessCall &call) {
    return Process(call).wait();
}

std::string crashMessage(const std::string &program, int status) {
    const char *name = sigabbrev_np(WTERMSIG(status)); // A real-time signal has no name.
    return program + " crashed (SIG" + (name ? name : std::to_string(WTERMSIG(status))) + ')';
}

void exitIfToolRanOutOfMemory(const std::string &messages) {
    if (ranOutOfMemory(messages))
        llvm::report_bad_alloc_error("a compiler ran out of memory");
}

std::string firstInstalled(const std::vector<std::string> &names) {
    for (const std::string &name : names)
        if (const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name);
            path && llvm::sys::fs::can_execute(*path))
            return name;
    return names.front();
}

Result<ToolOutput> runTool(std::vector<std::string> command, std::string_view input) {
    const MemoryFile printed;
    const std::string program = command.front();
    const Result<int> status = runProcess({.command = std::move(command),
                                           .input = input,
                                           .output = printed.number(),
                                           .errors = printed.number()});
    if (!status)
        return status.failure();
    ToolOutput output{*status == 0, printed.content()};
    if (!output.succeeded)
        exitIfToolRanOutOfMemory(output.printed);
    if (WIFSIGNALED(*status))
        output.printed += '\n' + crashMessage(program, *status);
    return output;
}

} // namespace irscope
