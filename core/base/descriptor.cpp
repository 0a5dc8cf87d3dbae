#include "base/descriptor.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <sys/socket.h>
#include <unistd.h>

namespace irscope {
namespace {

constexpr std::size_t maxDescriptors = 8;
constexpr std::size_t maxMessageBytes = std::size_t{1} << 16;

struct Envelope {
    explicit Envelope(std::string &bytes) : content{bytes.data(), bytes.size()} {}

    iovec content;
    alignas(cmsghdr) std::array<char, CMSG_SPACE(maxDescriptors * sizeof(int))> rights{};
    msghdr header{
        .msg_iov = &content, .msg_iovlen = 1, .msg_control = rights.data(), .msg_controllen = rights.size()};
};

} // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0)
        close(number_);
}

std::pair<Descriptor, Descriptor> makeSocketPair() {
    std::array<int, 2> ends{-1, -1};
    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data());
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

bool sendMessage(const Descriptor &endpoint, std::string bytes, const std::vector<int> &descriptors) {
    if (bytes.size() > maxMessageBytes || descriptors.size() > maxDescriptors)
        return false;
    Envelope envelope(bytes);
    const std::size_t size = descriptors.size() * sizeof(int);
    envelope.header.msg_controllen = size == 0 ? 0 : CMSG_SPACE(size);
    if (cmsghdr *rights = CMSG_FIRSTHDR(&envelope.header)) {
        rights->cmsg_len = CMSG_LEN(size);
        rights->cmsg_level = SOL_SOCKET;
        rights->cmsg_type = SCM_RIGHTS;
        std::memcpy(CMSG_DATA(rights), descriptors.data(), size);
    }
    return sendmsg(endpoint.number(), &envelope.header, MSG_NOSIGNAL | MSG_DONTWAIT) >= 0;
}

std::optional<Message> receiveMessage(const Descriptor &endpoint, Wait wait) {
    Message message{std::string(maxMessageBytes, '\0')};
    Envelope envelope(message.bytes);
    const int flags = MSG_CMSG_CLOEXEC | (wait == Wait::Yes ? 0 : MSG_DONTWAIT);
    const ssize_t count = TEMP_FAILURE_RETRY(recvmsg(endpoint.number(), &envelope.header, flags));
    if (count <= 0)
        return std::nullopt;
    message.bytes.resize(count);
    if (const cmsghdr *rights = CMSG_FIRSTHDR(&envelope.header))
        for (std::size_t at = 0; CMSG_LEN(at) < rights->cmsg_len; at += sizeof(int)) {
            int number = -1;
            std::memcpy(&number, CMSG_DATA(rights) + at, sizeof number);
            message.descriptors.emplace_back(number);
        }
    return message;
}

} // namespace irscope
