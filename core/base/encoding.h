/// Binary serialization of plain structs: the fields in order, with a length before each sequence.
#pragma once

#include "base/fields.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace irscope::encoding {

using Length = std::uint32_t;

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <class T>
concept Sequence = requires(T sequence) { sequence.resize(0); };

struct Writer {
    std::string &bytes;

    void operator()(const auto &...values) { (write(values), ...); }

    template <class T>
    void write(const T &value) {
        if constexpr (Scalar<T>) {
            bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
        } else if constexpr (Sequence<T>) {
            write(static_cast<Length>(value.size()));
            if constexpr (Scalar<typename T::value_type>)
                bytes.append(reinterpret_cast<const char *>(value.data()), value.size() * sizeof(value[0]));
            else
                for (const auto &element : value)
                    write(element);
        } else {
            visitFields(value, *this);
        }
    }
};

/// Throws std::runtime_error with the message if the condition is false.
inline void require(bool condition, const char *message) {
    if (!condition) [[unlikely]]
        throw std::runtime_error(message);
}

/// GCC and Clang print a value that has no enumerator as a cast, such as "(RunReason)9".
template <auto value>
consteval bool isEnumerator() {
    return std::string_view(__PRETTY_FUNCTION__).find("value = (") == std::string_view::npos;
}

/// Bit N is set if N is an enumerator. The compiler finds them, so a new one needs no change here.
template <class Enum>
constexpr std::uint64_t enumerators =
    []<std::uint8_t... values>(std::integer_sequence<std::uint8_t, values...>) {
        return ((std::uint64_t{isEnumerator<Enum{values}>()} << values) | ...);
    }(std::make_integer_sequence<std::uint8_t, 64>());

/// Deserializes values. Throws std::runtime_error for bytes that Writer cannot have produced.
struct Reader {
    /// Far more than the deepest pipeline, and far less than overflows the stack.
    static constexpr int deepestNesting = 1000;

    std::string_view bytes;
    int depth = 0;

    void operator()(auto &...values) { (read(values), ...); }

    void copy(void *to, std::size_t size) {
        require(size <= bytes.size(), "a record is cut short");
        if (size != 0)
            std::memcpy(to, bytes.data(), size);
        bytes.remove_prefix(size);
    }

    void requireEnd() const { require(bytes.empty(), "a record is too long"); }

    /// True if every bit pattern is a valid T. One-byte enums have fixed enumerators; wider enums are ids.
    template <class T>
    static constexpr bool isUnrestricted =
        (std::is_integral_v<T> && !std::is_same_v<T, bool>) || (std::is_enum_v<T> && sizeof(T) > 1);

    template <class T>
    void read(T &value) {
        if constexpr (isUnrestricted<T>) {
            copy(&value, sizeof value);
        } else if constexpr (std::is_floating_point_v<T>) {
            copy(&value, sizeof value);
            require(std::abs(value) < 1e9, "a coordinate or probability is out of range");
        } else if constexpr (Scalar<T>) {
            std::uint8_t byte = 0;
            read(byte);
            if constexpr (std::is_enum_v<T>)
                require(byte < 64 && (enumerators<T> >> byte & 1) != 0, "an enum is out of range");
            else
                require(byte <= 1, "a bool is out of range");
            value = static_cast<T>(byte);
        } else if constexpr (Sequence<T>) {
            readSequence(value);
        } else {
            visitFields(value, *this);
        }
    }

    template <class T>
    void readSequence(T &sequence) {
        Length size = 0;
        read(size);
        require(size <= bytes.size(), "a record is cut short");
        if constexpr (isUnrestricted<typename T::value_type>) {
            sequence.resize(size);
            copy(sequence.data(), size * sizeof(sequence[0]));
        } else {
            require(++depth <= deepestNesting, "a record is nested too deeply");
            // Elements are larger in memory than encoded, so do not allocate a corrupt length at once.
            sequence.clear();
            sequence.reserve(std::min<Length>(size, 1024));
            while (sequence.size() < size)
                read(sequence.emplace_back());
            --depth;
        }
    }

    template <class Variant, std::size_t index = 0>
    void readAlternative(Variant &variant, std::size_t wanted) {
        if constexpr (index == std::variant_size_v<Variant>)
            throw std::runtime_error("a record is of no known kind");
        else if (index == wanted)
            read(variant.template emplace<index>());
        else
            readAlternative<Variant, index + 1>(variant, wanted);
    }
};

template <class T>
[[nodiscard]] std::string encode(const T &value) {
    std::string bytes;
    Writer{bytes}(value);
    return bytes;
}

/// Decodes a T. Throws std::runtime_error if the bytes are not a valid encoding.
template <class T>
[[nodiscard]] T decode(std::string_view bytes) {
    T value;
    Reader reader{bytes};
    reader(value);
    reader.requireEnd();
    return value;
}

} // namespace irscope::encoding
