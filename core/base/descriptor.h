/// File descriptors that close themselves, and messages that carry them from one process to another.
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

/// The two ends of a socket for messages. Both are invalid if there is none to be had.
[[nodiscard]] std::pair<Descriptor, Descriptor> makeSocketPair();

struct Message {
    std::string bytes;
    std::vector<Descriptor> descriptors;
};

/// Never waits. False if the other end has gone, or the message is too long. `bytes` must not be empty.
bool sendMessage(const Descriptor &line, std::string bytes, const std::vector<int> &descriptors = {});

enum class Wait : bool { No, Yes };

/// Nothing if the other end has gone.
[[nodiscard]] std::optional<Message> receiveMessage(const Descriptor &line, Wait wait);

} // namespace irscope
