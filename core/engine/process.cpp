#include "engine/process.h"

#include <csignal>
#include <sys/prctl.h>
#include <sys/resource.h>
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

void limitMemory(std::uint64_t bytes) {
    const rlimit limit{bytes, bytes};
    if (bytes != 0)
        setrlimit(RLIMIT_DATA, &limit);
}

} // namespace irscope
