/// Plain values as bytes: the fields in order, and a length before each sequence.
#pragma once

#include "model/fields.h"

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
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

struct Reader {
    std::string_view bytes;

    void operator()(auto &...values) { (read(values), ...); }

    void require(std::size_t size) const {
        if (size > bytes.size())
            throw std::runtime_error("a record is cut short");
    }

    void copy(void *to, std::size_t size) {
        require(size);
        if (size != 0)
            std::memcpy(to, bytes.data(), size);
        bytes.remove_prefix(size);
    }

    template <class T>
    void read(T &value) {
        if constexpr (Scalar<T>) {
            copy(&value, sizeof value);
        } else if constexpr (Sequence<T>) {
            Length size = 0;
            read(size);
            require(size);
            value.resize(size);
            if constexpr (Scalar<typename T::value_type>)
                copy(value.data(), size * sizeof(value[0]));
            else
                for (auto &element : value)
                    read(element);
        } else {
            visitFields(value, *this);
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

/// Throws std::runtime_error if the bytes are too few.
template <class T>
[[nodiscard]] T decode(std::string_view bytes) {
    T value;
    Reader{bytes}(value);
    return value;
}

} // namespace irscope::encoding
