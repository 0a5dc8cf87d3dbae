/// An owning file descriptor, and Unix socket messages that pass descriptors between processes.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace irscope {

class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor &&other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor &operator=(Descriptor other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    explicit operator bool() const { return number_ >= 0; }
    [[nodiscard]] int number() const { return number_; }

private:
    int number_;
};

/// Returns the two ends of a Unix packet socket. Both are invalid if it cannot be created.
[[nodiscard]] std::pair<Descriptor, Descriptor> makeSocketPair();

struct Message {
    std::string bytes;
    std::vector<Descriptor> descriptors;
};

/// Never blocks. Returns false if the peer has closed or the socket has no room. `bytes` must not be empty.
bool sendMessage(const Descriptor &endpoint, std::string bytes, const std::vector<int> &descriptors = {});

enum class Wait : bool { No, Yes };

/// Returns the next message, or nullopt if the peer has closed or, with Wait::No, no message has arrived.
[[nodiscard]] std::optional<Message> receiveMessage(const Descriptor &endpoint, Wait wait);

} // namespace irscope
