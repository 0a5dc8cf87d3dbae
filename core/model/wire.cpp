#include "model/wire.h"

#include "model/fields.h"

#include <cstring>
#include <stdexcept>

namespace irscope {
namespace {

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

template <class Variant>
void append(std::string &bytes, const Variant &message) {
    const std::size_t start = bytes.size();
    Writer writer{bytes};
    writer(Length{0}, static_cast<std::uint8_t>(message.index()));
    std::visit(writer, message);
    const auto length = static_cast<Length>(bytes.size() - start - sizeof(Length));
    std::memcpy(&bytes[start], &length, sizeof length);
}

template <class Variant>
std::optional<Variant> take(std::string_view &bytes) {
    Length length = 0;
    if (bytes.size() < sizeof length)
        return std::nullopt;
    std::memcpy(&length, bytes.data(), sizeof length);
    if (bytes.size() - sizeof length < length)
        return std::nullopt;
    Reader reader{bytes.substr(sizeof length, length)};
    bytes.remove_prefix(sizeof length + length);
    std::uint8_t index = 0;
    reader(index);
    std::optional<Variant> message{std::in_place};
    reader.readAlternative(*message, index);
    return message;
}

} // namespace

void appendFrame(std::string &bytes, const Request &request) {
    append(bytes, request);
}

void appendFrame(std::string &bytes, const Record &record) {
    append(bytes, record);
}

std::optional<Request> takeRequest(std::string_view &bytes) {
    return take<Request>(bytes);
}

std::optional<Record> takeRecord(std::string_view &bytes) {
    return take<Record>(bytes);
}

} // namespace irscope
