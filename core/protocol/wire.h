/// The byte form of requests and records: a length, then the fields in order.
/// Both ends always come from one build, so the form has no version and no fixed byte order.
#pragma once

#include "protocol/request.h"

#include <optional>
#include <string>
#include <string_view>

namespace irscope {

void appendFrame(std::string &bytes, const Request &request);
void appendFrame(std::string &bytes, const Record &record);

/// Takes the first frame off `bytes`, or nothing if it has not all arrived.
/// Throws std::runtime_error for a damaged frame, which a pass that scribbles over memory can cause.
[[nodiscard]] std::optional<Request> takeRequest(std::string_view &bytes);
[[nodiscard]] std::optional<Record> takeRecord(std::string_view &bytes);

} // namespace irscope
