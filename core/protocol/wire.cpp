#include "protocol/wire.h"

#include "base/encoding.h"

namespace irscope {
namespace {

using encoding::Length;
using encoding::Reader;
using encoding::Writer;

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
    reader.requireEnd();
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

std::optional<std::uint32_t> takeProtocolVersion(std::string_view &bytes) {
    // The frame is not decoded before it is known to be a Hello, since another version's frames mean nothing
    // here.
    std::string hello;
    appendFrame(hello, Record(record::Hello{}));
    const std::string_view header = std::string_view(hello).substr(0, sizeof(Length) + 1);
    if (!header.starts_with(bytes.substr(0, header.size())))
        return 0;
    const std::optional<Record> first = takeRecord(bytes);
    return first ? std::optional(std::get<record::Hello>(*first).protocolVersion) : std::nullopt;
}

} // namespace irscope
