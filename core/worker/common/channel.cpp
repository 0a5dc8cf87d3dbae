#include "worker/common/channel.h"

#include "protocol/resume_request.h"
#include "protocol/wire.h"
#include "worker/common/memory_limit.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <unistd.h>
#include <utility>

namespace irscope {
namespace {

constexpr std::size_t flushSize = std::size_t{1} << 16;
/// A step that prints more than this keeps only the start.
constexpr std::uint64_t outputLimit = std::uint64_t{16} << 20;

int keep(int descriptor) {
    return fcntl(descriptor, F_DUPFD_CLOEXEC, checkpointSocketNumber + 1);
}

/// Flushes at once, since the report of a lack of memory bypasses the buffer.
void sendHello(Channel &channel) {
    channel.send(record::Hello{protocolVersion});
    channel.flush();
}

} // namespace

Channel::Channel() : requests_(keep(STDIN_FILENO)), records_(keep(STDOUT_FILENO)) {
    reportOutOfMemoryTo(records_, exitStatus_);
    fcntl(checkpointSocketNumber, F_SETFD, FD_CLOEXEC);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    // Unbuffered, so that what a pass prints just before it crashes is kept.
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    sendHello(*this);
}

Channel::Channel(Position position)
    : requests_(-1), records_(position.records), outputRead_(position.outputRead),
      exitStatus_(finishedStatus) {
    reportOutOfMemoryTo(records_, exitStatus_);
    for (const int inherited : {records_, checkpointSocketNumber})
        fcntl(inherited, F_SETFD, FD_CLOEXEC);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
}

std::optional<Request> Channel::receive() {
    for (std::array<char, 1 << 16> chunk{};;) {
        std::string_view rest = received_;
        if (std::optional<Request> request = takeRequest(rest)) {
            received_ = std::string(rest);
            return request;
        }
        const ssize_t count = TEMP_FAILURE_RETRY(read(requests_, chunk.data(), chunk.size()));
        if (count <= 0)
            return std::nullopt;
        received_.append(chunk.data(), count);
    }
}

void Channel::send(const Record &record) {
    appendFrame(pending_, record);
    if (pending_.size() >= flushSize)
        flush();
}

void Channel::flush() {
    for (std::string_view rest = pending_; !rest.empty();) {
        const ssize_t count = write(records_, rest.data(), rest.size());
        if (count >= 0)
            rest.remove_prefix(count);
        else if (errno != EINTR)
            _exit(1);
    }
    pending_.clear();
}

void Channel::forwardOutput() {
    if (std::string text = takeOutput(); !text.empty())
        send(record::Output{std::move(text), outputRead_});
}

Channel::Position Channel::handOver() {
    forwardOutput();
    flush();
    return {records_, outputRead_};
}

std::string Channel::takeOutput() {
    const off_t end = lseek(STDERR_FILENO, 0, SEEK_CUR);
    if (end <= static_cast<off_t>(outputRead_))
        return {};
    const std::uint64_t written = end - outputRead_;
    std::string text(std::min(written, outputLimit), '\0');
    const ssize_t count = pread(STDERR_FILENO, text.data(), text.size(), static_cast<off_t>(outputRead_));
    text.resize(std::max<ssize_t>(count, 0));
    if (written > outputLimit)
        text += "\n[" + std::to_string(written - outputLimit) + " more bytes left out]\n";
    outputRead_ = end;
    return text;
}

void Channel::disconnect() {
    close(std::exchange(requests_, -1));
    close(std::exchange(records_, -1));
    dup2(STDIN_FILENO, STDOUT_FILENO);
    dup2(STDIN_FILENO, STDERR_FILENO);
}

void Channel::reconnect(int records, int output) {
    records_ = keep(records);
    reportOutOfMemoryTo(records_, exitStatus_);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    outputRead_ = 0;
    sendHello(*this);
}

void Channel::sendPhase(std::string activity, bool blamesInput) {
    forwardOutput();
    send(record::Phase{std::move(activity), blamesInput});
    flush();
}

void Channel::finish(const Record &last) {
    // A library that cannot map a file or start a process reports that in its own words.
    if (std::holds_alternative<Failure>(last))
        exitIfOutOfMemory();
    forwardOutput();
    send(last);
    flush();
    _exit(exitStatus_);
}

} // namespace irscope
