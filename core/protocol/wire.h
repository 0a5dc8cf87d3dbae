/// The wire format of requests and records: each frame is a length, then the fields in order. Both ends
/// always come from one build, so the format has no version and no fixed byte order.
#pragma once

#include "protocol/request.h"

#include <optional>
#include <string>
#include <string_view>

namespace irscope {

void appendFrame(std::string &bytes, const Request &request);
void appendFrame(std::string &bytes, const Record &record);

/// Decodes the first frame and removes it from `bytes`. Returns nullopt if the frame is incomplete. Throws
/// std::runtime_error for a damaged frame, which a pass that corrupts memory can cause.
[[nodiscard]] std::optional<Request> takeRequest(std::string_view &bytes);
[[nodiscard]] std::optional<Record> takeRecord(std::string_view &bytes);

} // namespace irscope
