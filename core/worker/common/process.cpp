#include "worker/common/process.h"

#include "base/write.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscope {

void tieToParent() {
    setpgid(0, 0);
    // LLVM's crash reporting takes over SIGTERM and similar signals, so this uses one that LLVM does not.
    std::signal(SIGRTMIN, [](int) { kill(0, SIGKILL); }); // NOLINT(bugprone-signal-handler): kill is safe
    prctl(PR_SET_PDEATHSIG, SIGRTMIN);
    // No core files are written: passes often crash here, and the step keeps the stack trace.
    const rlimit noCore{0, 0};
    setrlimit(RLIMIT_CORE, &noCore);
}

void exitLike(int status) {
    if (WIFSIGNALED(status)) {
        std::signal(WTERMSIG(status), SIG_DFL);
        std::raise(WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
}

namespace {

std::optional<std::string> runForked(const std::function<std::string()> &work, bool sharesFailure) {
    constexpr int delivered = 77; // A run that ends with a failure exits with 0.
    std::array<int, 2> ends{};
    const pid_t copy = pipe(ends.data()) == 0 ? fork() : -1;
    if (copy < 0)
        return std::nullopt;
    if (copy == 0)
        _exit(writeAll(ends[1], work()) ? delivered : 1);
    close(ends[1]);
    std::string result;
    std::array<char, 1 << 16> chunk{};
    for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(ends[0], chunk.data(), chunk.size()))) > 0;)
        result.append(chunk.data(), count);
    close(ends[0]);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(copy, &status, 0));
    if (!WIFSIGNALED(status) && WEXITSTATUS(status) == delivered)
        return result;
    if (sharesFailure)
        exitLike(status);
    return std::nullopt;
}

} // namespace

std::optional<std::string> inCopyOfProcess(const std::function<std::string()> &work) {
    return runForked(work, true);
}

std::optional<std::string> tryInCopyOfProcess(const std::function<std::string()> &work) {
    return runForked(work, false);
}

} // namespace irscope
