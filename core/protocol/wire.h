/// The wire format of requests and records: each frame is a length, then the fields in order. Both ends run
/// on one machine, so the format has no fixed byte order.
#pragma once

#include "protocol/request.h"

#include <optional>
#include <string>
#include <string_view>

namespace irscope {

/// The version in the record::Hello that starts every stream of records. Raise it when the fields or the
/// order of a request or a record change.
constexpr std::uint32_t protocolVersion = 8;

void appendFrame(std::string &bytes, const Request &request);
void appendFrame(std::string &bytes, const Record &record);

/// Decodes the first frame and removes it from `bytes`. Returns nullopt if the frame is incomplete. Throws
/// std::runtime_error for a damaged frame, which a pass that corrupts memory can cause.
[[nodiscard]] std::optional<Request> takeRequest(std::string_view &bytes);
[[nodiscard]] std::optional<Record> takeRecord(std::string_view &bytes);

/// Removes the first frame of a stream from `bytes`, and returns the protocol version that it gives. Returns
/// 0 if the stream does not start with a record::Hello, and nullopt if there are too few bytes to tell.
[[nodiscard]] std::optional<std::uint32_t> takeProtocolVersion(std::string_view &bytes);

} // namespace irscope
