#include "engine/checkpoints.h"

#include "engine/process.h"
#include "model/encoding.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscope {
namespace {

/// After each fork the run copies every page that it writes to. So the longer it has gone on, the rarer they
/// get.
constexpr int checkpointsPerRunSoFar = 8;

/// A copy would lack the threads that a plugin has started.
bool hasOneThread() {
    std::error_code error;
    return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task", error)) == 1;
}

/// Waits for the run to end, or ends it when its owner hangs up.
void supervise(pid_t run, const Descriptor &verdict) {
    const Descriptor end(static_cast<int>(syscall(SYS_pidfd_open, run, 0)));
    std::array<pollfd, 2> events{{{end.number(), POLLIN}, {verdict.number(), POLLIN}}};
    if (end)
        TEMP_FAILURE_RETRY(poll(events.data(), events.size(), -1));
    if (events[1].revents != 0)
        kill(-run, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(run, &status, 0));
    sendMessage(verdict, encoding::encode(status));
}

} // namespace

Checkpoints::Checkpoints(Channel &channel, std::chrono::milliseconds spacing)
    : channel_(channel), spacing_(spacing) {}

std::optional<Resumption> Checkpoints::leaveIfDue() {
    const Clock::duration elapsed = Clock::now() - start_;
    if (elapsed < due_)
        return std::nullopt;
    due_ = elapsed + std::max(spacing_, elapsed / checkpointsPerRunSoFar);
    std::erase_if(copies_, [](pid_t copy) { return waitpid(copy, nullptr, WNOHANG) != 0; });

    auto [ours, theirs] = messageLine();
    channel_.flush();
    const pid_t copy = ours && hasOneThread() ? fork() : -1;
    if (copy == 0) {
        theirs = Descriptor();
        Resumption resumption = awaitResumption(ours);
        start_ = Clock::now() - elapsed;
        return resumption;
    }
    if (copy < 0)
        return std::nullopt;
    setpgid(copy, copy); // It is to outlive this run, which is killed as a group.
    copies_.push_back(copy);
    if (sendMessage(handOver_, "+", {theirs.number()}))
        channel_.send(record::Checkpoint{static_cast<std::uint32_t>(
            std::chrono::duration_cast<std::chrono::milliseconds>(elapsed).count())});
    return std::nullopt;
}

Resumption Checkpoints::awaitResumption(const Descriptor &line) {
    channel_.disconnect();
    handOver_ = Descriptor();
    copies_.clear();
    // Nothing else ends this process than that the line's other end is closed, as it is when its owner goes.
    while (std::optional<Message> order = receiveMessage(line, Wait::Yes)) {
        std::vector<Descriptor> &given = order->descriptors;
        const pid_t run = given.size() == Resumption::DescriptorCount ? fork() : -1;
        if (run == 0) {
            tieToParent();
            channel_.reconnect(given[Resumption::Records].number(), given[Resumption::Output].number());
            handOver_ = std::move(given[Resumption::Checkpoints]);
            return encoding::decode<Resumption>(order->bytes);
        }
        if (run < 0)
            continue;
        setpgid(run, run);
        const Descriptor verdict = std::move(given[Resumption::Verdict]);
        given.clear();
        supervise(run, verdict);
    }
    _exit(0);
}

} // namespace irscope
