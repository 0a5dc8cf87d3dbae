#include "worker/common/checkpoint_forker.h"

#include "base/encoding.h"
#include "worker/common/process.h"
#include "worker/common/writable_memory.h"

#include <csignal>
#include <filesystem>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscope {
namespace {

/// After each fork the run copies every page that it writes to, so checkpoints get rarer as it goes on.
constexpr int checkpointsPerRunSoFar = 8;

/// Returns true if forking is safe. A forked child would lack the threads that a plugin has started.
bool hasOneThread() {
    std::error_code error;
    return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task", error)) == 1;
}

/// Waits for the run and sends its exit status. Kills the run if the other end closes the socket.
void supervise(pid_t run, const Descriptor &statusSocket) {
    // SIGCHLD is blocked except inside ppoll, so it cannot arrive between the check and the wait.
    sigset_t childSignal{};
    sigset_t oldMask{};
    sigemptyset(&childSignal);
    sigaddset(&childSignal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &childSignal, &oldMask);
    const auto oldHandler = std::signal(SIGCHLD, [](int) {});
    sigset_t maskInPoll = oldMask;
    sigdelset(&maskInPoll, SIGCHLD);
    int status = 0;
    for (pollfd hangUp{statusSocket.number(), POLLIN}; waitpid(run, &status, WNOHANG) == 0;)
        if (ppoll(&hangUp, 1, nullptr, &maskInPoll) > 0) {
            kill(-run, SIGKILL);
            hangUp.fd = -1;
        }
    std::signal(SIGCHLD, oldHandler);
    sigprocmask(SIG_SETMASK, &oldMask, nullptr);
    sendMessage(statusSocket, encoding::encode(status));
}

} // namespace

CheckpointForker::CheckpointForker(Channel &channel, std::chrono::milliseconds spacing)
    : channel_(channel), spacing_(spacing) {}

std::optional<ResumeRequest> CheckpointForker::forkIfDue() {
    const Clock::duration elapsed = Clock::now() - start_;
    if (elapsed < due_)
        return std::nullopt;
    due_ = elapsed + std::max(spacing_, elapsed / checkpointsPerRunSoFar);
    std::erase_if(children_, [](pid_t child) { return waitpid(child, nullptr, WNOHANG) != 0; });

    const std::uint64_t bytes = writableMemorySize();
    if (bytes > checkpointBudget)
        return std::nullopt;
    auto [ours, theirs] = makeSocketPair();
    channel_.flush();
    const pid_t child = ours && hasOneThread() ? fork() : -1;
    if (child == 0) {
        theirs = Descriptor();
        ResumeRequest resumeRequest = waitForResume(ours);
        start_ = Clock::now() - elapsed;
        return resumeRequest;
    }
    if (child < 0)
        return std::nullopt;
    setpgid(child, child); // The checkpoint must outlive this run, which is killed as a group.
    children_.push_back(child);
    const auto milliseconds = static_cast<std::uint32_t>(elapsed / std::chrono::milliseconds(1));
    if (sendMessage(socket_, "+", {theirs.number()}))
        channel_.send(record::Checkpoint{milliseconds, bytes});
    return std::nullopt;
}

ResumeRequest CheckpointForker::waitForResume(const Descriptor &socket) {
    channel_.disconnect();
    socket_ = Descriptor();
    children_.clear();
    // Without this, each checkpoint soon holds a whole copy, since the run writes to most of its pages.
    moveWritableMemoryToDisk();
    // This process ends only when the other end of the socket is closed, as happens when its owner exits.
    while (std::optional<Message> message = receiveMessage(socket, Wait::Yes)) {
        std::vector<Descriptor> &given = message->descriptors;
        const pid_t run = given.size() == ResumeRequest::DescriptorCount ? fork() : -1;
        if (run == 0) {
            tieToParent();
            channel_.reconnect(given[ResumeRequest::Records].number(), given[ResumeRequest::Output].number());
            socket_ = std::move(given[ResumeRequest::Checkpoints]);
            return encoding::decode<ResumeRequest>(message->bytes);
        }
        if (run < 0)
            continue;
        setpgid(run, run);
        const Descriptor statusSocket = std::move(given[ResumeRequest::StatusSocket]);
        given.clear();
        supervise(run, statusSocket);
    }
    _exit(0);
}

} // namespace irscope
