#include "worker/common/process.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscope {

void tieToParent() {
    setpgid(0, 0);
    // LLVM's crash reporting takes over SIGTERM and its kin, so this uses a signal that LLVM leaves alone.
    std::signal(SIGRTMIN, [](int) { kill(0, SIGKILL); }); // NOLINT(bugprone-signal-handler): kill is safe
    prctl(PR_SET_PDEATHSIG, SIGRTMIN);
    // A crashing pass is an everyday event here, and its stack trace is kept with the step.
    const rlimit noCore{0, 0};
    setrlimit(RLIMIT_CORE, &noCore);
}

std::optional<std::string> inCopyOfProcess(const std::function<std::string()> &work) {
    constexpr int delivered = 77; // A run that ends with a failure exits with 0.
    std::array<int, 2> ends{};
    const pid_t copy = pipe(ends.data()) == 0 ? fork() : -1;
    if (copy < 0)
        return std::nullopt;
    if (copy == 0) {
        const std::string result = work();
        std::FILE *out = fdopen(ends[1], "w");
        const bool written = out && std::fwrite(result.data(), 1, result.size(), out) == result.size() &&
                             std::fclose(out) == 0;
        _exit(written ? delivered : 1);
    }
    close(ends[1]);
    std::string result;
    for (std::array<char, 1 << 16> chunk{};;) {
        const ssize_t count = read(ends[0], chunk.data(), chunk.size());
        if (count > 0)
            result.append(chunk.data(), count);
        else if (count == 0 || errno != EINTR)
            break;
    }
    close(ends[0]);
    int status = 0;
    while (waitpid(copy, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status)) {
        std::signal(WTERMSIG(status), SIG_DFL);
        std::raise(WTERMSIG(status));
    }
    if (WEXITSTATUS(status) != delivered)
        _exit(WEXITSTATUS(status));
    return result;
}

} // namespace irscope
