/// A fast, non-cryptographic 64-bit hash of integers, pointers and strings, used to detect changes.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace irscope {

class Hash {
public:
    Hash &add(std::uint64_t word) {
        // Multiplying by an odd number and the xor-shift are both reversible, so no state is lost.
        state_ = (state_ ^ word) * 0x9e3779b97f4a7c15;
        state_ ^= state_ >> 32;
        return *this;
    }
    Hash &add(const void *address) { return add(reinterpret_cast<std::uintptr_t>(address)); }
    Hash &add(std::string_view text) {
        add(text.size());
        std::uint64_t word = 0;
        for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
            std::memcpy(&word, text.data(), sizeof word);
            add(word);
        }
        word = 0;
        for (const unsigned char c : text)
            word = word << 8 | c;
        return add(word);
    }

    [[nodiscard]] std::uint64_t value() const { return state_; }

private:
    std::uint64_t state_ = 1;
};

} // namespace irscope
